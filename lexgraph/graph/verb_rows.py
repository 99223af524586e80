"""The verbs of a class, a frame, a metaframe or an alternation, in every language.

Listing them is quick, and their arguments, alternations and translations are not. So those are read only
for the English verbs that are asked for, such as a page's.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from lexgraph.graph import browse
from lexgraph.graph.alignments import decide
from lexgraph.graph.alternations import (
    VERB_OR_IDIOM,
    Alternation,
    Sense,
    members_called,
    members_of,
    senses_among,
)
from lexgraph.graph.lexicon import Frame, Member, Roleset, VerbClass
from lexgraph.graph.links import Link, Threshold, by_subject, links_from, links_of_roles, links_to
from lexgraph.graph.metaframes import direct_mapping, read_memberships
from lexgraph.graph.node import read_ahead
from lexgraph.graph.numbering import Claim, claim, claims, numbers_of, tree_of
from lexgraph.graph.tables import Table
from lexgraph.ids import headword_of, id_of, owner_of, prefix_of
from lexgraph.ontology.terms import LG, SKOS
from lexgraph.slots import spelt
from lexgraph.text import closed_spelling, natural_order

Subject = VerbClass | Frame | Table | Alternation


@dataclass(eq=False)
class Verb:
    lemma: str
    sense: Claim | None  # its roleset's key; None for a member of a class that has no roleset
    language: str = "en"
    place: dict[str, object] = field(default_factory=dict)  # its class, or its relation in a metaframe
    classes: Sequence[VerbClass] = ()  # those whose alternations it takes
    meaning: str = ""
    arguments: dict[str, Claim] = field(default_factory=dict)  # by role
    translations: dict[str, Claim] = field(default_factory=dict)  # by language, the best

    @property
    def key(self) -> str:
        return self.sense.value if self.sense else ""


class _Entry(NamedTuple):
    lemma: str
    language: str
    verbs: list[str]  # the roleset's aliases that are verbs or idioms


class Verbs:
    """`english` has a verb for each sense, and for each listed verb with none. `rows` fills them in."""

    def __init__(self, subject: Subject, threshold: Threshold) -> None:
        self.subject, self.threshold, self.connection = subject, threshold, subject.connection
        self._lexicons = browse.lexicons(self.connection)
        self._entries: dict[str, _Entry] = {}
        self._refused: set[str] = set()  # rolesets that a review has taken out of the class or frame
        self._frame_roles: Counter[str] = Counter()  # of an alternation's frames
        if isinstance(subject, Table):
            verbs = self._of_metaframe(subject)
        elif isinstance(subject, Frame):
            verbs = self._of_frame(subject)
        elif isinstance(subject, VerbClass):
            verbs = self._of_classes(subject.with_subclasses)
        else:
            verbs = [verb for verb in self._of_classes(subject.classes) if verb.classes]
        self.english = [verb for verb in verbs if verb.language == "en"]
        self._foreign = [verb for verb in verbs if verb.language != "en"]

    def rows(self, english: Sequence[Verb]) -> list[Verb]:
        """Each of these with its translations under it. Those that translate none follow the last of all."""
        self._describe(english)
        verbs = self._with_translations(english)
        senses = [(verb, Roleset.of(self.connection, verb.key)) for verb in verbs if verb.key]
        if self.connection.is_remote:
            read_ahead([roleset for _, roleset in senses], SKOS.definition)
        for verb, roleset in senses:
            verb.meaning = roleset.description
        return verbs

    def roles(self, verbs: Sequence[Verb]) -> list[str]:
        """A class's roles and a frame's core elements, and any others that one of these verbs has."""
        subject, used = self.subject, {role for verb in verbs for role in verb.arguments}
        if isinstance(subject, VerbClass):
            return list(dict.fromkeys(role.name for each in subject.with_subclasses for role in each.roles))
        if isinstance(subject, Frame):
            core = [element.name for element in subject.elements if element.is_core]
            return core + [each.name for each in subject.elements if each.name in used and not each.is_core]
        if isinstance(subject, Table):
            return [role for role in subject.metaroles if role in used]
        return [role for role, _ in self._frame_roles.most_common() if role in used]

    def _of_classes(self, classes: Sequence[VerbClass]) -> list[Verb]:
        """A roleset stands in its verb's own class, as `alternations` places it, whichever its link names."""
        wanted = {each.key: each for each in classes}
        trees = [each for top in dict.fromkeys(each.top for each in classes) for each in top.with_subclasses]
        links, members = self._links_to(trees, "verbClass"), members_of(trees)
        listed, verbs, placed = self._senses(links, members), [], set()
        by_top: dict[tuple[str, str], list[Link]] = defaultdict(list)
        for link in links:
            by_top[link.subject_key, tree_of(link.object_key)].append(link)
        for (key, top), own in by_top.items():
            senses = [s for s in listed[key] if tree_of(s.verb_class.key) == top]
            places = [(s.member, s.verb_class.key, cast(Link, s.link)) for s in senses]
            if not places:
                places += [(None, k.object_key, k) for k in own if k.object_key in wanted][:1]
            for member, owner, link in (each for each in places if each[1] in wanted):
                placed.add(member)
                lemma, language, _ = self._entries[key]
                verb = Verb(member.lemma if member else lemma, claim(key, [link]), language)
                verb.place = {"class": id_of(owner), "is_member": bool(member) if language == "en" else None}
                verb.classes = [wanted[owner]] if senses else []
                verbs.append(verb)
        for member in members:
            if member not in placed and member.verb_class.key in wanted:
                place = {"class": member.verb_class.id, "is_member": True}
                verbs.append(Verb(member.lemma, None, place=place, classes=[wanted[member.verb_class.key]]))
        return sorted(verbs, key=_alphabetical)

    def _of_frame(self, frame: Frame) -> list[Verb]:
        """With a row also for each verb that the frame lists and that no linked roleset has."""
        units = {closed_spelling(unit.lemma): unit.lemma for unit in frame.lexical_units if unit.pos == "v"}
        verbs, covered = [], set[str]()
        for link in self._links_to([frame], "frame"):
            lemma, language, aliases = self._entries[link.subject_key]
            listed = [
                word for word in (lemma, *aliases) if language == "en" and closed_spelling(word) in units
            ]
            covered.update(map(closed_spelling, listed))
            place: dict[str, object] = {"is_member": bool(listed) if language == "en" else None}
            verbs.append(Verb([*listed, lemma][0], claim(link.subject_key, [link]), language, place))
        verbs += [Verb(units[word], None, place={"is_member": True}) for word in units.keys() - covered]
        return sorted(verbs, key=_alphabetical)

    def _of_metaframe(self, table: Table) -> list[Verb]:
        self._read_entries(row.roleset.key for row in table.rows)
        return [
            Verb(
                entry.lemma,
                Claim(row.roleset.key, row.origin, row.confidence),
                entry.language,
                {"relation": row.relation, "is_member": row.membership is not None},
            )
            for row in table.rows
            if (entry := self._entries.get(row.roleset.key))
        ]

    def _links_to(self, targets: Sequence[VerbClass | Frame], relation: str) -> list[Link]:
        """Those that hold, from verbs. VerbNet lists alternations for English alone."""
        prefixes = [
            prefix
            for prefix, lexicon in self._lexicons.items()
            if prefix != "nb" and ("en" in lexicon.languages or not isinstance(self.subject, Alternation))
        ]
        links = links_to(self.connection, [each.key for each in targets], relation, prefixes)
        self._refused = {link.subject_key for link in links if link.status == "rejected"}
        held = self.threshold.held(links)
        self._read_entries(link.subject_key for link in held)
        return [link for link in held if link.subject_key in self._entries]

    def _read_entries(self, keys: Iterable[str]) -> None:
        """Of those rolesets that have a verb or an idiom among their aliases."""
        where = f"""?x {LG.alias} ?alias . ?alias {LG.partOfSpeech} ?pos FILTER(?pos IN ("v", "l", "m"))
            ?alias {LG.lemma} ?verb"""
        unread = [key for key in keys if prefix_of(key) not in ("nb", "vn") and key not in self._entries]
        aliases = defaultdict(list)
        for iri, pos, verb in self.connection.select_each("?x ?pos ?verb", unread, where):
            aliases[self.connection.iris.key(iri)].append((pos, verb))
        for key, own in aliases.items():
            headword = closed_spelling(headword_of(id_of(key)))
            own.sort(key=lambda alias: (alias[0] != "v", closed_spelling(alias[1]) != headword, alias[1]))
            verbs = [verb for pos, verb in own if pos in VERB_OR_IDIOM]
            self._entries[key] = _Entry(own[0][1], browse.language_of(self.connection, key), verbs)

    def _senses(self, links: Sequence[Link], members: Iterable[Member]) -> dict[str, list[Sense]]:
        """As `listed_senses` gives them for one roleset, from the links and members of many."""
        called, found = defaultdict(list), defaultdict[str, list[Sense]](list)
        for member in members:
            called[closed_spelling(member.lemma)].append(member)
        for (key, _), own in by_subject(links).items():
            _, language, verbs = self._entries[key]
            if language == "en" and verbs:
                listing = [member for verb in verbs for member in called[closed_spelling(verb)]]
                senses = senses_among(Roleset.of(self.connection, key), own, listing)
                found[key] = [sense for sense in senses if sense.is_listed]
        return found

    def _describe(self, verbs: Sequence[Verb]) -> None:
        """Gives them their arguments, and in a frame or a metaframe their classes."""
        subject, senses = self.subject, [verb for verb in verbs if verb.key]
        if isinstance(subject, Table):
            self._add_bindings(subject, senses)
        else:
            relation = "frameElement" if isinstance(subject, Frame) else "thematicRole"
            links = defaultdict(list)
            for link in self.threshold.held(links_of_roles(self.connection, _keys(senses), relation)):
                links[owner_of(link.subject_key)].append(link)
            for verb in senses:
                owner = subject.key if isinstance(subject, Frame) else f"vn:{verb.place['class']}"
                verb.arguments = claims(links[verb.key], owner)
        if isinstance(subject, Alternation):
            self._add_frames(subject, verbs)
        elif not isinstance(subject, VerbClass):
            self._add_classes([verb for verb in senses if verb.language == "en"])

    def _add_frames(self, alternation: Alternation, verbs: Sequence[Verb]) -> None:
        """The two frames in each verb's numbers. Only their roles are kept."""
        frames = {each: alternation.pair_in(each).frames for each in {verb.classes[0] for verb in verbs}}
        shared = {frame: frame for pair in frames.values() for frame in pair}  # subclasses inherit them
        for verb in verbs:
            first, second = (shared[frame].slots for frame in frames[verb.classes[0]])
            roles = dict.fromkeys(slot.role for slot in first + second)
            self._frame_roles.update(list(roles))
            verb.arguments = {role: verb.arguments[role] for role in roles if role in verb.arguments}
            numbers = numbers_of(verb.arguments)
            verb.place |= {"first_frame": spelt(first, numbers), "second_frame": spelt(second, numbers)}

    def _add_bindings(self, table: Table, verbs: Sequence[Verb]) -> None:
        rows = {row.roleset.key: row for row in table.rows}
        read_memberships([member for verb in verbs if (member := rows[verb.key].membership)])
        for verb in verbs:
            bindings = rows[verb.key].bindings
            for name in dict.fromkeys(binding.metarole for binding in bindings):
                own = [Claim(b.role, b.origin, b.confidence) for b in bindings if b.metarole == name]
                verb.arguments[name] = claim("/".join(each.value for each in own), own)

    def _add_classes(self, verbs: Sequence[Verb]) -> None:
        links = self.threshold.held(links_from(self.connection, _keys(verbs), "verbClass"))
        words = {word for link in links for word in self._entries[link.subject_key].verbs}
        senses = self._senses(links, members_called(self.connection, *sorted(words)))
        for verb in verbs:
            verb.classes = [sense.verb_class for sense in senses[verb.key]]

    def _with_translations(self, english: Sequence[Verb]) -> list[Verb]:
        """Gives each its best translation into each language, by preference one that is in the table."""
        is_last = not self.english or self.english[-1] in english
        sources = self.connection.select_each("?own", _keys(english), f"?own {LG.translation} ?x")
        foreign = {self.connection.iris.key(iri) for (iri,) in sources}
        foreign.update(_keys(self._foreign if is_last else ()))
        links = self.threshold.held(links_from(self.connection, sorted(foreign), "translation"))
        heads = {verb.key: verb for verb in reversed(self.english) if verb.key}
        added = [] if isinstance(self.subject, Table) else list(self._translated(heads, links))
        keys = {*heads, *_keys(self._foreign), *_keys(verb for verb, _ in added)}
        best: dict[str, dict[str, Claim]] = defaultdict(dict)
        for link in sorted(links, key=lambda k: (not {k.subject_key, k.object_key} <= keys, k.rank)):
            for own, other in ((link.subject_key, link.object_key), (link.object_key, link.subject_key)):
                best[own].setdefault(browse.language_of(self.connection, other), claim(other, [link]))

        under: dict[Verb | None, list[Verb]] = {verb: [] for verb in english}
        if is_last:
            under[None] = []
        listed = []
        for verb in (verb for verb in self._foreign if verb.key in foreign):
            head = heads.get(best[verb.key]["en"].value) if "en" in best[verb.key] else None
            if head in under:
                listed.append(verb)
                under[head].append(verb)
        self._describe(listed)
        for verb, head in added:
            if head in under:
                self._take_roles(verb, head)
                under[head].append(verb)
        verbs = [each for head in english for each in (head, *under[head])] + under.get(None, [])
        for verb in verbs:
            verb.translations = best[verb.key]
        return verbs

    def _translated(self, heads: Mapping[str, Verb], links: Sequence[Link]) -> Iterator[tuple[Verb, Verb]]:
        """Each translation that has no link of its own to the class or frame, with its English verb."""
        done = {*heads, *_keys(self._foreign), *self._refused}
        self._read_entries(link.subject_key for link in links if link.subject_key not in done)
        for link in links:
            key, head = link.subject_key, heads.get(link.object_key)
            if head and head.sense and key in self._entries and key not in done:
                done.add(key)
                lemma, language, _ = self._entries[key]
                place = {name: head.place[name] for name in head.place.keys() & {"class"}}
                yield Verb(lemma, claim(key, [head.sense, link]), language, place), head

    def _take_roles(self, verb: Verb, head: Verb) -> None:
        left, right = (Roleset.of(self.connection, each.key) for each in (head, verb))
        pairs = decide(direct_mapping(left, right), {}, {}, self.threshold).pairs
        for role, argument in head.arguments.items():
            if own := [Claim(p.right, p.origin, p.confidence) for p in pairs if p.left == argument.value]:
                verb.arguments[role] = claim("/".join(each.value for each in own), [argument, *own])


def _keys(verbs: Iterable[Verb]) -> list[str]:
    return [verb.key for verb in verbs if verb.key]


def _alphabetical(verb: Verb) -> tuple[object, ...]:
    return verb.language, verb.lemma.casefold(), natural_order(verb.key), str(verb.place)
