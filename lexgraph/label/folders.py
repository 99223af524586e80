"""Labelling many files into a folder, here or on a Dask cluster. A finished file is not labelled again."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lexgraph.annotations.formats import FORMATS
from lexgraph.archives import InputFile, files_in, is_container
from lexgraph.cluster import cluster
from lexgraph.errors import InputError, LexgraphError
from lexgraph.files import check_output, inputs_of, output, scratch
from lexgraph.graph import GraphReader
from lexgraph.label.api import load
from lexgraph.label.outputs import WITH_MEANINGS, Labelled, Options, output_format

if TYPE_CHECKING:
    from lexgraph.label.spans.labelling import SpanLabeller
    from lexgraph.label.trees.learning import Model

_COMMAND = "label"
_SUFFIXES = {name: format.suffixes[0] for name, format in FORMATS.items() if format.write}
_SUFFIXES |= {"conll2012": ".auto_conll", **WITH_MEANINGS}  # as the shared task named a system's files


class Outcome(NamedTuple):
    target: Path
    faults: list[str]
    warnings: list[str]
    is_written: bool = True
    is_new: bool = True


class _Task(NamedTuple):
    file: InputFile
    target: Path
    inputs: str  # a digest of all that the labels depend on
    unfinished: Path = Path()  # where it is written first


class _Job(NamedTuple):
    model: Path
    stamp: tuple[int, int]  # so that a worker notices a model that was trained again
    options: Options
    open_graph: Callable[[], GraphReader]


def label_into(
    folder: Path,
    model: Path,
    paths: Sequence[Path],
    options: Options,
    open_graph: Callable[[], GraphReader],
    scheduler: str | None,
    force: bool,
    passed_over: list[str],
) -> Iterator[Outcome]:
    """Each file's outcome, as it ends. `open_graph` must be fit to send to a worker."""
    job = _Job(model.absolute(), _stamp(model), options, open_graph)
    tasks = list(_tasks(job, folder.absolute(), paths, passed_over))
    # The meanings follow every review, so those formats are always written anew.
    may_keep = not force and options.format not in WITH_MEANINGS
    done = {task.target for task in tasks if may_keep and inputs_of(task.target, _COMMAND) == task.inputs}
    yield from (Outcome(target, [], [], is_new=False) for target in sorted(done))
    waiting = {task.target: task for task in tasks if task.target not in done}
    for task in () if force else waiting.values():
        check_output(task.target, _COMMAND)
    folder.mkdir(parents=True, exist_ok=True)
    advice = "finished files are kept, so run the command again"
    with (
        scratch(folder.absolute() / "labels") as place,
        cluster(scheduler, advice) if scheduler else nullcontext(map) as run,
    ):
        place.mkdir()
        waiting = {
            task.target: task._replace(unfinished=place / str(n)) for n, task in enumerate(waiting.values())
        }
        for outcome in run(partial(_label, job), list(waiting.values())):
            _, target, inputs, unfinished = waiting[outcome.target]
            if outcome.is_written:
                target.parent.mkdir(parents=True, exist_ok=True)
                # One with faults is labelled again, so that they are reported again.
                inputs = "" if outcome.faults else inputs
                with (
                    output(target, command=_COMMAND, force=force, inputs=inputs) as file,
                    unfinished.open("rb") as source,
                ):
                    shutil.copyfileobj(source, file)
                unfinished.unlink()
            yield outcome


def _stamp(path: Path) -> tuple[int, int]:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else (0, 0)


@lru_cache(maxsize=1)
def _model(path: Path, _stamp: tuple[int, int]) -> "SpanLabeller | Model":
    return load(path)


def _tasks(job: _Job, folder: Path, paths: Iterable[Path], passed_over: list[str]) -> Iterator[_Task]:
    """A file keeps its place within its folder or zip, and takes the suffix of its new format."""
    model, sources = _model(job.model, job.stamp), dict[Path, str]()
    for path in map(Path.absolute, paths):
        if path.resolve().is_relative_to(folder.resolve()):
            raise LexgraphError(f"{path} is within {folder}: give --output another folder")
        for file in files_in(path, passed_over):
            if file.path.resolve().is_relative_to(folder.resolve()):
                continue  # an earlier run's output
            name = Path(os.path.relpath(file.name, path) if is_container(path) else path.name)
            if ".." in name.parts:
                raise InputError(file.name, 0, "its name leads out of its zip")
            suffix = _SUFFIXES[output_format(model, file, job.options)]
            target = folder / name.with_name(name.name.removesuffix(".gz")).with_suffix(suffix)
            if sources.setdefault(target, file.name) != file.name:
                raise LexgraphError(
                    f"both {sources[target]} and {file.name} would be written to {target}: rename one"
                )
            inputs = job.model, job.stamp, file.name, _stamp(file.path), job.options[:-1]
            yield _Task(file, target, hashlib.sha256(repr(inputs).encode()).hexdigest())


def _label(job: _Job, task: _Task) -> Outcome:
    """A file that cannot be read to its end is not written."""
    faults: list[str] = []
    labelled = Labelled(
        _model(job.model, job.stamp), task.file, job.options, lambda error: faults.append(str(error))
    )
    try:
        with task.unfinished.open("x", encoding="utf-8", newline="\n") as file:
            file.writelines(labelled.text(job.open_graph))
    except InputError as error:
        return Outcome(task.target, [*faults, str(error)], [], is_written=False)
    return Outcome(task.target, faults, list(labelled.warnings))
