"""The span labeller's quality and speed: `python -m benchmarks.raw_text [MODEL]`.

It is trained on the English Web Treebank's training split, with and without the graph's links and examples,
and measured on the development split. A MODEL that was trained on that split is only measured.
"""

import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import lexgraph
from benchmarks.timing import LEXGRAPH, process, report, run, seconds
from evaluation import data
from evaluation.labelling import RARE
from lexgraph.annotations.formats import read_annotations
from lexgraph.annotations.records import FORM
from lexgraph.annotations.scoring import AnnotatedPredicate, Score, score
from lexgraph.archives import InputFile
from lexgraph.cli.label import DEFAULT_ENCODER
from lexgraph.graph.extracts import predicates

TRAINING, DEVELOPMENT = (f"corpora/en_ewt-{split}.gold_conll.gz" for split in ("train", "dev"))


def read(path):
    return list(read_annotations(InputFile(path), "conll2012"))


def labelled(model, target, *options):
    with target.open("wb") as file:
        subprocess.run([*LEXGRAPH, "label", model, data.file(DEVELOPMENT), *options], stdout=file, check=True)
    return target


def words_f1(gold, found):
    """From the predicates' words in each sentence."""
    right = sum(len(ours & theirs) for ours, theirs in zip(gold, found, strict=True))
    return 100 * Score(right, sum(map(len, gold)), sum(map(len, found)), None).f1


def predicate_words(sentences):
    return [{predicate.word for predicate in sentence.predicates} for sentence in sentences]


def baselines(training, gold):
    """Each word form gets what it most often had in training. A new one gets its first sense."""
    had = defaultdict(Counter)
    for sentence in training:
        rolesets = {predicate.word: predicate.roleset for predicate in sentence.predicates}
        for number, word in enumerate(sentence.words, 1):
            had[word[FORM].lower()][rolesets.get(number)] += 1
    found, right = [], []
    for sentence in gold:
        counts = [had[word[FORM].lower()] for word in sentence.words]
        found.append({n for n, count in enumerate(counts, 1) if 2 * count[None] < count.total()})
        for predicate in sentence.predicates:
            known = [id for id, _ in counts[predicate.word - 1].most_common() if id]
            right.append(predicate.roleset == known[0] if known else predicate.roleset.endswith(".01"))
    senses, words = 100 * sum(right) / len(right), words_f1(predicate_words(gold), found)
    report("Baseline: what the word most often had", f"rolesets {senses:.1f}, predicates {words:.1f}")


def rare_scores(gold, found, seen):
    renamed = predicates(lexgraph.open().connection).renamed

    def side(sentence, words):
        for p in (p for p in sentence.predicates if p.word in words):
            roleset = renamed.get(p.roleset, p.roleset).removeprefix("pb:")
            yield AnnotatedPredicate(p.word, roleset, [(filler.span, filler.label) for filler in p.fillers])

    rare = [{p.word for p in sentence.predicates if seen[p.roleset] < RARE} for sentence in gold]
    return score((side(a, words), side(b, words)) for a, b, words in zip(gold, found, rare, strict=True))


def quality(model, folder, training, gold):
    compare, seen = (
        lexgraph.open().corpora.compare,
        Counter(p.roleset for s in training for p in s.predicates),
    )
    given = labelled(model, folder / "given.auto_conll", "--keep-predicates")
    scores, rare = compare(data.file(DEVELOPMENT), given).scores, rare_scores(gold, read(given), seen)
    spans, senses = (100 * scores[name].f1 for name in ("conll2005", "senses"))
    found = labelled(model, folder / "found.auto_conll")
    words = words_f1(predicate_words(gold), predicate_words(read(found)))
    met = [
        report("Spans, predicates given, F1", f"{spans:.1f}", "79", spans >= 79),
        report("Rolesets, predicates given", f"{senses:.1f}", "90", senses >= 90),
        report("Predicates found, F1", f"{words:.1f}", "90", words >= 90),
    ]
    whole = compare(data.file(DEVELOPMENT), found).scores["conll2005"]
    report("Spans, predicates found, F1", f"{100 * whole.f1:.1f}")
    figure = f"spans {100 * rare['conll2005'].f1:.1f}, rolesets {100 * rare['senses'].f1:.1f}"
    report(f"{rare['senses'].gold} predicates of rare rolesets", figure)
    return all(met)


def speed(model, folder, gold):
    text, met = "".join(" ".join(word[FORM] for word in each.words) + "\n\n" for each in gold), []
    for times in (1, 10):
        (folder / "text.txt").write_text(text * times, "utf-8")
        taken, megabytes = process([*LEXGRAPH, "label", model, folder / "text.txt"])
        rate = len(gold) * times / taken
        figure = f"{rate:.0f} sentences a second, {megabytes:.0f} MB"
        met.append(report(f"Label {len(gold) * times:,} sentences", figure, "150", rate >= 150))
    label = lexgraph.labeller(model).label
    taken = sum(seconds(label, sentence) for sentence in text.split("\n\n")[:200])
    report("One sentence in Python", f"{1000 * taken / 200:.0f} ms")
    return all(met)


def train(model, *options):
    command = [*LEXGRAPH, "train", model, data.file(TRAINING), "--encoder", DEFAULT_ENCODER, *options]
    taken, megabytes = process(command)
    figure = f"{taken / 60:.1f} minutes, {megabytes:.0f} MB"
    return report(" ".join(["Train", *options]), figure, "45 minutes", taken <= 45 * 60)


def main():
    training, gold = read(data.file(TRAINING)), read(data.file(DEVELOPMENT))
    baselines(training, gold)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = Path(sys.argv[1]) if sys.argv[1:] else folder / "english.model"
        met = [
            sys.argv[1:] or train(model),
            quality(model, folder, training, gold),
            speed(model, folder, gold),
        ]
        if not sys.argv[1:]:
            train(model, "--no-borrowing")
            quality(model, folder, training, gold)
    return all(met)


if __name__ == "__main__":
    run(main)
