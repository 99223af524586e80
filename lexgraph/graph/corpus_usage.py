"""The summaries of corpora that are stored in the graph."""

from typing import NamedTuple

from lexgraph.graph.node import Node, read_together
from lexgraph.listing import Listing
from lexgraph.ontology.terms import LG, NIF, RDFS
from lexgraph.text import natural_order
from lexgraph.usage import Attestation, Count, Filler, Profile, RoleUsage


class CorpusUsage(NamedTuple):
    """A corpus's stored summary, which an endpoint has too. The profile has no senses or alternations."""

    corpus: str
    profile: Profile
    attestations: list[Attestation]


def usages(thing: Node) -> list[CorpusUsage]:
    """Of a roleset or a frame: one for each corpus that has it, the largest first."""
    found = [_usage(thing.id, node) for node in _linked(thing, LG.usage)]
    return sorted(found, key=lambda usage: (-usage.profile.instances, usage.corpus))


def _usage(id: str, node: Node) -> CorpusUsage:
    corpus = node.key_at(LG.source).removeprefix("source:corpus-")
    instances, guessed = int(node.first(LG.frequency)), int(node.first(LG.guessedFrequency) or 0)
    roles = [_role(role) for role in _linked(node, LG.roleUsage)]
    profile = Profile(
        id,
        instances,
        guessed,
        [Count(corpus, instances)],
        Listing(),
        _counts(node, "valence"),
        Listing(),
        roles,
    )
    return CorpusUsage(
        corpus, profile, [_attestation(corpus, id, each) for each in _linked(node, LG.attestation)]
    )


def _role(node: Node) -> RoleUsage:
    fillers = [
        Filler(filler.first(RDFS.label), filler.first(LG.language), int(filler.first(LG.frequency)))
        for filler in _linked(node, LG.filler)
    ]
    ways = (_counts(node, relation) for relation in ("function", "preposition", "case"))
    return RoleUsage._make((*_count(node), *ways, Listing(fillers, _total(node, "filler"))))


def _attestation(corpus: str, id: str, node: Node) -> Attestation:
    arguments = (argument.partition(": ") for argument in node.values(LG.attestedArgument))
    return Attestation(
        corpus,
        node.first(LG.document),
        int(node.first(LG.sentenceNumber)),
        id,
        node.first(LG.language),
        node.first(NIF.before),
        node.first(NIF.anchorOf),
        node.first(NIF.after),
        [(role, words) for role, _, words in arguments],
    )


def _counts(node: Node, relation: str) -> Listing[Count]:
    return Listing(map(_count, _linked(node, LG[relation])), _total(node, relation))


def _total(node: Node, relation: str) -> int | None:
    return next(map(int, node.values(LG[f"{relation}Total"])), None)


def _count(node: Node) -> Count:
    return Count(node.first(RDFS.label), int(node.first(LG.frequency)))


def _linked(node: Node, relation: str) -> list[Node]:
    found = [Node(node.connection, iri) for iri in sorted(node.values(relation), key=natural_order)]
    read_together(found)
    return found
