"""Checks annotations, and frame files being edited, against the lexicon.

A fault fails the check; a note does not. Each file's problems come in the order of its lines.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from lexgraph import data
from lexgraph.annotations.amr import concept_of, read_amr, roleset_spellings
from lexgraph.annotations.formats import LABELLED, format_of, not_read, read_annotations, why_unread
from lexgraph.annotations.words import Paths, find_words
from lexgraph.archives import InputFile, files_in
from lexgraph.errors import InputError, MissingSourceError
from lexgraph.graph import GraphReader, browse, extracts
from lexgraph.graph.lexicon import Frame, Roleset, VerbClass, former_rolesets
from lexgraph.ids import (
    SOURCE_OF,
    Label,
    first_bearer,
    headword_of,
    id_of,
    is_numbered,
    placeholder,
    pos_suffix,
    prefix_of,
    sense_of,
)
from lexgraph.model import Location, Statement
from lexgraph.resolve.inventory import folded
from lexgraph.tabular import RecordList

Severity = Literal["fault", "note"]

CODES: dict[str, Severity] = {
    # Any file.
    "malformed": "fault",
    "nothing-to-check": "note",
    "unread": "note",
    # Annotations.
    "roleset-unknown": "fault",
    "argument-undefined": "fault",
    "label-unknown": "fault",
    "roleset-outside-amr": "fault",
    "light-verb": "note",
    "sense-unassigned": "note",
    "other-release": "note",
    # Frame files.
    "roleset-duplicate": "fault",
    "role-duplicate": "fault",
    "role-number-irregular": "fault",
    "role-tag-irregular": "fault",
    "element-misplaced": "fault",
    "example-role-undefined": "fault",
    "example-label-irregular": "fault",
    "span-relocated": "fault",
    "span-unlocated": "fault",
    "graph-unbalanced": "fault",
    "link-resource-unknown": "fault",
    "link-role-blank": "fault",
    "class-missing": "fault",
    "thematic-role-missing": "fault",
    "frame-missing": "fault",
    "frame-element-missing": "fault",
    "alias-repeated": "note",
    "example-part-unread": "note",
    "pattern-incomplete": "note",
    "roleset-id-irregular": "note",
    "roleset-lemma-differs": "note",
    "roleset-without-roles": "note",
    "roleset-without-examples": "note",
    "example-without-predicate": "note",
}


_MODIFIERS = data.words("propbank-labels", "modifiers") | data.words("propbank-labels", "corpus_modifiers")
_LABELS_OF_ANY_ROLESET = data.words("propbank-labels", "other_labels") | {f"ARGM-{tag}" for tag in _MODIFIERS}
_NEAR_MATCH_SCORE = 80
_LINK_CODES = {
    "vn": ("class-missing", "thematic-role-missing"),
    "fn": ("frame-missing", "frame-element-missing"),
}


class Problem(NamedTuple):
    file: str
    line: int
    code: str
    message: str
    roleset: str = ""  # as the file writes it
    suggestions: tuple[str, ...] = ()  # likely rolesets, in the file's own spelling

    @property
    def severity(self) -> Severity:
        return CODES.get(self.code, "note")

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.code} {self.message}"


class _Defined(NamedTuple):
    """A roleset, with the labels that it defines."""

    key: str
    labels: tuple[str, ...]
    in_amr: bool | None  # None when its lexicon does not say


class _KnownIds:
    def __init__(self, graph: GraphReader) -> None:
        self.graph, self._sources = graph, {source.id: source for source in graph.sources()}
        self.versions = {name: source.version for name, source in self._sources.items()}
        self.ids_by_lemma = cache(self._ids_by_lemma)
        self.part_names = cache(self._part_names)

    def edition(self, prefix: str) -> str:
        source = self._sources[SOURCE_OF.get(prefix, prefix)]
        return f"{source.title} {source.version}"

    def roleset(self, key: str) -> _Defined | None:
        roleset = self.graph.node(key)
        if not isinstance(roleset, Roleset):
            return None
        flags = (roleset.used_in, roleset.not_used_in)
        used, unused = (any(name.startswith("AMR ") for name in names) for names in flags)
        labels = dict.fromkeys(first_bearer(role.name) for role in roleset.roles)
        return _Defined(key, tuple(labels), used if used or unused else None)

    def _ids_by_lemma(self, prefix: str) -> dict[str, list[str]]:
        keys = browse.rolesets(self.graph.connection)
        ids = defaultdict(list)
        for id in sorted(id_of(key) for key in keys if prefix_of(key) == prefix and "~" not in key):
            ids[headword_of(id).lower()].append(id)
        return dict(ids)

    def _part_names(self, key: str) -> list[str] | None:
        """A class's thematic roles or a frame's elements; None if there is no such thing."""
        thing = self.graph.node(key)
        if isinstance(thing, VerbClass):
            return [role.name for role in thing.roles]
        return [element.name for element in thing.elements] if isinstance(thing, Frame) else None


class _Judgement(NamedTuple):
    """`code` is empty when nothing is wrong. Without an `entry`, numbered arguments cannot be judged."""

    entry: _Defined | None
    code: str = ""
    message: str = ""
    suggestions: tuple[str, ...] = ()
    valid_labels: frozenset[str] = _LABELS_OF_ANY_ROLESET


def check(graph: GraphReader, *paths: str | os.PathLike[str], words: Paths = ()) -> RecordList[Problem]:
    """The faults and notes of these files, folders or zips. Only a path with nothing to check raises."""
    fields = "file", "line", "code", "severity", "message", "roleset", "suggestions"
    return RecordList(Checker(graph, words).check(paths), fields)


class Checker:
    """Gives problems file by file, and counts the `files` and `predicates` that it has seen.

    `passed_over` names the other files of its folders, which show no annotation.
    """

    def __init__(self, graph: GraphReader, words: Paths = ()) -> None:
        self.files = self.predicates = 0
        self._words = find_words(words)
        self.passed_over: list[str] = []
        self._known = _KnownIds(graph)
        self._judge = cache(partial(_judge, self._known))
        self._judge_verb = cache(partial(_judge_verb, self._known))
        self._judge_concept = cache(partial(_judge_concept, self._known))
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
        for annotation in read_annotations(file, format, self._malformed, self._words):
            for predicate in annotation.predicates:
                self.predicates += 1
                line, roleset, lexicon = predicate.line, predicate.roleset, prefix_of(predicate.key)
                if roleset:
                    judgement = self._judge(lexicon, id_of(predicate.key))
                else:
                    judgement = self._judge_verb(roleset := annotation.lemma_of(predicate))
                if judgement.code:
                    self._report(file, line, roleset, judgement)
                elif lexicon == "pb" and (release := predicate.release or annotation.release):
                    self._note_release(file, line, roleset, release)
                for filler in predicate.fillers:
                    if filler.label.role not in judgement.valid_labels:
                        self._report_label(file, filler.line or line, roleset, judgement, filler.label)

    def _graphs(self, file: InputFile) -> None:
        for (concept, line, _), arguments, is_umr, _, _, release, *_ in read_amr(file, self._malformed):
            judgement = self._judge_concept(concept, bool(arguments), is_umr)
            self.predicates += bool(judgement.entry or judgement.code)
            self._report(file, line, concept, judgement)
            if release and judgement.entry and not judgement.code:
                self._note_release(file, line, concept, release)
            for argument in arguments:
                if argument.text.upper() not in judgement.valid_labels:
                    self._report_label(file, argument.line, concept, judgement, Label(argument.text.upper()))

    def _report_label(self, file: InputFile, line: int, roleset: str, on: _Judgement, label: Label) -> None:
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

    def _note_release(self, file: InputFile, line: int, roleset: str, release: str) -> None:
        if release != (built := self._known.versions.get("propbank")):
            message = f"{roleset} follows PropBank {release}, and may mean something else in {built}"
            self._problems.append(Problem(file.name, line, "other-release", message, roleset))

    def _report(self, file: InputFile, line: int, roleset: str, judgement: _Judgement) -> None:
        if judgement.code:
            self._problems.append(
                Problem(file.name, line, judgement.code, judgement.message, roleset, judgement.suggestions)
            )

    def _frames(self, file: InputFile) -> None:
        # These import lxml, which a check of annotations does without.
        from lexgraph.curate.draft_file import detach, is_to_origin
        from lexgraph.ingest import xml
        from lexgraph.ingest.propbank import read_frame_file

        root = xml.parse(file.read())
        # A draft's links to the roleset that it was made from are no links to VerbNet or FrameNet.
        for link in list(filter(is_to_origin, root.iter("lexlink", "rolelink"))):
            detach(link)
        lexicon = read_frame_file("propbank", file.name, root)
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
        self._problems += filter(None, (_broken_link(self._known, link) for link in lexicon.statements))

    def _malformed(self, error: InputError) -> None:
        self._problems.append(Problem(error.file, error.line or 1, "malformed", error.cause))


def _judge(known: _KnownIds, prefix: str, id: str) -> _Judgement:
    if entry := _find(known, prefix, [id]):
        return _found(entry)
    if any(reason := placeholder(id)):
        return _Judgement(None, *reason)
    return _unknown(known, prefix, id, [id], str)


def _judge_verb(known: _KnownIds, word: str) -> _Judgement:
    """Where a format gives no sense, an argument passes if any roleset of the verb defines it."""
    keys = extracts.rolesets_of_verb(known.graph.connection, word)
    # Its particle may be unmarked.
    stems = tuple({headword_of(id_of(key)) + "_" for key in keys})
    keys += [
        f"pb:{id}" for lemma, ids in known.ids_by_lemma("pb").items() if lemma.startswith(stems) for id in ids
    ]
    if not (senses := list(filter(None, map(known.roleset, keys)))):
        return _Judgement(
            None, "sense-unassigned", f"{word} has been given no sense, and has no roleset as a verb"
        )
    return _found(_Defined(senses[0].key, tuple(sorted({label for s in senses for label in s.labels})), None))


def _judge_concept(known: _KnownIds, concept: str, has_arguments: bool, is_umr: bool) -> _Judgement:
    spellings = roleset_spellings(concept)
    if entry := _find(known, "pb", spellings):
        if entry.in_amr is False and not is_umr:
            return _found(entry, "roleset-outside-amr", f"{concept} is in PropBank, but AMR does not use it")
        return _found(entry)
    if concept.endswith("-00"):
        return _Judgement(None, "sense-unassigned", f"{concept} marks a predicate that has no frame yet")
    if not spellings:
        if has_arguments:
            return _Judgement(
                None, "sense-unassigned", f"{concept} has numbered arguments but no sense number"
            )
        return _Judgement(None)
    # `covid-19` and `f-16` are plain concepts.
    if not (has_arguments or concept[-2] in "09" or _senses(known, "pb", spellings)):
        return _Judgement(None)
    return _unknown(known, "pb", concept, spellings, concept_of)


def _found(entry: _Defined, code: str = "", message: str = "") -> _Judgement:
    return _Judgement(entry, code, message, (), _LABELS_OF_ANY_ROLESET.union(entry.labels))


def _find(known: _KnownIds, prefix: str, spellings: list[str]) -> _Defined | None:
    if (source := SOURCE_OF.get(prefix, prefix)) not in known.versions:
        raise MissingSourceError(source)
    found = (known.roleset(f"{lexicon}:{id}") for lexicon in (prefix, "draft") for id in spellings)
    return next(filter(None, found), None)


def _unknown(
    known: _KnownIds, prefix: str, written: str, spellings: list[str], spell: Callable[[str], str]
) -> _Judgement:
    message = f"{written} is not in {known.edition(prefix)}"
    formers = (
        [former for id in spellings for former in former_rolesets(known.graph.connection, id)]
        if prefix == "pb"
        else []
    )
    if formers:
        release = max(former.release for former in formers)
        ids = {former.became.id for former in formers if former.release == release and former.became}
        advice = f"; the roleset of that name in {release} became {{}}"
        if not ids:
            return _Judgement(
                None, "roleset-unknown", f"{message}; it was in {release}, and has no successor"
            )
    else:
        ids, advice = _near_matches(known, prefix, spellings), "; did you mean {}?"
    suggestions = tuple(spell(id) for id in sorted(ids))
    message += advice.format(" or ".join(suggestions)) if suggestions else ""
    return _Judgement(None, "roleset-unknown", message, suggestions)


def _senses(known: _KnownIds, prefix: str, spellings: list[str]) -> list[str]:
    lemmas = known.ids_by_lemma(prefix)
    return [id for spelling in spellings for id in lemmas.get(headword_of(spelling).lower(), ())]


def _near_matches(known: _KnownIds, prefix: str, spellings: list[str]) -> set[str]:
    """Other senses of the lemma, or of the nearest lemma; one with the same number if there is one."""
    sense = sense_of(spellings[0])
    ids = _senses(known, prefix, spellings)
    if not ids:
        from rapidfuzz import fuzz, process

        lemmas = known.ids_by_lemma(prefix)
        word = (headword_of(spellings[0]) or sense).lower()
        # A slip seldom hits the first letter, and `south` is no misspelling of `mouth`.
        rivals = [rival for rival in lemmas if rival[:1] == word[:1]]
        best = process.extractOne(word, rivals, scorer=fuzz.ratio, score_cutoff=_NEAR_MATCH_SCORE)
        ids = lemmas[best[0]] if best else []
    same_number = {id for id in ids if sense_of(id).lstrip("0") == sense.lstrip("0")}
    return same_number or set(ids[:5])


def _broken_link(known: _KnownIds, statement: Statement) -> Problem | None:
    """A link to a release that is not built cannot be judged: there, the same id may be another class."""
    target, id = statement.object, statement.subject.id
    built = known.versions.get(SOURCE_OF[target.lexicon])
    # Bare class numbers are the mark of PropBank before 3.4, which linked to older VerbNets.
    if built is None or target.version not in ("", built) or target.id[:1].isdecimal():
        return None
    no_target, no_role = _LINK_CODES[target.lexicon]
    names = known.part_names(f"{target.lexicon}:{target.id}")
    if names is None:
        message = f"{id}: {known.edition(target.lexicon)} has no {target.id}"
        return Problem(*statement.location, no_target, message, id)
    if target.role and folded(target.role) not in map(folded, names):
        message = f"{id}: {target.id} has no {target.role!r}; it has {', '.join(names)}"
        return Problem(*statement.location, no_role, message, id)
    return None
