"""Annotated text as triples: the summaries of corpora, and labelled sentences."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import TYPE_CHECKING

from lexgraph.ids import id_of, name_of, role_key, shown_id, source_of
from lexgraph.listing import Listing
from lexgraph.ontology.terms import LG, NIF, RDF, RDFS, Iris, integer, quoted, text, under
from lexgraph.ontology.writer import Parts, Writer
from lexgraph.usage import Attestation, Count, Profile, Summary

if TYPE_CHECKING:
    from lexgraph.label.readings import ArgumentReading, Phrase, PropositionReading, SentenceReading

Triple = tuple[str, str, str]


def write_corpus(parts: Parts, summary: Summary) -> None:
    """A corpus's words go into parts of their own, which exports leave out."""
    graph = f"corpus-{summary.name}"
    source = parts.term(f"source:{graph}")
    totals = (
        (LG.frequency, integer(summary.instances)),
        (LG.unresolvedFrequency, integer(summary.unresolved)),
    )
    parts.writer(graph, graph).add(source, *totals)
    roles = set(summary.defined_roles)
    for key, profile in summary.profiles.items():
        counts = parts.writer(graph, graph, source_of(key))
        words = parts.writer(graph, graph, f"words-{summary.name}", source_of(key))
        usage = parts.iris.term(f"usage:{summary.name}/{key}")
        counts.add(counts.term(key), (LG.usage, usage))
        counts.node(
            usage,
            (LG.Usage,),
            (LG.source, source),
            (LG.frequency, integer(profile.instances)),
            (LG.guessedFrequency, integer(profile.guessed) if profile.guessed else None),
        )
        _write_counts(counts, usage, "valence", profile.patterns)
        _write_roles(counts, words, usage, key, profile, roles)
        _write_attestations(words, usage, summary.attestations.get(key, ()))


def _write_counts(out: Writer, owner: str, relation: str, counts: Listing[Count]) -> None:
    if counts.is_cut:
        out.add(owner, (LG[f"{relation}Total"], integer(counts.total)))
    for number, (value, count) in enumerate(counts, 1):
        node = under(owner, f"{relation}/{number}")
        out.add(owner, (LG[relation], node))
        out.add(node, (RDFS.label, quoted(value)), (LG.frequency, integer(count)))


def _write_roles(
    counts: Writer, words: Writer, usage: str, key: str, profile: Profile, roles: set[str]
) -> None:
    for position, role in enumerate(profile.roles, 1):
        node, defined = under(usage, f"role/{position}"), role_key(key, role.role)
        counts.add(usage, (LG.roleUsage, node))
        counts.add(
            node,
            (RDFS.label, quoted(role.role)),
            (LG.ofRole, counts.term(defined) if defined in roles else None),
            (LG.frequency, integer(role.count)),
        )
        # The modifiers' details would double the triples, and `corpus profile` has them.
        if defined in roles:
            _write_counts(counts, node, "function", role.functions)
            _write_counts(counts, node, "preposition", role.prepositions)
            _write_counts(counts, node, "case", role.cases)
            fillers = (Count(filler.word, filler.count) for filler in role.fillers)
            _write_counts(words, node, "filler", Listing(fillers, role.fillers.total))
            for number, filler in enumerate(role.fillers, 1):
                words.add(under(node, f"filler/{number}"), (LG.language, quoted(filler.language)))


def _write_attestations(out: Writer, usage: str, attestations: Iterable[Attestation]) -> None:
    for number, attestation in enumerate(attestations, 1):
        node = under(usage, f"attestation/{number}")
        out.add(usage, (LG.attestation, node))
        out.node(
            node,
            (LG.Attestation,),
            (NIF.before, text(attestation.left)),
            (NIF.anchorOf, quoted(attestation.predicate)),
            (NIF.after, text(attestation.right)),
            (LG.language, quoted(attestation.language)),
            (LG.document, quoted(attestation.document)),
            (LG.sentenceNumber, integer(attestation.sentence)),
        )
        overt = (f"{role}: {words}" for role, words in attestation.arguments if words)
        out.each(node, LG.attestedArgument, map(quoted, overt))


class TextWriter:
    """Its triples repeat what they cite of the graph, so that a query needs nothing else."""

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
