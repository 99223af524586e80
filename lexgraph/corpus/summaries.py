"""The build's step: each corpus summed up for each of today's rolesets and frames."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from lexgraph.corpus.catalogue import write_catalogue
from lexgraph.corpus.resolving import Resolver
from lexgraph.corpus.workspace import Corpus, corpora_in
from lexgraph.model import Alignment, Lexicon
from lexgraph.usage import Attestation, Summary

LISTED = 5
ATTESTATIONS = 3


def summarise(
    workspace: Path | None, lexicon: Lexicon, alignment: Alignment, build_folder: Path
) -> Iterator[Summary]:
    """Also leaves in the build what is needed to answer about corpora that are added later."""
    resolver = Resolver(write_catalogue(build_folder, lexicon, alignment))
    return (_summary(corpus, resolver) for corpus in (corpora_in(workspace) if workspace else ()))


def _summary(corpus: Corpus, resolver: Resolver) -> Summary:
    from lexgraph.corpus.concordance import samples
    from lexgraph.corpus.profiles import Tally, counts_of, instance_counts, profile_rows

    labelled = [(row, resolver.resolve(row.labelling).problem) for row in instance_counts([corpus])]
    unresolved = sum(row.n for row, problem in labelled if problem)
    spellings = {row.labelling.roleset for row, problem in labelled if not problem}
    tallies: dict[str, Tally] = defaultdict(lambda: Tally(resolver))
    # A file of counts at a time, which keeps DuckDB's memory bounded.
    files = (counts_of([corpus._replace(counts_names=(name,))], spellings) for name in corpus.counts_names)
    for row in chain.from_iterable(profile_rows(counts, LISTED, shared="roleset,") for counts in files):
        key, _, problem = resolver.resolve(row.labelling)
        if not problem:
            tallies[key].add(row, resolver.role)
    attestations: dict[str, list[Attestation]] = defaultdict(list)
    for labelling, attestation in samples(corpus, resolver, ATTESTATIONS):
        key, _, problem = resolver.resolve(labelling)
        if not problem and len(attestations[key]) < ATTESTATIONS:
            attestations[key].append(attestation)
    profiles = {key: tallies[key].profile(key, LISTED) for key in sorted(tallies)}
    return Summary(corpus.name, corpus.totals.instances, profiles, attestations, unresolved)
