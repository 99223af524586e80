"""Do these two roles name the same participant? One model, trained on stated pairs and labelled ones."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lexgraph.align.english import PREPOSITIONS, English, tokens
from lexgraph.align.finnish.wording import is_reflexive, similarities, trigrams
from lexgraph.align.learning import (
    UNKNOWN,
    Features,
    Floats,
    Integers,
    estimate,
    every_pair,
    flags,
    folds_of,
    learnt_share,
    numbers_of,
)
from lexgraph.model import Role, Roleset
from lexgraph.resolve.inventory import numbered

_SWAPPED = re.compile(r"vice versa|(?:other|wrong) way a?round", re.I)
_SHIFT_ONE_IN = 3


class Table(NamedTuple):
    """Each role of a frameset against each role of another roleset."""

    frameset: Roleset
    other: Roleset
    note: str = ""  # that says how the two are out of sync
    wordings: Mapping[
        str, str
    ] = {}  # by role key, the description of the English role that it is stated to be
    pairs: Container[tuple[str, str]] | None = None  # by key, if it is a training example
    is_stated: bool = False


def exclusive_roles(frameset: Roleset) -> list[Role]:
    """The active and the passive name of one participant, if the frameset has such."""
    twins = sorted(role for role in frameset.roles if role.label in ("ARG0", "ARG1"))
    return twins if "exclusive-arguments" in frameset.flags and len(twins) == 2 else []


def participants(frameset: Roleset) -> list[Role]:
    return [role for role in numbered(frameset) if role not in exclusive_roles(frameset)[:1]]


def subject_of(frameset: Roleset) -> Role | None:
    return min(numbered(frameset), key=lambda role: (role.label != "ARGA", role.label), default=None)


def probabilities(examples: Sequence[Table], questions: Sequence[Table], english: English) -> list[Floats]:
    """For each question, a row for each of the frameset's participants and a column for each other role.

    Stated pairs have equal numbers, which would teach nothing else. So some stated tables are learnt a
    second time with their numbers shifted. What an equal number is really worth, only the labels can show.
    """
    shifted = [table for table in examples if table.is_stated][::_SHIFT_ONE_IN]
    tables = [*shifted, *examples, *questions]
    sides = [participants(table.frameset) for table in tables], [numbered(table.other) for table in tables]
    own, others = ([role for roles in side for role in roles] for side in sides)
    sizes, other_sizes = (np.array(list(map(len, side)), int) for side in sides)
    run, left, right, _, _ = every_pair(
        np.cumsum(sizes) - sizes, sizes, np.cumsum(other_sizes) - other_sizes, other_sizes
    )
    if not len(run):
        return [np.zeros((size, other_size)) for size, other_size in zip(sizes, other_sizes, strict=True)][
            len(tables) - len(questions) :
        ]
    cells = [
        (tables[n], own[i], others[j])
        for n, i, j in zip(run.tolist(), left.tolist(), right.tolist(), strict=True)
    ]
    answers = np.array([UNKNOWN if t.pairs is None else (a.key, b.key) in t.pairs for t, a, b in cells], int)
    folds = folds_of(table.frameset.lemma for table in tables)

    def of_table(value: Callable[[Table], float]) -> Floats:
        return np.array(list(map(value, tables)), float)[run]

    def of_roles(value: Callable[[Role], float]) -> tuple[Floats, Floats]:
        return np.array(list(map(value, own)), float)[left], np.array(list(map(value, others)), float)[right]

    cues = cache(_cues)
    own_cues = flags(cues(role.description) for role in own)

    def learnt(value: Callable[[Role], str]) -> Floats:
        """How often roles that are worded like this one have such a counterpart."""
        targets, paired = numbers_of(map(value, others))[right], answers == 1
        known = dict(zip(left[paired].tolist(), targets[paired].tolist(), strict=True))
        columns = {str(target): target for target in range(targets.max() + 1)}
        taught = flags(([str(known[n])] if n in known else [] for n in range(len(own))), columns)
        return learnt_share(own_cues, taught, np.repeat(folds, sizes), left, targets)

    texts = [(a.description, b.description) for _, a, b in cells]
    shared = [cues(ours).keys() & cues(theirs) for ours, theirs in texts]
    is_stated = of_table(lambda table: table.is_stated)
    number, other_number = of_roles(lambda role: int(role.label[3:]) if role.label[3:].isdecimal() else -1)
    shift = np.where(run < len(shifted), run % 2 * 2 - 1, 0)
    same = number + shift == other_number
    causer, other_causer = of_roles(lambda role: bool(re.search("caus|agent", role.description, re.I)))
    by_number = _by_number(number, other_number, run, left, right) | {
        "same number, swapped": same * of_table(lambda table: bool(_SWAPPED.search(table.note))),
        "same number, in the note": same * np.array([a.label.lower() in t.note.lower() for t, a, _ in cells]),
        "reflexive": of_table(lambda table: is_reflexive(table.frameset)) * (other_number == 0),
        "exclusive": of_table(lambda table: bool(exclusive_roles(table.frameset))) * (other_number == 0),
    }
    features = {name: values * (1 - is_stated) for name, values in by_number.items()} | {
        "stated": is_stated,
        "same number, even if shifted": same,
        "words": similarities(texts, english.lemmas),
        "letters": similarities(texts, trigrams),
        "as its stated counterpart": similarities(
            [(t.wordings.get(a.key, ""), b.description) for t, a, b in cells], trigrams
        ),
        "same preposition": np.array([not PREPOSITIONS.isdisjoint(words) for words in shared]),
        "same voice": np.array([not words.isdisjoint(("-ing", "-ed")) for words in shared]),
        "names the tag": np.array([bool(b.tag) and b.tag in a.description for _, a, b in cells]),
        "both causers": causer * other_causer,
        "other causer": (1 - causer) * other_causer,
        "label": learnt(lambda role: role.label),
        "tag": learnt(lambda role: role.tag),
        "first word": learnt(lambda role: next(iter(cues(role.description)), "")),
    }
    found = np.split(estimate(features, answers, folds[run], [left, right]), np.cumsum(sizes * other_sizes))
    return [
        found[n].reshape(sizes[n], other_sizes[n]) for n in range(len(tables) - len(questions), len(tables))
    ]


def _by_number(number: Floats, other: Floats, run: Integers, left: Integers, right: Integers) -> Features:
    _, starts, table = np.unique(run, return_index=True, return_inverse=True)
    place, other_place, same = left - left[starts][table], right - right[starts][table], number == other
    return {
        "same number": same,
        "same core number": same * (number < 2),
        "number": number,
        "other number": other,
        "distance": abs(number - other),
        "same place": place == other_place,
        "both first": (place == 0) & (other_place == 0),
        "its number is taken": np.bincount(left, same)[left] - same,
        "the other's number is taken": np.bincount(right, same)[right] - same,
        "spare roles": np.bincount(left)[left] - np.bincount(right)[right],
    }


def _cues(description: str) -> dict[str, None]:
    """Its words, and whether it describes one who acts (`seller`, `entity selling`) or is acted on."""
    words = tokens(description)
    forms = (re.fullmatch(r"(?!being|.*thing)\w\w+(?:(ed)|ing|[eo]r)|agent|who", word) for word in words)
    voices = ["-ed" if form[1] else "-ing" for form in forms if form][:1]
    return dict.fromkeys([*words, *voices])
