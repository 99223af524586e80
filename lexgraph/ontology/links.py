"""Links as triples: a node that says where each came from, and a one-hop shortcut for those that hold."""

from collections.abc import Iterable, Sequence

from lexgraph.ids import link_key, source_of
from lexgraph.model import Gap, Link
from lexgraph.ontology.terms import LG, PMO, decimal, quoted, text
from lexgraph.ontology.writer import Parts, Writer
from lexgraph.precedence import STATED_ORIGINS

_BETWEEN_ROLES = ("thematicRole", "frameElement", "counterpart")
_BETWEEN_CLASSES = ("verbClass", "frame", "translation", "sourceVerb")
GRAPH_OF_ORIGIN = {"inferred": "inferred", "curated": "curated", "reviewed": "reviews"}


def write_links(parts: Parts, links: Iterable[Link], learnt_from: Sequence[str]) -> None:
    """`learnt_from` names the sources that a verdict against a stated link rests on."""
    for link in links:
        ends = source_of(link.subject), source_of(link.object)
        node = parts.iris.term(link_key(*link[:3]))
        if link.origin == "stated":
            # Each source's graph holds the whole link, so that leaving out one loses nothing of the other's.
            for source in link.sources:
                _write_link(parts.writer(source, source, *ends).shared, node, link, [source])
            judges = learnt_from if link.status == "contradicted" else ()
            out = parts.writer(link.sources[0], *link.sources, *ends, *judges)
        else:
            out = parts.writer(GRAPH_OF_ORIGIN[link.origin], *link.sources, *ends)
            _write_link(out, node, link, link.sources)
        out.add(
            node,
            (LG.confidence, decimal(link.confidence)),
            (LG.method, text(link.method)),
            (LG.evidence, text(link.evidence)),
        )
        out.each(node, LG.targetVersion, map(text, link.versions))


def _write_link(out: Writer, node: str, link: Link, sources: Iterable[str]) -> None:
    subject, relation, target = out.term(link.subject), LG[link.relation], out.term(link.object)
    out.node(
        node,
        (LG.Link,),
        (LG.subject, subject),
        (LG.relation, relation),
        (LG.object, target),
        (LG.origin, LG[link.origin]),
        (LG.status, LG[link.status]),
    )
    out.each(node, LG.source, (out.term(f"source:{source}") for source in sources))
    if link.status != "accepted":
        return
    out.add(subject, (relation, target))
    # A query written for PreMOn takes every mapping for a fact, so it sees no curated or inferred ones.
    if link.origin in STATED_ORIGINS and link.relation in _BETWEEN_ROLES + _BETWEEN_CLASSES:
        kind = PMO.SemanticRoleMapping if link.relation in _BETWEEN_ROLES else PMO.SemanticClassMapping
        out.node(node, (PMO.Mapping, kind), (PMO.item, subject), (PMO.item, target))


def write_gaps(parts: Parts, gaps: Iterable[Gap]) -> None:
    for gap in gaps:
        target = source_of(f"{gap.lexicon}:")
        out = parts.writer("findings", source_of(gap.subject), target, *gap.sources)
        node = out.term(f"{gap.subject}/gap/{gap.lexicon}/{gap.reason.replace(' ', '-')}")
        if out.is_new(node):
            out.add(out.term(gap.subject), (LG.gap, node))
            out.node(node, (LG.Gap,), (LG.targetSource, quoted(target)), (LG.reason, quoted(gap.reason)))
        if out.is_new(node + gap.detail):
            out.add(node, (LG.evidence, text(gap.detail)))
