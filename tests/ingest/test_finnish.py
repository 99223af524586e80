import csv
import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexgraph.archives import File
from lexgraph.errors import InputError
from lexgraph.ingest import finnish, table
from lexgraph.sources import Archive

FRAMESETS = [
    line.split("|")
    for line in (
        "base|number|description|note|description_fin|note_fin|link_original|backtrack|import_id",
        'myydä|1|Sell, trade|"myydä pois" (tags: model: sell.01, seed:myydä)|Myydä|NULL|NULL|NULL|12e3',
        r"liikkua|1|Move|Not in sync with move.01 or go.01, no causer\n(tags: VVB)|None||None.01|7|NULL",
    )
]
ROLES = [
    ["base", "number", "argnum", "definition", "note", "definition_fin", "note_fin"],
    ["myydä", "1", "0", 'The "seller"; a shop', "NULL", "Myyjä", "NULL"],
    ["liikkua", "1", "0", "Walker", "None", "Kulkija", "NULL"],
    ["liikkua", "1", "A", "Instigator", "NULL", "Teettäjä", "NULL"],
]


def plain(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def spreadsheet(rows, separator, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def read(folder, framesets=FRAMESETS, roles=ROLES, save=plain, **options):
    (folder / "pb-defs.tsv").write_bytes(save(framesets).encode())
    (folder / "pb-argdefs.tsv").write_bytes(save(roles).encode())
    archive = Archive("finnish", folder, **options)
    lexicon = finnish.read(archive)
    lexicon.findings += archive.findings
    return lexicon


def said(lexicon):
    return [(statement.subject.id, statement.kind, statement.object.id) for statement in lexicon.statements]


def test_reads_text_tags_and_links(tmp_path):
    lexicon = read(tmp_path)
    sell, move = lexicon.rolesets
    assert (sell.key, sell.language, sell.seed, sell.batch) == ("fi:myydä.1", "fi", "myydä", "12e3")
    assert (sell.roles[0].description, sell.roles[0].native_description) == ('The "seller"; a shop', "Myyjä")
    assert (move.flags, move.copy_group, move.native_description) == (("exclusive-arguments",), "7", "")
    assert [role.key for role in move.roles] == ["fi:liikkua.1.ARG0", "fi:liikkua.1.ARGA"]
    assert said(lexicon) == [
        ("myydä.1", "model", "sell.01"),
        ("liikkua.1", "no-counterpart", ""),
        ("liikkua.1", "not-in-sync", "move.01"),
        ("liikkua.1", "not-in-sync", "go.01"),
    ]
    assert lexicon.statements[-1].note == "Not in sync with move.01 or go.01, no causer"
    assert {statement.object.version for statement in lexicon.statements} == {"2.1.5"}


@pytest.mark.parametrize("tag", ["model:sell.01+", "model.sell.01", "tags: sell.01", "model:sell,01"])
def test_a_mistyped_model_tag_is_read_and_reported(tmp_path, tag):
    lexicon = read(tmp_path, [FRAMESETS[0], [*FRAMESETS[1][:3], tag, *FRAMESETS[1][4:]]], ROLES[:2])
    assert said(lexicon) == [("myydä.1", "model", "sell.01")]
    assert [(finding.code, finding.location.line) for finding in lexicon.findings] == [("model-malformed", 2)]


@pytest.mark.parametrize(
    "save",
    [
        lambda rows: "\ufeff" + plain(rows).replace("\n", "\r\n"),
        lambda rows: spreadsheet(rows, "\t"),
        lambda rows: spreadsheet(rows, ";"),
        lambda rows: spreadsheet(rows, ",", quoting=csv.QUOTE_ALL),
        lambda rows: "My verbs\n\n" + plain([[name.upper() for name in rows[0]], ["", ""], *rows[1:]]),
        lambda rows: plain([[*row[::-1], ""] for row in rows]),
        lambda rows: plain(rows).replace("ä", "a\u0308"),
    ],
)
def test_a_copy_as_people_save_it_reads_the_same(tmp_path, save):
    clean, saved = read(tmp_path), read(tmp_path, save=save)
    assert [r._replace(location=None) for r in saved.rolesets] == [
        r._replace(location=None) for r in clean.rolesets
    ]
    assert said(saved) == said(clean)


@pytest.mark.parametrize(
    "row",
    [
        ["ostaa", "1"],
        ["Total", "2", *[""] * 7],
        [*FRAMESETS[1], "surplus"],
        ["ostaa", "one", *FRAMESETS[1][2:]],
    ],
)
def test_a_bad_row_stops_the_build_unless_skipped(tmp_path, row):
    with pytest.raises(InputError, match=r"pb-defs\.tsv:4: "):
        read(tmp_path, [*FRAMESETS, row])
    lexicon = read(tmp_path, [*FRAMESETS, row], skip_bad_files=True)
    assert len(lexicon.rolesets) == 2
    assert ("file-skipped", 4) in [(finding.code, finding.location.line) for finding in lexicon.findings]


def test_nothing_is_dropped_silently(tmp_path):
    roles = [*ROLES, ROLES[1], ["ostaa", *ROLES[1][1:]], ["myydä", "1", "", *ROLES[1][3:]]]
    lexicon = read(tmp_path, [*FRAMESETS, FRAMESETS[2]], roles)
    assert [roleset.key for roleset in lexicon.rolesets] == ["fi:myydä.1", "fi:liikkua.1", "fi:liikkua.1~2"]
    codes = {"frameset-duplicate", "frameset-role-duplicate", "role-without-frameset", "role-without-number"}
    assert {finding.code for finding in lexicon.findings} >= codes


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("a\tb\nä\t1\n".encode("cp1252"), "t:2: not UTF-8"),
        (b"a\tc\n1\t2\n", "t:1: no header with the columns b"),
        (b"a,b,a\n", "t:1: the column a is named twice"),
        (b'a,b\n1,2\n3,"open\n', "t:3: ill-formed row"),
    ],
)
def test_a_bad_table_names_line_and_cause(data, message):
    with pytest.raises(InputError, match=message):
        list(table.rows(File("t", data), ["a", "b"]))


cells = st.text('xä ",;\t\n', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(cells, cells)), st.sampled_from("\t,;"))
def test_whatever_a_spreadsheet_saves_is_read_back(rows, separator):
    file = File("t", spreadsheet([("a", "b"), *rows], separator).encode())
    assert [tuple(row.cells.values()) for row in table.rows(file, ["a", "b"])] == rows


def test_counts_equal_the_audit(real_lexicon):
    framesets = [roleset for roleset in real_lexicon.rolesets if roleset.language == "fi"]
    labels = Counter(role.label for frameset in framesets for role in frameset.roles)
    assert (len(framesets), len({frameset.lemma for frameset in framesets})) == (2898, 2434)
    assert labels == {
        "ARG0": 2137,
        "ARG1": 2752,
        "ARG2": 1472,
        "ARG3": 312,
        "ARG4": 127,
        "ARG5": 1,
        "ARGA": 5,
    }
    assert sum(bool(frameset.batch) for frameset in framesets) == 910
    assert sum(bool(frameset.copy_group) for frameset in framesets) == 615
    kinds = Counter(statement.kind for statement in real_lexicon.statements if statement.source == "finnish")
    # 1,251 tags less one none.01, with five misspelt ones and one that only the Finnish note has.
    assert (kinds["link"], kinds["no-counterpart"], kinds["model"]) == (627, 498, 1256)


def test_columns_without_a_heading_keep_their_cells():
    [row] = table.rows(File("x.csv", b",id,\none,a,two\n,id,\n"), ["id"])
    assert row.cells == {"column_1": "one", "id": "a", "column_3": "two"}
