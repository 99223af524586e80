import sys

import pytest

from lexgraph import LexgraphError
from lexgraph.tabular import FlatTable


def test_a_data_frame_has_the_tables_columns_even_with_no_rows():
    assert list(FlatTable(["verb", "count"]).to_pandas().columns) == ["verb", "count"]
    table = FlatTable(["verb", "count"], [("buy", 3)])
    assert table.to_pandas().to_dict("records") == [{"verb": "buy", "count": 3}]
    assert table[0].count == table[0]["count"] == 3


def test_a_notebook_shows_text_as_text_and_says_what_it_leaves_out():
    shown = FlatTable(["<i>"], [("<script>",)] * 60)._repr_html_()
    assert "<script>" not in shown and "<i>" not in shown
    assert "the first 50 of 60" in shown


def test_without_pandas_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(LexgraphError, match=r"\[pandas\]"):
        FlatTable([]).to_pandas()
