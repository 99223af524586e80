"""Alternations from either end: the classes and verbs that take one, and those that a verb or class takes.

What VerbNet does not list is missing here. It may still be good English.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, NamedTuple, cast

from pyoxigraph import NamedNode

from lexgraph import data
from lexgraph.errors import UnknownIdError
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import Member, Roleset, SyntacticFrame, VerbClass
from lexgraph.graph.links import Link, Threshold, links_from
from lexgraph.graph.node import Node, number, one, text, texts
from lexgraph.graph.numbering import Numbering, numbering, numberings, tree_of
from lexgraph.graph.readings import stems
from lexgraph.graph.search import identify
from lexgraph.ids import class_number, id_of, owner_of
from lexgraph.ontology.terms import LG, RDFS, SKOS, quoted
from lexgraph.precedence import STATED_ORIGINS
from lexgraph.slots import spelt
from lexgraph.tabular import Cells, FlatTable, RecordList, Row, Tabular
from lexgraph.text import closed_spelling, natural_order, search_key

_ANY = Threshold()
VERB_OR_IDIOM = ("v", "m")  # `take place` is an idiom in PropBank, and a verb in VerbNet


class Alternation(Node, kind=LG.Alternation):
    shown = ("name", "description", "levin_section", "patterns", "classes", "verbs")

    name = text(RDFS.label)
    description = text(SKOS.definition)
    levin_section = text(LG.levinSection)
    patterns = texts(LG.patternPair)
    position = number(LG.position)
    verb_count = number(LG.verbCount)

    @cached_property
    def classes(self) -> list[VerbClass]:
        """Each class and subclass that takes it, in Levin's order."""
        iris = self.connection.subjects(LG.alternation, NamedNode(self.iri))
        return in_levins_order(VerbClass(self.connection, iri) for iri in iris)

    @cached_property
    def highest_classes(self) -> list[VerbClass]:
        """Those that do not inherit it."""
        taking = set(self.classes)
        return VerbClass.list_of(each for each in self.classes if each.parent not in taking)

    @cached_property
    def members(self) -> list[Member]:
        return RecordList(members_of(self.classes), ("lemma", "verb_class"))

    @property
    def verbs(self) -> list[str]:
        return sorted({member.lemma for member in self.members})

    def pair_in(self, verb_class: VerbClass) -> FramePair:
        """For a class that takes it."""
        return FramePair(self.connection, f"{verb_class.iri}/alternation/{self.name}")

    def table(self, *, also: Iterable[str] | str = (), without: Iterable[str] | str = ()) -> FlatTable:
        """A row for each verb in each class that takes this and all of `also`, and lists none of `without`.

        VerbNet files a verb's senses apart. `other_class` names one where it does take one of `without`.
        """
        needed, lacking = (_named(self.connection, names) for names in (also, without))
        barred = {each for other in lacking for each in other.classes}
        classes = set(self.classes).intersection(*(other.classes for other in needed)) - barred
        elsewhere = {m.lemma: id_of(owner_of(m.key)) for m in reversed(members_of(in_levins_order(barred)))}
        rows = sorted(
            (member.lemma, id_of(owner_of(member.key)), *([elsewhere.get(member.lemma)] if lacking else []))
            for member in members_of(in_levins_order(classes))
        )
        rows.sort(key=lambda row: str(row[0]).casefold())
        return FlatTable(("verb", "verb_class", *(["other_class"] if lacking else [])), dict.fromkeys(rows))

    def in_other_senses(self, also: Iterable[str] | str, without: Iterable[str] | str = ()) -> list[str]:
        """The verbs that take this and all of `also`, though no one class of theirs does."""
        found = {row["verb"] for row in self.table(without=without)}
        found = found.intersection(*(other.verbs for other in _named(self.connection, also)))
        return sorted(found - {row["verb"] for row in self.table(also=also)}, key=str.casefold)

    def groups(self, table: FlatTable) -> dict[VerbClass, list[Row]]:
        """The rows of its `table` by class, in Levin's order."""
        rows: dict[str, list[Row]] = {}
        for row in table:
            rows.setdefault(row["verb_class"], []).append(row)
        return {each: rows[each.id] for each in self.classes if each.id in rows}

    def _nests(self, other: Node) -> bool:
        return False


class FramePair(Node, kind=LG.FramePair):
    shown = ("alternation",)

    alternation = one(LG.shows, lambda: Alternation)
    _first = one(LG.firstFrame, lambda: SyntacticFrame)
    _second = one(LG.secondFrame, lambda: SyntacticFrame)

    @property
    def frames(self) -> tuple[SyntacticFrame, SyntacticFrame]:
        return self._first, self._second


class Side(NamedTuple):
    frame: SyntacticFrame
    syntax: str  # Agent V Theme {to} Recipient
    arguments: str  # ARG0 V ARG1 {to} ARG2; empty if no roleset numbers its roles
    example: str  # VerbNet's, whose verb may be another of the class


@dataclass(frozen=True)
class ClassAlternation:
    """One class's alternation. For a verb it is in one roleset's numbers; for a class, in its commonest."""

    alternation: Alternation
    verb_class: VerbClass
    first: Side
    second: Side
    verb: str = ""
    roleset: Roleset | None = None
    link: Link | None = None  # from the roleset to the class
    numbered_so: tuple[int, int] | None = None  # of a class: how many of how many rolesets have these numbers

    @property
    def name(self) -> str:
        return self.alternation.name

    @property
    def examples(self) -> tuple[str, str]:
        return self.first.example, self.second.example

    @property
    def arguments(self) -> tuple[str, str]:
        return self.first.arguments, self.second.arguments

    def __repr__(self) -> str:
        whose = " ".join(thing.id for thing in (self.roleset, self.verb_class) if thing)
        sides = " ~ ".join(side.arguments or side.syntax for side in (self.first, self.second))
        return f"<{self.name}, {whose}: {sides}>"

    def as_dict(self) -> dict[str, Any]:
        sides = {
            f"{place}_{part}": getattr(side, part) or None
            for part in ("example", "syntax", "arguments")
            for place, side in (("first", self.first), ("second", self.second))
        }
        return {
            "name": self.name,
            "verb": self.verb or None,
            "roleset": self.roleset and self.roleset.id,
            "verb_class": self.verb_class.id,
            **sides,
            "origin": self.link and self.link.origin,
            "confidence": self.link and self.link.confidence,
        }


class Alternations(list[ClassAlternation], Tabular):
    """`classes` are those that were looked at, and `note` says why none were, or what was left out."""

    verb_class: VerbClass | None = None  # if a class was asked about

    COLUMNS = (
        *("name", "verb", "roleset", "verb_class", "first_example", "second_example", "first_syntax"),
        *("second_syntax", "first_arguments", "second_arguments", "origin", "confidence"),
    )

    def __init__(
        self, found: Iterable[ClassAlternation], classes: Iterable[VerbClass], note: str = ""
    ) -> None:
        super().__init__(found)
        self.classes, self.note = list(dict.fromkeys(classes)), note

    @property
    def classes_without(self) -> list[VerbClass]:
        """Those for which VerbNet lists none."""
        asked = [self.verb_class] if self.verb_class else self.classes
        return [each for each in asked if not each.values(LG.alternation)]

    @property
    def names(self) -> list[str]:
        """Each once, in Levin's order."""
        return [each.name for each in sorted({a.alternation for a in self}, key=lambda each: each.position)]

    def cells(self) -> Cells:
        return self.COLUMNS, [tuple(each.as_dict().values()) for each in self]


def in_levins_order(classes: Iterable[VerbClass]) -> list[VerbClass]:
    return VerbClass.list_of(
        sorted(classes, key=lambda each: (natural_order(class_number(each.id)), each.id))
    )


def members_of(classes: Sequence[VerbClass]) -> list[Member]:
    """Of these very classes, in their order. One query reads their lemmas."""
    if not classes:
        return []
    connection, place = classes[0].connection, {each.iri: n for n, each in enumerate(classes)}
    pattern = f"?x {LG.member} ?member . ?member {LG.lemma} ?lemma"
    rows = connection.select_each("?x ?lemma ?member", [each.key for each in classes], pattern)
    members = []
    for owner, lemma, iri in sorted(rows, key=lambda row: (place[row[0]], row[1:])):
        members.append(member := Member(connection, iri))
        member.lemma, member.verb_class = lemma, classes[place[owner]]
    return members


def all_alternations(connection: Connection) -> list[Alternation]:
    """In Levin's order."""
    iris = connection.instances(LG.Alternation)
    return sorted((Alternation(connection, iri) for iri in iris), key=lambda each: each.position)


def index(connection: Connection) -> FlatTable:
    """Each with how many classes and verbs take it, subclasses counted apart."""
    found = all_alternations(connection)
    rows = ((a.name, a.levin_section, len(a.classes), a.verb_count, a.description) for a in found)
    return FlatTable(("name", "levin_section", "classes", "verbs", "description"), rows)


def find_alternation(connection: Connection, name: str) -> Alternation | None:
    """`There insertion`, `the dative alternation` and `alternation:swarm` are names too."""
    words = re.sub(r"^(the|alternation)\b| alternation$|[/:]", " ", search_key(name[:100])).split()
    typed = "-".join(words)
    found = Alternation.of(connection, f"alternation:{_other_names().get(typed, typed)}")
    return found if found.name else None


@cache
def _other_names() -> dict[str, str]:
    entries = data.table("alternations")["alternations"]
    return {other: name for name, entry in entries.items() for other in entry.get("other_names", "").split()}


def _near_names(typed: str) -> list[str]:
    known, key = list(data.table("alternations")["alternations"]), search_key(typed[:100]).replace(" ", "-")
    return [name for name in known if f"-{key}-" in f"-{name}-"] or get_close_matches(key, known, cutoff=0.75)


def alternation(connection: Connection, name: str) -> Alternation:
    if found := find_alternation(connection, name):
        return found
    known = [each.name for each in all_alternations(connection)]
    near = [each for each in _near_names(name) if each in known]
    advice = f"did you mean {', '.join(near)}?" if near else f"the graph has {', '.join(known) or 'none'}"
    raise UnknownIdError(f"no alternation is called {name[:100]!r}; {advice}")


def _named(connection: Connection, names: Iterable[str] | str) -> list[Alternation]:
    return [alternation(connection, name) for name in ([names] if isinstance(names, str) else names)]


def taken_by(verb_class: VerbClass) -> list[Alternation]:
    """By its own frames and those that it inherits, in Levin's order."""
    found = (Alternation(verb_class.connection, iri) for iri in verb_class.values(LG.alternation))
    return sorted(found, key=lambda each: each.position)


def members_called(connection: Connection, *words: str) -> list[Member]:
    """Those of each word in turn, however its spaces and hyphens are written."""
    places = {key: place for place, key in enumerate(closed_spelling(word[:200]) for word in words) if key}
    pattern = f"?class {LG.member} ?member . ?member {LG.lemma} ?lemma"
    keys = f"VALUES ?key {{ {' '.join(map(quoted, places))} }} ?member {LG.closedSpelling} ?key"
    rows = connection.select(f"SELECT ?key ?member ?lemma WHERE {{ {keys} . {pattern} }}") if places else ()
    found = []
    for key, iri, lemma in sorted(rows):
        member = Member(connection, iri)
        member.lemma = lemma
        found.append(((places[key], natural_order(class_number(id_of(member.key)))), member))
    return [member for _, member in sorted(found, key=itemgetter(0))]


def alternations_of(
    connection: Connection, asked: str, subclasses: bool, threshold: Threshold
) -> Alternations:
    if members := members_called(connection, asked):
        return _of_members(members, threshold)
    if "." in asked or any(map(str.isdigit, asked)):
        hit = identify(connection, asked, (Roleset, VerbClass))
        if isinstance(hit.thing, VerbClass):
            return of_class(hit.thing, subclasses)
        found = of_roleset(cast(Roleset, hit.thing), threshold)
        found.note = "; ".join(filter(None, (hit.note, found.note)))
        return found
    first, space, rest = search_key(asked[:200]).removeprefix("to ").partition(" ")
    for stem in (first, *stems(connection, first)) if first else ():
        if members := members_called(connection, stem + space + rest):
            return _of_members(members, threshold, f"{asked.strip()!r} is read as {members[0].lemma!r}")
    if named := find_alternation(connection, asked):
        return Alternations((), (), f"{named.name} is an alternation, and no verb that VerbNet lists")
    note, near = f"{asked.strip()[:200]!r} is not listed in VerbNet", _near_names(asked)
    return Alternations((), (), f"{note}; alternations with such a name: {', '.join(near)}" if near else note)


def of_class(verb_class: VerbClass, subclasses: bool = False) -> Alternations:
    """A subclass's are given only where it does not inherit them."""
    classes, found = verb_class.with_subclasses if subclasses else [verb_class], []
    for each in classes:
        inherited = taken_by(each.parent) if each.parent and each != verb_class else []
        own = [taken for taken in taken_by(each) if taken not in inherited]
        known = list(numberings(each).values()) if own else []
        for taken in own:
            frames = taken.pair_in(each).frames
            roles = sorted({slot.role for frame in frames for slot in frame.slots} - {""})
            ways = Counter(tuple((role, one[role]) for role in roles if role in one) for one in known)
            # Many rolesets lack a role that the others agree on.
            best = max(ways, key=lambda way: (len(way) == len(roles), ways[way], len(way)), default=())
            first, second = _sides(frames, dict(best))
            numbered_so = (ways[best], len(known)) if best else None
            found.append(ClassAlternation(taken, each, first, second, numbered_so=numbered_so))
    answer = Alternations(found, classes)
    answer.verb_class = verb_class
    return answer


def _of_members(members: Sequence[Member], threshold: Threshold, note: str = "") -> Alternations:
    connection, found = members[0].connection, list[ClassAlternation]()
    verb = quoted(closed_spelling(members[0].lemma))
    pattern = f"?alias {LG.closedSpelling} {verb} . ?roleset {LG.alias} ?alias"
    iris = {iri for (iri,) in connection.select(f"SELECT ?roleset WHERE {{ {pattern} }}")}
    rolesets = [Roleset(connection, iri) for iri in sorted(iris, key=natural_order)]
    senses = [sense for each in rolesets for sense in _senses(each, threshold)]
    for member in members:
        own = [sense for sense in senses if sense.member == member]
        for sense in own or [Sense(member.verb_class, member, None, None)]:
            found += _of_sense(sense, threshold)
    return Alternations(found, (member.verb_class for member in members), note)


def of_roleset(roleset: Roleset, threshold: Threshold = _ANY) -> Alternations:
    listed, note = listed_senses(roleset, threshold)
    # Two spellings of its verb may be members of one class.
    firsts = {sense.verb_class: sense for sense in reversed(listed)}
    found = [taken for s in listed if firsts[s.verb_class] == s for taken in _of_sense(s, threshold)]
    return Alternations(found, (sense.verb_class for sense in listed), note)


def listed_senses(roleset: Roleset, threshold: Threshold) -> tuple[list[Sense], str]:
    """The classes whose frames it has, and a note if there are none or some are left out."""
    if not english_verbs(roleset):
        return [], f"{roleset.id} is no English verb, and VerbNet lists only those"
    senses = _senses(roleset, threshold)
    listed = [sense for sense in senses if sense.is_listed]
    unlisted = ", ".join(sense.verb_class.id for sense in senses if sense not in listed)
    note = unlisted and f"{roleset.id} resembles {unlisted}, where its verb is not listed in VerbNet"
    if not senses:
        note = f"{roleset.id} has no link to a VerbNet class" + (f" that is {threshold}" if threshold else "")
    return listed, note


class Sense(NamedTuple):
    verb_class: VerbClass
    member: Member | None
    roleset: Roleset | None
    link: Link | None

    @property
    def is_listed(self) -> bool:
        """A guess at a class goes by meaning, and says nothing of syntax."""
        return bool(self.member or (self.link and self.link.origin in STATED_ORIGINS))


def english_verbs(roleset: Roleset) -> list[str]:
    """Its aliases that are verbs or idioms, its headword first."""
    lemmas = {a.lemma for a in roleset.aliases if a.pos in VERB_OR_IDIOM and roleset.language == "en"}
    return sorted(lemmas, key=lambda lemma: (lemma != roleset.lemma, lemma))


def _senses(roleset: Roleset, threshold: Threshold) -> list[Sense]:
    connection, verbs = roleset.connection, english_verbs(roleset)
    links = threshold.held(links_from(connection, [roleset.key], "verbClass")) if verbs else []
    return senses_among(roleset, links, members_called(connection, *verbs))


def senses_among(roleset: Roleset, links: Iterable[Link], members: Sequence[Member]) -> list[Sense]:
    """A link often names a class above or below the verb's own. The verb's is the one whose frames it has."""
    senses: dict[object, Sense] = {}
    for link in links:
        linked = VerbClass.of(roleset.connection, link.object_key)
        near = [m for m in members if tree_of(m.verb_class.key) == tree_of(linked.key)]
        for member in [m for m in near if m.verb_class == linked] or near:
            senses.setdefault(member, Sense(member.verb_class, member, roleset, link))
        if not near:
            senses[linked] = Sense(linked, None, roleset, link)
    return list(senses.values())


def _of_sense(sense: Sense, threshold: Threshold) -> Iterator[ClassAlternation]:
    verb_class, member, roleset, link = sense
    taken = taken_by(verb_class)
    numbers = numbering(roleset, verb_class, threshold) if roleset and taken else {}
    verb = member.lemma if member else roleset.lemma if roleset else ""
    for each in taken:
        first, second = _sides(each.pair_in(verb_class).frames, numbers)
        yield ClassAlternation(each, verb_class, first, second, verb, roleset, link)


def _sides(frames: Iterable[SyntacticFrame], numbers: Numbering) -> list[Side]:
    return [Side(f, spelt(f.slots), spelt(f.slots, numbers) if numbers else "", f.sentence) for f in frames]
