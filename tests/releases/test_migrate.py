"""`migrate`, on the sample lexicon: there, payment.01 swaps ARG1 and ARG2 to become pay.01."""

import gzip
import io
import json

import pytest

import lexgraph
from lexgraph.errors import GraphError, LexgraphError, UnknownIdError
from lexgraph.migration import Converter, migrate_file
from lexgraph.model import FormerRoleset
from lexgraph.releases import convert_use

OLD = (
    "\ufeffdoc.parse 0 1 gold payment-n payment.01 -----  0:1-ARG1\t1:0-rel 2:1-ARG2-of 3:1-ARGM-tmp\r\n"
    "\r\n"
    "doc.parse 1 1 gold buy-v buy.01 ----- 0:1-ARG0 1:0-rel\r\n"
    "doc.parse 2 1 gold look-v look.05 ----- 0:1-ARG4 1:0-rel\r\n"
    "not a record\r\n"
    "doc.parse 3 1 gold look-v look.05 ----- 0:1-ARG0 1:0-rel"
)
NEW = OLD.replace(
    "payment.01 -----  0:1-ARG1\t1:0-rel 2:1-ARG2-of", "pay.01 -----  0:1-ARG2\t1:0-rel 2:1-ARG1-of"
).replace("look.05 ----- 0:1-ARG0", "look_up.05 ----- 0:1-ARG0")
NEW = NEW.replace("gold", "gold@propbank-sample").replace(
    "2 1 gold@propbank-sample", "2 1 gold@propbank-2.1.5"
)


@pytest.fixture(scope="module")
def converter(sample_graph):
    return Converter(sample_graph, "2.1.5")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.prop").write_bytes(OLD.encode())
    return tmp_path / "old.prop"


def test_nothing_but_ids_and_numbers_changes_and_the_rest_is_listed(converter, old, tmp_path):
    migration = migrate_file(converter, old, tmp_path / "new.prop")
    assert (tmp_path / "new.prop").read_bytes() == NEW.encode()
    assert (migration.converted, migration.changed) == (3, 2)
    assert [(case.line, case.code, case.candidates) for case in migration.cases] == [
        (4, "argument-unrecorded", ("look_up.05",)),
        (5, "malformed", ()),
    ]


@pytest.mark.parametrize(
    ("name", "template", "before", "after"),
    [
        (
            "x.conllu",
            "# ARG1\n1\trent\trent\tNOUN\t_\t_\t2\tnmod\t_\t_\t_\t{1}\n"
            "2\tpayment\tpayment\tNOUN\t_\t_\t0\troot\t_\t_\t{0}\tV\n\n",
            ("payment.01", "ARG2"),
            ("pay.01", "ARG1"),
        ),
        (
            "x.amr",
            '# payment-01\n(r / rent :op1 ":ARG1"\n'
            "  :{2}-of (p / {0}~e.1  :{1} (h / have-org-role-91 :ARG1 r)))\n",
            ("payment-01", "ARG1", "ARG2"),
            ("pay-01", "ARG2", "ARG1"),
        ),
    ],
)
def test_conllu_and_amr(converter, tmp_path, name, template, before, after):
    (tmp_path / name).write_text(template.format(*before))
    assert migrate_file(converter, tmp_path / name, output := io.BytesIO()).cases == []
    comment, *rows = template.format(*after).splitlines()
    assert output.getvalue().decode().splitlines() == [comment, "# propbank_release = sample", *rows]


def test_a_folder_is_copied_with_its_annotations_converted(converter, tmp_path):
    (tmp_path / "old/part").mkdir(parents=True)
    (tmp_path / "old/part/a.prop.gz").write_bytes(gzip.compress(OLD.encode()))
    (tmp_path / "old/README").write_text("payment.01")
    migrate_file(converter, tmp_path / "old", tmp_path / "new")
    assert gzip.decompress((tmp_path / "new/part/a.prop.gz").read_bytes()) == NEW.encode()
    assert (tmp_path / "new/README").read_text() == "payment.01"
    with pytest.raises(LexgraphError, match="inside it"):
        migrate_file(converter, tmp_path / "old", tmp_path / "old/new")


def test_neither_the_input_nor_earlier_work_is_overwritten(converter, old, tmp_path):
    (tmp_path / "link.prop").hardlink_to(old)
    for target in (old, tmp_path / "link.prop"):
        with pytest.raises(LexgraphError, match="is the input"):
            migrate_file(converter, old, target, replace=True)
    (new := tmp_path / "new.prop").write_text("decided by hand")
    with pytest.raises(LexgraphError, match="exists"):
        migrate_file(converter, old, new)
    (tmp_path / "bad.prop").write_bytes(OLD.encode() + b"\n\xff")
    with pytest.raises(LexgraphError, match=r"bad\.prop:7: not UTF-8"):
        migrate_file(converter, tmp_path / "bad.prop", new, replace=True)
    assert (old.read_bytes(), new.read_text()) == (OLD.encode(), "decided by hand")
    migrate_file(converter, old, new, replace=True)
    assert new.read_bytes() == NEW.encode()


def former(current, arguments="", pos="v", sources=("propbank", "propbank-history")):
    pairs = tuple(tuple(pair.split(">")) for pair in arguments.split())
    return FormerRoleset("2.1.5", "a.01", pos, current, pairs, "", sources)


@pytest.mark.parametrize(
    ("formers", "labels", "code"),
    [
        ([], "", "roleset-unknown"),
        ([former("")], "", "roleset-deleted"),
        ([former("pb:a.01"), former("pb:a.02")], "", "roleset-ambiguous"),
        ([former("pb:a.01"), former("")], "", "roleset-ambiguous"),
        ([former("pb:a.01", "ARG0>ARG0"), former("pb:a.01", "ARG0>ARG1", "n")], "ARG0", "roleset-ambiguous"),
        ([former("pb:a.01", "ARG0>ARG0 ARG1>ARG1 ARG1>ARG2")], "ARG1", "argument-ambiguous"),
        ([former("pb:a.01", "ARG0>ARG0 ARG1>ARG1 ARG1>ARG2")], "ARG0 ARG0 rel ARGM-TMP", ""),
        ([former("pb:a.01", "ARGM-CAU>ARG0")], "ARGM-CAU", "argument-ambiguous"),
        ([former("pb:a.01", "ARGM>ARG5")], "ARGM-DIR", "argument-ambiguous"),
        ([former("pb:a.01", "ARG1>")], "ARG1", "argument-deleted"),
        ([former("pb:a.01", "ARG1>rel")], "ARG1", "argument-deleted"),
        ([former("pb:a.01", "ARG1>ARG1 ARG2>ARG1")], "ARG1 ARG2", "arguments-merged"),
        ([former("pb:a.01", "ARG1>ARG1", sources=("propbank",))], "ARG1", "argument-unrecorded"),
    ],
)
def test_nothing_is_guessed(formers, labels, code):
    assert convert_use(formers, "a.01", "2.1.5", labels.split()).code == code


def test_the_part_of_speech_chooses_between_rolesets_that_shared_an_id():
    formers = [former("pb:a.01"), former("pb:a.02", pos="n")]
    assert [convert_use(formers, "a.01", "2.1.5", [], pos).roleset for pos in "vn"] == ["a.01", "a.02"]


@pytest.mark.parametrize(
    "typed", ["payment.01", " Payment.01 ", "payment-01", "payment.01-n", "pb:payment.01"]
)
def test_an_id_as_people_type_it(converter, typed):
    (successor,) = converter.successors(typed)
    assert (successor.id, dict(successor.arguments)["ARG1"]) == ("pay.01", "ARG2")


def test_what_cannot_be_migrated_says_why(sample_graph, sample_sources, tmp_path):
    with pytest.raises(UnknownIdError, match=r"that id is in 2\.1\.5, 2\.2\.9"):
        Converter(sample_graph, "1").successors("payment.01")
    with pytest.raises(LexgraphError, match=r"the releases before it are 1\.0"):
        Converter(sample_graph, "3.4")
    graph = lexgraph.build(
        tmp_path / "graph", only=["propbank"], source={"propbank": sample_sources["propbank"]}
    )
    with pytest.raises(GraphError, match="needs the role histories"):
        Converter(graph, "2.1.5")


def test_the_command(cli, sample_graph_folder, old):
    def run(*arguments):
        return cli("migrate", "--from", "2.1.5", *arguments, graph=sample_graph_folder, cwd=old.parent)

    assert json.loads(run("payment.01", "--format", "json").stdout)[0]["id"] == "pay.01"
    piped = run("old.prop")
    assert piped.stdout.splitlines() == NEW.splitlines()
    assert "old.prop:4: argument-unrecorded" in piped.stderr
    written = run("old.prop", "-o", "new.prop", "--format", "json")
    assert (written.returncode, [case["line"] for case in json.loads(written.stdout)]) == (0, [4, 5])
    assert "no such file" in run("missing.prop").stderr
