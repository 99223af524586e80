"""The verbs of a class, a frame, a metaframe or an alternation, as a table for a paper.

Each sense of a verb has a row, in every language, and a translation stands under its English verb. The
columns that a paper would print come first, and then the origin and confidence of each.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from lexgraph import precedence
from lexgraph.graph import browse, cases
from lexgraph.graph.alignments import decide
from lexgraph.graph.alternations import (
    Alternation,
    Sense,
    members_called,
    members_of,
    senses_among,
    taken_by,
)
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import Frame, Member, Roleset, VerbClass
from lexgraph.graph.links import Link, Threshold, by_subject, links_from, links_to
from lexgraph.graph.metaframes import direct_mapping
from lexgraph.graph.node import read_together
from lexgraph.graph.tables import Table
from lexgraph.ids import headword_of, id_of, name_of, owner_of, prefix_of, shown_id, top_class_id
from lexgraph.mappings import Origin
from lexgraph.ontology.terms import LG
from lexgraph.slots import spelt
from lexgraph.tabular import FlatTable
from lexgraph.text import natural_order, search_key

Subject = VerbClass | Frame | Table | Alternation
YES, NOT_LISTED = "yes", "not listed"


class Claim(NamedTuple):
    """A value, with how far to trust the link that gives it."""

    value: str
    origin: str
    confidence: float | None


@dataclass
class Verb:
    lemma: str
    sense: Claim | None  # its roleset's key; None for a member of a class that has no roleset
    language: str = "en"
    meaning: str = ""
    place: dict[str, object] = field(default_factory=dict)  # its class, or its relation in a metaframe
    arguments: dict[str, Claim] = field(default_factory=dict)  # by role
    classes: Sequence[VerbClass] = ()  # those whose alternations it takes
    translations: dict[str, Claim] = field(default_factory=dict)  # by language, the best

    @property
    def key(self) -> str:
        return self.sense.value if self.sense else ""


class VerbTable(FlatTable):
    """`printed` are the columns without origins and confidences. `verbs` are the rows' own records."""

    def __init__(self, subject: Subject, verbs: list[Verb], roles: Iterable[str]) -> None:
        self.subject, self.verbs = subject, verbs
        self.name = subject.name if isinstance(subject, Alternation) else subject.id
        self.places = list(dict.fromkeys(name for verb in verbs for name in verb.place))
        self.roles = list(dict.fromkeys(roles))
        self.languages = sorted({language for verb in verbs for language in verb.translations})
        connection, keys = subject.connection, [verb.key for verb in verbs if verb.key]
        self.cases = cases.cases(connection, [verb.key for verb in verbs if verb.language != "en"])
        self.has_corpora = bool(cases.attested_languages(connection))
        frequencies, guessed = (
            cases.frequencies(connection, keys) if self.has_corpora else (Counter(), Counter())
        )
        taken = {each: taken_by(each) for each in {each for verb in verbs for each in verb.classes}}
        listed = {each for own in taken.values() for each in own}
        self.alternations = sorted(listed, key=lambda each: each.position)

        values, sources = _Columns(), _Columns()
        values["verb"] = [verb.lemma for verb in verbs]
        values["language"] = [verb.language for verb in verbs]
        _add_claims(values, sources, "roleset", [verb.sense for verb in verbs], are_keys=True)
        values["meaning"] = [verb.meaning or None for verb in verbs]
        for name in self.places:
            values[name] = [verb.place.get(name) for verb in verbs]
        for role in self.roles:
            _add_claims(values, sources, role, [verb.arguments.get(role) for verb in verbs])
        for each in self.alternations:
            takes = [[each in taken[own] for own in verb.classes] for verb in verbs]
            values[each.name] = [YES if any(own) else NOT_LISTED if own else None for own in takes]
        known = cases.attested_languages(connection)
        values["frequency"] = [frequencies[v.key] if v.key and v.language in known else None for v in verbs]
        if guessed:
            sources["frequency_guessed"] = [guessed[verb.key] if verb.key else None for verb in verbs]
        for language in self.languages:
            claims = [verb.translations.get(language) for verb in verbs]
            _add_claims(values, sources, f"translation_{language}", claims, are_keys=True)
        for role in self.roles:
            found = [self.case(verb, role) for verb in verbs]
            if any(found):
                values[f"{role}_case"] = [case and case.name for case in found]
                for place, name in enumerate(("origin", "share", "instances"), 1):
                    sources[f"{role}_case_{name}"] = [case[place] if case else None for case in found]
        self.printed = list(values)
        super().__init__([*values, *sources], zip(*values.values(), *sources.values(), strict=True))

    def case(self, verb: Verb, role: str) -> cases.Case | None:
        argument = verb.arguments.get(role)
        return self.cases.get(f"{verb.key}.{argument.value}") if argument else None


_Columns = dict[str, Sequence[object]]


def _add_claims(
    values: _Columns, sources: _Columns, name: str, claims: Sequence[Claim | None], are_keys: bool = False
) -> None:
    values[name] = [claim and (shown_id(claim.value) if are_keys else claim.value) for claim in claims]
    prefix = "" if name == "roleset" else f"{name}_"
    sources[f"{prefix}origin"] = [claim and claim.origin for claim in claims]
    sources[f"{prefix}confidence"] = [claim and claim.confidence for claim in claims]


def verb_table(subject: Subject, threshold: Threshold) -> VerbTable:
    """A class's roles and a frame's core elements have columns, and other roles if some verb has them."""
    reader, roles, optional = _Reader(subject.connection, threshold), list[str](), list[str]()
    if isinstance(subject, VerbClass):
        family = subject.with_subclasses
        verbs, roles = reader.of_classes(family), [role.name for each in family for role in each.roles]
    elif isinstance(subject, Frame):
        verbs, optional = reader.of_frame(subject), [element.name for element in subject.elements]
        roles = [element.name for element in subject.elements if element.is_core]
    elif isinstance(subject, Table):
        verbs, optional = reader.of_metaframe(subject), subject.metaroles
    else:
        verbs, optional = reader.of_alternation(subject)
    verbs = reader.with_translations(verbs, add_rows=not isinstance(subject, Table))
    used = {role for verb in verbs for role in verb.arguments}
    return VerbTable(subject, verbs, [*roles, *(role for role in optional if role in used)])


class _Entry(NamedTuple):
    lemma: str
    language: str
    meaning: str
    verbs: list[str]  # the roleset's aliases that are verbs


class _Reader:
    def __init__(self, connection: Connection, threshold: Threshold) -> None:
        self.connection, self.threshold = connection, threshold
        self._lexicons = [prefix for prefix in browse.lexicons(connection) if prefix != "nb"]
        self._refused: set[str] = set()  # rolesets that a review has taken out of the class or frame

    def of_classes(self, classes: Sequence[VerbClass]) -> list[Verb]:
        """A roleset stands in its verb's own class, as `alternations` places it, whichever its link names."""
        wanted = {each.key: each for each in classes}
        tops = dict.fromkeys([*each.ancestors, each][0] for each in classes)
        trees = [each for top in tops for each in top.with_subclasses]
        links = self._held(
            links_to(self.connection, [each.key for each in trees], "verbClass", self._lexicons)
        )
        arguments = self._arguments([role.key for each in trees for role in each.roles])
        known, verbs, placed = self._verbs(link.subject_key for link in links), [], set()
        members = members_of(trees)
        listed = self._senses(known, links, members)
        by_top: dict[tuple[str, str], list[Link]] = defaultdict(list)
        for link in links:
            by_top[link.subject_key, top_class_id(id_of(link.object_key))].append(link)
        for (key, top), own in by_top.items():
            if key not in known:
                continue
            senses = [s for s in listed[key] if top_class_id(s.verb_class.id) == top]
            places = [(s.member, s.verb_class.key, cast(Link, s.link)) for s in senses]
            if not places:
                places += [(None, k.object_key, k) for k in own if k.object_key in wanted][:1]
            for member, owner, link in (each for each in places if each[1] in wanted):
                placed.add(member)
                lemma, language, meaning, _ = known[key]
                place: dict[str, object] = {
                    "class": id_of(owner),
                    "is_member": member is not None if language == "en" else None,
                }
                verb = Verb(member.lemma if member else lemma, _claim(key, [link]), language, meaning, place)
                verb.arguments = _claims(arguments[key, top], owner)
                verb.classes = [wanted[owner]] if senses else []
                verbs.append(verb)
        for member in members:
            if member not in placed and member.verb_class.key in wanted:
                place = {"class": member.verb_class.id, "is_member": True}
                verbs.append(Verb(member.lemma, None, place=place, classes=[wanted[member.verb_class.key]]))
        return sorted(verbs, key=_alphabetical)

    def of_alternation(self, alternation: Alternation) -> tuple[list[Verb], list[str]]:
        """With the two frames in each verb's numbers. Only their roles get columns."""
        verbs = [verb for verb in self.of_classes(alternation.classes) if verb.classes]
        frames = {each.id: alternation.pair_in(each).frames for each in alternation.classes}
        shared = {frame: frame for pair in frames.values() for frame in pair}  # subclasses inherit them
        roles: Counter[str] = Counter()
        for verb in verbs:
            pair = [shared[frame].slots for frame in frames[str(verb.place["class"])]]
            own = dict.fromkeys(slot.role for slots in pair for slot in slots if slot.role)
            verb.arguments = {role: claim for role, claim in verb.arguments.items() if role in own}
            roles.update(list(own))
            numbers = {role: claim.value for role, claim in verb.arguments.items()}
            verb.place |= {
                "first_frame": spelt(pair[0], numbers),
                "second_frame": spelt(pair[1], numbers),
            }
        return verbs, [role for role, _ in roles.most_common()]

    def of_frame(self, frame: Frame) -> list[Verb]:
        """With a row also for each verb that the frame lists and that no linked roleset has."""
        links = self._held(links_to(self.connection, [frame.key], "frame", self._lexicons))
        arguments = self._arguments([element.key for element in frame.elements])
        known, verbs = self._verbs(link.subject_key for link in links), []
        units = {search_key(unit.lemma): unit.lemma for unit in frame.lexical_units if unit.pos == "v"}
        classes, covered = self._classes(known), set[str]()
        for link in links:
            if (key := link.subject_key) in known:
                lemma, language, meaning, aliases = known[key]
                listed = [
                    word for word in (lemma, *aliases) if language == "en" and search_key(word) in units
                ]
                covered.update(map(search_key, listed))
                lemma = listed[0] if listed else lemma
                place: dict[str, object] = {"is_member": bool(listed) if language == "en" else None}
                verb = Verb(lemma, _claim(key, [link]), language, meaning, place)
                verb.arguments = _claims(arguments[key, frame.id], frame.key)
                verb.classes = classes[key]
                verbs.append(verb)
        verbs += [Verb(units[word], None, place={"is_member": True}) for word in units.keys() - covered]
        return sorted(verbs, key=_alphabetical)

    def of_metaframe(self, table: Table) -> list[Verb]:
        known, verbs = self._verbs(row.roleset.key for row in table.rows), []
        classes = self._classes(known)
        for row in table.rows:
            if (key := row.roleset.key) in known:
                lemma, language, meaning, _ = known[key]
                place = {"relation": row.relation, "is_member": row.membership is not None}
                verb = Verb(lemma, Claim(key, row.origin, row.confidence), language, meaning, dict(place))
                for name in dict.fromkeys(binding.metarole for binding in row.bindings):
                    own = [Claim(b.role, b.origin, b.confidence) for b in row.bindings if b.metarole == name]
                    verb.arguments[name] = _claim("/".join(claim.value for claim in own), own)
                verb.classes = classes[key]
                verbs.append(verb)
        return verbs

    def with_translations(self, verbs: list[Verb], add_rows: bool) -> list[Verb]:
        """Gives each its best translation into each language, by preference one that is in the table."""
        keys = {verb.key for verb in verbs if verb.key}
        foreign = [verb.key for verb in verbs if verb.language != "en"]
        links = links_to(self.connection, sorted(keys.difference(foreign)), "translation")
        links = self._held([*links, *links_from(self.connection, foreign, "translation")])
        if add_rows:
            verbs = verbs + list(self._translated(verbs, links))
            keys = {verb.key for verb in verbs}
        ends = {end for link in links for end in (link.subject_key, link.object_key)}
        rows = self.connection.select_each("?x ?language", ends, f"?x {LG.language} ?language")
        languages = {self.connection.iris.key(iri): language for iri, language in rows}
        best: dict[str, dict[str, Claim]] = defaultdict(dict)
        for link in sorted(links, key=lambda k: (not {k.subject_key, k.object_key} <= keys, k.rank)):
            for own, other in ((link.subject_key, link.object_key), (link.object_key, link.subject_key)):
                best[own].setdefault(languages[other], _claim(other, [link]))
        under: dict[str, list[Verb]] = defaultdict(list)
        english, heads = {verb.key for verb in verbs if verb.key and verb.language == "en"}, list[Verb]()
        for verb in verbs:
            verb.translations = best[verb.key]
            original = verb.translations.get("en") if verb.language != "en" else None
            (under[original.value] if original and original.value in english else heads).append(verb)
        return [each for head in heads for each in (head, *under.pop(head.key, ()))]

    def _translated(self, verbs: Sequence[Verb], links: Sequence[Link]) -> Iterator[Verb]:
        """A translation with no link of its own to the class or frame takes its English verb's roles."""
        english = {verb.key: verb for verb in reversed(verbs) if verb.sense and verb.language == "en"}
        done = {verb.key for verb in verbs} | self._refused
        known = self._verbs(link.subject_key for link in links if link.subject_key not in done)
        for link in links:
            key, original = link.subject_key, english.get(link.object_key)
            if original and original.sense and key in known and key not in done:
                done.add(key)
                lemma, language, meaning, _ = known[key]
                place: dict[str, object] = {
                    name: original.place[name] for name in original.place.keys() & {"class"}
                }
                verb = Verb(lemma, _claim(key, [original.sense, link]), language, meaning, place)
                left, right = (Roleset.of(self.connection, each) for each in (original.key, key))
                pairs = decide(direct_mapping(left, right), {}, {}, self.threshold).pairs
                for role, argument in original.arguments.items():
                    own = [Claim(p.right, p.origin, p.confidence) for p in pairs if p.left == argument.value]
                    if own:
                        verb.arguments[role] = _claim("/".join(each.value for each in own), [argument, *own])
                yield verb

    def _held(self, links: Sequence[Link]) -> list[Link]:
        self._refused |= {
            k.subject_key for k in links if k.status == "rejected" and k.relation in ("verbClass", "frame")
        }
        return [link for link in links if link.holds and self.threshold.admits(link.origin, link.confidence)]

    def _verbs(self, keys: Iterable[str]) -> dict[str, _Entry]:
        """Of those rolesets that have a verb or an idiom among their aliases."""
        where = f"""?x {LG.alias} ?alias . ?alias {LG.partOfSpeech} ?pos FILTER(?pos IN ("v", "l", "m"))
            ?alias {LG.lemma} ?verb"""
        rolesets = [key for key in keys if prefix_of(key) not in ("nb", "vn")]
        aliases = defaultdict(list)
        for iri, pos, verb in self.connection.select_each("?x ?pos ?verb", rolesets, where):
            aliases[Roleset(self.connection, iri)].append((pos, verb))
        if self.connection.is_remote:
            read_together(list(aliases))
        found = {}
        for roleset, own in aliases.items():
            headword = search_key(headword_of(id_of(roleset.key)))
            own.sort(key=lambda alias: (alias[0] != "v", search_key(alias[1]) != headword, alias[1]))
            verbs = [verb for pos, verb in own if pos == "v"]
            found[roleset.key] = _Entry(own[0][1], roleset.language, roleset.description, verbs)
        return found

    def _senses(
        self, known: Mapping[str, _Entry], links: Sequence[Link], members: Iterable[Member]
    ) -> dict[str, list[Sense]]:
        """As `listed_senses` gives them for one roleset, from the links and members of many."""
        called, found = defaultdict(list), defaultdict[str, list[Sense]](list)
        for member in members:
            called[search_key(member.lemma)].append(member)
        for (key, _), own in by_subject(links).items():
            if key in known and known[key].language == "en" and (verbs := known[key].verbs):
                listing = [member for verb in verbs for member in called[search_key(verb)]]
                senses = senses_among(Roleset.of(self.connection, key), own, listing)
                found[key] = [sense for sense in senses if sense.is_listed]
        return found

    def _classes(self, known: Mapping[str, _Entry]) -> dict[str, list[VerbClass]]:
        """By roleset, those whose alternations it takes."""
        english = {key: entry for key, entry in known.items() if entry.language == "en"}
        links = self._held(links_from(self.connection, english, "verbClass"))
        verbs = {verb for link in links for verb in english[link.subject_key].verbs}
        members = [member for verb in sorted(verbs) for member in members_called(self.connection, verb)]
        senses = self._senses(english, links, members)
        return {key: [sense.verb_class for sense in senses[key]] for key in known}

    def _arguments(self, roles: Sequence[str]) -> dict[tuple[str, str], list[Link]]:
        """The links to these roles, by roleset and by top class or frame."""
        found = defaultdict(list)
        for link in self._held(links_to(self.connection, roles, lexicons=self._lexicons)):
            owner = id_of(owner_of(link.object_key))
            whole = top_class_id(owner) if link.relation == "thematicRole" else owner
            found[owner_of(link.subject_key), whole].append(link)
        return found


def _claims(links: Sequence[Link], owner: str) -> dict[str, Claim]:
    """By role. As in `numbering`, links to this very class outrank those to another of its tree."""
    found = {}
    for role in dict.fromkeys(name_of(link.object_key) for link in links):
        own = [link for link in links if name_of(link.object_key) == role]
        own = [link for link in own if owner_of(link.object_key) == owner] or own
        best = {name_of(link.subject_key): link for link in reversed(own)}
        found[role] = _claim("/".join(sorted(best)), list(best.values()))
    return found


def _claim(value: str, grounds: Sequence[Link | Claim]) -> Claim:
    confidence = min((each.confidence for each in grounds if each.confidence is not None), default=None)
    return Claim(value, precedence.weakest(cast(Origin, each.origin) for each in grounds), confidence)


def _alphabetical(verb: Verb) -> tuple[object, ...]:
    return (
        verb.language != "en",
        verb.language,
        verb.lemma.casefold(),
        natural_order(verb.key),
        str(verb.place),
    )
