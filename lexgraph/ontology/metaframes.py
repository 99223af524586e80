"""Metaframes as triples: a membership for each roleset, and in it a binding for each role."""

from lexgraph.keys import name_of, role_key, source_of
from lexgraph.model import Alignment, Membership, Metaframe
from lexgraph.ontology.links import GRAPH_OF_ORIGIN
from lexgraph.ontology.terms import LG, RDFS, SKOS, decimal, integer, quoted, text
from lexgraph.ontology.writer import Parts


def write_metaframes(parts: Parts, alignment: Alignment) -> None:
    main = alignment.main_metaframes()
    for metaframe in alignment.metaframes:
        out, key = parts.writer("inferred", source_of(metaframe.anchor)), f"mf:{metaframe.id}"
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
            _write_membership(parts, metaframe, member, main[member.roleset] == metaframe.id)


def _write_membership(parts: Parts, metaframe: Metaframe, member: Membership, is_main: bool) -> None:
    graph = GRAPH_OF_ORIGIN.get(member.origin, "inferred")
    out = parts.writer(graph, source_of(metaframe.anchor), source_of(member.roleset), *member.sources)
    frame_key = f"mf:{metaframe.id}"
    key = f"{frame_key}/{member.roleset}"
    node = parts.iris.term(key)
    out.node(
        node,
        (LG.Membership,),
        (LG.roleset, out.term(member.roleset)),
        (LG.metaframe, out.term(frame_key)),
        (LG.closeness, decimal(member.closeness)),
        (LG.subjectMetarole, out.term(role_key(frame_key, member.subject)) if member.subject else None),
        (LG.origin, LG[member.origin]),
        (LG.evidence, text(member.evidence)),
    )
    if is_main:
        out.add(out.term(member.roleset), (LG.mainMembership, node))
    for binding in member.bindings:
        item = parts.iris.term(f"{key}/{name_of(binding.role)}/{binding.metarole}")
        out.add(node, (LG.binding, item))
        out.add(
            item,
            (LG.role, out.term(binding.role)),
            (LG.fills, out.term(role_key(frame_key, binding.metarole))),
            (LG.confidence, decimal(binding.confidence)),
            (LG.evidence, text(binding.evidence)),
            (LG.exception, text(binding.exception)),
        )
