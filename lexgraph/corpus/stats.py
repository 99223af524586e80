"""Figures for a whole corpus, beside the published ones."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lexgraph import data
from lexgraph.corpus import database
from lexgraph.corpus.profiles import Counted, commonest, counts_of, instance_counts
from lexgraph.corpus.resolving import Resolver
from lexgraph.corpus.workspace import Corpus
from lexgraph.ids import is_added, prefix_of
from lexgraph.usage import Count

THRESHOLDS = (1, 5, 10, 100)

_POS_NAMES = {"v": "verb", "n": "noun", "j": "adjective", "other": "other", "": "unknown"}
_OGORMAN, _HAVERINEN = "O'Gorman et al. 2018", "Haverinen et al., on the original trees of the whole corpus"
# By the name of the folder that holds them.
_PUBLISHED_PREDICATES = {
    "ontonotes": ("OntoNotes", 390_265),
    "bolt": ("BOLT", 162_438),
    "ewt": ("the English Web Treebank", 57_494),
    "masc": ("MASC", 14_220),
    "lorelei": ("LORELEI", 23_740),
}
_PUBLISHED_DEPENDENTS = (0.813, 0.932)
_COPULAS = {language: set(verbs.split()) for language, verbs in data.table("dependencies")["copulas"].items()}


class Dependents(NamedTuple):
    """Shares of the arguments that depend directly on their predicate."""

    arguments: int
    basic: float
    with_extra: float


class Published(NamedTuple):
    figure: str
    ours: float
    published: float
    source: str


class Statistics(NamedTuple):
    name: str
    files: int
    predicates: int
    arguments: int
    bad_records: int
    rolesets: int  # distinct, as labelled
    releases: list[Count]
    parts_of_speech: list[Count]
    light_verbs: int
    amr_subset: list[Count] | None  # by part of speech; None without a graph
    unresolved: list[Count] | None  # predicates with no roleset today, by cause
    attested_elsewhere: dict[
        int, float
    ]  # the share of its predicates with at least so many instances in others
    head_rules: list[Count]
    dependents: Dependents | None
    dependents_without_copula: Dependents | None
    published: list[Published]


def statistics(
    corpora: Sequence[Corpus], others: Sequence[Corpus], resolver: Resolver, thresholds: Sequence[int]
) -> list[Statistics]:
    everything = list({corpus.name: corpus for corpus in (*corpora, *others)}.values())
    rows = list(instance_counts(everything)) if corpora else []
    found = []
    for corpus in corpora:
        other_names = {other.name for other in others} - {corpus.name}
        elsewhere: Counter[str] = Counter()
        for row in rows:
            if row.corpus in other_names:
                elsewhere[resolver.resolve(row.labelling).key] += row.n
        own = [row for row in rows if row.corpus == corpus.name]
        attested = {
            least: sum(row.n for row in own if elsewhere[resolver.resolve(row.labelling).key] >= least)
            / corpus.totals.instances
            for least in (thresholds if other_names else ())
        }
        found.append(_statistics(corpus, own, resolver, attested))
    return found


def _statistics(
    corpus: Corpus, rows: list[Counted], resolver: Resolver, attested: dict[int, float]
) -> Statistics:
    releases, parts_of_speech, amr, unresolved = (Counter[str]() for _ in range(4))
    for row in rows:
        key, _, problem = resolver.resolve(row.labelling)
        pos = _POS_NAMES[resolver.pos(row.labelling)]
        parts_of_speech[pos] += row.n
        # A file's release is PropBank's, and says nothing of an added lexicon.
        release = "" if is_added(key) else row.labelling.release or "without senses"
        releases[f"{prefix_of(key)} {release}".rstrip()] += row.n
        if problem:
            unresolved[problem] += row.n
        elif (outline := resolver.sources.outline(key)) and outline.in_amr:
            amr[pos] += row.n
    shapes = database.rows(f"""
        SELECT split_part(value, chr(9), 4), split_part(value, chr(9), 5),
            {database.LANGUAGE}, lemma, sum(n)::BIGINT
        FROM {counts_of([corpus])} WHERE kind = 'shape' GROUP BY ALL""")
    edges, edges_without_copula, rules = (Counter[str]() for _ in range(3))
    for edge, rule, language, lemma, n in shapes:
        rules[rule] += n
        edges[edge] += n
        if language in _COPULAS and lemma not in _COPULAS[language]:
            edges_without_copula[edge] += n
    del rules[""], edges[""], edges_without_copula[""]
    without_copula = _dependents(edges_without_copula)
    is_finnish = all(prefix_of(resolver.resolve(row.labelling).key) == "fi" for row in rows)
    return Statistics(
        corpus.name,
        *corpus.totals,
        len({row.labelling.roleset for row in rows}),
        commonest(releases),
        commonest(parts_of_speech),
        sum(row.n for row in rows if row.labelling.roleset.endswith(".LV")),
        commonest(amr) if resolver.lexicon else None,
        commonest(unresolved) if resolver.lexicon else None,
        attested,
        commonest(rules),
        _dependents(edges),
        without_copula,
        _published(corpus, without_copula if is_finnish else None),
    )


def _dependents(edges: Counter[str]) -> Dependents | None:
    total = edges.total()
    return (
        Dependents(total, edges["basic"] / total, (edges["basic"] + edges["extra"]) / total)
        if total
        else None
    )


def _published(corpus: Corpus, finnish: Dependents | None) -> list[Published]:
    parts: Counter[str] = Counter()
    for segment in corpus.segments():
        for file in segment.files:
            if file.name.removesuffix(".gz").endswith(".prop"):
                folders = [corpus.name.lower(), *re.split(r"[/\\]", file.name.lower())]
                part = next((name for name in reversed(folders) if name in _PUBLISHED_PREDICATES), "")
                parts[part] += file.instances
    found = [
        Published(f"predicates in {title}", parts[part], count, _OGORMAN)
        for part, (title, count) in _PUBLISHED_PREDICATES.items()
        if parts[part]
    ]
    if finnish:
        for trees, ours, theirs in zip(
            ("basic tree", "with extra edges"), finnish[1:], _PUBLISHED_DEPENDENTS, strict=True
        ):
            found.append(Published(f"direct dependents without olla, {trees}", ours, theirs, _HAVERINEN))
    return found
