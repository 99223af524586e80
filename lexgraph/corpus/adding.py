"""`corpus add`: atomic, resumable, and counting no file twice."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lexgraph.corpus.batches import runs
from lexgraph.corpus.inputs import Options, Source, with_digests
from lexgraph.corpus.repeats import parts_of_files, repeated_annotations
from lexgraph.corpus.runners import Runner
from lexgraph.corpus.segment import Task, stored_options, write_segment
from lexgraph.corpus.workspace import (
    BadRecord,
    Corpus,
    Segment,
    Totals,
    bad_records,
    has_foreign_manifest,
    locked,
    read_corpus,
    read_segment,
    remove_unused,
    segment_path,
    write_json,
)
from lexgraph.errors import InputError

# Small files share a segment until it is this large.
SEGMENT_BYTES = 2**21
_BAD_RECORDS_SHOWN = 10
_ANEW = "to make the corpus anew, add all its files with --replace"


class Added(NamedTuple):
    corpus: Corpus
    totals: Totals  # of this add alone
    known_files: int  # passed over, because the corpus has their content already
    resumed_segments: int
    without_trees: int
    first_bad_records: list[BadRecord]
    unknown_files: tuple[str, ...] = ()  # passed over, because they are in no format of annotation


def add_corpus(
    folder: Path,
    sources: list[Source],
    options: Options,
    replace: bool,
    run: Runner,
    progress: Callable[[int, int], None],
) -> Added:
    with locked(folder), _removed_if_empty(folder), _removed_if_empty(folder / "segments"):
        if has_foreign_manifest(folder):
            cause = "is not lexgraph's; move it, or give the corpus another name"
            raise InputError(str(folder / "corpus.json"), 0, cause)
        earlier = None if replace else read_corpus(folder)
        fresh = _unseen(_digested(run, sources), earlier, options)
        options = options._replace(repeated=repeated_annotations(fresh, earlier))
        resumable = _left_by_unfinished_adds(folder)
        (folder / "segments").mkdir(parents=True, exist_ok=True)
        written: set[str] = set()
        while True:
            tasks = [Task(folder, batch, options) for batch in _batches(fresh)]
            pending = [task for task in tasks if task.id not in resumable and task.id not in written]
            for done, id in enumerate(run(write_segment, pending), len(tasks) - len(pending) + 1):
                written.add(id)
                progress(done, len(tasks))
            if not (parts := _parts(folder, tasks, earlier)):
                break
            fresh = [source for source in fresh if source.file.name not in parts]
        segments = [read_segment(folder, task.id) for task in tasks]
        totals = reduce(Totals.plus, (segment.totals for segment in segments), Totals())
        bad = list(islice((r for s in segments for r in bad_records(folder, s.id)), _BAD_RECORDS_SHOWN))
        only_repeats = earlier and options.repeated and not bad
        if tasks and not totals.instances and not only_repeats:
            remove_unused(folder, read_corpus(folder))
            raise InputError(*bad[0]) if bad else InputError(fresh[0].file.name, 0, "holds no predicates")
        corpus = earlier if earlier and not tasks else _commit(folder, earlier, segments, totals)
    without_trees = sum(segment.without_trees for segment in segments)
    resumed = sum(task.id in resumable for task in tasks)
    return Added(corpus, totals, len(sources) - len(fresh), resumed, without_trees, bad)


@contextmanager
def _removed_if_empty(folder: Path) -> Iterator[None]:
    """A failed add leaves no empty folder of its own making."""
    was_there = folder.exists()
    try:
        yield
    finally:
        if not was_there:
            with suppress(OSError):
                folder.rmdir()


def _left_by_unfinished_adds(folder: Path) -> set[str]:
    """Not the corpus's own segments: `--replace` reads their files again, which also mends damage."""
    try:
        corpus = read_corpus(folder)
    except InputError:
        return set()
    return {mark.stem for mark in folder.glob("segments/*.json")} - set(corpus.segment_ids if corpus else ())


def _batches(sources: list[Source]) -> Iterator[list[Source]]:
    return runs(((source, source.size) for source in sources), SEGMENT_BYTES)


def _digested(run: Runner, sources: list[Source]) -> list[Source]:
    by_file = {
        source.file: source for batch in run(with_digests, list(_batches(sources))) for source in batch
    }
    return [by_file[source.file] for source in sources]


def _unseen(sources: list[Source], earlier: Corpus | None, options: Options) -> list[Source]:
    stored = [
        (file, segment) for segment in (earlier.segments() if earlier else ()) for file in segment.files
    ]
    options_of = {file.digest: segment.options for file, segment in stored}
    paths = {os.path.realpath(file.name) for file, _ in stored}
    fresh: dict[str, Source] = {}
    for source in sources:
        if source.digest in options_of:
            pairs = zip(stored_options(options), options_of[source.digest], strict=True)
            if any(asked and asked != used for asked, used in pairs):
                cause = "is in the corpus already, with other trees, release or language"
                raise InputError(source.file.name, 0, f"{cause}; {_ANEW}")
        elif paths and os.path.realpath(source.file.name) in paths:
            raise InputError(source.file.name, 0, f"has changed since it was added; {_ANEW}")
        else:
            fresh.setdefault(source.digest, source)
    return list(fresh.values())


def _parts(folder: Path, tasks: list[Task], earlier: Corpus | None) -> set[str]:
    """The fresh files that only repeat part of another file. It takes their instances to tell."""
    sources = [source for task in tasks for source in task.sources]
    fresh = {source.file.name for source in sources if source.format in ("conllu", "standoff")}
    if len(fresh) < (1 if earlier else 2):
        return set()
    paths = [segment_path(folder, task.id, "parquet") for task in tasks]
    pairs = parts_of_files([*paths, *(earlier.instance_paths() if earlier else ())])
    parts: set[str] = set()
    for part, whole in reversed(pairs):
        if part in fresh and whole not in parts:
            parts.add(part)
    for part, whole in pairs:
        if part not in fresh and whole in fresh - parts:
            remove_unused(folder, earlier)
            raise InputError(whole, 0, f"repeats all of {part}, which is in the corpus already; {_ANEW}")
    return parts


def _commit(folder: Path, earlier: Corpus | None, segments: list[Segment], totals: Totals) -> Corpus:
    from lexgraph.corpus.counts import predicates_in, write_counts

    ids = (*(earlier.segment_ids if earlier else ()), *(segment.id for segment in segments))
    paths = [segment_path(folder, segment.id, "parquet") for segment in segments]
    counts = write_counts(paths, earlier.counts_paths() if earlier else [], folder)
    for path in counts:
        write_json(path.with_suffix(".json"), predicates_in([path]))
    names = tuple(path.name for path in counts)
    corpus = Corpus(folder, ids, names, totals.plus(earlier.totals) if earlier else totals)
    corpus.save()
    remove_unused(folder, corpus)
    return corpus
