"""`corpus add`: atomic, resumable, and counting nothing twice.

Files repeat each other whole or in part, and FrameNet's `lu/` repeats its full text.
"""

import gc
import hashlib
import multiprocessing
import os
import re
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache, reduce
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from lexgraph.annotations.formats import LABELLED, AnnotationFile, ReadingOptions, root_of, with_digests
from lexgraph.archives import InputFile
from lexgraph.cluster import Runner, cluster
from lexgraph.corpus.workspace import (
    FORMAT_VERSION,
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
from lexgraph.errors import InputError, LexgraphError
from lexgraph.listing import runs

# Yields the results as they come, in any order.
_RESUME = "finished segments are kept, so run the command again"

# Small files share a segment until it is this large.
SEGMENT_BYTES = 2**21
_BAD_RECORDS_SHOWN = 10
_ANEW = "to make the corpus anew, add all its files with --replace"
_UNIT, _FULL_TEXT = "lexUnit", "fullTextAnnotation"
# Fewer can be in two texts by chance: "Thanks", "See the attached file".
_FEWEST_IN_A_PART = 10
_ANNOTATION_ID = re.compile(r'<annotationSet\b[^>]*\sID="(\d+)"')


class Task(NamedTuple):
    folder: Path
    sources: list[AnnotationFile]
    options: ReadingOptions

    @property
    def id(self) -> str:
        """The same work has the same id, which is what lets an add resume."""
        files = [(source.file.name, source.digest) for source in self.sources]
        work = repr((FORMAT_VERSION, files, self.options.stored, _digest(self.options.repeated)))
        return hashlib.sha256(work.encode()).hexdigest()[:20]

    def write(self) -> str:
        """Returns its id. Only the processes that do this need pyarrow."""
        from lexgraph.corpus.segments import write_segment

        write_segment(self.folder, id := self.id, self.sources, self.options)
        return id


@lru_cache(maxsize=1)
def _digest(ids: frozenset[str]) -> str:
    return hashlib.sha256(repr(sorted(ids)).encode()).hexdigest()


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
    sources: list[AnnotationFile],
    options: ReadingOptions,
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
        options = options._replace(repeated=_repeated_annotations(fresh, earlier))
        resumable = _left_by_unfinished_adds(folder)
        (folder / "segments").mkdir(parents=True, exist_ok=True)
        written: set[str] = set()
        while True:
            tasks = [Task(folder, batch, options) for batch in _batches(fresh)]
            pending = [task for task in tasks if task.id not in resumable and task.id not in written]
            for done, id in enumerate(run(Task.write, pending), len(tasks) - len(pending) + 1):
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


def _batches(sources: list[AnnotationFile]) -> Iterator[list[AnnotationFile]]:
    return runs(((source, source.size) for source in sources), SEGMENT_BYTES)


def _digested(run: Runner, sources: list[AnnotationFile]) -> list[AnnotationFile]:
    by_file = {
        source.file: source for batch in run(with_digests, list(_batches(sources))) for source in batch
    }
    return [by_file[source.file] for source in sources]


def _unseen(
    sources: list[AnnotationFile], earlier: Corpus | None, options: ReadingOptions
) -> list[AnnotationFile]:
    stored = [
        (file, segment) for segment in (earlier.segments() if earlier else ()) for file in segment.files
    ]
    options_of = {file.digest: segment.options for file, segment in stored}
    paths = {os.path.realpath(file.name) for file, _ in stored}
    fresh: dict[str, AnnotationFile] = {}
    for source in sources:
        if source.digest in options_of:
            pairs = zip(options.stored, options_of[source.digest], strict=True)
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
    fresh = {source.file.name for source in sources if source.format in LABELLED}
    if len(fresh) < (1 if earlier else 2):
        return set()
    paths = [segment_path(folder, task.id, "parquet") for task in tasks]
    pairs = _parts_of_files([*paths, *(earlier.instance_paths() if earlier else ())])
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
    from lexgraph.corpus.database import predicates_in, write_counts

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


def _repeated_annotations(fresh: list[AnnotationFile], earlier: Corpus | None) -> frozenset[str]:
    """The `Instance.id`s to pass over: those that the other kind of file has brought, or brings now."""
    roots = {source.file: root_of(source.file) for source in fresh if source.format == "framenet"}
    full_texts = [file for file, root in roots.items() if root == _FULL_TEXT]
    stored = _stored_ids(earlier) if earlier and roots else {}
    has_units = _UNIT in roots.values()
    coming = _ids_in(full_texts) if has_units or _UNIT in stored else set()
    repeated = {f"{_FULL_TEXT}/{id}" for id in coming & stored.get(_UNIT, set())}
    if has_units:
        repeated.update(f"{_UNIT}/{id}" for id in coming | stored.get(_FULL_TEXT, set()))
    return frozenset(repeated)


def _parts_of_files(paths: list[Path]) -> list[tuple[str, str]]:
    """Each (part, whole) of these segments' files, where the whole has every instance that the part has."""
    from lexgraph.corpus import database

    labelled = f"(FROM {database.parquet(paths)} WHERE (release != '' OR text != '') AND id = '')"
    # One sentence or document of each file rules out nearly every pair, and is far quicker to read.
    candidates = database.rows(f"""
        WITH texts AS MATERIALIZED (
            SELECT DISTINCT file, hash(if(token = '' AND text != '', text, document)) AS text FROM {labelled}
        ), probes AS (SELECT file, min(text) AS text FROM texts GROUP BY file)
        SELECT probes.file, texts.file FROM probes JOIN texts USING (text) WHERE probes.file != texts.file
    """)
    if not candidates:
        return []
    files = database.listed({file for pair in candidates for file in pair})
    # What has no words says where it is; a sentence's number changes when its file is cut.
    place = """if(token = '' AND text != '', hash(text, position, head, pointer),
        hash(document, sentence, token, pointer, if(token = '', span, [])))"""
    return database.rows(f"""
        WITH instances AS MATERIALIZED (
            SELECT DISTINCT file, hash({place}, roleset, release, role) AS instance
            FROM {labelled} WHERE file IN {files}
        ), files AS (
            SELECT file, count(*) AS size, min(instance) AS probe FROM instances
            GROUP BY file HAVING size >= {_FEWEST_IN_A_PART}
        ), candidates AS (
            SELECT files.file AS part, instances.file AS whole, size
            FROM files JOIN instances ON instance = probe AND instances.file != files.file
        )
        SELECT part, whole FROM candidates
        JOIN instances AS own ON own.file = part
        JOIN instances AS other ON other.file = whole AND other.instance = own.instance
        GROUP BY part, whole, size HAVING count(*) = size ORDER BY part, whole
    """)


def _ids_in(files: Iterable[InputFile]) -> set[str]:
    return {id for file in files for line in file.lines() for id in _ANNOTATION_ID.findall(line)}


def _stored_ids(corpus: Corpus) -> dict[str, set[str]]:
    from lexgraph.corpus import database

    stored: dict[str, set[str]] = {}
    for (id,) in database.rows(f"SELECT id FROM {database.parquet(corpus.instance_paths())} WHERE id != ''"):
        root, _, number = id.partition("/")
        stored.setdefault(root, set()).add(number)
    return stored


# Running one function over many tasks: here, on local processes, or on a Dask cluster.


def runner(jobs: int | None, scheduler: str | None) -> AbstractContextManager[Runner]:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cluster(scheduler, _RESUME) if scheduler else _local(jobs or usable)


@contextmanager
def _local(jobs: int) -> Iterator[Runner]:
    pools: list[ProcessPoolExecutor] = []

    def run(function: Callable[[Any], Any], tasks: Sequence[Any]) -> Iterator[Any]:
        if min(jobs, len(tasks)) <= 1:
            yield from map(function, tasks)
            return
        if not pools:
            pools.append(ProcessPoolExecutor(min(jobs, len(tasks)), initializer=_start_worker))
        for future in as_completed([pools[0].submit(function, task) for task in tasks]):
            yield future.result()

    thresholds = gc.get_threshold()
    _collect_rarely()
    try:
        yield run
    except BrokenProcessPool as error:
        raise LexgraphError(f"a worker process died, perhaps for want of memory; {_RESUME}") from error
    finally:
        gc.set_threshold(*thresholds)
        for pool in pools:
            pool.shutdown(cancel_futures=True)


def _collect_rarely() -> None:
    """Batches are many small tuples, which the collector would otherwise walk again and again."""
    gc.set_threshold(500_000, 2, 2)


def _start_worker() -> None:
    _collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Or the workers of a killed add would wait for ever, holding its lock."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
