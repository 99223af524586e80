"""How much of each lexicon is linked. The store takes seconds to count this, so the build does."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from lexgraph.ids import source_of
from lexgraph.model import Link, Roleset
from lexgraph.ontology.terms import LG, integer, quoted
from lexgraph.ontology.writer import Parts
from lexgraph.precedence import ORIGINS

_RELATIONS = {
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
    for source, (unit, relations) in product(sources, _RELATIONS.items()):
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
