"""Reads each file in its own format, and reports its problems in the order of its lines."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from lexgraph.annotations.amr import holds_graphs, read_amr
from lexgraph.annotations.conllu import read_conllu
from lexgraph.annotations.formats import format_of, why_unread
from lexgraph.annotations.standoff import read_standoff
from lexgraph.archives import InputFile, files_in, is_container
from lexgraph.checker import rolesets
from lexgraph.checker.problems import Problem
from lexgraph.errors import InputError
from lexgraph.graph import GraphReader
from lexgraph.graph.extracts import Inventory
from lexgraph.ids import Label
from lexgraph.model import Location

_FORMATS = "AMR or UMR graphs, CoNLL-U, .prop lines or a frame file"


def check(graph: GraphReader, *paths: str | os.PathLike[str]) -> list[Problem]:
    """The faults and notes of these files, folders or zips. Only a path with nothing to check raises."""
    return list(Checker(graph).check(paths))


class Checker:
    """Gives problems file by file, and counts the `files` and `predicates` that it has seen.

    `passed_over` names the other files of its folders, which show no annotation.
    """

    def __init__(self, graph: GraphReader) -> None:
        self.files = self.predicates = 0
        self.passed_over: list[str] = []
        self._inventory = Inventory(graph)
        self._judge = cache(partial(rolesets.judge, self._inventory))
        self._judge_concept = cache(partial(rolesets.judge_concept, self._inventory))
        self._defined_at: dict[tuple[str, str], Location] = {}
        self._problems: list[Problem] = []

    def check(self, paths: Iterable[str | os.PathLike[str]]) -> Iterator[Problem]:
        jobs = [job for path in paths for job in self._jobs(Path(path))]
        # Links may lead to one file by several names.
        for file, check_file in {
            (file.path.resolve(), file.member): (file, how) for file, how in jobs
        }.values():
            if check_file is None:
                yield from self._unread(file)
                continue
            self._problems, before = [], self.predicates
            try:
                check_file(file)
            except InputError as error:
                self._malformed(error)
            self.files += 1
            if self.predicates == before and not self._problems:
                self._problems.append(Problem(file.name, 1, "nothing-to-check", "the file names no roleset"))
            yield from sorted(self._problems, key=lambda problem: problem.line)

    def _jobs(self, path: Path) -> list[tuple[InputFile, Callable[[InputFile], None] | None]]:
        by_format = {"standoff": self._standoff, "conllu": self._conllu, "frames": self._frames}
        jobs: list[tuple[InputFile, Callable[[InputFile], None] | None]] = [
            (file, by_format.get(format_of(file)) or (self._graphs if holds_graphs(file) else None))
            for file in files_in(path, self.passed_over)
        ]
        if not any(check_file for _, check_file in jobs):
            raise InputError(str(path), 0, f"{'holds no' if is_container(path) else 'is not'} {_FORMATS}")
        return jobs

    def _unread(self, file: InputFile) -> Iterator[Problem]:
        if cause := why_unread(file):
            yield Problem(file.name, 1, "unread", f"not checked: {cause}")
        else:
            self.passed_over.append(file.name)

    def _standoff(self, file: InputFile) -> None:
        for record in read_standoff(file, self._malformed):
            self.predicates += 1
            verdict = self._judge("nb" if record.dialect == "nombank" else "pb", record.roleset)
            if verdict.code:
                self._report(file, record.line, record.roleset, verdict)
            elif record.release:
                self._note_release(file, record.line, record.roleset, record.release)
            for _, label in record.pointers:
                if label.role not in verdict.sound_labels:
                    self._report(
                        file, record.line, record.roleset, verdict.on(self._inventory, record.roleset, label)
                    )

    def _conllu(self, file: InputFile) -> None:
        for sentence in read_conllu(file, self._malformed):
            for predicate, roleset, arguments, _ in sentence.propositions:
                self.predicates += 1
                verdict = self._judge("fi" if sentence.layout == "finnish" else "pb", roleset)
                if verdict.code:
                    self._report(file, sentence.line_of(predicate), roleset, verdict)
                elif sentence.layout != "finnish" and (release := sentence.release_of(predicate)):
                    self._note_release(file, sentence.line_of(predicate), roleset, release)
                for word, label in arguments:
                    if label.role not in verdict.sound_labels:
                        self._report(
                            file, sentence.line_of(word), roleset, verdict.on(self._inventory, roleset, label)
                        )

    def _graphs(self, file: InputFile) -> None:
        for (concept, line, _), arguments, is_umr, _, _, release in read_amr(file, self._malformed):
            verdict = self._judge_concept(concept, bool(arguments), is_umr)
            self.predicates += bool(verdict.entry or verdict.code)
            self._report(file, line, concept, verdict)
            if release and verdict.entry and not verdict.code:
                self._note_release(file, line, concept, release)
            for argument in arguments:
                if argument.text.upper() not in verdict.sound_labels:
                    self._report(
                        file,
                        argument.line,
                        concept,
                        verdict.on(self._inventory, concept, Label(argument.text.upper())),
                    )

    def _note_release(self, file: InputFile, line: int, roleset: str, release: str) -> None:
        if release != (built := self._inventory.versions.get("propbank")):
            message = f"{roleset} follows PropBank {release}, and may mean something else in {built}"
            self._problems.append(Problem(file.name, line, "other-release", message, roleset))

    def _report(self, file: InputFile, line: int, roleset: str, verdict: rolesets.Verdict) -> None:
        if verdict.code:
            self._problems.append(
                Problem(file.name, line, verdict.code, verdict.message, roleset, verdict.suggestions)
            )

    def _frames(self, file: InputFile) -> None:
        from lexgraph.checker.frames import check_frame_file

        count, problems = check_frame_file(self._inventory, file, self._defined_at)
        self.predicates += count
        self._problems += problems

    def _malformed(self, error: InputError) -> None:
        self._problems.append(Problem(error.file, error.line or 1, "malformed", error.cause))
