"""`graph.tasks`: the workspace's annotation tasks, for Python and the command line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from os import PathLike as OsPath
from pathlib import Path
from typing import TYPE_CHECKING

from lexgraph import places
from lexgraph.annotate.adjudicating import SETTLED, Adjudicator
from lexgraph.annotate.guessing import OWN_LABELS, Guesser, labeller
from lexgraph.annotate.task_file import TaskFile, name_among, task_names
from lexgraph.annotate.work import Annotator
from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import GraphReader
from lexgraph.listing import some
from lexgraph.places import PathLike
from lexgraph.tabular import Cells, FlatTable, Tabular

if TYPE_CHECKING:
    from lexgraph.annotate.agreement import Agreement
    from lexgraph.annotate.exporting import Exported


class Task(Tabular):
    """Each answer is from its files as they are now. As a table, it is its `progress`."""

    def __init__(self, graph: GraphReader, file: TaskFile, notes: Iterable[str] = ()) -> None:
        self._graph, self._file = graph, file
        self.name, self.folder, self.settings = file.name, file.folder, file.settings
        self.notes = list(notes)  # on its input, when it has just been made

    def __repr__(self) -> str:
        return f"<Task {self.name}>"

    def annotator(self, name: str) -> Annotator:
        """One person's occurrences, to list, label and undo."""
        return Annotator(self._graph, self._file, self._file.annotator(name))

    def adjudicator(self) -> Adjudicator:
        """Every occurrence with the annotators' readings, to list, decide and undo."""
        return Adjudicator(self._graph, self._file)

    def cells(self) -> Cells:
        return self.progress().cells()

    def progress(self) -> FlatTable:
        """The lemmas, most frequent first, with what each annotator has left, and what is settled."""
        whole, names = self.adjudicator(), self.settings.annotators
        rows = []
        for lemma in whole.by_frequency():
            counts, places = whole.counts[lemma], whole.places[lemma]
            asked = [self._file.occurrences[p].annotators for p in places if p in self._file.occurrences]
            awaited = [name for place in places for name in whole.awaited(place)]
            rows.append(
                (
                    *(lemma, len(places), sum(len(each) > 1 for each in asked)),
                    *map(awaited.count, names),
                    *(whole.left(lemma), sum(counts[state] for state in SETTLED)),
                )
            )
        left = (f"left_for_{name}" for name in names)
        return FlatTable(("lemma", "occurrences", "double", *left, "to_adjudicate", "settled"), rows)

    def agreement(self) -> Agreement:
        """Between annotators, and of each with the result. `.table(by)` has it by annotator, verb or role."""
        from lexgraph.annotate.agreement import Agreement, sides_of

        return Agreement(sides_of(self.adjudicator()))

    def export(
        self,
        path: PathLike,
        format: str = "",
        *,
        annotator: str = "",
        finished_only: bool = False,
        force: bool = False,
    ) -> Exported:
        """Write the result, or one annotator's own labels. By default the file's name tells the format."""
        from lexgraph.annotate.exporting import export

        work = self.annotator(annotator) if annotator else self.adjudicator()
        return export(work, Path(path).expanduser(), format, finished_only, force)


class Tasks(Tabular):
    def __init__(self, graph: GraphReader) -> None:
        self.graph = graph
        self.workspace = places.workspace_folder(graph.workspace)

    def __getitem__(self, name: str) -> Task:
        return Task(self.graph, TaskFile(self.workspace, name))

    def __iter__(self) -> Iterator[Task]:
        return map(self.__getitem__, task_names(self.workspace))

    def cells(self) -> Cells:
        rows = []
        for task in self:
            totals, settings = task.adjudicator().totals(), task.settings
            counts = (
                sum(totals[s] for s in states) for states in (["waiting"], Adjudicator.PENDING, SETTLED)
            )
            rows.append(
                (task.name, settings.language, ", ".join(settings.annotators), totals.total(), *counts)
            )
        return (
            "task",
            "language",
            "annotators",
            "occurrences",
            "to_annotate",
            "to_adjudicate",
            "settled",
        ), rows

    def annotator(self, typed: str) -> str:
        """The name as the tasks spell it. It is refused if none has it."""
        names = sorted({name for task in self for name in task.settings.annotators})
        if name := name_among(names, typed):
            return name
        advice = f"they have {some(names)}" if names else "make one with `lexgraph annotate new`"
        raise UnknownIdError(f"no task in {self.workspace} has the annotator {typed[:60]!r}; {advice}")

    def new(
        self,
        name: str,
        files: Iterable[PathLike] | PathLike,
        annotators: Iterable[str] | str,
        *,
        language: str = "",
        mark: str = "",
        double: float = 1,
        within_lemmas: bool = False,
        lemmas: Iterable[str] | str = (),
        nouns: bool = False,
        lines: bool = False,
        guess: Guesser | PathLike | None = None,
        keep_labels: bool = False,
    ) -> Task:
        """From CoNLL-U or plain text. `guess` is a model that `train` wrote, or a `Guesser` of your own."""
        from lexgraph.annotate.creating import Options, create

        if guess and keep_labels:
            raise LexgraphError("guesses come from a labeller or from the files' own labels, not from both")
        if isinstance(guess, str | OsPath):
            guess = labeller(Path(guess).expanduser())
        paths = [Path(path).expanduser() for path in ([files] if isinstance(files, str | OsPath) else files)]
        guesser = OWN_LABELS if keep_labels else guess
        options = Options(
            _names(annotators), language, mark, double, within_lemmas, _names(lemmas), nouns, lines, guesser
        )
        notes = create(self.graph, self.workspace, name, paths, options)
        return Task(self.graph, TaskFile(self.workspace, name), notes)


def _names(given: Iterable[str] | str) -> list[str]:
    return list(filter(None, map(str.strip, given.split(",") if isinstance(given, str) else given)))
