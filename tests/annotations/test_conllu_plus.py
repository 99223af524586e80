"""CoNLL-U Plus, and labels in places where no layout has them."""

import tempfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation import data
from lexgraph.annotations.conllu import read_conllu, with_language, write_sentence
from lexgraph.archives import InputFile, files_in
from lexgraph.checker import Checker
from lexgraph.corpus.api import Corpora
from lexgraph.errors import InputError

INPUTS = Path(__file__).parents[1] / "inputs"
MERGED = (INPUTS / "conllup-merged.conllup").read_text("utf-8")
TEN = (INPUTS / "conllup-ten-columns.conllup").read_text("utf-8")


def read(folder, text):
    (folder / "x.conllu").write_text(text, "utf-8")
    return list(read_conllu(InputFile(folder / "x.conllu")))


@pytest.mark.parametrize(
    ("name", "roleset", "words"),
    [("merged", "pb:buy.01", ["jan", "zelt"]), ("ten-columns", "pb:found.01", ["ola", "klub"])],
)
def test_a_corpus_obeys_the_declared_columns(tmp_path, name, roleset, words):
    (path,) = Corpora(tmp_path).add("x", INPUTS / f"conllup-{name}.conllup").corpus.instance_paths()
    (row,) = pq.read_table(path).to_pylist()
    assert (row["roleset"], row["role"], row["word"]) == (roleset, ["ARG0", "ARG1"], words)
    assert row["language"] == "und"


def test_labels_without_words_can_be_checked_and_counted(sample_graph, tmp_path):
    checker = Checker(sample_graph)
    assert (list(checker.check([INPUTS / "conllup-up2.conllup"])), checker.predicates) == ([], 1)
    assert Corpora(tmp_path).add("x", INPUTS / "conllup-up2.conllup").totals[:3] == (1, 1, 2)


@given(st.permutations(range(13)))
def test_the_order_of_the_columns_does_not_matter(order):
    header, _, *rows = MERGED.strip().splitlines()
    table = [header.split()[3:], *(row.split("\t") for row in rows)]
    text = "# global.columns = " + "\n".join("\t".join(row[at] for at in order) for row in table)
    with tempfile.TemporaryDirectory() as folder:
        (shuffled,), (plain,) = read(Path(folder), text), read(Path(folder), MERGED)
    assert (shuffled.propositions, shuffled.heads) == (plain.propositions, plain.heads)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TEN.partition("\n")[2], "looks like an argument"),
        (TEN.replace("GOLD:PRED", "SENSE"), "looks like an argument"),
        (TEN.replace("GOLD:ARGHEADS", "ROLES"), "looks like an argument"),
        (TEN.replace("found.01", "_"), "no roleset"),
        (TEN.replace("A1:3", "A1:9"), "not a label and a word"),
        (TEN.replace("\tA0:1|A1:3", ""), "global.columns names 10"),
        (MERGED.replace("A0:1|A1:4", "A0:1"), "has no head"),
        (MERGED.partition("\n")[2].replace("A0:1|A1:4\tA0:1-1|A1:3-4", "AM-TMP:4\t_"), "needs a `# global"),
    ],
)
def test_arguments_that_are_not_read_are_reported(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_a_layout_does_not_tell_the_language(tmp_path):
    (sentence,) = read(tmp_path, MERGED)
    german, file = (
        write_sentence(sentence, sentence.propositions, "up-english"),
        InputFile(tmp_path / "x.conllu"),
    )
    for text, language in ((german, "und"), (german.replace("kaufen", "buy"), "en")):
        assert with_language(file, iter(read(tmp_path, text)))[0] == language


def test_the_language_of_real_corpora_that_were_renamed():
    archives = (data.file(f"corpora/{name}") for name in ("up-b955f2a.zip", "finnish-corpus-77a694a.zip"))
    files = [file for archive in archives for file in files_in(archive) if file.name.endswith("dev.conllu")]
    found = {Path(f.name).name: with_language(InputFile(Path("x")), read_conllu(f, print))[0] for f in files}
    known = {name: language for name, language in found.items() if language != "und"}
    assert known == {"en_ewt-up-dev.conllu": "en", "fipb-ud-dev.conllu": "fi"}
