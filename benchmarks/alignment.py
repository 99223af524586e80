"""English alignment against the gold sets: as shipped, by the models alone, and by the baseline.

python -m benchmarks.alignment [--graph FOLDER] [--eval FOLDER] [--no-models-alone]
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import lexgraph
from benchmarks.timing import if_data_is_at_hand, report, run
from evaluation import data
from evaluation.alignment import FIGURES, FromGraph, answers, blind, calibration
from lexgraph.align.inference import Correspondences
from lexgraph.align.pipeline import align
from lexgraph.ids import headword_of, id_of, name_of, owner_of

ENGLISH_SOURCES = ("propbank", "verbnet", "framenet", "semlink", "wordnet", "propbank-history")
FOLDS = 5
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
    """The gold sets that are at hand."""
    gold = {}
    for name in FIGURES:
        with if_data_is_at_hand():
            gold[name] = data.rows(folder / f"{name}.tsv") if folder else data.gold(f"{name}.tsv")
    return gold


def all_answers(system, gold):
    return {name: answers(system, name, rows) for name, rows in gold.items()}


def figures(found):
    return {figure: value for name, own in found.items() for figure, value in FIGURES[name](own).items()}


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
        for name, own in all_answers(FromRecords(align(rest)), part).items():
            found[name] += own
    return found


def fold_of(row):
    return sum((row.get("left") or row["roleset"]).encode()) % FOLDS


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


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--graph", type=Path, help="default: LEXGRAPH_GRAPH")
    parser.add_argument("--eval", type=Path, help="another folder of gold sets")
    parser.add_argument("--no-models-alone", action="store_true", help="skip six runs of the aligner")
    options = parser.parse_args()
    gold, graph = read_gold(options.eval), lexgraph.open(options.graph)
    lexicon = data.lexicon((*ENGLISH_SOURCES, "curated"))
    columns = {"shipped": all_answers(FromGraph(graph), gold)}
    if not options.no_models_alone:
        columns["models alone"] = models_alone(lexicon, gold)
        uncurated = align(data.lexicon(ENGLISH_SOURCES))
        columns["without curated"] = all_answers(FromRecords(uncurated), gold)
    columns["same number"] = all_answers(SameNumber(lexicon), gold)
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
    run(main)
