"""Stand-off lines read as columns are the instances that they are one by one, with the same bad records."""

import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexgraph.annotations.formats import ReadingOptions
from lexgraph.annotations.instances import read_instances
from lexgraph.archives import InputFile
from lexgraph.corpus import columns, standoff_columns
from lexgraph.corpus.reading import instances_in
from lexgraph.errors import InputError

LINES = [
    "a.parse 0 8 gold join join.01 ----- 0:2*7:0*9:1-ARG0 8:0-rel 9:1,11:1-ARGM-LOC 0:1*2:1-LINK-SLC",
    "a.parse 1 08 gold@propbank-3.4 run-n run.02 ----- 8:0-rel",
    "b.mrg 2 5 gold give.01 vp--p 0:1*6:0-ARG1 5:0-rel 7:1-ARG2-to",
    "b.mrg 2 5 gold give.01 vf--a 0:1*6:0-ARG1 5:0-rel",
    "c.mrg 0 14 director 01 14:0-rel 13:0-ARG2-PRD",
]
CELLS = ["", "#", "x", "٣", "99999999999", "a.b", "1:0", "1:0-ARG1", "1:0-R-ARG0", "gold@labels-framenet"]


@st.composite
def damaged_lines(draw):
    cells = draw(st.sampled_from(LINES)).split()
    for _ in range(draw(st.integers(0, 2))):
        cells[draw(st.integers(0, len(cells) - 1))] = draw(st.sampled_from(CELLS))
    return " ".join(cells[: draw(st.sampled_from([0, 5, 6, 7, 20, 20, 20]))])


def files_of(folder, *texts):
    files = [InputFile(Path(folder, f"{number}.prop")) for number in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.path.write_text(text, "utf-8")
    return files


def assert_alike(files):
    options, singly, together = ReadingOptions(), [], []
    expected = [one for file in files for one in read_instances(file, "standoff", options, singly.append)]
    tables = list(standoff_columns.standoff_tables(files, options, together.append))
    assert [one for table in tables for one in instances_in(table)] == expected
    assert list(map(str, together)) == list(map(str, singly))
    return tables


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.lists(damaged_lines(), max_size=8).map("\n".join), max_size=3))
def test_sound_and_damaged_lines(tmp_path_factory, texts):
    assert_alike(files_of(tmp_path_factory.getbasetemp(), *texts))


def test_every_kind_of_space_parts_columns(tmp_path):
    spaces = [space for space in map(chr, range(sys.maxunicode + 1)) if space.isspace()]
    lines = [space + LINES[0].replace(" ", space) + space for space in [*spaces, "\N{ZERO WIDTH SPACE}"]]
    assert assert_alike(files_of(tmp_path, "\n".join(lines)))


def test_tables_are_full_wherever_files_and_batches_end(tmp_path, monkeypatch):
    monkeypatch.setattr(standoff_columns, "_CHARACTERS_AT_ONCE", 2**19)
    files = files_of(tmp_path, "\n".join([*LINES, "bad"] * 3000), "", "\n".join(LINES * 1001))
    assert list(map(len, assert_alike(files))) == [columns.BATCH_INSTANCES, 5]


def test_a_release_that_never_was_is_refused_at_its_first_line(tmp_path):
    files = files_of(tmp_path, LINES[0], "\n".join([LINES[1], *[LINES[1].replace("3.4", "2.9")] * 2]))
    with pytest.raises(InputError, match=r"1\.prop:2: PropBank has no release 2\.9"):
        list(standoff_columns.standoff_tables(files, ReadingOptions(), print))
