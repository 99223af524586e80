"""The rolesets that a word may have, and which of a predicate's candidate arguments can stand together."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from lexgraph.ids import Label
from lexgraph.label.senses import Aliases
from lexgraph.text import regular_stems

MAX_SENTENCE_WORDS = 1000
TOO_LONG = f"sentence is over the limit of {MAX_SENTENCE_WORDS:,} words; split it"


class Match(NamedTuple):
    pos: str  # of the alias
    others: tuple[int, ...]  # the other words of a phrase


Candidates = dict[str, list[Match]]  # each roleset, with the ways in which its aliases fit the sentence


def matching_rolesets(
    spellings: Iterable[str], nearby: Callable[[], Mapping[str, int]], aliases: Aliases
) -> Candidates:
    """`nearby` gives the words that may form a phrase with this one, by their spellings."""
    found: Candidates = {}
    entries = [entry for spelling in spellings for entry in aliases.get(spelling, ())]
    words = nearby() if any(rest for _, _, rest in entries) else {}
    for id, pos, rest in entries:
        if all(map(words.__contains__, others := rest.split())):
            found.setdefault(id, []).append(Match(pos, tuple([words[other] for other in others])))
    return found


def near_rolesets(form: str, lemma: str, aliases: Aliases) -> Candidates:
    """For a word that is known to be a predicate, and is no alias as it stands."""
    last_part = lemma.replace("#", "-").rpartition("-")[2]
    for spelling in (form, last_part, *regular_stems(lemma), *regular_stems(last_part)):
        if found := {id: [Match("near", ())] for id, _, rest in aliases.get(spelling, ()) if not rest}:
            return found
    return {id: [Match("part", ())] for id, pos, _ in aliases.get(lemma, ()) if pos != "l"}


class Proposal(NamedTuple):
    """A candidate argument. A head is its own first and last word."""

    probability: float
    first: int
    last: int
    label: Label


def consistent(proposals: Iterable[Proposal]) -> list[Proposal]:
    """Likeliest first: no word is in two arguments, and no numbered role is used twice."""
    chosen: list[Proposal] = []
    for new in sorted(proposals, reverse=True):
        if not any(
            (new.first <= old.last and old.first <= new.last)
            or (new.label == old.label and new.label.is_numbered)
            for old in chosen
        ):
            chosen.append(new)
    return chosen
