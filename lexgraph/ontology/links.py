"""Links as triples: a node that says where each came from, and a one-hop shortcut for those that hold."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexgraph.ids import link_key, source_of
from lexgraph.model import Gap, Link
from lexgraph.ontology.terms import LG, PMO, decimal, quoted, text
from lexgraph.ontology.writer import Description, Parts, Writer
from lexgraph.precedence import STATED_ORIGINS

_PREMON_TYPE = {
    **dict.fromkeys(("thematicRole", "frameElement", "counterpart"), PMO.SemanticRoleMapping),
    **dict.fromkeys(("verbClass", "frame", "translation", "sourceVerb"), PMO.SemanticClassMapping),
}
GRAPH_OF_ORIGIN = {"inferred": "inferred", "curated": "curated", "reviewed": "reviews"}


def write_links(parts: Parts, links: Iterable[Link], learnt_from: Sequence[str]) -> None:
    """`learnt_from` names the sources that a verdict against a stated link rests on."""
    layouts: dict[tuple[object, ...], _Layout] = {}
    for link in links:
        lexicons = source_of(link.subject), source_of(link.object)
        kind = lexicons, link.relation, link.origin, link.status, link.sources, link.method, link.versions
        layout = layouts.get(kind) or layouts.setdefault(kind, _layout(parts, link, lexicons, learnt_from))
        node = parts.iris.term(link_key(link.subject, link.relation, link.object))
        subject, target = parts.term(link.subject), parts.term(link.object)
        for out, description in layout.copies:
            out.describe(node, description)
            out.add(node, (LG.subject, subject), (LG.object, target))
            if layout.shortcut:
                out.add(subject, (layout.shortcut, target))
            if layout.premon_types:
                out.node(node, layout.premon_types, (PMO.item, subject), (PMO.item, target))
        layout.judged_in.describe(node, layout.judgement)
        layout.judged_in.add(
            node, (LG.confidence, decimal(link.confidence)), (LG.evidence, text(link.evidence))
        )


class _Layout(NamedTuple):
    """What is the same for all the links of one kind."""

    copies: list[tuple[Writer, Description]]
    shortcut: str | None
    premon_types: tuple[str, ...]
    judged_in: Writer
    judgement: Description


def _layout(parts: Parts, link: Link, lexicons: tuple[str, str], learnt_from: Sequence[str]) -> _Layout:
    def described(*sources: str) -> Description:
        return Description(
            (LG.Link,),
            (LG.relation, LG[link.relation]),
            (LG.origin, LG[link.origin]),
            (LG.status, LG[link.status]),
            *((LG.source, parts.term(f"source:{source}")) for source in dict.fromkeys(sources)),
        )

    if link.origin == "stated":
        # Each source's graph holds the whole link, so that leaving out one loses nothing of the other's.
        copies = [
            (parts.writer(source, source, *lexicons).shared, described(source)) for source in link.sources
        ]
        judges = learnt_from if link.status == "contradicted" else ()
        out = parts.writer(link.sources[0], *link.sources, *lexicons, *judges)
    else:
        out = parts.writer(GRAPH_OF_ORIGIN[link.origin], *link.sources, *lexicons)
        copies = [(out, described(*link.sources))]
    holds = link.status == "accepted"
    # A query written for PreMOn takes every mapping for a fact, so it sees no curated or inferred ones.
    is_fact = holds and link.origin in STATED_ORIGINS and link.relation in _PREMON_TYPE
    versions = ((LG.targetVersion, text(version)) for version in dict.fromkeys(link.versions))
    return _Layout(
        copies,
        LG[link.relation] if holds else None,
        (PMO.Mapping, _PREMON_TYPE[link.relation]) if is_fact else (),
        out,
        Description((), (LG.method, text(link.method)), *versions),
    )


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
