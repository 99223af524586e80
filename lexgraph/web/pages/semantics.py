"""A VerbNet frame's semantics as a timeline: what holds at each event, then how the events relate."""

import re
from typing import NamedTuple

from lexgraph.graph.verbnet import SyntacticFrame

_FORMULA = re.compile(r"(?P<mode>(?:not )?(?:maybe )?)(?P<name>[^(;]*)\((?P<arguments>[^;]*)\)(?:; |$)")
# VerbNet 3.4 numbers its events, and older releases write phases of one: e2, ë2, during(E).
_EVENT = re.compile(r"[eëE]\d*|\w+\(E\d*\)")


class Statement(NamedTuple):
    mode: str  # not, maybe, or empty
    name: str
    arguments: list[str]


def statements(frame: SyntacticFrame) -> list[Statement]:
    return [
        Statement(match["mode"].strip(), match["name"], match["arguments"].split(", "))
        for match in _FORMULA.finditer(frame.semantics_formula)
    ]


def timeline(frame: SyntacticFrame) -> list[tuple[str, list[Statement]]]:
    """What is about no single event comes last, under an empty name."""
    events: dict[str, list[Statement]] = {}
    for statement in statements(frame):
        first, *others = statement.arguments
        if _EVENT.fullmatch(first) and not any(map(_EVENT.fullmatch, others)):
            events.setdefault(first, []).append(statement._replace(arguments=others))
        else:
            events.setdefault("", []).append(statement)
    return sorted(events.items(), key=lambda item: (not item[0], re.sub(r"\D", "", item[0]).zfill(3)))
