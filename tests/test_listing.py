"""No list is cut without saying how much there is, and a CSV has every row."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexgraph.errors import LexgraphError
from lexgraph.listing import Listing, cut, some


@given(st.lists(st.integers(), max_size=30), st.integers(1, 10))
def test_the_parts_of_a_list_make_the_whole(items, size):
    parts = [cut(iter(items), size)]
    while parts[-1].remaining:
        parts.append(cut(items, size, len(parts) * size))
    assert [item for part in parts for item in part] == items == cut(items, None)
    assert {part.total for part in parts} == {len(items)} == {cut(parts[0], 1).total}


def test_a_cut_list_says_so():
    assert (repr(cut("abc", 2)), repr(cut("ab", 2))) == ("['a', 'b'] (the first 2 of 3)", "['a', 'b']")
    assert cut(Listing("abcd", 2000, is_exact=False), 2, 1).extent == "2–3 of up to 2,000"
    assert (some("abcd", 2), some("ab", 2)) == ("a, b and 2 more", "a, b")
    with pytest.raises(LexgraphError, match="at least 1"):
        cut("abc", 0)


def test_search_counts_what_it_leaves_out(cli, sample_graph, sample_graph_folder):
    total = len(sample_graph.search("buy", limit=None))
    assert sample_graph.search("buy", limit=1).total == total > 1
    result = cli("search", "buy", "--limit", "1", "--format", "json", graph=sample_graph_folder)
    assert (len(json.loads(result.stdout)), f"the first 1 of {total} hits" in result.stderr) == (1, True)
    assert "or `all`" in cli("search", "buy", "--limit", "0", graph=sample_graph_folder).stderr


def test_search_has_every_completion_and_its_csv_every_hit(cli, real_graph, real_graph_folder):
    hits = real_graph.search("take", limit=None)
    assert {"take_advantage.02", "take_up.31"} & {hit.id for hit in hits}
    assert len({hit.word for hit in hits if hit.match == "prefix"}) > 12
    result = cli("search", "take", "--format", "csv", graph=real_graph_folder)
    assert (len(result.stdout.splitlines()) - 1, result.stderr) == (len(hits), "")
    assert len(hits) > 50


@pytest.mark.parametrize("kind", ["all", "links", "alignments"])
def test_the_queue_says_how_long_it_can_be(sample_graph, kind):
    whole, first = (sample_graph.reviews.queue(kind, limit=limit) for limit in (None, 1))
    assert (first, whole.is_cut, whole.is_exact, first.is_exact) == (whole[:1], False, True, False)
    assert first.total >= len(whole) > 1


def test_the_queue_of_one_roleset_is_counted(cli, sample_graph, sample_graph_folder):
    total = len(sample_graph.reviews.queue(id="ostaa.1", limit=None))
    result = cli("review", "queue", "ostaa.1", "--limit", "1", graph=sample_graph_folder)
    assert f"the first 1 of {total} items" in result.stderr
    result = cli("review", "queue", "ostaa.1", "--format", "csv", graph=sample_graph_folder)
    assert len(result.stdout.splitlines()) - 1 == total
