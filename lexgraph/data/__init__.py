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
