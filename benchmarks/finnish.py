"""Finnish to English with the answers hidden: first answers, calibration, coverage, pairs and derivations.

python -m benchmarks.finnish [--gold FILE]

English is aligned once with the source `curated` and once without. The Finnish stage is then run again for
each set of hidden answers, and its links are ranked as `translate` ranks them.
"""

import argparse
import re
import tempfile
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.timing import run
from evaluation import data
from lexgraph import ingest
from lexgraph.align import foreign
from lexgraph.align.curated import YES, Labels
from lexgraph.align.pipeline import align
from lexgraph.ids import headword_of, id_of, name_of, owner_of
from lexgraph.ingest import table
from lexgraph.model import Lexicon, Link
from lexgraph.precedence import ORIGINS
from lexgraph.resolve.inventory import Inventory, numbered
from lexgraph.sources import Archive, archives

FIRST_ANSWER_TARGET = 0.88
FOLDS = 4
BANDS = ((0.15, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01))
HIDDEN_COLUMNS = ("link_original", "note", "note_fin")


def other_links(lexicon, gold, english_ids):
    """The source's remaining links, and the model tags that were written for the frameset that bears them."""
    framesets = {roleset.id: roleset for roleset in lexicon.rolesets}
    said = {(statement.subject.id, statement.kind): statement.object.id for statement in lexicon.statements}
    links = {}
    for id, frameset in framesets.items():
        is_own = not frameset.copy_group and frameset.seed in ("", frameset.lemma)
        is_denied = (id, "no-counterpart") in said or (id, "not-in-sync") in said
        english = said.get((id, "link")) or (said.get((id, "model")) if is_own and not is_denied else None)
        if english in english_ids and id not in gold and english not in gold.values():
            links[id] = english
    return links


def write_hidden_copy(archive, gold, folder):
    """The source, without the links and notes of gold framesets and of rows that name a gold roleset."""
    (folder / "pb-argdefs.tsv").write_bytes(next(archive.files("pb-argdefs.tsv")).data)
    rows = [row.cells for row in table.rows(next(archive.files("pb-defs.tsv")), HIDDEN_COLUMNS)]
    english = set(gold.values())
    for row in rows:
        text = " ".join(row[column] for column in HIDDEN_COLUMNS).lower()
        # Also where the id is mistyped: lubricate,01 and model.gesture.01.
        named = {f"{verb}.{sense}" for verb, sense in re.findall(r"([a-z_-]+)[.,:](\d+)", text)}
        if f"{row['base']}.{row['number']}" in gold or named & english:
            row.update(dict.fromkeys(HIDDEN_COLUMNS, "NULL"))
    lines = ["\t".join(rows[0]), *("\t".join(row.values()) for row in rows)]
    (folder / "pb-defs.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")


def fold_of(id):
    return zlib.crc32(headword_of(id)[::-1].encode()) % FOLDS


class Experiment:
    """The Finnish stage over one alignment of English."""

    def __init__(self, archive, english, alignment):
        self.archive, self.english, self.alignment = archive, english, alignment

    def links(self, hidden, unlabelled=(), given=()):
        """Without the links and labels of `hidden`, or the labels of `unlabelled`. `given` get role pairs."""
        lexicon = Lexicon()
        lexicon.add(self.english)
        with tempfile.TemporaryDirectory() as folder:
            write_hidden_copy(self.archive, hidden, Path(folder))
            lexicon.add(ingest.read(Archive("finnish", Path(folder))))
        withheld = {f"fi:{id}" for id in (*hidden, *unlabelled)}
        lexicon.link_labels = [label for label in lexicon.link_labels if label.roleset not in withheld]
        inventory = Inventory(lexicon)
        with threadpool_limits(1):
            found, model, _ = foreign.link(lexicon, inventory, Labels(lexicon, inventory), self.alignment)
        rolesets, asked = inventory.any_roleset, {link[:3:2] for link in given}
        pairs = model.counterparts([(link, rolesets[link.subject], rolesets[link.object]) for link in given])
        others = [link for link in found.links if tuple(map(owner_of, link[:3:2])) not in asked]
        return others + [link for own in pairs for link in own]


def first_answers(links):
    answers = [link for link in links if link.relation == "translation" and link.status == "accepted"]
    answers.sort(key=lambda link: (ORIGINS.index(link.origin), -(link.confidence or 0), link.object))
    return {id_of(link.subject): link for link in reversed(answers)}


def share(part, whole):
    return f"{part}/{whole} = {part / max(whole, 1):.1%}"


def report_first_answers(name, firsts, gold):
    right = sum(id in firsts and id_of(firsts[id].object) == english for id, english in gold.items())
    print(f"  first answer, {name}: {share(right, len(gold))}; {len(gold.keys() - firsts)} unanswered")
    return right / len(gold)


def report_calibration(name, claims):
    print(f"  calibration of {name}")
    for low, high in BANDS:
        if band := [claim for claim in claims if low <= claim[0] < high]:
            confidence, right = map(sum, zip(*band, strict=True))
            print(f"    mean confidence {confidence / len(band):.2f}: {share(right, len(band))} right")


def report_other_links(experiment, gold, others):
    """Cross-validated by lemma. The gold links stay hidden throughout."""
    firsts = {}
    for fold in range(FOLDS):
        hidden = {id: english for id, english in others.items() if fold_of(id) == fold}
        firsts |= {
            id: link for id, link in first_answers(experiment.links(gold | hidden)).items() if id in hidden
        }
    report_first_answers("the source's other links", firsts, others)


def report_labels(experiment, gold, labels, rolesets):
    """Against labels that are held out by lemma. Roles are paired under the translations that they name."""
    labels = [label for label in labels if id_of(label.roleset) not in gold]
    right = {label[:2]: set(label.roles) for label in labels if label.verdict in YES}
    ids, links = {id_of(label.roleset) for label in labels}, []
    folds = [{id for id in ids if fold_of(id) == fold} for fold in range(FOLDS)]
    for held_out in folds if experiment.english.link_labels else [ids]:
        given = [
            Link(own, "translation", other, "reviewed", ()) for own, other in right if id_of(own) in held_out
        ]
        keys = {f"fi:{id}" for id in held_out}
        links += [
            link
            for link in experiment.links(gold, held_out, given)
            if keys & {link.subject, owner_of(link.subject)}
        ]
    guesses = [link for link in links if link.method == "translation model"]
    firsts = first_answers(guesses).values()
    print(f"  held-out labels: {share(len(firsts), len(ids))} answered,", end=" ")
    print(f"{share(sum(link[:3:2] in right for link in firsts), len(firsts))} of them rightly")
    report_calibration("translations", [(link.confidence, link[:3:2] in right) for link in guesses])
    report_pairs(links, right, rolesets)


def report_pairs(links, right, rolesets):
    """Where no model tag vouches for the numbers."""
    pairs = defaultdict(list)
    for link in links:
        if link.relation == "counterpart":
            pairs[owner_of(link.subject), owner_of(link.object)].append(link)
    claims, scores = [], defaultdict(Counter)
    for ends, due in right.items():
        if all(link.origin != "stated" for link in pairs[ends]):
            found = {
                (name_of(link.subject), name_of(link.object)): link
                for link in pairs[ends]
                if link.method == "role model"
            }
            claims += [(link.confidence, pair in due) for pair, link in found.items()]
            ours, theirs = ({role.label for role in numbered(rolesets[key])} for key in ends)
            model = {pair for pair, link in found.items() if link.status == "accepted"}
            for name, given in (("model", model), ("same number", {(n, n) for n in ours & theirs})):
                scores[name].update(right=len(given & due), given=len(given), due=len(due))
    for name, n in scores.items():
        print(f"  role pairs, {name}: precision {share(n['right'], n['given'])},", end=" ")
        print(f"recall {share(n['right'], n['due'])}, F1 {2 * n['right'] / (n['given'] + n['due']):.1%}")
    report_calibration("role pairs", claims)


def report_whole(links, framesets):
    firsts = first_answers(links)
    origins = dict(Counter(link.origin for link in firsts.values()))
    print(f"  framesets with a translation, nothing hidden: {share(len(firsts), len(framesets))}; {origins}")
    verdicts = {
        (f"fi:{row['frameset']}", row["relation"], f"fi:{row['base']}"): row["verdict"]
        for row in data.gold("finnish-derivations.tsv")
    }
    judged = defaultdict(list)
    for link in links:
        if link[:3] in verdicts:
            judged[link.method, link.confidence].append(verdicts[link[:3]] == "yes")
    for (method, confidence), own in sorted(judged.items()):
        print(f"  {method}, confidence {confidence}: {share(sum(own), len(own))} right")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--gold", type=Path, help="a table with the columns `finnish` and `english`")
    options = parser.parse_args()
    rows = data.rows(options.gold) if options.gold else data.gold("finnish.tsv")
    gold = {row["finnish"]: row["english"] for row in rows}
    sources = {archive.source: archive for archive in archives(data.sources(), None, {})}
    read = {name: ingest.read(archive) for name, archive in sources.items() if name != "nombank"}
    source = read.pop("finnish")
    rolesets = {roleset.key: roleset for roleset in (*source.rolesets, *read["propbank"].rolesets)}
    others = other_links(source, gold, {roleset.id for roleset in read["propbank"].rolesets})
    labels = [label for label in read["curated"].link_labels if label.roleset.startswith("fi:")]
    scores = []
    for title, left_out in (("With curated", ""), ("Without curated", "curated")):
        print(title)
        english = Lexicon()
        for name, lexicon in read.items():
            if name != left_out:
                english.add(lexicon)
        experiment = Experiment(sources["finnish"], english, align(english))
        scores.append(report_first_answers("gold", first_answers(experiment.links(gold)), gold))
        report_other_links(experiment, gold, others)
        report_labels(experiment, gold, labels, rolesets)
        report_whole(experiment.links({}), source.rolesets)
    return scores[0] >= FIRST_ANSWER_TARGET


if __name__ == "__main__":
    run(main)
