"""A migrated file says what it follows, so that neither `migrate` nor a corpus converts it again."""

import io
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from lexgraph.checker import check
from lexgraph.corpus.api import Corpora
from lexgraph.errors import InputError, LexgraphError
from lexgraph.migration import Converter, migrate_file

INPUTS = Path(__file__).parents[1] / "inputs"

# In each, payment.01 is converted, and look.05 is left, since nothing records its ARG4.
PROP = """d 0 1 gold payment-n payment.01 ----- 0:1-ARG2 1:0-rel
d 1 1 gold look-v look.05 ----- 0:1-ARG4 1:0-rel
"""
PROPBANK_1 = "d 0 1 gold payment.01 ----- 0:1-ARG2 1:0-rel\nd 1 1 gold look.05 ----- 0:1-ARG4 1:0-rel\n"
CONLLU = """1 rent rent NOUN _ _ 2 nmod _ _ _ ARG2 ARG4
2 payment payment NOUN _ _ 0 root _ _ payment.01 V _
3 looks look VERB _ _ 2 acl _ _ look.05 _ V
""".replace(" ", "\t")
PLUS = "# global.columns = ID FORM UP:PRED UP:ARGHEADS UP:ARGSPANS\n" + (
    "1 rent _ _ _\n2 payment payment.01 A2:1 A2:1-1\n3 looks look.05 A4:1 A4:1-1\n".replace(" ", "\t")
)
AMR = "# ::id 1\n(p / payment-01 :ARG2 (l / look-05 :ARG4 p))\n"
STATED = "# propbank_release = 2.1.5\n\n" + CONLLU
CORPORA = {"x.prop": PROP, "x.conllu": CONLLU, "x.conllup": PLUS, "stated.conllu": STATED}


@pytest.fixture
def migrated(sample_graph, tmp_path):
    def migrate(name, text):
        (tmp_path / name).write_bytes(text.encode())
        migrate_file(Converter(sample_graph, "2.1.5"), tmp_path / name, tmp_path / f"new-{name}")
        return tmp_path / f"new-{name}"

    return migrate


@pytest.mark.parametrize("name", [*CORPORA, "x.amr", "prop.txt"])
@pytest.mark.parametrize("release", ["2.1.5", "3.1"])
def test_a_migrated_file_is_not_migrated_again(sample_graph, migrated, name, release):
    new = migrated(
        name, (CORPORA | {"x.amr": AMR, "prop.txt": PROPBANK_1.replace("payment.01", "buy.01")})[name]
    )
    with pytest.raises(InputError, match="needs no migration"):
        migrate_file(Converter(sample_graph, release), new, new.with_name("again"))
    assert not new.with_name("again").exists()


@pytest.mark.parametrize("name", CORPORA)
def test_a_corpus_knows_which_predicates_were_converted(migrated, tmp_path, name):
    corpora, new = Corpora(tmp_path / "workspace"), migrated(name, CORPORA[name])
    (path,) = corpora.add("new", new).corpus.instance_paths()
    assert [(row["roleset"], row["release"], row["role"]) for row in pq.read_table(path).to_pylist()] == [
        ("pb:pay.01", "sample", ["ARG1"]),
        ("pb:look.05", "2.1.5", ["ARG4"]),
    ]
    with pytest.raises(InputError, match="leave out --release"):
        corpora.add("twice", new, release="2.1.5")


def test_kant_is_renumbered_once(real_graph, tmp_path):
    migrate_file(Converter(real_graph, "2.1.5"), INPUTS / "quote-2.1.5.conllu", tmp_path / "new.conllu")
    corpora = Corpora(tmp_path / "workspace", real_graph)
    corpora.add("new", tmp_path / "new.conllu")
    assert corpora.concordance("quote.01")[0].arguments == [("ARG0", "She"), ("ARG2", "Kant")]


def test_a_file_of_another_release_is_refused(sample_graph):
    with pytest.raises(InputError, match=r"not 1\.0; migrate it with --from 2\.1\.5"):
        migrate_file(Converter(sample_graph, "1.0"), INPUTS / "quote-2.1.5.conllu", io.BytesIO())


def test_what_an_earlier_migration_left_is_left_again(sample_graph, migrated):
    line = "d 0 1 gold@propbank-1.0 payment-n payment.01 ----- 0:1-ARG2 1:0-rel\n"
    assert migrated("x.prop", line).read_text() == line


def test_marks_keep_the_line_endings_and_the_first_line(migrated):
    lines = migrated("x.conllup", PLUS.replace("\n", "\r\n")).read_bytes().decode().split("\r\n")
    assert lines[1:3] == ["# propbank_release = sample", "# propbank_unconverted = 2.1.5 3"]
    assert lines[4] == "2\tpayment\tpay.01\tA1:1\tA1:1-1"


def test_a_record_that_cannot_be_read_is_left_whole_and_marked(migrated):
    closed_early = "(p / payment-01 :ARG1 (r / rent))\n  :ARG2 (o / owner))\n"
    assert migrated("x.amr", AMR + "\n" + closed_early).read_text().endswith("= 2.1.5\n" + closed_early)
    broken = CONLLU.replace("\t2\tnmod", "\t9\tnmod")
    marks = "# propbank_release = sample\n# propbank_unconverted = 2.1.5\n"
    assert migrated("x.conllu", broken + "\n" + CONLLU).read_text().startswith(marks + broken)


def test_check_finds_a_left_predicate_whose_id_lives_on(sample_graph, migrated):
    new = migrated("x.amr", "(b / buy-01 :ARG9 (p / payment-01 :ARG2 b))\n")
    found = [(problem.roleset, problem.code) for problem in check(sample_graph, new)]
    assert found == [("buy-01", "other-release"), ("buy-01", "argument-undefined")]


def test_a_release_that_never_was_is_refused(tmp_path):
    corpora = Corpora(tmp_path / "workspace")
    with pytest.raises(LexgraphError, match=r"'2\.1' is not a release of PropBank"):
        corpora.add("x", INPUTS / "quote-2.1.5.conllu", release="2.1")
    (tmp_path / "x.conllu").write_text(STATED.replace("2.1.5", "2.1"))
    with pytest.raises(InputError, match=r"no release 2\.1;"):
        corpora.add("x", tmp_path / "x.conllu")
