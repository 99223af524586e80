"""Propositions as users get them: with phrases instead of word ids, and with what each role means."""

from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple

from lexgraph.annotations.plain_text import Verbatim
from lexgraph.annotations.records import FORM, ID, LEMMA, MISC, Annotation
from lexgraph.graph import GraphReader
from lexgraph.graph.lexicon import Role, Roleset
from lexgraph.graph.links import Threshold
from lexgraph.graph.metaframes import memberships
from lexgraph.ids import id_of, name_of, owner_of, role_key, shown_id
from lexgraph.label.phrases import with_heads, with_spans
from lexgraph.ontology.terms import LG, NIF, RDF, RDFS, Iris, integer, quoted, under


class RoleMeaning(NamedTuple):
    key: str = ""
    description: str = ""
    thematic_roles: tuple[tuple[str, str], ...] = ()  # (key, origin), the most trustworthy first
    frame_elements: tuple[tuple[str, str], ...] = ()
    metaroles: tuple[str, ...] = ()  # keys; a reflexive role has two


class RolesetMeaning(NamedTuple):
    roles: dict[str, RoleMeaning]
    key: str = ""  # empty when the graph lacks it
    metaframe: str = ""
    description: str = ""


class ArgumentReading(NamedTuple):
    label: str
    word: int  # its head, counted from 1 in the sentence
    lemma: str
    text: str
    start: int  # characters in the user's own text if that was plain text, and else in the sentence's
    end: int
    meaning: RoleMeaning


class Part(NamedTuple):
    """Another word of a predicate, as `up` is of `gave it up`."""

    word: int
    lemma: str
    text: str
    start: int
    end: int


class PropositionReading(NamedTuple):
    roleset: str
    word: int
    lemma: str
    text: str
    start: int
    end: int
    meaning: RolesetMeaning
    arguments: list[ArgumentReading]
    parts: list[Part]

    @property
    def wording(self) -> str:
        """All the predicate's words, in their order."""
        words = {self.word: self.text} | {part.word: part.text for part in self.parts}
        return " ".join(words[word] for word in sorted(words))


class SentenceReading(NamedTuple):
    id: str
    line: int
    text: str
    start: int
    propositions: list[PropositionReading]

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Reader:
    """With no graph, nothing has a meaning."""

    def __init__(self, graph: GraphReader | None, threshold: Threshold | None = None) -> None:
        self._meaning = cache(lambda key: _roleset_meaning(graph, key, threshold or Threshold()))

    def read(self, annotation: Annotation) -> SentenceReading:
        if isinstance(source := annotation.source, Verbatim):
            text, places = source.text, [token[1:] for token in source.tokens]
        else:
            text, places = _text(
                annotation.tree.rows if annotation.tree else annotation.words, len(annotation.words)
            )
        offset = places[0][0] if places else 0

        def phrase(
            head: int, span: tuple[int, int] | None, lemma: str = ""
        ) -> tuple[int, str, str, int, int]:
            first, last = span or (head, head)
            start, end, row = places[first - 1][0], places[last - 1][1], annotation.words[head - 1]
            lemma = (lemma or row[FORM]) if row[LEMMA] == "_" else row[LEMMA]
            return head, lemma, text[start - offset : end - offset], start, end

        readings = []
        for predicate in with_heads(with_spans(annotation)).predicates:
            meaning = self._meaning(predicate.key)
            # A relative pronoun (`R-ARG1`) or a continuation names no participant of its own.
            found = [
                ArgumentReading(str(label), *phrase(head, span), meaning.roles.get(str(label), RoleMeaning()))
                for label, head, span, _, _ in predicate.fillers
            ]
            own = phrase(predicate.word, None, predicate.lemma)
            parts = [Part(*phrase(word, None)) for word in predicate.parts]
            readings.append(PropositionReading(predicate.roleset, *own, meaning, found, parts))
        return SentenceReading(annotation.id, annotation.line, text, offset, readings)


def _roleset_meaning(graph: GraphReader | None, key: str, threshold: Threshold) -> RolesetMeaning:
    roleset = graph and graph.node(key)
    if not isinstance(roleset, Roleset):
        return RolesetMeaning({})
    main = next(iter(memberships(roleset)), None)
    bindings = [b for b in (main.bindings if main else ()) if threshold.admits(b.origin, b.confidence)]
    metaframe = main.metaframe.key if main and bindings else ""
    roles = {}
    for role in roleset.roles:
        links = _linked(role, "thematicRole", threshold), _linked(role, "frameElement", threshold)
        metaroles = tuple(role_key(metaframe, b.metarole) for b in bindings if b.role == role.name)
        roles[role.name] = RoleMeaning(role.key, role.description, *links, metaroles)
    return RolesetMeaning(roles, key, metaframe, roleset.description)


def _linked(role: Role, relation: str, threshold: Threshold) -> tuple[tuple[str, str], ...]:
    wanted = (link for link in role.linked(relation) if threshold.admits(link.origin, link.confidence))
    return tuple((link.object.key, link.origin) for link in wanted)


def _text(rows: Sequence[Sequence[str]], words: int) -> tuple[str, list[tuple[int, int]]]:
    """The text, and each word's place in it. The words of a contraction (`du`) all have the token's place."""
    places: list[tuple[int, int]] = []
    text, space, covered = "", "", 0
    for row in rows:
        first, _, last = row[ID].partition("-")
        if "." in first or not first.isdecimal() or int(first) <= covered:
            continue
        text += space + row[FORM]
        covered = min(int(last or first), words)
        places += [(len(text) - len(row[FORM]), len(text))] * (covered - len(places))
        space = "" if "SpaceAfter=No" in "".join(row[MISC : MISC + 1]) else " "
    return text, places


def as_dict(sentence: SentenceReading) -> dict[str, Any]:
    propositions = [
        {
            "roleset": proposition.roleset,
            **_phrase_dict(proposition),
            "parts": [_phrase_dict(part) for part in proposition.parts],
            "metaframe": id_of(proposition.meaning.metaframe) or None,
            "arguments": [_argument_dict(argument) for argument in proposition.arguments],
        }
        for proposition in sentence.propositions
    ]
    return {
        "id": sentence.id or None,
        "line": sentence.line,
        "text": sentence.text,
        "start": sentence.start,
        "propositions": propositions,
    }


def _phrase_dict(phrase: PropositionReading | ArgumentReading | Part) -> dict[str, Any]:
    return {name: getattr(phrase, name) for name in ("word", "lemma", "text", "start", "end")}


def _argument_dict(argument: ArgumentReading) -> dict[str, Any]:
    role = argument.meaning

    def named(links: tuple[tuple[str, str], ...], owner: str, part: str) -> list[dict[str, str]]:
        return [{owner: id_of(owner_of(key)), part: name_of(key), "origin": origin} for key, origin in links]

    return {
        "label": argument.label,
        **_phrase_dict(argument),
        "description": role.description or None,
        "verbnet": named(role.thematic_roles, "class", "role"),
        "framenet": named(role.frame_elements, "frame", "element"),
        "metaroles": [name_of(key) for key in role.metaroles],
    }


Triple = tuple[str, str, str]


class TextWriter:
    """Its triples repeat what they cite of the graph, so that a query needs nothing else."""

    def __init__(self, iris: Iris) -> None:
        self._term = iris.term
        self._cited: set[str] = set()

    def lines(self, sentence: SentenceReading) -> str:
        """N-Triples. A sentence's IRI comes from its place and words, so that several texts can be merged."""
        digest = sha256(f"{sentence.id}\n{sentence.line}\n{sentence.text}".encode()).hexdigest()[:20]
        node = self._term(f"text:{digest}")
        triples = [(node, RDF.type, NIF.Context), (node, NIF.isString, quoted(sentence.text))]
        triples += [(node, RDFS.label, quoted(sentence.id))] if sentence.id else []
        for proposition in sentence.propositions:
            triples += self._proposition(node, sentence.start, proposition)
        return "".join([f"{subject} {predicate} {value} .\n" for subject, predicate, value in triples])

    def _proposition(self, sentence: str, offset: int, proposition: PropositionReading) -> Iterator[Triple]:
        node, meaning = under(sentence, str(proposition.word)), proposition.meaning
        yield from _phrase_triples(node, LG.Proposition, sentence, offset, proposition)
        yield node, RDFS.label, quoted(proposition.roleset)
        if meaning.key:
            yield from self._cite(node, LG.roleset, meaning.key, shown_id(meaning.key))
        if meaning.metaframe:
            yield from self._cite(node, LG.evokedMetaframe, meaning.metaframe, id_of(meaning.metaframe))
        for metarole in dict.fromkeys(key for role in meaning.roles.values() for key in role.metaroles):
            yield from self._cite(node, LG.involves, metarole, name_of(metarole))
        for argument in proposition.arguments:
            item = under(node, str(argument.word))
            yield node, LG.hasArgument, item
            yield from _phrase_triples(item, LG.Argument, sentence, offset, argument)
            yield from self._argument(item, argument)

    def _argument(self, node: str, argument: ArgumentReading) -> Iterator[Triple]:
        yield node, RDFS.label, quoted(argument.label)
        role = argument.meaning
        for predicate, keys in (
            (LG.role, [role.key] if role.key else []),
            (LG.fillsThematicRole, [key for key, _ in role.thematic_roles]),
            (LG.fillsFrameElement, [key for key, _ in role.frame_elements]),
            (LG.fillsMetarole, role.metaroles),
        ):
            for key in keys:
                yield from self._cite(node, predicate, key, name_of(key))

    def _cite(self, node: str, predicate: str, key: str, label: str) -> Iterator[Triple]:
        yield node, predicate, self._term(key)
        if key not in self._cited:
            self._cited.add(key)
            yield self._term(key), RDFS.label, quoted(label)


def _phrase_triples(
    node: str, kind: str, sentence: str, offset: int, phrase: PropositionReading | ArgumentReading
) -> Iterator[Triple]:
    yield node, RDF.type, kind
    yield node, NIF.referenceContext, sentence
    yield node, NIF.anchorOf, quoted(phrase.text)
    yield node, NIF.beginIndex, integer(phrase.start - offset)
    yield node, NIF.endIndex, integer(phrase.end - offset)
    yield node, LG.lemma, quoted(phrase.lemma)
