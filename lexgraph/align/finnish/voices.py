"""What a derivation does to a verb's roles.

A causative adds a causer, and its base's subject becomes the one made to act. An automative drops the agent.
A reflexive has one role for the agent and the one acted on.
"""

import re
from typing import NamedTuple

from lexgraph.align.finnish.pairing import exclusive_roles, says_oneself, subject_of
from lexgraph.align.inventory import numbered
from lexgraph.model import Relation, Role, Roleset

_ANIMATE = re.compile(r"(?:the )?(?:entity|person|creature|experiencer|animal|one who)\b(?! or thing)", re.I)
_RECIPIENT = re.compile(r"target|recipient|student|hearer|eater|experiencer|entity|person|creature", re.I)
_STIMULUS = re.compile(r"\b(?:cause|causing|reason|stimulus|object of|of what|\w+ing thing)\b", re.I)
_EXPERIENCER = re.compile(r"^(?!.*caus).*(?:feeling|suffering|experienc)", re.I)
_CAUSATIVE = re.compile(r"\b(?:caus|make\b|have some|let\b)", re.I)
_PERFORMED = re.compile(r"have some\w+ \w+ed\b", re.I)


class Reading(NamedTuple):
    """One way in which two framesets may be related."""

    subject: Roleset
    relation: Relation
    object: Roleset
    fixed: list[tuple[Role, Role]]  # the pairs that the relation itself implies


def reading(derived: Roleset, suffix: str, base: Roleset, are_synonyms: bool) -> Reading | None:
    """None if the two sets of roles do not differ as the suffix says. Synonyms share an English roleset."""
    own, theirs = _by_label(derived), _by_label(base)
    if suffix in ("-ttA", "-ntA"):
        # nimittää and nimetä both mean to name: the suffix has lost its force.
        adds_nothing = (
            are_synonyms and subject_of(base) == theirs.get("ARG0") and own.keys() >= theirs.keys() > {"ARG0"}
        )
        if adds_nothing and not exclusive_roles(base) and not _CAUSATIVE.search(derived.description):
            return None
        return _causative(derived, base, may_be_transitive=True)
    if not {"ARG0", "ARG1"} <= theirs.keys() or exclusive_roles(base) or not (subject := subject_of(derived)):
        return None
    both = [(subject, theirs["ARG0"]), (subject, theirs["ARG1"])]
    if says_oneself(derived) and not exclusive_roles(derived):
        return Reading(derived, "reflexiveOf", base, both)
    if subject.label == "ARG1":
        # The one who falls in love (rakastua) is the lover (rakastaa), not the loved.
        is_state = _EXPERIENCER.search(theirs["ARG0"].description)
        return None if is_state else Reading(derived, "automativeOf", base, [(subject, theirs["ARG1"])])
    if exclusive_roles(derived) or suffix == "-U":
        # kiinnostua and siirtyä keep an Arg0, which is not the causer: it is the other verb that adds one.
        return _causative(base, derived, may_be_transitive=False)
    if "ARG1" in own and own["ARG1"].description == theirs["ARG1"].description:
        return Reading(
            derived, "reflexiveOf", base, [(own[n], theirs[n]) for n in ("ARG0", "ARG1") if n in own]
        )
    return Reading(derived, "reflexiveOf", base, both) if subject.label == "ARG0" else None


def _causative(causative: Roleset, base: Roleset, may_be_transitive: bool) -> Reading | None:
    causer, subject = subject_of(causative), subject_of(base)
    rest = [role for role in numbered(causative) if role != causer]
    if causer is None or subject is None or not rest or exclusive_roles(causative):
        return None
    if causer.description == subject.description and not exclusive_roles(base):
        return None  # one frameset is a copy of the other
    twins = exclusive_roles(base)
    theme = _by_label(base).get("ARG1") if subject.label == "ARG0" and not twins else None
    causee = rest[0]
    fixed = [(causee, role) for role in twins or [subject]]
    if causer.label == "ARGA":
        return Reading(causative, "causativeOf", base, fixed) if subject.label == "ARG0" else None
    if theme and _PERFORMED.search(causative.description):
        return Reading(causative, "causativeOf", base, [(causee, theme)])  # the killer goes unnamed
    if theme and may_be_transitive and not _ANIMATE.match(causee.description):
        if len(rest) > 1 and _RECIPIENT.search(rest[1].description):
            return Reading(causative, "causativeOf", base, [(rest[1], subject), (causee, theme)])  # syöttää
        if not _CAUSATIVE.search(causative.description):
            return None
    if theme and _STIMULUS.search(theme.description):
        fixed.append((causer, theme))  # what frightens is what is feared
    return Reading(causative, "causativeOf", base, fixed)


def _by_label(frameset: Roleset) -> dict[str, Role]:
    return {role.label: role for role in frameset.roles}
