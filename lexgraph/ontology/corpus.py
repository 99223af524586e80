"""The summaries of corpora as triples."""

from collections.abc import Iterable

from lexgraph.ids import role_key, source_of
from lexgraph.listing import Listing
from lexgraph.ontology.terms import LG, NIF, RDFS, integer, quoted, text, under
from lexgraph.ontology.writer import Parts, Writer
from lexgraph.usage import Attestation, Count, Profile, Summary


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
