"""A corpus summed up for each of today's rolesets and frames, as the graph holds it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from lexgraph.corpus.workspace import Corpus
from lexgraph.ids import sense_spellings
from lexgraph.listing import runs
from lexgraph.usage import Attestation, Profile, Summary

if TYPE_CHECKING:
    from lexgraph.graph import GraphReader
    from lexgraph.model import Roleset

LISTED = 5
ATTESTATIONS = 3
_INSTANCES_AT_ONCE = 300_000


def concerns(corpus: Corpus, rolesets: Iterable[Roleset]) -> bool:
    """Whether these rolesets' coming, going or changing could change the corpus's summary."""
    names = set()
    for roleset in rolesets:
        verbs = (alias.lemma for alias in roleset.aliases if alias.pos == "v" and not alias.argument)
        names |= {
            roleset.key,
            *sense_spellings(roleset.id),
            *(verb.lower().replace(" ", "_") for verb in verbs),
        }
    return bool(names) and not names.isdisjoint(_predicates(corpus))


def _predicates(corpus: Corpus) -> list[str]:
    if (stored := corpus.predicates()) is not None:
        return stored
    from lexgraph.corpus.database import predicates_in

    return predicates_in(corpus.counts_paths())


def summarise(corpus: Corpus, graph: GraphReader) -> Summary:
    """It depends on the sources and on the rolesets that `concerns` picks out, and on no review."""
    from lexgraph.corpus.concordance import samples
    from lexgraph.corpus.profiles import instance_counts, tallies
    from lexgraph.corpus.resolving import Labelling, Resolver
    from lexgraph.graph.lexicon_index import LexiconIndex

    resolver = Resolver(LexiconIndex(graph))

    def key_of(labelling: Labelling) -> str:
        resolution = resolver.resolve(labelling)
        return "" if resolution.problem else resolution.key

    spellings: dict[str, set[str]] = defaultdict(set)
    sizes: Counter[str] = Counter()
    for row in instance_counts([corpus]):
        spellings[key_of(row.labelling)].add(row.labelling.roleset)
        sizes[key_of(row.labelling)] += row.n
    unresolved = sizes.pop("", 0)
    profiles: dict[str, Profile] = {}
    # Some rolesets at a time, which keeps DuckDB's memory bounded.
    for keys in runs(sorted(sizes.items()), _INSTANCES_AT_ONCE):
        wanted = {spelling for key in keys for spelling in spellings[key]}
        found = tallies([corpus], resolver, wanted, key_of, resolver.role, LISTED)
        profiles |= {key: found[key].profile(key, LISTED) for key in keys}
    attestations: dict[str, list[Attestation]] = defaultdict(list)
    for labelling, attestation in samples(corpus, resolver, ATTESTATIONS):
        if (key := key_of(labelling)) and len(attestations[key]) < ATTESTATIONS:
            attestations[key].append(attestation)
    defined = [role for key in profiles for role in resolver.lexicon.outline(key).roles]
    return Summary(corpus.name, corpus.totals.instances, profiles, dict(attestations), unresolved, defined)
