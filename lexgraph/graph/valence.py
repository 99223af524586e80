"""A verb's valence: what VerbNet, FrameNet, WordNet and the corpora say, side by side in its own numbers.

Nothing of this is stored. It is worked out from the links that hold now, so reviews and drafts count.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from pyoxigraph import Literal

from lexgraph import patterns
from lexgraph.graph.alternations import Sense, english_verbs, listed_senses
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import Frame, LexicalUnit, Roleset, ValencePattern
from lexgraph.graph.links import Link, Threshold, VerbFrame, links_from
from lexgraph.graph.numbering import Claim, claim, claims, numbers_of
from lexgraph.ids import id_of, is_modifier, name_of, prefix_of
from lexgraph.listing import Listing
from lexgraph.ontology.terms import LG, RDFS, SKOS
from lexgraph.patterns import Pattern
from lexgraph.slots import spelt
from lexgraph.tabular import Cells, FlatTable, RecordList, Tabular
from lexgraph.text import closed_spelling, search_key

LEXICONS = ("verbnet", "framenet", "wordnet")
_AS_PASSIVE, _BY_SHAPE = "read as a passive", "matched by its shape alone"
_CAUTIONS = {
    _AS_PASSIVE: "FrameNet marks no voice: a passive is told by its agent, which is left out or follows “by”",
    _BY_SHAPE: "WordNet names no roles, so its frames stand in each row that has their shape",
}
# A source with far fewer instances than this has little say in the order of the rows.
_FEW_INSTANCES = 20
_NOT_VERBS = ("N", "J")  # as a corpus profile writes such predicates


class Evidence(NamedTuple):
    """One source's word for a pattern. Its origin and confidence are those of the weakest link to it."""

    source: str  # one of the lexicons, or `corpus`
    entry: str  # a class, a lexical unit with its frame, a synset or a corpus
    source_pattern: str
    count: int | None = None  # type: ignore[assignment]
    example: str = ""
    origin: str = ""
    confidence: float | None = None
    note: str = ""


class Sentence(NamedTuple):
    """One of FrameNet's. A span is an argument's number, or else its element's name, and two offsets."""

    text: str
    spans: list[tuple[str, int, int]]
    pattern: str
    entry: str

    def __str__(self) -> str:
        pieces, done = [], 0
        for label, start, end in self.spans:
            if start >= done:
                words = self.text[start:end]
                pieces += [self.text[done:start], words.upper() if label == "rel" else f"[{label} {words}]"]
                done = end
        return "".join(pieces) + self.text[done:]


@dataclass
class ValenceRow:
    pattern: str
    evidence: list[Evidence] = field(default_factory=list)

    def of(self, source: str) -> list[Evidence]:
        return [each for each in self.evidence if each.source == source]

    def count(self, source: str, entry: str = "") -> int:
        return sum(each.count or 0 for each in self.of(source) if entry in ("", each.entry))


@dataclass
class Valence(Tabular):
    """`rows` has the best attested pattern first. `notes` say what is missing or has no number."""

    roleset: Roleset
    rows: list[ValenceRow]
    sentences: list[Sentence]
    units: dict[str, LexicalUnit]  # by their `entry`
    notes: list[str]

    @property
    def corpora(self) -> list[str]:
        return sorted({each.entry for row in self.rows for each in row.of("corpus")})

    @property
    def cautions(self) -> list[str]:
        """How its rows read what a source does not say."""
        notes = {each.note for row in self.rows for each in row.evidence}
        return [caution for note, caution in _CAUTIONS.items() if note in notes]

    def leading(self, limit: int) -> Listing[ValenceRow]:
        """The best attested rows, and any others that it takes to show each of VerbNet's frames."""
        rows = self.rows[:limit]
        for row in self.rows[limit:]:
            if not {each for shown in rows for each in shown.of("verbnet")}.issuperset(row.of("verbnet")):
                rows.append(row)
        return Listing(rows, len(self.rows))

    def cells(self) -> Cells:
        """A row for each pattern of each source."""
        return ("roleset", "pattern", *Evidence._fields), [
            (self.roleset.id, row.pattern, *(None if value == "" else value for value in each))
            for row in self.rows
            for each in row.evidence
        ]

    def side_by_side(self) -> FlatTable:
        """A row for each pattern, with its first class and WordNet frame, and its counts."""
        corpora = self.corpora
        rows = [
            (
                row.pattern,
                next((each.entry for each in row.of("verbnet")), None),
                row.count("framenet") or None,
                next((each.source_pattern for each in row.of("wordnet")), None),
                *(row.count("corpus", name) or None for name in corpora),
            )
            for row in self.rows
        ]
        return FlatTable(("pattern", *LEXICONS, *(f"corpus_{name}" for name in corpora)), rows)

    def as_dict(self) -> dict[str, Any]:
        return {
            "roleset": self.roleset.id,
            "patterns": [
                {"pattern": row.pattern, "evidence": [each._asdict() for each in row.evidence]}
                for row in self.rows
            ],
            "sentences": [sentence._asdict() for sentence in self.sentences],
            "notes": self.notes + self.cautions,
        }

    def __repr__(self) -> str:
        return f"Valence({self.roleset.id!r}: {len(self.rows)} patterns)"

    def _repr_html_(self) -> str:
        from html import escape

        return self.side_by_side()._repr_html_() + "".join(
            f"<p>{escape(note)}.</p>" for note in self.notes + self.cautions
        )


Found = list[tuple[Pattern, Evidence]]


def valence(roleset: Roleset, attested: Found, threshold: Threshold, *notes: str) -> Valence:
    """`attested` are the corpora's patterns."""
    result = Valence(roleset, [], RecordList((), ("text", "pattern", "entry")), {}, list(notes))
    lexicons = _Lexicons(result, threshold)
    if not lexicons.verbs:
        result.notes.append(f"{roleset.id} is no English verb, so only corpora can show its patterns")
        result.rows = _merged(attested, [], [])
    else:
        verbal = [(pattern, each) for pattern, each in attested if pattern.predicate not in _NOT_VERBS]
        verbnet, framenet = list(lexicons.verbnet()), list(lexicons.framenet())
        result.rows = _merged(framenet + verbal, verbnet, list(lexicons.wordnet()))
        if others := sum(each.count or 0 for pattern, each in attested if pattern.predicate in _NOT_VERBS):
            result.notes.append(f"Uses as a noun or an adjective are left out: {others:,} in the corpora")
    result.rows = RecordList(result.rows, ("pattern",))
    return result


def _merged(counted: Found, frames: Found, unnamed: Found) -> list[ValenceRow]:
    """A frame of VerbNet or WordNet stands in each row that it fits, or in one of its own if it fits none."""
    rows: dict[Pattern, list[Evidence]] = defaultdict(list)
    for pattern, evidence in counted:
        rows[pattern].append(evidence)
    for found, fits in ((frames, Pattern.allows), (unnamed, lambda own, other: other.has_shape_of(own))):
        known = list(rows)
        for pattern, evidence in found:
            for other in [other for other in known if fits(pattern, other)] or [pattern]:
                rows[other].append(evidence)
    # Shares, or the largest corpus alone would set the order.
    totals = Counter(dict.fromkeys(("framenet", "corpus"), _FEW_INSTANCES))
    for _, evidence in counted:
        totals[evidence.source] += evidence.count or 0
    shares = {p: sum(e.count / totals[e.source] for e in own if e.count) for p, own in rows.items()}
    order = (*LEXICONS, "corpus")
    return [
        ValenceRow(str(pattern), sorted(rows[pattern], key=lambda each: order.index(each.source)))
        for pattern in sorted(rows, key=lambda pattern: -shares[pattern])
    ]


class _Lexicons:
    """Each gives its patterns, and adds to the result's notes, units and sentences."""

    def __init__(self, result: Valence, threshold: Threshold) -> None:
        self.result, self.roleset, self.threshold = result, result.roleset, threshold
        roleset = self.roleset
        self.verbs = english_verbs(roleset)
        keys = [roleset.key, *(role.key for role in roleset.roles)] if self.verbs else []
        self.links: dict[str, list[Link]] = defaultdict(list)  # by relation, the best first
        for link in threshold.held(links_from(roleset.connection, keys)):
            self.links[link.relation].append(link)

    def verbnet(self) -> Iterator[tuple[Pattern, Evidence]]:
        senses, note = listed_senses(self.roleset, self.threshold)
        self.result.notes += [note] if note else []
        for sense in {sense.verb_class: sense for sense in senses}.values():
            yield from self._of_class(sense)

    def _of_class(self, sense: Sense) -> Iterator[tuple[Pattern, Evidence]]:
        verb_class, unnumbered = sense.verb_class, set()
        arguments = claims(self.links["thematicRole"], verb_class.key)
        numbers = numbers_of(arguments)
        for frame in verb_class.all_frames:
            roles = {slot.role for slot in frame.slots} - {""}
            unnumbered |= roles - numbers.keys()
            trust = _trust(cast(Link, sense.link), arguments, roles)
            evidence = Evidence("verbnet", verb_class.id, spelt(frame.slots), None, frame.sentence, *trust)
            yield patterns.of_verbnet(frame.slots, numbers), evidence
        self._note_unnumbered(verb_class.id, unnumbered)

    def framenet(self) -> Iterator[tuple[Pattern, Evidence]]:
        if not self.links["frame"]:
            self._note_unlinked("a frame")
        called = (units_called(self.roleset.connection, verb) for verb in sorted(self.verbs))
        units = dict.fromkeys(unit for own in called for unit in own)
        for link in self.links["frame"]:
            frame = Frame.of(self.roleset.connection, link.object_key)
            own = [unit for unit in units if unit.frame == frame and unit.pos == "v"]
            if not own:
                self.result.notes.append(f"{frame.id} does not list the verb")
            for unit in own:
                yield from self._of_unit(unit, frame, link)

    def _of_unit(self, unit: LexicalUnit, frame: Frame, link: Link) -> Iterator[tuple[Pattern, Evidence]]:
        entry, own = f"{unit.name} ({frame.id})", [(each, each.units) for each in patterns_of([unit])[unit]]
        self.result.units[entry] = unit
        if not own:
            self.result.notes.append(f"FrameNet has annotated no sentence for {entry}")
            return
        links = (each for each in self.links["frameElement"] if not is_modifier(name_of(each.subject_key)))
        arguments = claims(links, frame.key)
        numbers = numbers_of(arguments)
        core = {element.name for element in frame.elements if element.is_core}
        subjects, unnumbered = patterns.transitive_subjects(units for _, units in own), set()
        for each, units in own:
            pattern = patterns.of_framenet(units, numbers, core, subjects)
            overt = {element for element, _, function in units if function}
            shown = {*pattern.before, *pattern.objects, *dict(pattern.marked)}
            unnumbered |= overt & shown
            note = _AS_PASSIVE if pattern.predicate == patterns.PASSIVE else ""
            trust = _trust(link, arguments, overt)
            yield (
                pattern,
                Evidence("framenet", entry, each.pattern, each.sentences, each.example, *trust, note),
            )
            if each.example:
                spans = [(numbers.get(label, label), start, end) for label, start, end in each.spans]
                self.result.sentences.append(Sentence(each.example, spans, str(pattern), entry))
        self._note_unnumbered(frame.id, unnumbered)

    def wordnet(self) -> Iterator[tuple[Pattern, Evidence]]:
        """Each frame once, under the best linked of the synsets that give it to this verb."""
        connection, links = self.roleset.connection, {link.object_key: link for link in self.links["synset"]}
        if not links:
            self._note_unlinked("a synset")
        rows = connection.select_each("?x ?frame", links, f"?x {LG.verbFrame} ?frame")
        frames: dict[str, list[VerbFrame]] = defaultdict(list)
        known: dict[str, VerbFrame] = {}
        for synset, iri in rows:
            frames[connection.iris.key(synset)].append(known.setdefault(iri, VerbFrame(connection, iri)))
        best: dict[int, Evidence] = {}
        for key, link in links.items():
            for frame in frames[key]:
                if frame.number not in best and (
                    not frame.only_for or closed_spelling(frame.only_for) in map(closed_spelling, self.verbs)
                ):
                    trust, note = (link.origin, link.confidence), _BY_SHAPE
                    best[frame.number] = Evidence("wordnet", id_of(key), frame.text, None, "", *trust, note)
        return ((patterns.of_wordnet(number), best[number]) for number in sorted(best))

    def _note_unlinked(self, target: str) -> None:
        wanted = f" that is {self.threshold}" if self.threshold else ""
        self.result.notes.append(f"{self.roleset.id} has no link to {target}{wanted}")

    def _note_unnumbered(self, owner: str, roles: set[str]) -> None:
        if roles:
            self.result.notes.append(f"No argument is linked to {', '.join(sorted(roles))} of {owner}")


def _trust(whole: Link, arguments: Mapping[str, Claim], roles: set[str]) -> tuple[str, float | None]:
    """The origin and confidence of the weakest link: to the class or frame, or to one of these roles."""
    return claim("", [whole, *(arguments[role] for role in roles if role in arguments)])[1:]


def units_called(connection: Connection, word: str) -> list[LexicalUnit]:
    """The lexical units of a lemma, or with `buy.v` those of one part of speech. `email` is `e-mail`."""
    lemma, dot, pos = word[:200].strip().rpartition(".")
    key = search_key(lemma if dot else word[:200])
    spellings = ((LG.searchKey, key), (LG.closedSpelling, closed_spelling(lemma if dot else word[:200])))
    iris = {iri for way, text in spellings if text for iri in connection.subjects(way, Literal(text))}
    keys = sorted(
        each for each in map(connection.iris.key, iris) if prefix_of(each) == "fn" and "/unit/" in each
    )
    units = (LexicalUnit.of(connection, each) for each in keys)
    return [unit for unit in units if not dot or unit.name.lower().endswith(f".{pos.lower()}")]


def patterns_of(units: Sequence[LexicalUnit]) -> dict[LexicalUnit, list[ValencePattern]]:
    """As each unit's `patterns`, but one query reads them all."""
    if not units:
        return {}
    connection, found = units[0].connection, defaultdict[str, list[ValencePattern]](list)
    where = f"""?x {LG.valencePattern} ?p . ?p {RDFS.label} ?label ; {LG.annotatedSentences} ?n
        OPTIONAL {{ ?p {SKOS.example} ?example }}"""
    rows = connection.select_each("?x ?p ?label ?n ?example", [unit.key for unit in units], where)
    for unit, iri, label, count, example in sorted(rows, key=lambda row: (len(row[1]), row[1])):
        found[unit].append(pattern := ValencePattern(connection, iri))
        pattern.pattern, pattern.sentences, pattern.example = label, int(count), example or ""
    return {unit: found[unit.iri] for unit in units}


def unit_table(units: Iterable[LexicalUnit]) -> FlatTable:
    """FrameNet's own patterns, with its own names."""
    rows = (
        (unit.frame.id, unit.name, each.pattern, each.sentences, each.example or None)
        for unit, own in patterns_of(list(units)).items()
        for each in own
    )
    return FlatTable(("frame", "unit", "pattern", "sentences", "example"), rows)
