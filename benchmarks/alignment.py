"""English alignment against the gold sets: as shipped, by the models alone, and by the baseline.

python -m benchmarks.alignment [--graph FOLDER] [--shared FOLDER] [--eval FOLDER] [--no-models-alone]
"""

import argparse
import math
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import lexgraph
from benchmarks.agreement import rows
from benchmarks.timing import SHARED, report
from lexgraph import ingest
from lexgraph.align import align
from lexgraph.align.correspondences import Correspondences
from lexgraph.ids import headword_of, id_of, name_of, owner_of
from lexgraph.model import Lexicon
from lexgraph.sources.locate import archives

BANDS = ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01))
BLIND_PAIRS = Path(__file__).with_name("blind-pairs.tsv")
ENGLISH_SOURCES = ("propbank", "verbnet", "framenet", "semlink", "wordnet", "propbank-history")
FOLDS = 5
PAIR_SETS = ("pairs", "same-frame", "converse", "unrelated")
# The least that each figure should be, or with a minus the most.
TARGETS = {
    "written pairs, F1": 88,
    "written pairs, renumbered F1": 82,
    "written converses, F1": 85,
    "written causatives, F1": 72,
    "relation named rightly": 80,
    "drawn pairs aligned, unrelated": -20,
    "drawn pairs aligned, related": 75,
    "same frame, precision": 95,
    "same frame, F1": 86,
    "same frame, renumbered F1": 75,
    "accepted frame links that are wrong": -5,
    "common rolesets with a right frame": 96,
    "rare rolesets with a right frame": 70,
    "roles in right frames, precision": 95,
    "roles in right frames, recall": 92,
    "co-members that are unrelated": -15,
}


class Scored(NamedTuple):
    row: dict
    relation: str | None
    given: dict  # the confidence of each pair
    gold: set


class FromGraph:
    def __init__(self, graph):
        self.graph = graph

    def align(self, left, right):
        found = self.graph.align(left, right)
        return found.relation, {(pair.left, pair.right): pair.confidence for pair in found}

    def frames(self, id):
        """By accepted frame, the elements of each role."""
        roleset = self.graph.roleset(id)
        found = {link.object.id: defaultdict(set) for link in roleset.linked("frame")}
        for role in roleset.roles:
            for link in role.linked("frameElement"):
                found[owner_of(link.object.id)][role.label].add(name_of(link.object.id))
        return found


class FromRecords:
    def __init__(self, alignment):
        self.known = Correspondences(alignment.metaframes, alignment.mappings)
        self.linked = defaultdict(lambda: defaultdict(lambda: defaultdict(set)))
        for subject, relation, target, *_ in (k for k in alignment.links if k.status == "accepted"):
            if relation == "frame":
                self.linked[subject].setdefault(id_of(target), defaultdict(set))
            elif relation == "frameElement":
                self.linked[owner_of(subject)][id_of(owner_of(target))][name_of(subject)].add(name_of(target))

    def align(self, left, right):
        found = self.known.answer(f"pb:{left}", f"pb:{right}")
        return found.relation, {(pair.left, pair.right): pair.confidence for pair in found.pairs}

    def frames(self, id):
        return self.linked[f"pb:{id}"]


class SameNumber:
    """Any two rolesets are the same, and so are their arguments of one number."""

    def __init__(self, lexicon):
        self.labels = {r.id: {x.label for x in r.roles if "M" not in x.label} for r in lexicon.rolesets}

    def align(self, left, right):
        return "same", {(label, label): 1.0 for label in self.labels[left] & self.labels[right]}

    def frames(self, id):
        return {}


def read_gold(folder):
    return {name: rows(folder / f"{name}.tsv") for name in (*PAIR_SETS, "links")}


def scored(system, row, column="pairs"):
    relation, given = system.align(row["left"], row["right"])
    gold = {tuple(pair.split("=")) for pair in (row[column] or "").split()}
    if "left_judged" in row and gold:  # between unrelated rolesets, any pair is false
        left, right = row["left_judged"].split(), row["right_judged"].split()
        given = {pair: sure for pair, sure in given.items() if pair[0] in left and pair[1] in right}
    return Scored(row, relation, given, gold)


def answers(system, gold):
    found = {name: [scored(system, row) for row in gold[name]] for name in PAIR_SETS}
    return found | {
        "links": [(row, system.frames(row["roleset"]).get(row["frame"])) for row in gold["links"]]
    }


def share(values):
    values = list(values)
    return 100 * sum(values) / len(values) if values else math.nan


def scores(some, counts=lambda pair: True):
    """Precision and F1 as percentages, summed over the rows."""
    right = sum(counts(pair) for one in some for pair in one.gold & one.given.keys())
    given = sum(counts(pair) for one in some for pair in one.given)
    due = sum(counts(pair) for one in some for pair in one.gold)
    return 100 * right / max(given, 1), 200 * right / max(given + due, 1)


def is_renumbered(pair):
    return pair[0] != pair[1]


def figures(found):
    written, drawn = ([one for one in found["pairs"] if one.row["part"] == p] for p in ("written", "drawn"))
    precision, f1 = scores(found["same-frame"])
    return {
        "written pairs, F1": scores(written)[1],
        "written pairs, renumbered F1": scores(written, is_renumbered)[1],
        "written converses, F1": scores([one for one in written if one.row["relation"] == "converse"])[1],
        "written causatives, F1": scores([one for one in written if one.row["relation"] == "causes"])[1],
        "relation named rightly": share(one.relation == one.row["relation"] for one in written if one.given),
        "drawn pairs aligned, unrelated": share(bool(one.given) for one in drawn if not one.gold),
        "drawn pairs aligned, related": share(bool(one.given) for one in drawn if one.gold),
        "same frame, precision": precision,
        "same frame, F1": f1,
        "same frame, renumbered F1": scores(found["same-frame"], is_renumbered)[1],
        "converse.tsv, F1": scores(found["converse"])[1],
        "unrelated.tsv, aligned": share(bool(one.given) for one in found["unrelated"]),
    } | link_figures(found["links"])


def link_figures(links):
    has_frame, roles = defaultdict(dict), defaultdict(list)
    for row, elements in links:
        if row["verdict"] == "yes":
            band = has_frame[row["band"]]
            band[row["roleset"]] = band.get(row["roleset"]) or elements is not None
            for label, _, names in (
                pair.partition("=") for pair in (row["roles"] or "").split() if elements is not None
            ):
                due = names.split("|")
                roles["precision"] += [name in due for name in elements[label]]
                roles["recall"] += [] if "-" in due else [bool(elements[label] & set(due))]
    wrong = share(row["verdict"] == "no" for row, elements in links if elements is not None)
    return (
        {"accepted frame links that are wrong": wrong}
        | {
            f"{band} rolesets with a right frame": share(has_frame[band].values())
            for band in ("common", "rare")
        }
        | {f"roles in right frames, {name}": share(roles[name]) for name in ("precision", "recall")}
    )


def calibration(some):
    """For each band: the number of pairs, their mean confidence, and the share that are right."""
    pairs = [(sure, pair in one.gold) for one in some for pair, sure in one.given.items()]
    bands = {band: [pair for pair in pairs if band[0] <= pair[0] < band[1]] for band in BANDS}
    return {band: (len(own), *map(share, zip(*own, strict=True))) for band, own in bands.items() if own}


def blind(graph):
    """Pairs that were drawn from the aligner's answers, and labelled without sight of them."""
    found = [scored(FromGraph(graph), row, "roles") for row in rows(BLIND_PAIRS)]
    unrelated = defaultdict(list)
    for one in found:
        left, right = ({m.id for m in graph.metaframes(one.row[end])} for end in ("left", "right"))
        if one.row["chosen_by"].startswith("co-member") and left & right:
            unrelated[one.row["chosen_by"]].append(not one.gold)
    named = share(one.relation == one.row["relation"] for one in found if one.given and one.gold)
    return calibration(found), {
        "co-members that are unrelated": share(unrelated["co-member"]),
        "  with every pair as likely": share(unrelated["co-member, by pair"]),
        "random answers, relation named rightly": named,
    }


def models_alone(lexicon, gold):
    """Each row is answered by models that saw no label of its words. The labels of scenarios stay."""
    found = defaultdict(list)
    for fold in range(FOLDS):
        part = {name: [row for row in own if fold_of(row) == fold] for name, own in gold.items()}
        ids = (row.get(end) for own in part.values() for row in own for end in ("left", "right", "roleset"))
        hidden = {f"pb:{headword_of(id)}" for id in ids if id}

        def kept(labels, ends, hidden=hidden):
            return [label for label in labels if hidden.isdisjoint(map(headword_of, label[:ends]))]

        rest = replace(
            lexicon,
            roleset_labels=kept(lexicon.roleset_labels, 1),
            link_labels=kept(lexicon.link_labels, 1),
            pair_labels=kept(lexicon.pair_labels, 2),
        )
        for name, own in answers(FromRecords(align(rest)), part).items():
            found[name] += own
    return found


def fold_of(row):
    return sum((row.get("left") or row["roleset"]).encode()) % FOLDS


def read(sources, names):
    lexicon = Lexicon()
    for archive in archives(sources, names, {}):
        lexicon.add(ingest.read(archive))
    return lexicon


def report_figure(name, value, others=()):
    target = TARGETS.get(name)
    figure = "  ".join(f"{number:6.1f}" for number in (value, *others))
    if target is None:
        return report(name, figure)
    return report(name, figure, f"{abs(target)}", value >= target if target > 0 else value <= -target)


def report_calibration(title, bands):
    print(title)
    for (low, high), (count, confidence, right) in bands.items():
        report(f"  {low} to {min(high, 1)}", f"{count} pairs, confidence {confidence:.0f}, right {right:.0f}")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--graph", type=Path, help="default: LEXGRAPH_GRAPH")
    parser.add_argument("--shared", type=Path, default=SHARED, help="holds sources/ and eval/")
    parser.add_argument("--eval", type=Path, help="another folder of gold sets")
    parser.add_argument("--no-models-alone", action="store_true", help="skip six runs of the aligner")
    options = parser.parse_args(arguments)
    gold, graph = read_gold(options.eval or options.shared / "eval"), lexgraph.open(options.graph)
    lexicon = read(options.shared / "sources", (*ENGLISH_SOURCES, "curated"))
    columns = {"shipped": answers(FromGraph(graph), gold)}
    if not options.no_models_alone:
        columns["models alone"] = models_alone(lexicon, gold)
        uncurated = align(read(options.shared / "sources", ENGLISH_SOURCES))
        columns["without curated"] = answers(FromRecords(uncurated), gold)
    columns["same number"] = answers(SameNumber(lexicon), gold)
    report("", ", ".join(columns))
    shipped, *others = map(figures, columns.values())
    met = [report_figure(name, value, [other[name] for other in others]) for name, value in shipped.items()]
    bands, of_blind = blind(graph)
    met += [report_figure(name, value) for name, value in of_blind.items()]
    report_calibration("Confidence of random answers", bands)
    for name in list(columns)[:-1]:
        report_calibration(f"Confidence on pairs.tsv, {name}", calibration(columns[name]["pairs"]))
    return all(met) and all(abs(confidence - right) <= 7 for _, confidence, right in bands.values())


if __name__ == "__main__":
    raise SystemExit(0 if main() else 1)
