"""Propositions for JSON and RDF: with phrases instead of word ids, and with what each role means."""

from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple

from lexgraph.annotations.conllu import Proposition, Sentence
from lexgraph.annotations.dependencies import HarmonisedTree
from lexgraph.annotations.records import FORM, ID, LEMMA, MISC
from lexgraph.graph import GraphReader
from lexgraph.graph.lexicon import Role, Roleset
from lexgraph.graph.links import Threshold
from lexgraph.graph.metaframes import memberships
from lexgraph.ids import id_of, name_of, owner_of, role_key, shown_id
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


class Phrase(NamedTuple):
    word: int  # its head
    lemma: str
    text: str
    start: int  # characters in the sentence's text
    end: int


class ArgumentReading(NamedTuple):
    label: str
    phrase: Phrase
    meaning: RoleMeaning


class PropositionReading(NamedTuple):
    roleset: str
    phrase: Phrase
    meaning: RolesetMeaning
    arguments: list[ArgumentReading]


class SentenceReading(NamedTuple):
    id: str
    line: int
    text: str
    propositions: list[PropositionReading]


class Reader:
    def __init__(self, graph: GraphReader, lexicon: str, threshold: Threshold | None = None) -> None:
        self._meaning = cache(lambda id: _roleset_meaning(graph, f"{lexicon}:{id}", threshold or Threshold()))

    def read(self, sentence: Sentence, propositions: Sequence[Proposition]) -> SentenceReading:
        tree, (text, places) = HarmonisedTree(sentence), _text(sentence)

        def phrase(head: int, first: int, last: int) -> Phrase:
            start, end = places[first - 1][0], places[last - 1][1]
            return Phrase(head, sentence.words[head - 1][LEMMA], text[start:end], start, end)

        readings = []
        for predicate, id, arguments, _, _ in propositions:
            meaning, heads = self._meaning(id), {predicate, *(word for word, _ in arguments)}
            # A relative pronoun (`R-ARG1`) or a continuation names no participant of its own.
            found = [
                ArgumentReading(
                    str(label),
                    phrase(word, *tree.extent(word, predicate, heads)),
                    meaning.roles.get(str(label), RoleMeaning()),
                )
                for word, label in arguments
            ]
            readings.append(PropositionReading(id, phrase(predicate, predicate, predicate), meaning, found))
        return SentenceReading(sentence.comment("sent_id"), sentence.line, text, readings)


def _roleset_meaning(graph: GraphReader, key: str, threshold: Threshold) -> RolesetMeaning:
    roleset = graph.node(key)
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
    return RolesetMeaning(roles, key, metaframe)


def _linked(role: Role, relation: str, threshold: Threshold) -> tuple[tuple[str, str], ...]:
    wanted = (link for link in role.linked(relation) if threshold.admits(link.origin, link.confidence))
    return tuple((link.object.key, link.origin) for link in wanted)


def _text(sentence: Sentence) -> tuple[str, list[tuple[int, int]]]:
    """The text, and each word's place in it. The words of a contraction (`du`) all have the token's place."""
    places: list[tuple[int, int]] = []
    text, space, covered = "", "", 0
    for row in sentence.rows:
        first, _, last = row[ID].partition("-")
        if "." in first or not first.isdecimal() or int(first) <= covered:
            continue
        text += space + row[FORM]
        covered = min(int(last or first), len(sentence.words))
        places += [(len(text) - len(row[FORM]), len(text))] * (covered - len(places))
        space = "" if "SpaceAfter=No" in "".join(row[MISC : MISC + 1]) else " "
    return text, places


def as_dict(sentence: SentenceReading) -> dict[str, Any]:
    propositions = [
        {
            "roleset": proposition.roleset,
            **proposition.phrase._asdict(),
            "metaframe": id_of(proposition.meaning.metaframe) or None,
            "arguments": [_argument_dict(argument) for argument in proposition.arguments],
        }
        for proposition in sentence.propositions
    ]
    return {
        "id": sentence.id or None,
        "line": sentence.line,
        "text": sentence.text,
        "propositions": propositions,
    }


def _argument_dict(argument: ArgumentReading) -> dict[str, Any]:
    role = argument.meaning

    def named(links: tuple[tuple[str, str], ...], owner: str, part: str) -> list[dict[str, str]]:
        return [{owner: id_of(owner_of(key)), part: name_of(key), "origin": origin} for key, origin in links]

    return {
        "label": argument.label,
        **argument.phrase._asdict(),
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
            triples += self._proposition(node, proposition)
        return "".join([f"{subject} {predicate} {value} .\n" for subject, predicate, value in triples])

    def _proposition(self, sentence: str, proposition: PropositionReading) -> Iterator[Triple]:
        node, meaning = under(sentence, str(proposition.phrase.word)), proposition.meaning
        yield from _phrase_triples(node, LG.Proposition, sentence, proposition.phrase)
        yield node, RDFS.label, quoted(proposition.roleset)
        if meaning.key:
            yield from self._cite(node, LG.roleset, meaning.key, shown_id(meaning.key))
        if meaning.metaframe:
            yield from self._cite(node, LG.evokedMetaframe, meaning.metaframe, id_of(meaning.metaframe))
        for metarole in dict.fromkeys(key for role in meaning.roles.values() for key in role.metaroles):
            yield from self._cite(node, LG.involves, metarole, name_of(metarole))
        for argument in proposition.arguments:
            item = under(node, str(argument.phrase.word))
            yield node, LG.hasArgument, item
            yield from _phrase_triples(item, LG.Argument, sentence, argument.phrase)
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


def _phrase_triples(node: str, kind: str, sentence: str, phrase: Phrase) -> Iterator[Triple]:
    yield node, RDF.type, kind
    yield node, NIF.referenceContext, sentence
    yield node, NIF.anchorOf, quoted(phrase.text)
    yield node, NIF.beginIndex, integer(phrase.start)
    yield node, NIF.endIndex, integer(phrase.end)
    yield node, LG.lemma, quoted(phrase.lemma)
