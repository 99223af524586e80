"""A CoNLL-2012 file with whole ids is of the unified release, and is not migrated as an older one."""

from io import BytesIO

import pytest

from lexgraph.errors import InputError
from lexgraph.migration import Converter, migrate_file


@pytest.mark.parametrize("between", ["", "- - * "])
def test_a_unified_file_is_refused_unless_it_names_an_older_release(real_graph, tmp_path, between):
    text = f"d 0 0 declare VB * declare declare.01 {between}(V*)\n"
    (path := tmp_path / "d.gold_conll").write_text(text)
    with pytest.raises(InputError, match=r"gold_conll:1: .*--from 3.1"):
        migrate_file(Converter(real_graph, "2.1.5"), path, BytesIO())
    assert migrate_file(Converter(real_graph, "3.1"), path, BytesIO()).converted == 1
    path.write_text(f"# propbank_release = 2.1.5\n{text}")
    assert migrate_file(Converter(real_graph, "2.1.5"), path, BytesIO()).converted == 1
