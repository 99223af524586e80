"""Metaframes and direct mappings as triples."""

from collections.abc import Iterable, Sequence
from hashlib import sha256

from lexgraph.ids import mapping_key, name_of, role_key, source_of
from lexgraph.model import DirectMapping, Membership, Metaframe
from lexgraph.ontology.links import GRAPH_OF_ORIGIN
from lexgraph.ontology.terms import LG, RDFS, SKOS, decimal, integer, quoted, text
from lexgraph.ontology.writer import Parts, Writer
from lexgraph.precedence import STATED_ORIGINS, turned


def revealed_by(metaframe: Metaframe, learnt_from: Sequence[str]) -> tuple[str, ...]:
    """The sources that it rests on, whatever its members' links."""
    is_part = metaframe.id != metaframe.anchor.replace(":", ".", 1)  # which is named after a roleset
    return source_of(metaframe.anchor), *learnt_from, *["propbank"] * is_part


def write_metaframe(parts: Parts, metaframe: Metaframe, members: int, reveals: Sequence[str]) -> None:
    """Without its members and their relations."""
    key, out = f"mf:{metaframe.id}", parts.writer("inferred", *reveals)
    out.node(
        out.term(key),
        (LG.Metaframe,),
        (RDFS.label, quoted(metaframe.id)),
        (LG.anchor, out.term(metaframe.anchor)),
        (SKOS.definition, text(metaframe.description, "en")),
        (LG.memberCount, integer(members)),
    )
    for position, name in enumerate(metaframe.metaroles, 1):
        metarole = out.term(role_key(key, name))
        out.add(out.term(key), (LG.metarole, metarole))
        out.node(metarole, (LG.Metarole,), (RDFS.label, quoted(name)), (LG.position, integer(position)))


def write_relation(
    parts: Parts, id: str, left: str, relation: str, right: str, reveals: Sequence[str]
) -> None:
    """Between two groups of a metaframe."""
    out = parts.writer("inferred", *reveals, source_of(left), source_of(right))
    out.add(out.term(f"mf:{id}/group/{left}"), (LG[relation], out.term(f"mf:{id}/group/{right}")))


def write_unsettled(parts: Parts, role: str, other: str) -> None:
    out = parts.writer("reviews", "reviews", source_of(role), source_of(other))
    out.add(out.term(role), (LG.unsettledWith, out.term(other)))


def write_membership(parts: Parts, id: str, member: Membership, reveals: Sequence[str]) -> None:
    metaframe = f"mf:{id}"
    head = member.paraphrase_of or member.roleset
    graph = "reviews" if member.origin == "reviewed" else "inferred"
    out = parts.writer(graph, *reveals, source_of(member.roleset), source_of(head), *member.sources)
    key = f"{metaframe}/{member.roleset}"
    node = parts.iris.term(key)
    out.node(
        node,
        (LG.Membership,),
        (LG.roleset, out.term(member.roleset)),
        (LG.metaframe, out.term(metaframe)),
        (LG.paraphraseGroup, out.term(f"{metaframe}/group/{head}")),
        (LG.closeness, decimal(member.closeness)),
        (LG.subjectMetarole, out.term(role_key(metaframe, member.subject)) if member.subject else None),
        (LG.origin, LG[member.origin]),
        (LG.evidence, text(member.evidence)),
    )
    if member.is_main:
        out.add(out.term(member.roleset), (LG.mainMembership, node))
    for binding in member.bindings:
        item = parts.iris.term(f"{key}/{name_of(binding.role)}/{binding.metarole}")
        out.add(node, (LG.binding, item))
        out.add(
            item,
            (LG.role, out.term(binding.role)),
            (LG.fills, out.term(role_key(metaframe, binding.metarole))),
            (LG.confidence, decimal(binding.confidence)),
            (LG.origin, LG[binding.origin]),
            # It can change the origin of a pair only if both bindings are stated.
            (LG.statedTarget, text(binding.target) if binding.origin in STATED_ORIGINS else None),
            (LG.evidence, text(binding.evidence)),
            (LG.exception, text(binding.exception)),
        )


def write_mappings(parts: Parts, mappings: Iterable[DirectMapping]) -> None:
    """Many mappings have the same answer, and many answers the same argument pair, so they share nodes."""
    answers: dict[tuple[object, ...], tuple[Writer, str]] = {}
    for mapping in mappings:
        is_turned = mapping.left > mapping.right
        left, right = (mapping.right, mapping.left) if is_turned else mapping[:2]
        content = _is_common(mapping) or mapping[:2], is_turned, mapping[2:]
        out, answer = answers.get(content) or answers.setdefault(
            content, _write_answer(parts, turned(mapping) if is_turned else mapping)
        )
        out.add(
            parts.iris.term(mapping_key(left, right)),
            (LG.left, parts.term(left)),
            (LG.right, parts.term(right)),
            (LG.answer, answer),
        )


def _is_common(mapping: DirectMapping) -> bool:
    """Whether it is a label's or the model's, whose answer other mappings may have too."""
    return mapping.left[:3] == mapping.right[:3] == "pb:" and "reviews" not in mapping.sources


def _write_answer(parts: Parts, mapping: DirectMapping) -> tuple[Writer, str]:
    reveals = source_of(mapping.left), source_of(mapping.right), *mapping.sources
    out = parts.writer(GRAPH_OF_ORIGIN.get(mapping.origin, "inferred"), *reveals)
    pairs = {f"pair:{one.left}/{one.right}/{one.confidence:.3f}/{one.origin}": one for one in mapping.pairs}
    if not _is_common(mapping):  # it goes with its mapping, and no digest gives a private note away
        key = f"{mapping_key(mapping.left, mapping.right)}/answer"
    else:
        content = reveals, mapping.relation, sorted(pairs), mapping.origin, mapping.evidence
        key = f"answer:{sha256(repr(content).encode()).hexdigest()[:16]}"
    node = parts.iris.term(key)
    if not out.is_new(node):
        return out, node
    out.node(
        node,
        (LG.Answer,),
        (LG.rolesetRelation, text(mapping.relation or "")),
        (LG.origin, LG[mapping.origin]),
        (LG.confidence, decimal(max((pair.confidence for pair in mapping.pairs), default=None))),
        (LG.evidence, text(mapping.evidence)),
    )
    for name, pair in pairs.items():
        item = out.term(name)
        out.add(node, (LG.pair, item))
        if out.is_new(item):
            out.shared.add(
                item,
                (LG.leftArgument, quoted(pair.left)),
                (LG.rightArgument, quoted(pair.right)),
                (LG.confidence, decimal(pair.confidence)),
                (LG.origin, LG[pair.origin]),
            )
    return out, node
