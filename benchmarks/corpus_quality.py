"""Head finding on the English Web Treebank, and thematic fit against human ratings."""

import argparse
import sys
import tempfile

import lexgraph
from benchmarks.timing import report
from evaluation import data
from evaluation.fit import correlation
from lexgraph.annotations.conllu import FORM, XPOS, read_conllu
from lexgraph.annotations.heads import find_head
from lexgraph.annotations.tags import penn_letter
from lexgraph.archives import InputFile, files_in

HEAD_TARGET, FIT_TARGET, COVERAGE_TARGET = 0.90, 0.40, 0.95


def subtree(heads, word, without):
    words = [word]
    for parent in words:
        words += [child for child, head in enumerate(heads, 1) if head == parent and child != without]
    return sorted(words)


def head_accuracy(file):
    """Each argument's span is its subtree without the predicate's, and the annotated word is its head."""
    right = []
    for sentence in read_conllu(file):
        tags = "".join(penn_letter(row[XPOS], row[FORM]) for row in sentence.words)
        for predicate, _, arguments, _ in sentence.propositions:
            for word, _ in arguments:
                span = [place - 1 for place in subtree(sentence.heads, word, predicate)]
                if len(span) > 1 and word != predicate:
                    right.append(find_head(tags, span, predicate - 1).word == word - 1)
    return sum(right) / len(right), len(right)


def heads():
    dev = next(file for file in files_in(data.file("corpora/up-b955f2a.zip")) if "en_ewt-up-dev" in file.name)
    met = True
    for name, file in (("train", InputFile(data.file("corpora/en_ewt-train.conllu.gz"))), ("dev", dev)):
        share, count = head_accuracy(file)
        figure = f"{share:.1%} of {count:,} multi-word arguments"
        met &= report(f"Heads by part of speech, {name}", figure, f"{HEAD_TARGET:.0%}", share >= HEAD_TARGET)
    return met


def thematic_fit(workspace):
    graph, met = lexgraph.open(workspace=workspace), True
    for setting in ("lexicon alone", "with corpora"):
        if setting == "with corpora":
            corpora = data.file("corpora/en_ewt-train.conllu.gz").parent
            graph.corpora.add("all", corpora, data.source("framenet"))
        for name in ("pado", "ferretti_instrument"):
            rho, coverage = correlation(graph.fit, name)
            has_target = setting == "with corpora" and name == "pado"
            target = f"{FIT_TARGET:.2f} at {COVERAGE_TARGET:.0%}" if has_target else ""
            reached = not has_target or (rho >= FIT_TARGET and coverage >= COVERAGE_TARGET)
            met &= report(f"Fit, {name}, {setting}", f"Spearman {rho:.3f} at {coverage:.1%}", target, reached)
    return met


def main(arguments=None):
    argparse.ArgumentParser(description=__doc__).parse_args(arguments)
    with tempfile.TemporaryDirectory() as workspace:
        return heads() & thematic_fit(workspace)


if __name__ == "__main__":
    sys.exit(not main())
