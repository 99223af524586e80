"""Links between the roles of a frameset and those of an English roleset."""

import re
from collections.abc import Iterator

from lexgraph.align.finnish.notes import hints
from lexgraph.align.finnish.roles import Pair, RoleMatcher
from lexgraph.align.finnish.stated import Mention
from lexgraph.align.finnish.wording import descriptions
from lexgraph.align.inventory import numbered
from lexgraph.model import Link, Role, Roleset

SAME_IN_ENGLISH = 2.0  # log odds


def in_sync(english: Roleset, mentions: list[Mention]) -> Mention | None:
    """The link or model tag that vouches for equal numbers, unless a note denies it."""
    about = [mention for mention in mentions if mention.english.key == english.key]
    return None if not about or any(mention.kind == "not-in-sync" for mention in about) else about[0]


def stated_pairs(frameset: Roleset, mention: Mention) -> list[tuple[Role, Role]]:
    english = {role.label: role for role in reversed(mention.english.roles)}
    return [
        (role, english[mention.labels[role.label]]) for role in frameset.roles if role.label in mention.labels
    ]


def role_links(
    frameset: Roleset, english: Roleset, link: Link, mentions: list[Mention], matcher: RoleMatcher
) -> Iterator[Link]:
    own, others = numbered(frameset), numbered(english)
    if mention := in_sync(english, mentions):
        for role, other in stated_pairs(frameset, mention):
            verb = "linked to" if mention.kind == "link" else "modelled on"
            evidence = f"{frameset.id} is {verb} {english.id}, whose {other.label} is its {role.label}"
            evidence += f" ({mention.history})" if mention.history else ""
            yield Link(role.key, "counterpart", other.key, "stated", mention.sources, evidence)
            own, others = [r for r in own if r != role], [r for r in others if r != other]
    notes = [m.statement.note for m in mentions if m.kind == "not-in-sync" and m.english.key == english.key]
    numbers = hints(frameset, english, " ".join(notes))
    for cell in _same_in_english(frameset, others, mentions):
        numbers[cell] = numbers.get(cell, 0) + SAME_IN_ENGLISH
    sources = tuple(sorted({*link.sources, "finnish", "propbank"}))
    pairs = _matched(frameset, own, others, numbers, matcher)
    for pair in pairs + _reflexive_pairs(frameset, english, pairs, notes):
        yield inferred_link(frameset, english, pair, link._replace(sources=sources), "role-descriptions")


def _same_in_english(frameset: Roleset, others: list[Role], mentions: list[Mention]) -> set[tuple[str, str]]:
    """ostaa.1 ARG2 is stated to be the "seller" of buy.01, and purchase.01 has a "seller" too."""
    return {
        (own.label, other.label)
        for mention in mentions
        if in_sync(mention.english, mentions) is mention
        for own, stated in stated_pairs(frameset, mention)
        for other in others
        if other.description.lower() == stated.description.lower()
    }


def _matched(
    frameset: Roleset,
    own: list[Role],
    others: list[Role],
    numbers: dict[tuple[str, str], float],
    matcher: RoleMatcher,
) -> list[Pair]:
    """Roles that exclude each other are one participant, active or not, and so share one counterpart."""
    twins = exclusive_roles(frameset)
    if not twins or not set(twins) <= set(own):
        return matcher.pairs(own, others, numbers)
    active, passive = twins
    pairs = matcher.pairs([role for role in own if role != active], others, numbers)
    return [pair._replace(own=active) for pair in pairs if pair.own == passive] + pairs


def _reflexive_pairs(frameset: Roleset, english: Roleset, pairs: list[Pair], notes: list[str]) -> list[Pair]:
    """One who dresses oneself is both the dresser and the dressed."""
    if not (says_oneself(frameset) or any(re.search("arg0 ?= ?arg1", note, re.I) for note in notes)):
        return []
    halves = {role.label: role for role in english.roles if role.label in ("ARG0", "ARG1")}
    taken = [pair for pair in pairs if pair.other.label in halves]
    if len(halves) < 2 or len(taken) != 1 or taken[0].own != subject_of(frameset):
        return []
    return [taken[0]._replace(other=role) for role in halves.values() if role != taken[0].other]


def says_oneself(frameset: Roleset) -> bool:
    return any("oneself" in description.lower() for description in descriptions(frameset)[:2])


def subject_of(frameset: Roleset) -> Role | None:
    return min(numbered(frameset), key=lambda role: (role.label != "ARGA", role.label), default=None)


def exclusive_roles(frameset: Roleset) -> list[Role]:
    twins = sorted(role for role in frameset.roles if role.label in ("ARG0", "ARG1"))
    return twins if "exclusive-arguments" in frameset.flags and len(twins) == 2 else []


def inferred_link(own: Roleset, other: Roleset, pair: Pair, under: Link, method: str, why: str = "") -> Link:
    """A role link can be no surer than the link between the rolesets that it comes `under`."""
    confidence = round(min(pair.confidence, 0.97) * (under.confidence or 1.0), 2)
    evidence = (
        f"{own.id} {pair.own.label} “{pair.own.description}” matches "
        f"{other.id} {pair.other.label} “{pair.other.description}”{why}"
    )
    return Link(
        pair.own.key, "counterpart", pair.other.key, "inferred", under.sources, evidence, confidence, method
    )
