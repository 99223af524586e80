"""Causatives, reflexives and automatives: which senses of two related verbs belong together, and their roles."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lexgraph.align.finnish.dictionary import Dictionary
from lexgraph.align.finnish.morphology import derivations
from lexgraph.align.finnish.notes import SAME_NUMBER
from lexgraph.align.finnish.pairing import exclusive_roles, inferred_link
from lexgraph.align.finnish.roles import Pair, RoleMatcher, numbered
from lexgraph.align.finnish.wording import Wording, likeness
from lexgraph.model import Link, Relation, Role, Roleset

LEAST_LIKENESS = 0.2
CONFIDENCE = 0.9

_ANIMATE = re.compile(r"(?:the )?(?:entity|person|creature|experiencer|animal|one who)\b(?! or thing)", re.I)
_STIMULUS = re.compile(r"\b(?:cause|causing|reason|stimulus|target|object of|what)\b", re.I)
_SELF = re.compile(r"(?:one|it|him|her|them)sel(?:f|ves)|\bitse", re.I)


class Reading(NamedTuple):
    """One way in which two framesets may be related."""

    subject: Roleset
    relation: Relation
    object: Roleset
    fixed: list[tuple[Role, Role]]  # the pairs that the relation itself implies


class Derivations:
    def __init__(
        self, wording: Wording, dictionary: Dictionary, matcher: RoleMatcher, english: Mapping[str, set[str]]
    ):
        """`english` holds the English rolesets that each frameset is linked to."""
        self._wording, self._dictionary, self._matcher, self._english = wording, dictionary, matcher, english

    def links(self, framesets: Sequence[Roleset]) -> Iterator[Link]:
        senses: dict[str, list[Roleset]] = defaultdict(list)
        for frameset in framesets:
            senses[frameset.lemma].append(frameset)
        options: dict[str, list[tuple[float, str, str, Reading, tuple[str, ...]]]] = defaultdict(list)
        for form in derivations(senses):
            for derived in senses[form.derived]:
                for base in senses[form.base]:
                    reading = _reading(derived, form.suffix, base)
                    if reading is None:
                        continue
                    only = len(senses[form.derived]) == len(senses[form.base]) == 1
                    agreement, why, sources = self._agreement(derived, base, only)
                    if agreement >= LEAST_LIKENESS:
                        evidence = f"{form.derived} is {form.base} with the suffix {form.suffix}, and {why}"
                        options[derived.key].append((-agreement, base.key, evidence, reading, sources))
        related: set[frozenset[str]] = set()
        for *_, evidence, reading, sources in sorted(min(some) for some in options.values()):
            ends = reading.subject.key, reading.object.key
            if frozenset(ends) not in related:
                related.add(frozenset(ends))
                link = Link(
                    ends[0],
                    reading.relation,
                    ends[1],
                    "inferred",
                    sources,
                    evidence,
                    CONFIDENCE,
                    "derivation",
                )
                yield link
                yield from self._role_links(reading, link)

    def _agreement(
        self, derived: Roleset, base: Roleset, only_senses: bool
    ) -> tuple[float, str, tuple[str, ...]]:
        alike = likeness(self._wording.bag(_text(derived)), self._wording.bag(_text(base)))
        if shared := self._english.get(derived.key, set()) & self._english.get(base.key, set()):
            return 1 + alike, f"both correspond to {min(shared)}", ("finnish", "propbank")
        if alike < LEAST_LIKENESS and only_senses:
            theirs = self._dictionary.translations(base.lemma)
            for verb in self._dictionary.translations(derived.lemma):
                if verb in theirs:
                    return (
                        LEAST_LIKENESS,
                        f"FinnWordNet translates both as {verb}",
                        ("finnish", "omw", "wordnet"),
                    )
        return alike, f"their descriptions agree: “{derived.description}”, “{base.description}”", ("finnish",)

    def _role_links(self, reading: Reading, link: Link) -> Iterator[Link]:
        own = [role for role in numbered(reading.subject) if all(role != one for one, _ in reading.fixed)]
        others = [role for role in numbered(reading.object) if all(role != one for _, one in reading.fixed)]
        if reading.relation == "causativeOf":
            own = [role for role in own if role != _subject(reading.subject)]
        if reading.relation == "automativeOf":
            others = [role for role in others if role.label != "ARG0"]
        numbers = {(role.label, role.label): SAME_NUMBER for role in own}
        why = f", by the rule for {reading.relation.removesuffix('Of')}s"
        for one, other in reading.fixed:
            yield inferred_link(
                reading.subject, reading.object, Pair(one, other, 1.0), link, "derivation", why
            )
        for pair in self._matcher.pairs(own, others, numbers):
            yield inferred_link(reading.subject, reading.object, pair, link, "role-descriptions")


def _text(frameset: Roleset) -> str:
    text = " ".join([frameset.description, *(role.description for role in frameset.roles[:2])])
    return re.sub(
        r"\b(?:entity|thing|cause|causing|become|be|being|who|or|to|of|arg\d)\b", "", text, flags=re.I
    )


def _reading(derived: Roleset, suffix: str, base: Roleset) -> Reading | None:
    if suffix in ("-ttA", "-ntA"):
        return _causative(derived, base)
    own, theirs = _by_label(derived), _by_label(base)
    if not {"ARG0", "ARG1"} <= theirs.keys() or exclusive_roles(base):
        return None
    if "ARG0" not in own:
        return (
            Reading(derived, "automativeOf", base, [(own["ARG1"], theirs["ARG1"])]) if "ARG1" in own else None
        )
    says_so = _SELF.search(f"{derived.description} {derived.native_description} {own['ARG0'].description}")
    if exclusive_roles(derived) or not (suffix == "-UtU" or says_so):
        # kiinnostua and siirtyä keep an Arg0, which is not the causer: it is the other verb that adds one.
        return _causative(base, derived)
    if "ARG1" in own and own["ARG1"].description == theirs["ARG1"].description:
        return Reading(derived, "reflexiveOf", base, [(own[n], theirs[n]) for n in ("ARG0", "ARG1")])
    return Reading(
        derived, "reflexiveOf", base, [(own["ARG0"], theirs["ARG0"]), (own["ARG0"], theirs["ARG1"])]
    )


def _causative(causative: Roleset, base: Roleset) -> Reading | None:
    """The base verb's subject becomes the one who is made to act."""
    causer, subject = _subject(causative), _subject(base)
    rest = [role for role in numbered(causative) if role != causer]
    if causer is None or subject is None or not rest or exclusive_roles(causative):
        return None
    twins = exclusive_roles(base)
    theme = _by_label(base).get("ARG1") if subject.label == "ARG0" and not twins else None
    causee = rest[0]
    if theme and causer.label != "ARGA" and not _ANIMATE.match(causee.description):
        if len(rest) == 1:
            return None
        causee = rest[1]  # syöttää: the food is Arg1, the eater Arg2
    fixed = [(causee, role) for role in twins or [subject]]
    if theme and causee != rest[0]:
        fixed.append((rest[0], theme))
    elif theme and causer.label != "ARGA" and _STIMULUS.search(theme.description):
        fixed.append((causer, theme))  # what frightens is what is feared
    return Reading(causative, "causativeOf", base, fixed)


def _by_label(frameset: Roleset) -> dict[str, Role]:
    return {role.label: role for role in frameset.roles}


def _subject(frameset: Roleset) -> Role | None:
    return min(numbered(frameset), key=lambda role: (role.label != "ARGA", role.label), default=None)
