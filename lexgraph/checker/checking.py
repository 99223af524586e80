"""Reads each file and holds it against the lexicon. Its problems come in the order of its lines."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

from lexgraph.annotations.amr import read_graphs
from lexgraph.annotations.formats import LABELLED, format_of, not_read, read_annotations, why_unread
from lexgraph.annotations.words import Paths, find_words
from lexgraph.archives import InputFile, files_in
from lexgraph.checker.judging import (
    Judgement,
    KnownIds,
    broken_link,
    judge,
    judge_concept,
    judge_former_argument,
    judge_verb,
)
from lexgraph.checker.languages import language_of, language_of_graphs
from lexgraph.checker.problems import Problem
from lexgraph.checker.structure import structural_problems
from lexgraph.errors import InputError
from lexgraph.graph import GraphReader
from lexgraph.ids import (
    Label,
    id_of,
    is_numbered,
    pos_suffix,
    prefix_of,
)
from lexgraph.languages import covers, language_name, language_tag
from lexgraph.model import Location
from lexgraph.tabular import RecordList
from lexgraph.text import counted

_SENTENCES_FOR_LANGUAGE = 200


def check(
    graph: GraphReader, *paths: str | os.PathLike[str], words: Paths = (), language: str = ""
) -> RecordList[Problem]:
    """The faults and notes of these files, folders or zips. Only a path with nothing to check raises."""
    fields = "file", "line", "code", "severity", "message", "roleset", "suggestions"
    return RecordList(Checker(graph, words, language).check(paths), fields)


class Checker:
    """Gives problems file by file, and counts the `files` and `predicates` that it has seen.

    `passed_over` names the other files of its folders, which show no annotation.
    """

    def __init__(self, graph: GraphReader, words: Paths = (), language: str = "") -> None:
        self._language = language_tag(language) if language.strip() else ""
        self.files = self.predicates = 0
        self._words = find_words(words)
        self.passed_over: list[str] = []
        self._known = KnownIds(graph)
        self._judge = cache(partial(judge, self._known))
        self._judge_verb = cache(partial(judge_verb, self._known))
        self._judge_concept = cache(partial(judge_concept, self._known))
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
        by_format: dict[str, Callable[[InputFile], None]] = {
            **{format: partial(self._annotations, format) for format in LABELLED},
            "amr": self._graphs,
            "frames": self._frames,
        }
        jobs = [(file, by_format.get(format_of(file))) for file in files_in(path, self.passed_over)]
        if not any(check_file for _, check_file in jobs):
            raise not_read(path, [file for file, _ in jobs], LABELLED, "a frame file")
        return jobs

    def _unread(self, file: InputFile) -> Iterator[Problem]:
        if cause := why_unread(file):
            yield Problem(file.name, 1, "unread", f"not checked: {cause}")
        else:
            self.passed_over.append(file.name)

    def _annotations(self, format: str, file: InputFile) -> None:
        annotations = read_annotations(file, format, self._malformed, self._words)
        first = list(islice(annotations, _SENTENCES_FOR_LANGUAGE))
        language = self._language or language_of(self._known, first)
        is_english = covers(language, "en")
        for annotation in chain(first, annotations):
            for predicate in annotation.predicates:
                self.predicates += 1
                line, roleset = predicate.line, predicate.roleset
                if roleset:
                    lemma = "" if is_english else annotation.lemma_of(predicate)
                    judgement = self._judge(predicate.key, language, lemma)
                else:
                    judgement = self._judge_verb(roleset := annotation.lemma_of(predicate), language)
                if judgement.code:
                    self._report(file, line, roleset, judgement)
                elif release := predicate.release or annotation.release:
                    self._note_release(file, line, roleset, judgement, release)
                for filler in predicate.fillers:
                    if filler.label.role not in judgement.valid_labels:
                        self._report_label(file, filler.line or line, roleset, judgement, filler.label)

    def _graphs(self, file: InputFile) -> None:
        graphs = read_graphs(file, self._malformed)
        first = list(islice(graphs, _SENTENCES_FOR_LANGUAGE))
        language, unchecked, first_line = self._language or language_of_graphs(self._known, first), 0, 0
        for graph in chain(first, graphs):
            self._problems += structural_problems(file.name, graph)
            for (concept, line, _), arguments, is_umr, _, _, release, *_ in graph.concepts:
                if not (judgement := self._judge_concept(concept, bool(arguments), is_umr, language)):
                    unchecked, first_line = unchecked + 1, first_line or line
                    continue
                self.predicates += bool(judgement.entry or judgement.code)
                self._report(file, line, concept, judgement)
                if release and not judgement.code:
                    self._note_release(file, line, concept, judgement, release)
                for argument in arguments:
                    if (label := argument.text.upper()) in judgement.valid_labels:
                        continue
                    if not is_umr and (
                        former := judge_former_argument(self._known, concept, judgement, label)
                    ):
                        self._report(file, argument.line, concept, former)
                    else:
                        self._report_label(file, argument.line, concept, judgement, Label(label))
        if unchecked:
            self._problems.append(
                Problem(file.name, first_line, "lexicon-missing", _unchecked(unchecked, language))
            )

    def _report_label(self, file: InputFile, line: int, roleset: str, on: Judgement, label: Label) -> None:
        """One that is not among the valid labels."""
        if not label.is_numbered:
            message = f"{label} is not a known label or modifier"
            self._problems.append(Problem(file.name, line, "label-unknown", message, roleset))
        elif on.entry:
            # An annotation cannot say which of two rolesets with one id it means.
            twin = self._known.roleset(f"{on.entry.key}~2")
            if not twin or label.role not in twin.labels:
                defined = ", ".join(filter(is_numbered, on.entry.labels)) or "none"
                message = f"{roleset} has no {label.role}; it defines {defined}"
                self._problems.append(Problem(file.name, line, "argument-undefined", message, roleset))

    def _note_release(self, file: InputFile, line: int, roleset: str, on: Judgement, release: str) -> None:
        built = self._known.versions.get("propbank")
        if release != built and on.entry and prefix_of(on.entry.key) == "pb":
            message = f"{roleset} follows PropBank {release}, and may mean something else in {built}"
            self._problems.append(Problem(file.name, line, "other-release", message, roleset))

    def _report(self, file: InputFile, line: int, roleset: str, judgement: Judgement) -> None:
        if judgement.code:
            self._problems.append(
                Problem(file.name, line, judgement.code, judgement.message, roleset, judgement.suggestions)
            )

    def _frames(self, file: InputFile) -> None:
        # These import lxml, which a check of annotations does without.
        from lexgraph.curate.draft_file import detach, is_to_origin
        from lexgraph.ingest import xml
        from lexgraph.ingest.propbank import is_to_english, read_frame_file

        root = xml.parse(file.read())
        # A draft's links to the roleset that it was made from are no links to VerbNet or FrameNet.
        for link in list(filter(is_to_origin, root.iter("lexlink", "rolelink"))):
            detach(link)
        # Only another language's lexicon links to English, and it is read under a name that none of ours has.
        is_foreign = any(map(is_to_english, root.iter("lexlink", "rolelink")))
        lexicon = read_frame_file("checked" if is_foreign else "propbank", file.name, root)
        self.predicates += len(lexicon.rolesets)
        self._problems += (
            Problem(*f.location, f.code, f.message, id_of(f.subject)) for f in lexicon.findings
        )
        pos = pos_suffix(file.name.removesuffix(".xml"))
        for roleset in lexicon.rolesets:
            first = self._defined_at.setdefault((roleset.id, pos), roleset.location)
            if first.file != file.name:
                message = f"{roleset.id} is also defined at {first.file}:{first.line}"
                self._problems.append(Problem(*roleset.location, "roleset-duplicate", message, roleset.id))
        self._problems += filter(None, (broken_link(self._known, link) for link in lexicon.statements))

    def _malformed(self, error: InputError) -> None:
        self._problems.append(Problem(error.file, error.line or 1, "malformed", error.cause))


def _unchecked(count: int, language: str) -> str:
    left = f"only the shared rolesets were checked, and not {counted(count, 'other predicate')}"
    if language == "und":
        return f"the text seems not to be English, so {left}; name its language with --language"
    return f"the graph has no lexicon of {language_name(language)}, so {left}; see `lexgraph lexicon add`"
