"""The build's step: each corpus summed up for each of today's rolesets and frames."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from lexgraph.corpus.batches import runs
from lexgraph.corpus.catalogue import write_catalogue
from lexgraph.corpus.resolving import Labelling, Resolver
from lexgraph.corpus.workspace import Corpus, corpora_in
from lexgraph.model import Alignment, Lexicon
from lexgraph.usage import Attestation, Profile, Summary

LISTED = 5
ATTESTATIONS = 3
_INSTANCES_AT_ONCE = 300_000


def summarise(
    workspace: Path | None, lexicon: Lexicon, alignment: Alignment, build_folder: Path
) -> Iterator[Summary]:
    """Also leaves in the build what is needed to answer about corpora that are added later."""
    resolver = Resolver(write_catalogue(build_folder, lexicon, alignment))
    return (_summary(corpus, resolver) for corpus in (corpora_in(workspace) if workspace else ()))


def _summary(corpus: Corpus, resolver: Resolver) -> Summary:
    from lexgraph.corpus.concordance import samples
    from lexgraph.corpus.profiles import instance_counts, tallies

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
    return Summary(corpus.name, corpus.totals.instances, profiles, attestations, unresolved)
