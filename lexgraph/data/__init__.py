"""Tables that are facts about languages and sources: word lists, pins, repairs and the curated labels."""

from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@cache
def table(name: str) -> dict[str, Any]:
    """The content of `NAME.toml`, which every caller shares and none may change."""
    import tomllib

    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


def words(name: str, key: str) -> frozenset[str]:
    """A list that `NAME.toml` writes as one string, with spaces between its items."""
    return frozenset(table(name)[key].split())


def headings(name: str, key: str) -> dict[str, str]:
    """For a table of such lists, the heading that each item stands under."""
    return {item: heading for heading, items in table(name)[key].items() for item in items.split()}
