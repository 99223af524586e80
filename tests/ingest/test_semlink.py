import json
import shutil
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgraph
from evaluation import data
from lexgraph import ingest
from lexgraph.errors import InputError
from lexgraph.model import Reference
from lexgraph.sources import Archive

SAMPLE = Path(lexgraph.__file__).with_name("sample") / "semlink"


def read_with(name, text, **options):
    with TemporaryDirectory() as folder:
        shutil.copytree(SAMPLE, folder, dirs_exist_ok=True)
        Path(folder, "instances", name).write_text(text, "utf-8")
        return ingest.read(Archive("semlink", Path(folder), **options))


def test_all_three_mappings_are_read_with_their_lines():
    statements = ingest.read(Archive("semlink", SAMPLE)).statements
    lines = {(found.subject, found.object): found.location.line for found in statements}
    assert lines[Reference("pb", "sell.01", role="ARG2"), Reference("vn", "13.1-1", "3.3", "recipient")] == 5
    assert lines[Reference("pb", "eat.01"), Reference("vn", "39.1", "3.3")] == 3
    assert lines[Reference("vn", "13.1-1", "3.3", member="sell"), Reference("fn", "Commerce_sell")] == 2
    assert (
        lines[Reference("vn", "13.1-1", role="Agent"), Reference("fn", "Commerce_sell", role="Seller")] == 5
    )


def test_a_hyphenated_verb_is_told_from_its_class_and_a_repeated_key_is_kept():
    lexicon = read_with("vn-fn2.json", '{"22.2-2-1-re-join": ["A"], "22.2-2-1-re-join": ["B"]}')
    links = [(link.subject.id, link.subject.member, link.object.id) for link in lexicon.statements]
    assert [link for link in links if link[1]] == [("22.2-2-1", "re-join", "A"), ("22.2-2-1", "re-join", "B")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"buy.01": {', ":2: ill-formed JSON"),
        ('{\n\n"buy.01": ["13.5.1"]}', ":3: buy.01 should map"),
        pytest.param("[" * 200_000, ":1: not a JSON object", id="deep"),
    ],
)
def test_a_bad_file_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match="pb-vn2.json" + message):
        read_with("pb-vn2.json", text)


values = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(["pb-vn2.json", "vn-fn2.json"]), values)
def test_any_entry_becomes_statements_or_a_finding(name, value):
    lexicon = read_with(name, json.dumps({"1-go": value}), skip_bad_files=True)
    statements = [found for found in lexicon.statements if found.location.file.endswith(name)]
    assert statements or lexicon.findings or value in ([], {})
    assert all(isinstance(field, str) for found in statements for field in found.subject + found.object)


def test_counts_of_semlink_2():
    statements = ingest.read(Archive("semlink", data.source("semlink"))).statements
    assert Counter((Path(found.location.file).name, bool(found.subject.role)) for found in statements) == {
        ("pb-vn2.json", False): 5279,
        ("pb-vn2.json", True): 10291,
        ("vn-fn2.json", False): 2385,
        ("VN-FNRoleMapping.txt", False): 587,
        ("VN-FNRoleMapping.txt", True): 1663,
    }
    assert len({found.subject.id for found in statements if found.subject.lexicon == "pb"}) == 4177
