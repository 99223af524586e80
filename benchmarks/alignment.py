"""English alignment against the gold sets, by band of confidence, and with the stated links hidden.

python -m benchmarks.alignment [--graph FOLDER] [--shared FOLDER] [--eval FOLDER] [--no-hidden]
"""

import argparse
import csv
import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import lexgraph
from benchmarks.timing import SHARED, report
from lexgraph import ingest
from lexgraph.align import align
from lexgraph.keys import owner_of
from lexgraph.model import Lexicon
from lexgraph.sources.locate import archives

BANDS = ((0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01))
ENGLISH_SOURCES = ("propbank", "verbnet", "framenet", "semlink", "wordnet")
FOLDS = 5


def answers(graph, path):
    """For each row of a gold set: the judged pairs that `align` gives, with confidences; and the gold."""
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            gold = {tuple(pair.split("=")) for pair in (row["pairs"] or "").split()}
            left, right = row["left_judged"].split(), row["right_judged"].split()
            given = {
                (pair.left, pair.right): pair.confidence
                for pair in graph.align(row["left"], row["right"])
                # Between unrelated rolesets, any pair is false.
                if path.stem == "unrelated" or (pair.left in left and pair.right in right)
            }
            yield given, gold


def scores(rows, counts=lambda pair: True):
    """Precision, recall and F1 as percentages, summed over the rows."""
    right = sum(counts(pair) for given, gold in rows for pair in gold & given.keys())
    given = sum(counts(pair) for given, _ in rows for pair in given)
    due = sum(counts(pair) for _, gold in rows for pair in gold)
    return 100 * right / max(given, 1), 100 * right / max(due, 1), 200 * right / max(given + due, 1)


def is_renumbered(pair):
    return pair[0] != pair[1]


def report_scores(name, figures, least_f1, least_precision=0):
    precision, recall, f1 = figures
    target = f"F1 {least_f1}" + (f" at precision {least_precision}" if least_precision else "")
    figure = f"F1 {f1:.1f} (precision {precision:.1f}, recall {recall:.1f})"
    return report(name, figure, target, f1 >= least_f1 and precision >= least_precision)


def report_gold(graph, folder):
    same, converse, unrelated = (
        list(answers(graph, folder / f"{name}.tsv")) for name in ("same-frame", "converse", "unrelated")
    )
    false = sum(bool(given) for given, _ in unrelated)
    share = false / len(unrelated)
    met = [
        report_scores("same frame", scores(same), 82, 90),
        report_scores("renumbered", scores(same, is_renumbered), 65),
        report_scores("converses", scores(converse), 75),
        report("false alignments", f"{false}/{len(unrelated)} = {share:.1%}", "2% at most", share <= 0.02),
    ]
    pairs = [
        (sure, pair in gold) for given, gold in same + converse + unrelated for pair, sure in given.items()
    ]
    for low, high in BANDS:
        if band := [is_right for sure, is_right in pairs if low <= sure < high]:
            figure = f"{sum(band)}/{len(band)} = {sum(band) / len(band):.0%} agree"
            report(f"  confidence {low} to {min(high, 1)}", figure)
    return all(met)


def report_coverage(lexicon, links):
    roles = {r.key for roleset in lexicon.rolesets for r in roleset.roles if not r.label.startswith("ARGM")}
    linked = {link.subject for link in links if link.relation == "frameElement" and link.status == "accepted"}
    share = len(roles & linked) / len(roles)
    figure = f"{len(roles & linked)}/{len(roles)} = {share:.1%}"
    return report("numbered roles with a frame element", figure, "50%", share >= 0.5)


def report_hidden(lexicon, links):
    """Hide the FrameNet links of a fifth of the rolesets at a time, those to frames as well as to elements.

    An inferred link stands in a stated one's place when it is for the same role and the same frame.
    """
    stated = defaultdict(set)
    for link in links:
        if link.relation == "frameElement" and link.origin == "stated" and link.subject.startswith("pb:"):
            stated[link.subject, owner_of(link.object)].add(link.object)
    agrees = Counter()
    for fold in range(FOLDS):
        hidden = {r.key for r in lexicon.rolesets if zlib.crc32(r.key.encode()) % FOLDS == fold}
        kept = [
            statement
            for statement in lexicon.statements
            if statement.object.lexicon != "fn"
            or f"{statement.subject.lexicon}:{statement.subject.id}" not in hidden
        ]
        for link in align(replace(lexicon, statements=kept)).links:
            due = stated.get((link.subject, owner_of(link.object)))
            if due and link.relation == "frameElement" and owner_of(link.subject) in hidden:
                agrees[link.object in due] += 1
    share = agrees[True] / agrees.total()
    figure = f"{agrees[True]}/{agrees.total()} = {share:.1%}, of {len(stated)} hidden"
    return report("inferred links that agree with hidden ones", figure, "85%", share >= 0.85)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--graph", type=Path, help="default: LEXGRAPH_GRAPH")
    parser.add_argument("--shared", type=Path, default=SHARED, help="holds sources/ and eval/")
    parser.add_argument("--eval", type=Path, help="another folder of gold sets")
    parser.add_argument("--no-hidden", action="store_true", help="skip the five runs with links hidden")
    options = parser.parse_args(arguments)
    met = [report_gold(lexgraph.open(options.graph), options.eval or options.shared / "eval")]
    lexicon = Lexicon()
    for archive in archives(options.shared / "sources", ENGLISH_SOURCES, {}):
        lexicon.add(ingest.read(archive))
    links = align(lexicon).links
    met.append(report_coverage(lexicon, links))
    if not options.no_hidden:
        met.append(report_hidden(lexicon, links))
    return all(met)


if __name__ == "__main__":
    raise SystemExit(0 if main() else 1)
