"""The small word classes of `word_classes.toml`."""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path


def classes_of(lemma: str) -> tuple[str, ...]:
    table = _table()
    return table.get(lemma.replace("#", "")) or table.get(lemma.rpartition("#")[2], ())


@cache
def _table() -> dict[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for language in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).values():
        for name, lemmas in language.items():
            for lemma in lemmas.split():
                table[lemma] += (name,)
    return dict(table)
