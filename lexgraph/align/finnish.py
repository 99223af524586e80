"""Finnish framesets, linked to those that they are derived from: liikuttaa from liikkua, pukeutua from pukea.

A causative adds a causer, and its base's subject becomes the
causee. An automative drops the agent. A reflexive has one role for the agent and the one acted on. Two
framesets are linked when their verbs have the forms, their roles differ as the suffix says, and their
meanings agree.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from lexgraph import data
from lexgraph.align.candidates import similarities
from lexgraph.align.counterparts import (
    PairModel,
    descriptions,
    exclusive_roles,
    inferred_pair,
    is_reflexive,
    likeliest,
    participants,
    subject_of,
)
from lexgraph.align.curated import Estimate, inferred
from lexgraph.align.english import English
from lexgraph.align.learning import Floats
from lexgraph.ids import id_of, source_of
from lexgraph.model import Link, Relation, Role, Roleset
from lexgraph.resolve.inventory import numbered

# By what shows that the meanings agree, the share of right links in a model-labelled random sample.
_CONFIDENCE = {"translation": 0.9, "wording": 0.89, "form": 0.7}
_LEAST_SIMILARITY = 0.2  # the cosine from which two descriptions agree

_BACK_VOWELS = str.maketrans("äöy", "aou")
_TABLES = data.table("finnish-derivation")
_GRADES: list[list[str]] = _TABLES["grades"]
_INFINITIVE = re.compile(_TABLES["infinitive"])
_SUFFIXES = [(one["name"], re.compile(one["derived"]), one.get("base")) for one in _TABLES["suffixes"]]


class Form(NamedTuple):
    derived: str
    suffix: str
    base: str
    is_regular: bool  # the stem's vowel and grade are as the suffix demands, so chance is unlikely


class Derivation(NamedTuple):
    """How two framesets are related."""

    subject: Roleset
    relation: Relation
    object: Roleset
    fixed: list[tuple[Role, Role]]  # the pairs that the relation itself implies


def derived_links(
    framesets: Sequence[Roleset], links: Iterable[Link], english: English, model: PairModel
) -> list[Link]:
    """Between those that are Finnish, and between their roles. `links` has their translations."""
    translations: dict[str, set[str]] = defaultdict(set)
    for link in links:
        if link.relation == "translation" and link.status == "accepted":
            translations[link.subject].add(link.object)
    derived = list(derivations([one for one in framesets if one.language == "fi"], translations, english))
    tables = model.probabilities([(derivation.subject, derivation.object) for _, derivation in derived])
    return [
        link
        for (whole, derivation), probabilities in zip(derived, tables, strict=True)
        for link in (whole, *_derived_pairs(whole, derivation, probabilities))
    ]


def _derived_pairs(whole: Link, derivation: Derivation, probabilities: Floats) -> list[Link]:
    """The suffix settles the subjects. The model pairs the rest, in which there is no causer or agent."""
    subject, relation, base, pairs = derivation
    taken = {subject_of(subject) if relation == "causativeOf" else None, *chain.from_iterable(pairs)}
    rows = [role not in taken for role in participants(subject)]
    columns = [role not in taken and role.label != "ARG0" for role in numbered(base)]
    why = f" That is the rule for {relation.removesuffix('Of')}s."
    fixed = [inferred_pair(whole, own, other, 1, "derivation", why) for own, other in pairs]
    return fixed + likeliest(whole, subject, base, probabilities * np.outer(rows, columns))


def derivations(
    framesets: Sequence[Roleset], translations: Mapping[str, set[str]], english: English
) -> Iterator[tuple[Link, Derivation]]:
    """For each derived frameset, the one base that agrees best. `translations` holds keys, by frameset."""
    senses: dict[str, list[Roleset]] = defaultdict(list)
    for frameset in framesets:
        senses[frameset.lemma].append(frameset)
    pairs = [(f, one, base) for f in forms(senses) for one in senses[f.derived] for base in senses[f.base]]
    texts = [(" ".join(descriptions(one)[:3]), " ".join(descriptions(base)[:3])) for _, one, base in pairs]
    options = []
    for (form, derived, base), similarity in zip(pairs, similarities(texts, english.lemmas), strict=True):
        shared = translations[derived.key] & translations[base.key]
        if shared:
            ground, why = "translation", f"Both translate as {id_of(min(shared))}."
        elif similarity >= _LEAST_SIMILARITY:
            ground = "wording"
            why = f"Their descriptions agree: “{derived.description}”, “{base.description}”."
        elif form.is_regular and len(senses[form.derived]) == len(senses[form.base]) == 1:
            ground, why = "form", "Each has only one frameset."
        else:
            continue
        if derivation := _by_roles(derived, form.suffix, base, bool(shared)):
            evidence = f"The verb {form.derived} is {form.base} with the suffix {form.suffix}. {why}"
            sources = (source_of(derived.key), *["propbank"] * bool(shared))
            found, method = Estimate(_CONFIDENCE[ground], evidence), f"derivation by {ground}"
            subject, relation, target, _ = derivation
            link = inferred(subject.key, relation, target.key, found, method, sources)
            options.append((bool(shared) + similarity + form.is_regular / 2, derived.key, link, derivation))
    done: set[str | frozenset[str]] = set()
    for _, key, link, derivation in sorted(options, key=lambda option: -option[0]):
        keys = frozenset(link[:3:2])
        if done.isdisjoint((key, keys)):
            yield link, derivation
        done |= {key, keys}


def forms(lemmas: Iterable[str]) -> Iterator[Form]:
    """By form alone: the meanings have yet to agree."""
    ordered = sorted(set(lemmas))
    by_root: dict[str, list[str]] = defaultdict(list)
    for lemma in ordered:
        if match := _INFINITIVE.fullmatch(lemma.translate(_BACK_VOWELS)):
            by_root[lemma[: match.end(match.lastindex or 0)]].append(lemma)
    for lemma in ordered:
        seen = {lemma}
        for suffix, pattern, ending in _SUFFIXES:
            if not (match := pattern.fullmatch(lemma.translate(_BACK_VOWELS))):
                continue
            own = lemma[: match.end(1)]
            for root in _grades(own):
                for base in by_root.get(root, ()):
                    rest = base[len(root) :].translate(_BACK_VOWELS)
                    if base not in seen and (suffix != "-U" or rest != "ua"):
                        seen.add(base)
                        fits = ending and re.fullmatch(match.expand(ending), rest)
                        yield Form(lemma, suffix, base, bool(fits) and _is_in_grade(own, suffix, root, rest))


def _grades(root: str) -> list[str]:
    swaps = [*_GRADES, *((weak, strong) for strong, weak in _GRADES)]
    return [root, *(root.removesuffix(old) + new for old, new in swaps if root.endswith(old))]


def _is_in_grade(derived_root: str, suffix: str, base_root: str, base_ending: str) -> bool:
    """An infinitive in -VtA shows the weak grade and one in -VA the strong. -ttA and -ntA take the weak."""
    base_is_weak = base_ending.endswith("ta")
    if derived_root == base_root:
        return True
    if suffix in ("-ttA", "-ntA") and not base_is_weak:
        strong, weak = base_root, derived_root
    elif suffix != "-U" and base_is_weak:
        strong, weak = derived_root, base_root
    else:
        return False
    return next((strong.removesuffix(old) + new for old, new in _GRADES if strong.endswith(old)), "") == weak


def _by_roles(derived: Roleset, suffix: str, base: Roleset, are_synonyms: bool) -> Derivation | None:
    """None if the two sets of roles do not differ as the suffix says. Synonyms share an English roleset."""
    own, theirs = _by_label(derived), _by_label(base)
    if suffix in ("-ttA", "-ntA"):
        # nimittää and nimetä both mean to name: the suffix has lost its force.
        adds_nothing = (
            are_synonyms and subject_of(base) == theirs.get("ARG0") and own.keys() >= theirs.keys() > {"ARG0"}
        )
        if adds_nothing and not exclusive_roles(base) and not _reads_as("causative", derived):
            return None
        return _causative(derived, base, may_be_transitive=True)
    if not {"ARG0", "ARG1"} <= theirs.keys() or exclusive_roles(base) or not (subject := subject_of(derived)):
        return None
    both = [(subject, theirs["ARG0"]), (subject, theirs["ARG1"])]
    if is_reflexive(derived) and not exclusive_roles(derived):
        return Derivation(derived, "reflexiveOf", base, both)
    if subject.label == "ARG1":
        # The one who falls in love (rakastua) is the lover (rakastaa), not the loved.
        is_state = _reads_as("experiencer", theirs["ARG0"])
        return None if is_state else Derivation(derived, "automativeOf", base, [(subject, theirs["ARG1"])])
    if exclusive_roles(derived) or suffix == "-U":
        # kiinnostua and siirtyä keep an Arg0, which is not the causer: it is the other verb that adds one.
        return _causative(base, derived, may_be_transitive=False)
    if "ARG1" in own and own["ARG1"].description == theirs["ARG1"].description:
        unchanged = [(own[label], theirs[label]) for label in ("ARG0", "ARG1") if label in own]
        return Derivation(derived, "reflexiveOf", base, unchanged)
    return Derivation(derived, "reflexiveOf", base, both) if subject.label == "ARG0" else None


def _causative(causative: Roleset, base: Roleset, may_be_transitive: bool) -> Derivation | None:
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
        return Derivation(causative, "causativeOf", base, fixed) if subject.label == "ARG0" else None
    if theme and _reads_as("curative", causative):
        return Derivation(causative, "causativeOf", base, [(causee, theme)])  # the killer goes unnamed
    if theme and may_be_transitive and not _reads_as("animate", causee):
        if len(rest) > 1 and _reads_as("recipient", rest[1]):
            fixed = [(rest[1], subject), (causee, theme)]  # syöttää: the eater is the recipient
            return Derivation(causative, "causativeOf", base, fixed)
        if not _reads_as("causative", causative):
            return None
    if theme and _reads_as("stimulus", theme):
        fixed.append((causer, theme))  # what frightens is what is feared
    return Derivation(causative, "causativeOf", base, fixed)


def _reads_as(kind: str, entry: Role | Roleset) -> bool:
    return bool(re.search(_TABLES["wording"][kind], entry.description, re.I))


def _by_label(frameset: Roleset) -> dict[str, Role]:
    return {role.label: role for role in frameset.roles}
