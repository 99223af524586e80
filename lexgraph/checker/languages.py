"""The language of a file that does not name one, from the lexicon that has its predicates."""

from collections import Counter
from collections.abc import Collection, Sequence

from lexgraph.annotations.amr import AmrGraph, is_shared, roleset_spellings
from lexgraph.annotations.records import Annotation
from lexgraph.checker.judging import KnownIds, is_english_word
from lexgraph.ids import UMR, prefix_of

# Fewer show nothing: a slip is unknown too, and Latin `emo` is also an English word.
_FEWEST_PREDICATES = 3


def language_of(known: KnownIds, annotations: Sequence[Annotation]) -> str:
    """The Finnish layout is taken for Finnish by its reader, though any language may be written in it."""
    keys = {predicate.key for each in annotations for predicate in each.predicates if predicate.roleset}
    stated = annotations[0].language if annotations else "en"
    return (
        _of_most(known, keys) if stated in ("en", "und") or annotations[0].layout == "finnish" else ""
    ) or stated


def language_of_graphs(known: KnownIds, graphs: Sequence[AmrGraph]) -> str:
    """`und` for UMR that seems not to be English. AMR is English unless a lexicon shows otherwise."""
    concepts = [concept for graph in graphs for concept in graph.concepts]
    if not concepts or concepts[0].language not in ("en", "und"):
        return concepts[0].language if concepts else "en"
    names = {concept.name.text for concept in concepts}
    own = {name for name in names if roleset_spellings(name) and not is_shared(name) and name[-3:] != "-00"}
    if language := _of_most(known, {f"{UMR}:{roleset_spellings(name)[0]}" for name in own}):
        return language
    if len(own) < _FEWEST_PREDICATES or not any(concept.is_umr for concept in concepts):
        return concepts[0].language
    if 2 * sum(is_english_word(known, name) for name in own) > len(own):
        return "en"
    return concepts[0].language if any(graph.sentence for graph in graphs) else "und"


def _of_most(known: KnownIds, keys: Collection[str]) -> str:
    """The language of the lexicon other than the layout's own that has at least half of these."""
    found = Counter(prefix_of(known.index.meant(key)) for key in keys)
    del found[""]
    prefix, count = next(iter(found.most_common(1)), ("", 0))
    return known.index.languages.get(prefix, "") if 2 * count >= len(keys) else ""
