"""Variables that break SPARQL's rules of scope. Oxigraph reports those unnamed, at the query's end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

Token = re.Match[str]
Fault = tuple[Token, str]

_AGGREGATES = ("COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT")
_AFTER_GROUP = ("HAVING", "ORDER", "LIMIT", "OFFSET", "VALUES")
_MAX_DEPTH = 100


@dataclass
class _Item:
    """A token, or an opening bracket with what it holds."""

    token: Token
    after: str  # the word before it
    inner: list["_Item"] = field(default_factory=list)

    @property
    def word(self) -> str:
        return self.token[0].upper()

    @property
    def variable(self) -> str:
        return self.token[0][1:] if self.token.lastgroup == "variable" else ""


def misused_variable(found: Sequence[Token], reached: int) -> Fault | None:
    """The first in a part of the query that the parser has read through, up to the offset `reached`."""
    stack: list[list[_Item]] = [[]]
    for token in found:
        if token.start() > reached or len(stack) > _MAX_DEPTH:
            return None
        if token[0] in (")", "}") and len(stack) > 1:
            items = stack.pop()
            if token[0] == "}" and (fault := _in_select(items) or _in_group(items)):
                return fault
        else:
            stack[-1].append(item := _Item(token, stack[-1][-1].word if stack[-1] else ""))
            if token[0] in ("(", "{"):
                stack.append(item.inner)
    return _in_select(stack[0]) if len(stack) == 1 else None


def _in_select(items: list[_Item]) -> Fault | None:
    words = [item.word for item in items]
    if "SELECT" not in words or "{" not in words:
        return None
    listed = items[words.index("SELECT") + 1 : words.index("{")]
    grouping = items[words.index("GROUP") :] if "GROUP" in words else []
    if not grouping and not any(item.after in _AGGREGATES for item in _within(listed)):
        return None
    keys = list(takewhile(lambda item: item.word not in _AFTER_GROUP, grouping))
    grouped = {item.variable for item in keys} | {key.inner[-1].variable for key in keys if _names_one(key)}
    for item in _within(listed, skipping=(*_AGGREGATES, "EXISTS")):
        if item.after == "AS":
            grouped.add(item.variable)
        elif item.variable and item.variable not in grouped:
            name = item.token[0]
            return item.token, f"{name} is not grouped: add GROUP BY {name}, or select (SAMPLE({name}) AS …)"
    return None


def _names_one(key: _Item) -> bool:
    """`(?x)` and `(… AS ?x)` do, and the brackets of `STR(?x)` do not."""
    is_call = key.after != "BY" and key.after[:1].isalpha()
    return bool(key.inner) and (key.inner[-1].after == "AS" or (len(key.inner) == 1 and not is_call))


def _in_group(items: list[_Item]) -> Fault | None:
    bound = set()
    for item in items:
        if item.after == "BIND" and item.inner and (last := item.inner[-1]).after == "AS":
            if last.variable and last.variable in bound:
                return last.token, f"{last.token[0]} already has a value here: BIND needs a new variable"
            item = last
        bound.add(item.variable)
    return None


def _within(items: list[_Item], skipping: Sequence[str] = ()) -> Iterator[_Item]:
    for item in items:
        yield item
        if item.after not in skipping:
            yield from _within(item.inner, skipping)
