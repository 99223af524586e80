"""The alternations that a profile's patterns attest, by the same definitions as for VerbNet's classes.

Levin's alternations need thematic roles, so they are counted for verbs that have a class. The broad kinds go
by position alone, and are counted for any verb in any language. A side counts each instance that has its
subject, objects and prepositions, whatever other obliques and clauses it has.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from lexgraph import levin
from lexgraph.corpus.valences import CorpusPattern
from lexgraph.graph.alternations import of_roleset, taken_by
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import Roleset, VerbClass
from lexgraph.graph.numbering import numbering
from lexgraph.ids import kind_of, prefix_of
from lexgraph.slots import ANY_PREPOSITION, Slot, Slots
from lexgraph.usage import Alternation, Count

# An alternation is attested when its rarer side is at least this share of the verb's instances.
_LEAST_SHARE = 0.02


class _Clauses:
    """A verb's counted patterns as frames. With a class, its arguments go by the class's roles."""

    def __init__(
        self,
        patterns: Mapping[CorpusPattern, int],
        verb_class: VerbClass | None = None,
        roles: Mapping[str, str] | None = None,
    ) -> None:
        self.verb_class, roles = verb_class, roles or {}
        self._labels = {role: label for label, role in roles.items()}
        # `the price increase` is no inchoative, and nor is `the thing to do`.
        verbs = {p: n for p, n in patterns.items() if p.predicate in ("V", "V-passive")}
        self.least = max(1, _LEAST_SHARE * sum(verbs.values()))
        counts: Counter[Slots] = Counter()
        for pattern, count in verbs.items():
            if len(pattern.before) == 1 and (
                pattern.has_subject or pattern.objects or pattern.predicate != "V"
            ):
                counts[_slots(pattern, roles)] += count
        # A corpus does not say what is understood.
        every = frozenset(slot.role for slots in counts for slot in slots)
        self._frames, self._counts = [levin.Frame(slots, every) for slots in counts], list(counts.values())

    @cached_property
    def _restrictions(self) -> levin.Restrictions:
        roles = self.verb_class.roles if self.verb_class else ()
        return {role.name: frozenset(role.features) for role in roles}

    def named(self) -> Iterator[Alternation]:
        """Levin's. One that VerbNet does not list counts only if its roles and positions alone decide it."""
        assert self.verb_class
        taken = {each.name for each in taken_by(self.verb_class)}
        own = [levin.Frame(frame.slots) for frame in self.verb_class.all_frames]
        for definition in levin.definitions().values():
            if definition.name in taken or (
                _is_positional(definition) and levin.applies(definition, own, self._restrictions)
            ):
                yield from self.attested(definition)

    def attested(self, definition: levin.Definition) -> Iterator[Alternation]:
        opened = tuple((a._replace(is_open=True), b._replace(is_open=True)) for a, b in definition.patterns)
        seen = set()
        for match in levin.pairs(opened, self._frames, self._restrictions):
            sides = zip(match.patterns, (match.first, match.second), strict=True)
            one, other = (_settled(pattern, match.binding, self._frames[n].slots) for pattern, n in sides)
            if (key := frozenset((one, other))) not in seen:
                seen.add(key)
                first, second = self._count(one), self._count(other)
                if min(first.count, second.count) >= self.least:
                    yield Alternation(definition.name, first, second)

    def listed(self) -> Iterator[Alternation]:
        """Those of its class that a corpus can show. It marks no plural, adverb or `there`."""
        assert self.verb_class
        definitions = levin.definitions()
        for taken in taken_by(self.verb_class):
            every = frozenset(role.name for role in self.verb_class.roles)
            frames = [levin.Frame(frame.slots, every) for frame in taken.pair_in(self.verb_class).frames]
            patterns = definitions[taken.name].patterns if taken.name in definitions else ()
            match = next(levin.pairs(patterns, frames, self._restrictions), None)
            if match and all(self._can_show(pattern, match.binding) for pattern in match.patterns):
                first, second = (self._count(_settled(p, match.binding, ())) for p in match.patterns)
                yield Alternation(taken.name, first, second)

    def _can_show(self, pattern: levin.Pattern, binding: levin.Binding) -> bool:
        def is_visible(slot: Slot) -> bool:
            role = binding[slot.name]
            needed = {feature for feature in slot.features if feature.startswith("+")}
            return role in self._labels and needed <= self._restrictions.get(role, frozenset())

        has_subject = pattern.slots[0].kind == "noun phrase" and pattern.slots[1].kind == "verb"
        return has_subject and all(s.kind == "verb" or (s.role and is_visible(s)) for s in pattern.slots)

    def _count(self, pattern: levin.Pattern) -> Count:
        total, markers = 0, {slot.name: Counter[str]() for slot in pattern.slots if slot.marker}
        for place, _, extras in levin.fits(pattern._replace(is_open=True), self._frames, self._restrictions):
            if not any(slot.role in pattern.understood for slot in extras):
                total += self._counts[place]
                for slot in self._frames[place].slots:
                    if slot.name in markers:
                        markers[slot.name][slot.marker] += self._counts[place]

        def spelt(slot: Slot) -> str:
            label = self._labels.get(slot.role, slot.name)
            if not slot.marker:
                return label
            found = sorted(markers[slot.name], key=lambda word: (-markers[slot.name][word], word))
            return f"{label}[{'|'.join(found or slot.marker.split())}]"

        return Count(" ".join(map(spelt, pattern.slots)), total)


def _is_positional(definition: levin.Definition) -> bool:
    sides = [side for pair in definition.patterns for side in pair]
    features = (feature for side in sides for slot in side.slots for feature in slot.features)
    return not (definition.has or any(s.understood for s in sides) or any(f[0] == "+" for f in features))


def _slots(pattern: CorpusPattern, roles: Mapping[str, str]) -> Slots:
    """A clause is set among the obliques, with no preposition, so that it fits no slot and stops no match."""
    objects = [Slot("noun phrase", roles.get(label, label)) for label in pattern.objects]
    obliques = [
        Slot("oblique", roles.get(label, label), "" if label in pattern.complements else marker)
        for label, marker in (*pattern.marked, *((label, "") for label in pattern.bare))
        if label not in pattern.objects
    ]
    unnamed = [Slot("word", "OBJECT")] if pattern.has_unnamed_object else []
    subject = Slot("noun phrase", roles.get(pattern.before[0], pattern.before[0]))
    return (subject, Slot("verb", pattern.predicate), *objects, *unnamed, *obliques)


def _settled(pattern: levin.Pattern, binding: levin.Binding, frame: Slots) -> levin.Pattern:
    """With roles for its names, and the frame's preposition where any would do.

    Its `understood` are the other side's roles, which an instance of this side must not have.
    """
    markers = {slot.name: slot.marker for slot in frame}
    slots = []
    for slot in pattern.slots:
        name = binding.get(slot.name, slot.name)
        marker = markers.get(name, slot.marker) if slot.marker == ANY_PREPOSITION else slot.marker
        slots.append(slot._replace(name=name, marker=marker))
    # The `by` of a passive is no second construction.
    is_passive = any(slot.name == "V-passive" for slot in slots)
    absent = () if is_passive else tuple(sorted(set(binding.values()) - {slot.name for slot in slots}))
    return levin.Pattern("", tuple(slots), True, absent)


def _classes(connection: Connection | None, key: str) -> Iterator[tuple[VerbClass, dict[str, str]]]:
    """Each with its names for the arguments."""
    if connection and prefix_of(key) == "vn":
        verb_class = VerbClass.of(connection, key)
        yield verb_class, {role.name: role.name for role in verb_class.roles}
    elif connection and prefix_of(key) != "mf" and kind_of(key) == "roleset":
        roleset = Roleset.of(connection, key)
        for verb_class in of_roleset(roleset).classes:
            numbers = sorted(numbering(roleset, verb_class).items(), reverse=True)
            yield verb_class, {labels.partition("/")[0]: role for role, labels in numbers}


def alternations(
    patterns: Mapping[CorpusPattern, int], connection: Connection | None = None, key: str = ""
) -> tuple[list[Alternation], list[Alternation]]:
    """Those that are attested, commonest first; and those that VerbNet lists, however seldom they are."""
    classes = [_Clauses(patterns, *each) for each in _classes(connection, key)] if patterns else []
    named = [found for clauses in classes for found in clauses.named()]
    plain = _Clauses(patterns)
    broad = [
        each for definition in levin.definitions("kinds").values() for each in plain.attested(definition)
    ]
    names: dict[frozenset[str], set[str]] = {}
    for each in named:
        names.setdefault(_positions(each), set()).add(each.kind)
    # Roles tell a benefactive from a dative, which positions do not.
    broad = [
        a for a in broad if a.kind not in levin.definitions() or a.kind in names.get(_positions(a), {a.kind})
    ]
    twice = {(each.kind, _positions(each)) for each in broad}
    found = [each for each in named if (each.kind, _positions(each)) not in twice] + broad
    listed = [each for clauses in classes for each in clauses.listed()]
    return _commonest(found), list(dict.fromkeys(listed))


def _positions(found: Alternation) -> frozenset[str]:
    return frozenset(re.sub(r"\[.*?\]", "[]", side.value) for side in (found.first, found.second))


def _commonest(found: Sequence[Alternation]) -> list[Alternation]:
    return sorted(
        dict.fromkeys(found), key=lambda a: (-min(a.first.count, a.second.count), a.first, a.second)
    )
