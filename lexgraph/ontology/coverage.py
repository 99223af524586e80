"""How much of each lexicon is linked. The store takes seconds to count this, so the build does."""

from collections import Counter, defaultdict

from lexgraph.keys import source_of
from lexgraph.model import Alignment, Lexicon
from lexgraph.ontology.terms import LG, integer, quoted
from lexgraph.ontology.writer import Parts

_RELATIONS = {
    "rolesets": ("verbClass", "frame", "synset", "translation", "sourceVerb", "metaframe"),
    "roles": ("thematicRole", "frameElement", "counterpart"),
}


def write_coverage(parts: Parts, lexicon: Lexicon, alignment: Alignment) -> None:
    """A roleset or role counts once for a relation: as inferred only if all its links are."""
    totals = {
        "rolesets": Counter(source_of(roleset.key) for roleset in lexicon.rolesets),
        "roles": Counter(source_of(role.key) for roleset in lexicon.rolesets for role in roleset.roles),
    }
    linked: dict[tuple[str, str], set[str]] = defaultdict(set)
    firmly: dict[tuple[str, str], set[str]] = defaultdict(set)
    facts: list[tuple[str, str, str]] = [
        (link.subject, link.relation, link.origin) for link in alignment.links if link.status == "accepted"
    ]
    facts += [(m.roleset, "metaframe", "inferred") for each in alignment.metaframes for m in each.members]
    for subject, relation, origin in facts:
        (linked if origin == "inferred" else firmly)[source_of(subject), relation].add(subject)

    out = parts.writer("findings", *lexicon.versions)
    for unit, relations in _RELATIONS.items():
        for source, total in totals[unit].items():
            for relation in relations:
                stated = firmly[source, relation]
                inferred = linked[source, relation] - stated
                if stated or inferred:
                    out.node(
                        out.term(f"coverage:{source}/{relation}"),
                        (LG.Coverage,),
                        (LG.source, out.term(f"source:{source}")),
                        (LG.countedRelation, quoted(relation)),
                        (LG.totalCount, integer(total)),
                        (LG.statedCount, integer(len(stated))),
                        (LG.inferredCount, integer(len(inferred))),
                    )
