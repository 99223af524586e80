"""The head of a span, by the three rules of Rollenwechsel-English (Sayeed, Shkadzko and Demberg 2018).

A sentence is a string of the letters in `tags`, one a word. Words are numbered from 0.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from lexgraph.annotations.linear import linear_head
from lexgraph.annotations.tags import OPEN_CLASS

Rule = Literal["MALT", "MALT-SPAN", "LINEAR", "FAILED"]


class Head(NamedTuple):
    word: int | None
    rule: Rule


def find_head(tags: str, span: Sequence[int], predicate: int = -1, parents: Sequence[int] = ()) -> Head:
    """`parents` holds the word that each word depends on, or -1. Without it only the tags are used."""
    if parents:
        candidates = [word for word in span if tags[word] in OPEN_CLASS]
        if (word := _nearest_below(predicate, candidates, parents)) is not None:
            return Head(word, "MALT")
        if (word := _attached_furthest_left(span, candidates, parents)) is not None:
            return Head(word, "MALT-SPAN")
    word = _by_tags(tags, span, predicate)
    return Head(word, "FAILED" if word is None else "LINEAR")


def _by_tags(tags: str, span: Sequence[int], predicate: int) -> int | None:
    # A copula that was cut out of the span still shows where the subject ends.
    if span and span[0] <= predicate + 1 <= span[-1] and predicate not in span and tags[predicate] == "A":
        whole = sorted([*span, predicate])
        place = linear_head("".join([tags[word] for word in whole]), whole.index(predicate))
        if place is not None and whole[place] != predicate:
            return whole[place]
    place = linear_head("".join([tags[word] for word in span]))
    return None if place is None else span[place]


def _nearest_below(predicate: int, candidates: list[int], parents: Sequence[int]) -> int | None:
    nearest, fewest = None, len(parents)
    for candidate in candidates:
        word, steps = candidate, 0
        while word not in (predicate, -1) and steps < fewest:
            word, steps = parents[word], steps + 1
        if word == predicate != -1 and 0 < steps < fewest:
            nearest, fewest = candidate, steps
    return nearest


def _attached_furthest_left(span: Sequence[int], candidates: list[int], parents: Sequence[int]) -> int | None:
    inside, eligible = set(span), set(candidates)
    links = [(word, parents[word]) for word in span if parents[word] in inside]
    # A link reaches as far as its left end, and the word that governs it has the first claim.
    claims = [
        (min(link), rank, word) for link in links for rank, word in enumerate(link[::-1]) if word in eligible
    ]
    return min(claims)[2] if claims else None
