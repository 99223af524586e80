"""Metaframes and direct mappings as triples."""

from collections.abc import Iterable, Sequence
from hashlib import sha256

from lexgraph.ids import mapping_key, name_of, prefix_of, role_key, source_of
from lexgraph.model import DirectMapping, Membership, Metaframe
from lexgraph.ontology.links import GRAPH_OF_ORIGIN
from lexgraph.ontology.terms import LG, RDFS, SKOS, decimal, integer, quoted, text
from lexgraph.ontology.writer import Parts, Writer
from lexgraph.precedence import STATED_ORIGINS, turned


def write_metaframes(parts: Parts, metaframes: Iterable[Metaframe], learnt_from: Sequence[str]) -> None:
    """`learnt_from` names the sources that every metaframe rests on, whatever its members' links."""
    for metaframe in metaframes:
        key, reveals = f"mf:{metaframe.id}", [source_of(metaframe.anchor), *learnt_from]
        if metaframe.id != metaframe.anchor.replace(":", ".", 1):
            reveals.append("propbank")  # a part of a frame or class is named after a roleset
        out = parts.writer("inferred", *reveals)
        out.node(
            out.term(key),
            (LG.Metaframe,),
            (RDFS.label, quoted(metaframe.id)),
            (LG.anchor, out.term(metaframe.anchor)),
            (SKOS.definition, text(metaframe.description, "en")),
            (LG.memberCount, integer(len(metaframe.members))),
        )
        for position, name in enumerate(metaframe.metaroles, 1):
            metarole = out.term(role_key(key, name))
            out.add(out.term(key), (LG.metarole, metarole))
            out.node(metarole, (LG.Metarole,), (RDFS.label, quoted(name)), (LG.position, integer(position)))
        for member in metaframe.members:
            _write_membership(parts, key, member, reveals)
        sources = {member.roleset: member.sources for member in metaframe.members}
        for left, relation, right in metaframe.relations:
            of_members = (name for end in (left, right) for name in (source_of(end), *sources.get(end, ())))
            out = parts.writer("inferred", *reveals, *of_members)
            out.add(out.term(f"{key}/group/{left}"), (LG[relation], out.term(f"{key}/group/{right}")))


def _write_membership(parts: Parts, metaframe: str, member: Membership, reveals: Sequence[str]) -> None:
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
        # A review's answer is named after its two rolesets, so it is never shared.
        scope = mapping[:2] if mapping.origin == "reviewed" else (prefix_of(left), prefix_of(right))
        content = scope, is_turned, mapping[2:]
        out, answer = answers.get(content) or answers.setdefault(
            content, _write_answer(parts, turned(mapping) if is_turned else mapping)
        )
        out.add(
            parts.iris.term(mapping_key(left, right)),
            (LG.left, parts.term(left)),
            (LG.right, parts.term(right)),
            (LG.answer, answer),
        )


def _write_answer(parts: Parts, mapping: DirectMapping) -> tuple[Writer, str]:
    reveals = source_of(mapping.left), source_of(mapping.right), *mapping.sources
    out = parts.writer(GRAPH_OF_ORIGIN.get(mapping.origin, "inferred"), *reveals)
    pairs = {f"pair:{one.left}/{one.right}/{one.confidence:.3f}/{one.origin}": one for one in mapping.pairs}
    if mapping.origin == "reviewed":  # its evidence may quote a private note, which a digest could give away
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
