"""Labelled text as triples. They repeat what they cite of the graph, so that a query needs nothing else."""

from collections.abc import Iterator
from hashlib import sha256
from typing import TYPE_CHECKING

from lexgraph.ids import id_of, name_of, shown_id
from lexgraph.ontology.iris import Iris, under
from lexgraph.ontology.terms import LG, NIF, RDF, RDFS, integer, quoted

if TYPE_CHECKING:
    from lexgraph.label.readings import ArgumentReading, Phrase, PropositionReading, SentenceReading

Triple = tuple[str, str, str]


class TextWriter:
    def __init__(self, iris: Iris) -> None:
        self._term = iris.term
        self._cited: set[str] = set()

    def lines(self, sentence: "SentenceReading") -> str:
        """N-Triples. A sentence's IRI comes from its place and words, so that several texts can be merged."""
        digest = sha256(f"{sentence.id}\n{sentence.line}\n{sentence.text}".encode()).hexdigest()[:20]
        node = self._term(f"text:{digest}")
        triples = [(node, RDF.type, NIF.Context), (node, NIF.isString, quoted(sentence.text))]
        triples += [(node, RDFS.label, quoted(sentence.id))] if sentence.id else []
        for proposition in sentence.propositions:
            triples += self._proposition(node, proposition)
        return "".join([f"{subject} {predicate} {value} .\n" for subject, predicate, value in triples])

    def _proposition(self, sentence: str, proposition: "PropositionReading") -> Iterator[Triple]:
        node, meaning = under(sentence, str(proposition.phrase.word)), proposition.meaning
        yield from _phrase(node, LG.Proposition, sentence, proposition.phrase)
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
            yield from _phrase(item, LG.Argument, sentence, argument.phrase)
            yield from self._argument(item, argument)

    def _argument(self, node: str, argument: "ArgumentReading") -> Iterator[Triple]:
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


def _phrase(node: str, kind: str, sentence: str, phrase: "Phrase") -> Iterator[Triple]:
    yield node, RDF.type, kind
    yield node, NIF.referenceContext, sentence
    yield node, NIF.anchorOf, quoted(phrase.text)
    yield node, NIF.beginIndex, integer(phrase.start)
    yield node, NIF.endIndex, integer(phrase.end)
    yield node, LG.lemma, quoted(phrase.lemma)
