"""Language codes as people type them."""

import re

from lexgraph import data
from lexgraph.errors import LexgraphError

_TAG = r"[a-z]{2,3}(-[a-z\d]{2,8})*"


def written_tag(text: str) -> str:
    """`pt_BR` is `pt-br`."""
    tag = text.strip().lower().replace("_", "-")
    if not re.fullmatch(_TAG, tag):
        raise LexgraphError(f"{text[:60]!r} is not a language code, such as en, fi or pt-BR")
    return tag


def language_tag(text: str) -> str:
    """The BCP 47 tag, in lower case: `spa` is `es`, and `por_BR` is `pt-br`."""
    code, dash, rest = written_tag(text).partition("-")
    return (data.table("languages").get(code, code).lower() if len(code) == 3 else code) + dash + rest


def covers(one: str, other: str) -> bool:
    """Whether two tags can name one text's language: `pt` goes with `pt-br`, but `pt-pt` does not."""
    return all(a == b for a, b in zip(one.lower().split("-"), other.lower().split("-"), strict=False))


def language_name(tag: str) -> str:
    """`Portuguese` for `pt`, and `Portuguese (BR)` for `pt-br`."""
    code, _, rest = tag.lower().partition("-")
    name: str | None = data.table("language-names").get(code)
    return f"{name} ({rest.upper()})" if name and rest else name or tag
