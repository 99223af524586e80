"""A damaged file is read, or its fault is named. No record is lost in silence, in reading or in writing."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexgraph.annotations.formats import ReadingOptions, format_of, read_annotations
from lexgraph.annotations.instances import read_instances
from lexgraph.annotations.records import FORM
from lexgraph.annotations.words import find_words
from lexgraph.annotations.writing import WRITTEN
from lexgraph.archives import InputFile
from lexgraph.conversion.converting import convert_file
from lexgraph.errors import InputError, LexgraphError

INPUTS = Path(__file__).parents[1] / "inputs"
EXAMPLES = {
    "conll2005.props": "conll2005",
    "conll2009.conll09": "conll2009",
    "conll2012.gold_conll": "conll2012",
    "conllup-up2.conllup": "conllu",
    "conllup-merged.conllup": "conllu",
    "bio-json.json": "bio-json",
    "amr-corpus.amr": "amr",
    "umr-other-language.umr": "amr",
}
PIECES = ["", *'_-*#()"\t \n\r\ufeff0²|:./~[]{},', "\n\n", "1-2", "(V*)", "A0", "\\n", "\\ud800", "9" * 5000]
BIO = '{"words": ["Ines", "sold"], "verbs": [{"tags": ["B-ARG0", "B-V"], "frame": "sell.01"}]}'
GRAPH = "(s / sell-01 :ARG0 (g / girl))"


@pytest.fixture(scope="module")
def path_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")

    def write(text, name="file"):
        (folder / name).write_bytes(text.encode())
        return folder / name

    return write


def read(path, format):
    errors = []
    return list(read_annotations(InputFile(path), format, errors.append)), errors


def damaged(text, changes):
    for at, piece in changes:
        text = text[: at % len(text)] + piece + text[at % len(text) + 1 :]
    return text


def outline(annotations):
    return [
        ([w[FORM] for w in each.words], [(p.word, p.id.strip(), len(p.fillers)) for p in each.predicates])
        for each in annotations
    ]


CHANGES = st.lists(st.tuples(st.integers(0, 999), st.sampled_from(PIECES)), min_size=1, max_size=2)


@pytest.mark.parametrize(("name", "format"), EXAMPLES.items())
@settings(max_examples=30)
@given(changes=CHANGES)
def test_a_damaged_record_leaves_the_next_whole_or_is_named(path_of, name, format, changes):
    text = (INPUTS / name).read_text("utf-8")
    path = path_of(f"{damaged(text, changes)}\n\n{text}", name)
    with suppress(InputError):
        found, errors = read(path, format)
        assert errors or outline(found[-1:]) == outline(read(INPUTS / name, format)[0])
        instances = read_instances(InputFile(path), format, ReadingOptions(), errors.append)
        assert len(list(instances)) == sum(len(each.predicates) for each in found)


@pytest.mark.parametrize("name", ["conll2012.gold_conll", "conllup-merged.conllup", "bio-json.json"])
@given(changes=CHANGES, format=st.sampled_from(WRITTEN))
def test_what_is_written_from_a_damaged_file_reads_back(path_of, name, changes, format):
    path = path_of(damaged((INPUTS / name).read_text("utf-8"), changes), name)
    drop = "documents,parse,ne,xpos,upos,lemmas,dependencies,comments"
    with suppress(LexgraphError):
        new = path_of(convert_file(None, path, None, format=format, drop=drop).text, "new")
        found, errors = read(new, format)
        assert (outline(found), errors) == (outline(read(path, format_of(InputFile(path)))[0]), [])


@given(changes=CHANGES)
def test_a_damaged_treebank_fills_a_sentence_or_names_it(path_of, changes):
    text = damaged((INPUTS / "conllup-merged.conllup").read_text("utf-8"), changes)
    words, errors = find_words(path_of(text, f"{hash(text)}.conllu")), []
    with suppress(InputError):
        found = list(
            read_annotations(InputFile(INPUTS / "conllup-up2.conllup"), "conllu", errors.append, words)
        )
        assert [len(each.words) for each in found] == ([] if errors else [4])


@pytest.mark.parametrize("text", [GRAPH, BIO, f"[{BIO}]", json.dumps(json.loads(BIO), indent=1)])
def test_files_from_windows_that_were_joined_are_read_and_rewritten(sample_graph, path_of, text):
    one = sample_graph.convert(path_of(f"\ufeff{text}\r\n"), to="buy.01")
    both = sample_graph.convert(path_of(f"\ufeff{text}\r\n" * 2), to="buy.01")
    assert (both.converted, both.text) == (2, one.text * 2)


@pytest.mark.parametrize(
    ("format", "text", "lines", "predicates"),
    [
        ("amr", f"1. {GRAPH}\n\n{GRAPH}\n", [1], 1),
        ("amr", f"s / sell-01\n  :ARG0 (g / girl))\n\n{GRAPH}\n", [1], 1),
        ("amr", f"  {GRAPH})\n\n  {GRAPH}\n", [1], 1),
        ("amr", f"Words: yes / no (a / b)\n{GRAPH}\n", [], 1),
        ("bio-json", f"{BIO.replace('Ines', chr(92) + 'ud800')}\n{BIO}\n", [1], 1),
        ("bio-json", f'{BIO[:-1]}, "id": {"9" * 5000}}}\n', [], 1),
        ("conll2009", "1-2 del _ _ _ _ _ _ _ _ _ _ _ _\n1 de _ _ _ _ _ _ 0 0 X X _ _\n", [1], 0),
        ("conll2009", "1 go _ _ _ _ _ 0 0 0 X Y go.01 _\n", [1], 0),
    ],
    ids=range(8),
)
def test_a_bad_record_is_named_and_the_others_are_read(path_of, format, text, lines, predicates):
    found, errors = read(path_of(text), format)
    assert ([e.line for e in errors], sum(len(each.predicates) for each in found)) == (lines, predicates)


def test_a_list_of_sentences_must_end_in_its_bracket(path_of):
    with pytest.raises(InputError, match="not JSON"):
        read(path_of(f"[{BIO}}},\n{BIO}]"), "bio-json")


@pytest.mark.parametrize(
    ("old", "new", "format"),
    [("Ines", r"\n", "conllup"), ("Ines", "In es", "conll2012"), ("sell.01", "sell-01", "conll2005")],
)
def test_a_cell_that_would_not_be_read_back_is_refused(path_of, old, new, format):
    with pytest.raises(InputError, match="cannot hold"):
        convert_file(None, path_of(BIO.replace(old, new)), None, format=format)
