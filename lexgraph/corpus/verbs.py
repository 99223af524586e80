"""A language's verbs that are labelled with English rolesets, from added corpora or straight from files."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from lexgraph.annotations.formats import ReadingOptions, find_sources
from lexgraph.annotations.instances import read_instances
from lexgraph.corpus import database
from lexgraph.corpus.resolving import Labelling, Resolver
from lexgraph.corpus.workspace import Corpus
from lexgraph.errors import InputError, LexgraphError, warn
from lexgraph.ids import is_numbered, prefix_of
from lexgraph.languages import covers, language_tag
from lexgraph.listing import some
from lexgraph.usage import VerbUse

_UNKNOWN_LANGUAGE = "und"
_BAD_RECORDS_SHOWN = 3

# Its labelling, text and position, and each argument's role, span, function and marker.
_Instance = tuple[Labelling, str, int, Iterable[tuple[str, str, str, str]]]


def verb_uses(
    corpora: Iterable[Corpus | Path], resolver: Resolver, language: str, left_out: Counter[str]
) -> Iterator[VerbUse]:
    """`left_out` counts the other instances, by the reason. A corpus that gives none is an error."""
    for corpus in corpora:
        reasons, used = Counter[str](), 0
        instances = _of_corpus(corpus) if isinstance(corpus, Corpus) else _of_files(corpus, language, reasons)
        for labelling, text, position, arguments in instances:
            if reason := _why_not(labelling, resolver, language):
                reasons[reason] += 1
                continue
            today = (
                (resolver.role(labelling, role), span, marker or f) for role, span, f, marker in arguments
            )
            numbered = tuple(argument for argument in today if is_numbered(argument[0]))
            used += 1
            yield VerbUse(labelling.lemma, resolver.resolve(labelling).key, text, position, numbered)
        if not used:
            why = some([f"{count:,} {reason}" for reason, count in reasons.most_common()], 5)
            raise LexgraphError(
                f"{corpus.name} has no verb in {language} that is labelled with an English roleset"
                + (f": it has {why}" if why else "")
            )
        left_out += reasons


def _why_not(labelling: Labelling, resolver: Resolver, language: str) -> str:
    if not _may_be_in(labelling.language, language):
        return f"instances in {labelling.language}"
    if labelling.pos not in ("v", ""):
        return "instances that are not verbs"
    key, is_guessed, problem = resolver.resolve(labelling)
    is_english = not problem and not is_guessed and prefix_of(key) == "pb"
    return "" if is_english else "instances with no roleset of today's English PropBank"


@cache
def _may_be_in(own: str, language: str) -> bool:
    return own == _UNKNOWN_LANGUAGE or covers(language_tag(own), language)


def _of_corpus(corpus: Corpus) -> Iterator[_Instance]:
    """A segment at a time, so that memory does not grow with the corpus."""
    columns = f"{database.LABELLING}, text, position, role, span, function, marker"
    for path in corpus.instance_paths():
        for row in database.rows(f"SELECT {columns} FROM {database.parquet([path])}"):
            yield Labelling(*row[:5]), row[5], row[6], zip(*row[7:], strict=True)


def _of_files(path: Path, language: str, reasons: Counter[str]) -> Iterator[_Instance]:
    def on_error(error: InputError) -> None:
        reasons["records that cannot be read"] += 1
        if reasons["records that cannot be read"] <= _BAD_RECORDS_SHOWN:
            warn(f"Passed over {error}")

    sources, trees, _ = find_sources([path])
    for source in sources:
        if source.format == "rollenwechsel":
            raise InputError(source.file.name, 0, "is Rollenwechsel-English, which names no rolesets")
        for one in read_instances(source.file, source.format, ReadingOptions(trees=trees), on_error):
            if not _may_be_in(one.language, language):  # a file has one language
                reasons[f"files in {one.language}"] += 1
                break
            labelling = Labelling(one.roleset, one.release, one.language, one.lemma, one.pos)
            yield (
                labelling,
                one.text,
                one.position,
                ((a.role, a.span, a.function, a.marker) for a in one.arguments),
            )
