"""Causatives, reflexives and automatives: which senses of two related verbs belong together."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lexgraph.align.finnish.dictionary import Dictionary
from lexgraph.align.finnish.morphology import Derivation, derivations
from lexgraph.align.finnish.notes import same_number
from lexgraph.align.finnish.pairing import inferred_link, subject_of
from lexgraph.align.finnish.roles import Pair, RoleMatcher
from lexgraph.align.finnish.voices import Reading, reading
from lexgraph.align.finnish.wording import Wording, descriptions, likeness
from lexgraph.align.inventory import numbered
from lexgraph.model import Link, Roleset

LEAST_LIKENESS = 0.2
# Shares of right links in model-labelled samples.
CONFIDENCE = 0.85
CONFIDENCE_BY_FORM_ALONE = 0.7

_EMPTY_WORDS = re.compile(r"\b(?:entity|thing|cause|causing|become|be|being|who|or|to|of|arg\d)\b", re.I)


class _Agreement(NamedTuple):
    strength: float
    why: str
    sources: tuple[str, ...] = ("finnish",)
    confidence: float = CONFIDENCE


class _Option(NamedTuple):
    agreement: _Agreement
    form: Derivation
    reading: Reading


class Derivations:
    def __init__(
        self, wording: Wording, dictionary: Dictionary, matcher: RoleMatcher, english: Mapping[str, set[str]]
    ):
        """`english` holds the ids of each frameset's translations."""
        self._wording, self._dictionary, self._matcher, self._english = wording, dictionary, matcher, english

    def links(self, framesets: Sequence[Roleset]) -> Iterator[Link]:
        """For each derived frameset, links to the one base that agrees best, and between their roles."""
        senses: dict[str, list[Roleset]] = defaultdict(list)
        for frameset in framesets:
            senses[frameset.lemma].append(frameset)
        options: dict[str, list[_Option]] = defaultdict(list)
        for form in derivations(senses):
            only_senses = len(senses[form.derived]) == len(senses[form.base]) == 1
            for derived in senses[form.derived]:
                for base in senses[form.base]:
                    found = reading(derived, form.suffix, base, bool(self._translations(derived, base)))
                    if found and (agreement := self._agreement(derived, base, form, only_senses)):
                        options[derived.key].append(_Option(agreement, form, found))
        related: set[frozenset[str]] = set()
        explained: set[tuple[str, ...]] = set()
        for option in sorted(
            (max(some, key=_strength) for some in options.values()), key=_strength, reverse=True
        ):
            ends = frozenset((option.reading.subject.key, option.reading.object.key))
            # Form alone is no reason to link a second sense of the same two verbs.
            is_spare = option.agreement.confidence < CONFIDENCE and option.form[:3] in explained
            if ends not in related and not is_spare:
                related.add(ends)
                explained.add(option.form[:3])
                link = _link(option)
                yield link
                yield from self._role_links(option.reading, link)

    def _translations(self, one: Roleset, other: Roleset) -> set[str]:
        return self._english.get(one.key, set()) & self._english.get(other.key, set())

    def _agreement(
        self, derived: Roleset, base: Roleset, form: Derivation, only_senses: bool
    ) -> _Agreement | None:
        alike = likeness(*(self._wording.bag(_text(frameset)) for frameset in (derived, base)))
        if shared := self._translations(derived, base):
            return _Agreement(1 + alike, f"both translate as {min(shared)}", ("finnish", "propbank"))
        if alike >= LEAST_LIKENESS:
            return _Agreement(
                alike, f"their descriptions agree: “{derived.description}”, “{base.description}”"
            )
        if not form.is_regular:
            return None
        theirs = self._dictionary.translations(base.lemma)
        verbs = [verb for verb in self._dictionary.translations(derived.lemma) if verb in theirs]
        if verbs and (only_senses or (derived.id.endswith(".1") and base.id.endswith(".1"))):
            why = f"FinnWordNet translates both as {verbs[0]}"
            confidence = CONFIDENCE if only_senses else CONFIDENCE_BY_FORM_ALONE
            return _Agreement(alike, why, ("finnish", "omw", "wordnet"), confidence)
        if only_senses:
            return _Agreement(alike, "each has one frameset", confidence=CONFIDENCE_BY_FORM_ALONE)
        return None

    def _role_links(self, found: Reading, link: Link) -> Iterator[Link]:
        own = [role for role in numbered(found.subject) if all(role != one for one, _ in found.fixed)]
        others = [role for role in numbered(found.object) if all(role != one for _, one in found.fixed)]
        if found.relation == "causativeOf":
            own = [role for role in own if role != subject_of(found.subject)]
        others = [role for role in others if role.label != "ARG0"]
        why = f", by the rule for {found.relation.removesuffix('Of')}s"
        for one, other in found.fixed:
            yield inferred_link(found.subject, found.object, Pair(one, other, 1.0), link, "derivation", why)
        numbers = {(role.label, role.label): same_number(role.label) for role in own}
        for pair in self._matcher.pairs(own, others, numbers):
            yield inferred_link(found.subject, found.object, pair, link, "role-descriptions")


def _strength(option: _Option) -> float:
    return option.agreement.strength + option.form.is_regular / 2


def _link(option: _Option) -> Link:
    (_, why, sources, confidence), form, (subject, relation, base, _) = option
    evidence = f"{form.derived} is {form.base} with the suffix {form.suffix}, and {why}"
    return Link(subject.key, relation, base.key, "inferred", sources, evidence, confidence, "derivation")


def _text(frameset: Roleset) -> str:
    return _EMPTY_WORDS.sub("", " ".join(descriptions(frameset)[:3]))
