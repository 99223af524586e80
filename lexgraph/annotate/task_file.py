"""A task's folder. All but the people's own files is written once, so git never has two versions of it.

task.json             the settings and the format
text.conllu           the sentences, without labels
occurrences.tsv       each occurrence's lemma, its annotators, and any guess
annotators/NAME.jsonl, adjudication.jsonl
"""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from lexgraph import places
from lexgraph.annotate.readings import Place, Reading, arguments_of, place_of
from lexgraph.annotate.steps import FORMAT, StepFile
from lexgraph.annotations.conllu import Sentence, checked_tree
from lexgraph.annotations.records import FORM, HEAD, MISC, Annotation
from lexgraph.curate import saving
from lexgraph.errors import InputError, LexgraphError, UnknownIdError
from lexgraph.files import move_to_free_name, replacing, scratch
from lexgraph.listing import some
from lexgraph.text import clean

SETTINGS, TEXT, OCCURRENCES = "task.json", "text.conllu", "occurrences.tsv"
# What tables call the adjudicator's result and the labeller, beside the annotators.
ADJUDICATED, GUESS = "adjudicated", "guess"

_NAME = re.compile(r"[^\W_](?:[\w.-]{0,38}\w)?")
_HEADER = "at\tlemma\tannotators\tguessed roleset\tguessed arguments"
_UNKNOWN_ROLESET = "?"  # of a guess
_GIT_IGNORE = b".*.lock\n.lexgraph-*.part\n"
_GIT_ATTRIBUTES = b"* text eol=lf\n*.jsonl merge=union\n"
_WORD_ROW = re.compile(rb"^\d+\t", re.MULTILINE)


class Settings(NamedTuple):
    language: str
    annotators: list[str]
    marking: str  # heads or spans
    guessed_by: str
    files: list[str]


class Occurrence(NamedTuple):
    lemma: str
    annotators: tuple[str, ...]
    guess: Reading | None = None


def checked_name(typed: str, what: str) -> str:
    """It becomes a file's name, on any system."""
    if not _NAME.fullmatch(name := clean(typed)):
        raise LexgraphError(f"{name[:60]!r} cannot name {what}: use up to 40 letters, digits, - and _")
    return name


def name_among(names: Iterable[str], typed: str) -> str:
    """Case does not count, as some file systems ignore it. Empty if it is not there."""
    return next((name for name in names if name.casefold() == clean(typed).casefold()), "")


def task_names(workspace: Path) -> list[str]:
    return sorted(
        clean(path.parent.name) for path in (workspace / places.TASKS_FOLDER).glob(f"[!.]*/{SETTINGS}")
    )


def new_folder(workspace: Path, name: str) -> Path:
    name = checked_name(name, "a task")
    if name_among((path.name for path in (workspace / places.TASKS_FOLDER).glob("*")), name):
        raise LexgraphError(f"there is a task {name} already, which may hold work: choose another name")
    return workspace / places.TASKS_FOLDER / name


def write_task(
    folder: Path, settings: Settings, text: bytes, occurrences: Iterable[tuple[Place, Occurrence]]
) -> None:
    """Whole or not at all. The same input gives the same bytes, also on another machine."""
    rows = [_HEADER]
    for place, (lemma, annotators, guess) in occurrences:
        guessed = (
            [guess.roleset or _UNKNOWN_ROLESET, " ".join(map(str, guess.arguments))] if guess else ["", ""]
        )
        rows.append("\t".join([str(place), lemma, ",".join(annotators), *guessed]))
    contents = {TEXT: text, OCCURRENCES: "\n".join([*rows, ""]).encode()}
    described = {
        "format": FORMAT,
        **settings._asdict(),
        "digests": {n: _digest(contents[n]) for n in contents},
    }
    contents[SETTINGS] = json.dumps(described, ensure_ascii=False, indent=2).encode() + b"\n"
    contents |= {".gitignore": _GIT_IGNORE, ".gitattributes": _GIT_ATTRIBUTES}
    folder.parent.mkdir(parents=True, exist_ok=True)
    with scratch(folder) as unfinished:
        unfinished.mkdir()
        for name, data in contents.items():
            with replacing(unfinished / name) as file:
                file.write(data)
        move_to_free_name(unfinished, folder)
    # Drafts travel with a task, and saving one leaves a lock in the workspace itself.
    if not (ignored := folder.parents[1] / ".gitignore").exists():
        ignored.write_bytes(_GIT_IGNORE)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


class TaskFile:
    def __init__(self, workspace: Path, name: str) -> None:
        self.name, names = clean(name), task_names(workspace)
        if self.name not in names:
            advice = f"it has {some(names)}" if names else "make one with `lexgraph annotate new`"
            raise UnknownIdError(f"the workspace {workspace} has no task {self.name[:60]!r}; {advice}")
        self.folder = workspace / places.TASKS_FOLDER / self.name
        file = saving.read(self.folder / SETTINGS)
        try:
            members = json.loads(file.data)
            if members["format"] != FORMAT:
                cause = f"has format {members['format']!r}, and this lexgraph reads {FORMAT}: upgrade it"
                raise InputError(file.name, 0, cause)
            self.settings = Settings(*(members[name] for name in Settings._fields))
            self._digests = {name: str(members["digests"][name]) for name in (TEXT, OCCURRENCES)}
            for annotator in self.settings.annotators:
                checked_name(annotator, "an annotator")
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(file.name, getattr(error, "lineno", 0), "is damaged; restore it") from None
        self.id = _digest("".join(self._digests.values()).encode())[:8]

    def _content(self, name: str) -> bytes:
        """Steps name words by number, so they would be wrong of any other text."""
        try:
            data = (self.folder / name).read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        except OSError as error:
            raise InputError(str(self.folder / name), 0, f"cannot be read ({error.strerror})") from error
        if _digest(data) != self._digests[name]:
            cause = "has changed since the task was made; restore it, and make a new task for a new text"
            raise InputError(str(self.folder / name), 0, cause)
        return data

    @cached_property
    def occurrences(self) -> dict[Place, Occurrence]:
        """In the order of the text."""
        found = {}
        for row in self._content(OCCURRENCES).decode().split("\n")[1:-1]:
            at, lemma, annotators, roleset, arguments = row.split("\t")
            guess = None
            if roleset:
                guess = Reading(roleset=roleset.strip(_UNKNOWN_ROLESET), arguments=arguments_of(arguments))
            found[place_of(at)] = Occurrence(lemma, tuple(annotators.split(",")), guess)
        return found

    @cached_property
    def _sentences(self) -> list[bytes]:
        return self._content(TEXT).split(b"\n\n")[:-1]

    def length(self, sentence: int) -> int:
        """In words; 0 if there is no such sentence."""
        is_there = 0 < sentence <= len(self._sentences)
        return len(_WORD_ROW.findall(self._sentences[sentence - 1])) if is_there else 0

    def sentence(self, number: int) -> Annotation:
        lines = self._sentences[number - 1].decode().split("\n")
        comments = [line for line in lines if line[0] == "#"]
        rows = [line.split("\t") for line in lines if line[0] != "#"]
        words, heads = checked_tree(rows)
        tree = Sentence(0, comments, rows, words, heads, "plain", ())
        language = self.settings.language
        return Annotation(words, (), number=number, language=language, comments=comments, tree=tree)

    def spelt(self, number: int) -> str:
        """A sentence as running text; empty if there is none of this number."""
        rows = self.sentence(number).words if self.length(number) else []
        return "".join(row[FORM] + " " * ("SpaceAfter=No" not in row[MISC]) for row in rows).strip()

    def text(self) -> Iterator[Annotation]:
        """Each sentence, with its document and its line in the task's text."""
        document, line = "", 1
        for number, block in enumerate(self._sentences, 1):
            annotation = self.sentence(number)
            document = annotation.tree.comment("newdoc id", "doc-name") or document
            yield annotation._replace(document=document, line=line + len(annotation.comments))
            line += block.count(b"\n") + 2

    def guess(self, place: Place) -> Reading | None:
        return self.occurrences[place].guess if place in self.occurrences else None

    def is_as_guessed(self, place: Place, reading: Reading) -> bool:
        guess = self.guess(place)
        return guess is not None and guess.labels == reading.labels

    def annotator(self, typed: str) -> str:
        """As the task spells the name."""
        if name := name_among(self.settings.annotators, typed):
            return name
        known = some(self.settings.annotators)
        raise UnknownIdError(f"the task {self.name} has no annotator {typed[:60]!r}; it has {known}")

    def steps_of(self, author: str) -> StepFile:
        name = "adjudication.jsonl" if author == ADJUDICATED else f"annotators/{author}.jsonl"
        return StepFile(self.folder / name, self.id, author)


def is_parsed(annotation: Annotation) -> bool:
    return bool(annotation.tree) and annotation.words[0][HEAD] != "_"
