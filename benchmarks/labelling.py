"""The role labeller's quality and speed: `python -m benchmarks.labelling [english] [finnish]`.

English is trained and run through the command line, and measured on Universal PropBank's dev split. Finnish
is measured by cross-validation over the documents of its dev split. Scores are CoNLL-2009 labelled F1.
"""

import sys

import lexgraph
from benchmarks.timing import LEXGRAPH, process, report, run, run_parts
from evaluation import data
from evaluation.labelling import as_v2, finnish_folds, labelled, sentences_in
from lexgraph.annotations.conllu import write_sentence
from lexgraph.annotations.scoring import score
from lexgraph.corpus.api import Corpora
from lexgraph.graph.extracts import predicates
from lexgraph.label.trees.learning import load
from lexgraph.label.trees.training import train

FOLDS = 10


def write(path, pairs, layout):
    path.write_text("".join(write_sentence(*pair, layout) for pair in pairs), "utf-8")
    return path


def report_scores(name, results, layout, folder, target=0):
    """The overall figure is that of `corpus compare` on the written files."""
    gold = write(folder / "gold.conllu", ((s, s.propositions) for s, _, _ in results), layout)
    predicted = write(folder / "found.conllu", (r[:2] for r in results), layout)
    scores = Corpora(folder).compare(gold, predicted).scores
    rare = score(
        [[p for p in side if p.predicate in words] for side in (sentence.propositions, found)]
        for sentence, found, words in results
    )
    overall = 100 * scores["conll2009"].f1
    parts = ", ".join(f"{part} {100 * scores[part].f1:.1f}" for part in ("senses", "numbered", "modifiers"))
    figure = (
        f"{overall:.1f} ({parts}); {rare['senses'].gold} rare predicates {100 * rare['conll2009'].f1:.1f}"
    )
    return report(name, figure, target or "", overall >= target)


def english(folder):
    corpus, model = data.file("corpora/en_ewt-train.conllu.gz"), folder / "english.model"
    dev = sentences_in("up-b955f2a.zip", "en_ewt-up-dev.conllu")
    seconds, megabytes = process([*LEXGRAPH, "train", model, corpus])
    met = [
        report(
            "English: train",
            f"{seconds:.0f} s, {megabytes:.0f} MB",
            "300 s, 4096 MB",
            seconds <= 300 and megabytes <= 4096,
        )
    ]
    for times in (1, 10):
        text = write(folder / "text.conllu", [(sentence, ()) for sentence in dev] * times, "plain")
        seconds, megabytes = process([*LEXGRAPH, "label", model, text])
        speed = len(dev) * times / seconds
        figure = f"{speed:.0f} sentences a second, {megabytes:.0f} MB"
        met.append(report(f"English: label {len(dev) * times:,} sentences", figure, "500", speed >= 500))
    labeller = load(model)
    met.append(report_scores("English", labelled(labeller, dev), "up-english", folder, 87))
    report_scores("English, predicates found", labelled(labeller, dev, given=False), "up-english", folder)
    process([*LEXGRAPH, "train", "--no-borrowing", model, corpus])
    report_scores("English, without borrowing", labelled(load(model), dev), "up-english", folder)
    return all(met)


def finnish(folder):
    lexicon = predicates(lexgraph.open().connection)
    given, version_2, found, alone = [], [], [], []
    for training, test in finnish_folds(FOLDS):
        model = train(training, lexicon)
        given += labelled(model, test)
        version_2 += labelled(model, [as_v2(sentence) for sentence in test])
        found += labelled(model, test, given=False)
        alone += labelled(train(training, lexicon, borrow=False), test)
    met = [
        report_scores("Finnish", given, "finnish", folder, 80),
        report_scores("Finnish, on v2 trees", version_2, "finnish", folder, 80),
    ]
    report_scores("Finnish, predicates found", found, "finnish", folder)
    report_scores("Finnish, without borrowing", alone, "finnish", folder)
    return all(met)


def main():
    return run_parts({"english": [english], "finnish": [finnish]}, sys.argv[1:])


if __name__ == "__main__":
    run(main)
