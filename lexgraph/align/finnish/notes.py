"""What a "not in sync" note says about argument numbers, as odds for the role matcher."""

import re

from lexgraph.align.finnish.roles import has_causer
from lexgraph.align.inventory import numbered
from lexgraph.model import Roleset

# Log odds. Both lexicons follow one scheme, so an equal number is some evidence, though never enough.
SAME_CORE_NUMBER = 2.0  # Arg0 and Arg1 mean much the same for every verb
SAME_OTHER_NUMBER = 1.0
BOTH_SUBJECTS = 1.0  # each is its verb's lowest argument
SWAPPED = 4.0
ACCOUNTED_FOR = 1.0  # more, if the note puts the whole difference down to other arguments
DENIED = -2.0

_LIST = r"args? ?([\dA](?:(?:,| and| or| nor|-)+ ?(?:arg|agr)? ?\d)*)"
_SWAPPED = re.compile(r"vice versa|(?:other|wrong) way a?round", re.I)
_DIFFERENT = re.compile(rf"different (?:definitions? of )?{_LIST}", re.I)
_ABSENT_OR_ADDED = re.compile(
    rf"\b(?:no|neither|only|added|additional|also) (?:real |separate )?{_LIST}", re.I
)
_RENUMBERED = re.compile(r"different|becomes|experiencer|->|not arg|mixed|rather|but arg|is the", re.I)


def hints(own: Roleset, other: Roleset, note: str = "") -> dict[tuple[str, str], float]:
    mine, theirs = {role.label for role in numbered(own)}, {role.label for role in numbered(other)}
    explained = _labels(_ABSENT_OR_ADDED, note)
    accounted = bool(explained) and (mine ^ theirs) <= explained and not _RENUMBERED.search(note)
    odds = {(label, label): same_number(label) + ACCOUNTED_FOR * accounted for label in mine & theirs}
    # The subject of an intransitive is not the outside causer of its English verb.
    if mine and theirs and not accounted and has_causer(own) >= has_causer(other):
        odds.setdefault((min(mine), min(theirs)), BOTH_SUBJECTS)
    for label in _labels(_DIFFERENT, note):
        odds[label, label] = DENIED
    if _SWAPPED.search(note):
        swapped = sorted(_labels(re.compile(_LIST, re.I), note) or mine & theirs)[:2]
        for one in swapped:
            for another in swapped:
                odds[one, another] = DENIED if one == another else SWAPPED
    return odds


def same_number(label: str) -> float:
    return SAME_CORE_NUMBER if label in ("ARG0", "ARG1") else SAME_OTHER_NUMBER


def _labels(pattern: re.Pattern[str], note: str) -> set[str]:
    labels = set()
    for listed in pattern.findall(note):
        listed = re.sub(r"arg|agr|and", "", listed.lower())
        for low, high in re.findall(r"(\d)-(\d)", listed):
            labels |= {f"ARG{number}" for number in range(int(low), int(high))}
        labels |= {f"ARG{number.upper()}" for number in re.findall(r"[\da]", listed)}
    return labels
