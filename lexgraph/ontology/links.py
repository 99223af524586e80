"""The alignment as triples: links, metaframes and direct mappings.

Coverage follows from the links. It is written too, as a query for it takes the store seconds.
"""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import product
from typing import NamedTuple

from lexgraph.ids import id_of, link_key, mapping_key, name_of, role_key, source_of
from lexgraph.model import DirectMapping, Gap, Link, Membership, Metaframe, Roleset
from lexgraph.ontology.terms import LG, RDFS, SKOS, decimal, integer, quoted, text
from lexgraph.ontology.writer import Description, Parts, Writer
from lexgraph.precedence import ORIGINS, STATED_ORIGINS, turned
from lexgraph.text import search_key

GRAPH_OF_ORIGIN = {"inferred": "inferred", "curated": "curated", "reviewed": "reviews"}


def write_links(parts: Parts, links: Iterable[Link], learnt_from: Sequence[str]) -> None:
    """A node that says where each link came from, and a one-hop shortcut for those that hold.

    `learnt_from` names the sources that a verdict against a stated link rests on.
    """
    layouts: dict[tuple[object, ...], _Layout] = parts.memo.setdefault(("links", *learnt_from), {})
    for link in links:
        lexicons = source_of(link.subject), source_of(link.object)
        kind = lexicons, link.relation, link.origin, link.status, link.sources, link.method, link.versions
        layout = layouts.get(kind) or layouts.setdefault(kind, _layout(parts, link, lexicons, learnt_from))
        node = parts.iris.term(link_key(link.subject, link.relation, link.object))
        subject, target = parts.term(link.subject), parts.term(link.object)
        linked = [(LG.subject, subject), (LG.object, target)]
        for out in layout.copies:
            out.describe(node, layout.description)
            out.add(node, *linked)
            if layout.shortcut:
                out.add(subject, (layout.shortcut, target))
        for out, description in layout.details:
            out.describe(node, description)
        judged_in, _ = layout.details[-1]
        judged_in.add(node, (LG.confidence, decimal(link.confidence)), (LG.evidence, text(link.evidence)))


class _Layout(NamedTuple):
    """What is the same for all the links of one kind."""

    copies: list[Writer]
    description: Description
    shortcut: str | None
    details: list[tuple[Writer, Description]]  # its sources, and last how it was judged


def _layout(parts: Parts, link: Link, lexicons: tuple[str, str], learnt_from: Sequence[str]) -> _Layout:
    sources = {source: (LG.source, parts.term(f"source:{source}")) for source in link.sources}
    judgement = [(LG.method, text(link.method))]
    judgement += [(LG.targetVersion, text(version)) for version in dict.fromkeys(link.versions)]
    if link.origin == "stated":
        # Each source's graph holds the whole link, so that leaving out one loses nothing of the other's.
        copies = [parts.writer(s, s, *lexicons, overlaps=True, repeats=n > 0) for n, s in enumerate(sources)]
        details = [(parts.writer(s, s, *lexicons).shared, Description((), sources[s])) for s in sources]
        judges = learnt_from if link.status == "contradicted" else ()
        out = parts.writer(link.sources[0], *sources, *lexicons, *judges)
        details.append((out, Description((), *judgement)))
    else:
        out = parts.writer(GRAPH_OF_ORIGIN[link.origin], *sources, *lexicons)
        copies, details = [out], [(out, Description((), *sources.values(), *judgement))]
    holds = link.status == "accepted"
    facts = (LG.relation, LG[link.relation]), (LG.origin, LG[link.origin]), (LG.status, LG[link.status])
    return _Layout(copies, Description((LG.Link,), *facts), LG[link.relation] if holds else None, details)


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
        out.add(metarole, (LG.nameKey, text(search_key(name))))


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
        item = out.term(f"{key}/{id_of(name)}" if pair.evidence else name)
        out.add(node, (LG.pair, item))
        if out.is_new(item):
            (out if pair.evidence else out.shared).add(
                item,
                (LG.leftArgument, quoted(pair.left)),
                (LG.rightArgument, quoted(pair.right)),
                (LG.confidence, decimal(pair.confidence)),
                (LG.origin, LG[pair.origin]),
                (LG.evidence, text(pair.evidence)),
            )
    return out, node


_COUNTED_RELATIONS = {
    "rolesets": ("verbClass", "frame", "synset", "translation", "sourceVerb", "metaframe"),
    "roles": ("thematicRole", "frameElement", "counterpart"),
}


def coverage_of(roleset: Roleset | None, links: Iterable[Link], is_member: bool) -> list[tuple[str, ...]]:
    """What one roleset adds to the counts: each a source with a unit, or with a relation and an origin.

    A roleset or role counts once for a relation: under the most trusted origin of its links.
    """
    if not roleset:
        return []
    best = {(roleset.key, "metaframe"): ORIGINS.index("inferred")} if is_member else {}
    for link in links:
        if link.status == "accepted":
            trust = max(ORIGINS.index(link.origin), ORIGINS.index("stated"))
            best[link[:2]] = min(trust, best.get(link[:2], trust))
    source = source_of(roleset.key)
    linked = [(source, relation, ORIGINS[trust]) for (_, relation), trust in best.items()]
    return [(source, "rolesets"), *[(source, "roles")] * len(roleset.roles), *linked]


def write_coverage(parts: Parts, sources: Sequence[str], counts: Mapping[tuple[str, ...], int]) -> None:
    out = parts.writer("findings", *sources)
    for source, (unit, relations) in product(sources, _COUNTED_RELATIONS.items()):
        for relation in relations:
            stated, curated, inferred = (counts.get((source, relation, origin), 0) for origin in ORIGINS[1:])
            if stated or curated or inferred:
                out.node(
                    out.term(f"coverage:{source}/{relation}"),
                    (LG.Coverage,),
                    (LG.source, out.term(f"source:{source}")),
                    (LG.countedRelation, quoted(relation)),
                    (LG.totalCount, integer(counts[source, unit])),
                    (LG.statedCount, integer(stated)),
                    (LG.curatedCount, integer(curated)),
                    (LG.inferredCount, integer(inferred)),
                )
