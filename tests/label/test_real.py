"""Small trainings on the real corpora. benchmarks/labelling.py has the full figures."""

import re
from pathlib import Path

import pytest

from evaluation.labelling import as_v2, finnish_folds, labelled, sentences_in
from lexgraph.annotations.scoring import score
from lexgraph.archives import InputFile
from lexgraph.graph.extracts import predicates
from lexgraph.label.readings import Reader, TextWriter
from lexgraph.label.trees.labelling import as_annotation, label_file
from lexgraph.label.trees.training import train
from lexgraph.sparql.running import Texts


@pytest.fixture(scope="module")
def lexicon(real_graph):
    return predicates(real_graph.connection)


def f1(model, sentences):
    return score((sentence.propositions, found) for sentence, found, _ in labelled(model, sentences))[
        "conll2009"
    ].f1


def test_finnish_borrows_and_reads_v2_and_the_manual_is_true(lexicon, real_graph, tmp_path):
    """One test, so that the graph is read once when tests run in several processes."""
    training, test = next(finnish_folds(3))
    finnish = train(training, lexicon)
    assert f1(finnish, test) > max(0.78, f1(train(training, lexicon, borrow=False), test))
    assert f1(finnish, [as_v2(sentence) for sentence in test]) > f1(finnish, test) - 0.01

    english = train(sentences_in("up-b955f2a.zip", "en_ewt-up-dev.conllu"), lexicon)
    manual = (Path(__file__).parents[2] / "docs" / "labelling.md").read_text("utf-8")
    iris, text = real_graph.connection.iris, tmp_path / "text.conllu"
    with (tmp_path / "text.ttl").open("w", encoding="utf-8") as rdf:
        for model, parsed in zip(
            (english, finnish), re.findall(r"```conllu\n(.*?)```", manual, re.S), strict=True
        ):
            text.write_text(parsed, "utf-8")
            reader, writer = Reader(real_graph), TextWriter(iris)
            found = (
                as_annotation(*pair, model.conventions.lexicon) for pair in label_file(model, InputFile(text))
            )
            rdf.writelines(writer.lines(reader.read(sentence)) for sentence in found)
    rows = type(real_graph)(Texts([tmp_path / "text.ttl"], iris)).query("purchases")
    shown = re.search(r"```text\n(buyer .*?)```", manual, re.S)[1].splitlines()[2:]
    assert [[cell for cell in row if cell] for row in rows] == [re.split(r"  +", line) for line in shown]
