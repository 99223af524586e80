"""What one person says of one occurrence, and how a task's files spell it.

An occurrence is named by its sentence and word, `12:3`. An argument is `ARG0:1` for a head, `ARG1:4-6` for a
span and `ARG1:6=4-6` for both, with `?` after one that is unsure. `C-V` marks the predicate's other words.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from lexgraph.annotations.records import Filler, Predicate
from lexgraph.errors import LexgraphError
from lexgraph.ids import parse_label

PREDICATE = "predicate"
VERDICTS = (PREDICATE, "not-predicate", "wrong-lemma", "auxiliary")
PARTICLE = "C-V"

_PLACE = re.compile(r"([1-9][0-9]{0,8}):([1-9][0-9]{0,3})")
_WORD = "([1-9][0-9]{0,3})"
_ARGUMENT = re.compile(rf"([\w-]{{1,30}}):(?=[1-9])(?:{_WORD}(?=[=?]|$)=?)?(?:{_WORD}-{_WORD})?(\?)?")


class Place(NamedTuple):
    sentence: int
    word: int

    def __str__(self) -> str:
        return f"{self.sentence}:{self.word}"


def place_of(written: object) -> Place:
    if not (match := _PLACE.fullmatch(str(written))):
        raise LexgraphError(f"{str(written)[:30]!r} is not a sentence and a word, such as 12:3")
    return Place(int(match[1]), int(match[2]))


class Argument(NamedTuple):
    label: str
    head: int = 0
    span: tuple[int, int] | None = None
    is_unsure: bool = False

    def __str__(self) -> str:
        places = [str(self.head or ""), "{}-{}".format(*self.span) if self.span else ""]
        return f"{self.label}:{'='.join(filter(None, places))}{'?' * self.is_unsure}"

    @property
    def extent(self) -> tuple[int, int]:
        return self.span or (self.head, self.head)

    @property
    def where(self) -> int | tuple[int, int]:
        """What two annotators must agree on: the head if there is one."""
        return self.head or self.extent


@lru_cache(maxsize=2**14)
def argument_of(written: str) -> Argument:
    if not (match := _ARGUMENT.fullmatch(written)):
        raise LexgraphError(f"{written[:40]!r} is not a label and a word or span, such as ARG0:1 or ARG1:3-5")
    span = (int(match[3]), int(match[4])) if match[3] else None
    return Argument(match[1], int(match[2] or 0), span, bool(match[5]))


class Reading(NamedTuple):
    verdict: str = PREDICATE
    roleset: str = ""  # its key; empty until one is chosen
    arguments: tuple[Argument, ...] = ()  # in the order of the sentence
    lemma: str = ""  # if it is not the task's
    is_unsure: bool = False
    note: str = ""
    is_done: bool = False
    wording: str = ""  # a digest of the roleset as it was shown

    @property
    def has_doubt(self) -> bool:
        return self.is_unsure or any(argument.is_unsure for argument in self.arguments)

    @property
    def labels(self) -> tuple[object, ...]:
        """Equal where two readings agree."""
        return self.verdict, self.roleset, sorted((each.where, each.label) for each in self.arguments)

    def as_json(self) -> dict[str, object]:
        """Without what is empty."""
        values = self._replace(arguments=" ".join(map(str, self.arguments)))  # type: ignore[arg-type]
        return {name: value for name, value in zip(_MEMBERS, values, strict=True) if value}

    def predicate(self, word: int) -> Predicate:
        """As the one record has it, though with the roleset's key."""
        own = [each for each in self.arguments if each.label != PARTICLE]
        particles = (each.extent for each in self.arguments if each.label == PARTICLE)
        parts = tuple(part for first, last in particles for part in range(first, last + 1))
        fillers = tuple(Filler(parse_label(each.label), each.head, each.span) for each in own)
        return Predicate(word, self.roleset, fillers, parts)


_MEMBERS = {name.removeprefix("is_"): "" if name[:3] != "is_" else False for name in Reading._fields}
_TYPES = [type(empty) for empty in _MEMBERS.values()]


def reading_of(members: dict[str, Any]) -> Reading:
    values = [members.get(name, empty) for name, empty in _MEMBERS.items()]
    if list(map(type, values)) != _TYPES:
        raise LexgraphError("`unsure` and `done` are true or false, and the rest of a reading is text")
    check_verdict(values[0])
    values[2] = arguments_of(values[2])
    return Reading._make(values)


def check_verdict(verdict: str) -> None:
    if verdict not in VERDICTS:
        raise LexgraphError(f"the verdict {verdict[:30]!r} is not one of {', '.join(VERDICTS)}")


def arguments_of(written: str) -> tuple[Argument, ...]:
    return tuple(map(argument_of, written.split()))
