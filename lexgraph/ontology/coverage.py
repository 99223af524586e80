"""How much of each lexicon is linked. The store takes seconds to count this, so the build does."""

from collections import Counter, defaultdict

from lexgraph.ids import source_of
from lexgraph.model import Alignment, Lexicon
from lexgraph.ontology.terms import LG, integer, quoted
from lexgraph.ontology.writer import Parts

_RELATIONS = {
    "rolesets": ("verbClass", "frame", "synset", "translation", "sourceVerb", "metaframe"),
    "roles": ("thematicRole", "frameElement", "counterpart"),
}


def write_coverage(parts: Parts, lexicon: Lexicon, alignment: Alignment) -> None:
    """A roleset or role counts once for a relation: under the most trusted origin of its links."""
    totals = {
        "rolesets": Counter(source_of(roleset.key) for roleset in lexicon.rolesets),
        "roles": Counter(source_of(role.key) for roleset in lexicon.rolesets for role in roleset.roles),
    }
    linked: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    facts: list[tuple[str, str, str]] = [
        (link.subject, link.relation, link.origin) for link in alignment.links if link.status == "accepted"
    ]
    facts += [(m.roleset, "metaframe", "inferred") for each in alignment.metaframes for m in each.members]
    for subject, relation, origin in facts:
        linked[source_of(subject), relation, "stated" if origin == "reviewed" else origin].add(subject)

    out = parts.writer("findings", *lexicon.versions)
    for unit, relations in _RELATIONS.items():
        for source, total in totals[unit].items():
            for relation in relations:
                stated = linked[source, relation, "stated"]
                curated = linked[source, relation, "curated"] - stated
                inferred = linked[source, relation, "inferred"] - stated - curated
                if stated or curated or inferred:
                    out.node(
                        out.term(f"coverage:{source}/{relation}"),
                        (LG.Coverage,),
                        (LG.source, out.term(f"source:{source}")),
                        (LG.countedRelation, quoted(relation)),
                        (LG.totalCount, integer(total)),
                        (LG.statedCount, integer(len(stated))),
                        (LG.curatedCount, integer(len(curated))),
                        (LG.inferredCount, integer(len(inferred))),
                    )
