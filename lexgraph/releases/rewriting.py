"""The lines to change in each format. A predicate is converted whole, or left as it was and listed.

The result says which release each predicate follows, so that nothing converts it a second time.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from lexgraph.annotations.amr import Word, concept_of, holds_graphs, read_amr, roleset_spellings
from lexgraph.annotations.conllu import UPOS, read_conllu, rewrite_sentence, with_language
from lexgraph.annotations.formats import (
    MalformedRecord,
    StatedReleases,
    format_of,
    is_before,
    release_comment,
    unconverted_comment,
    why_unread,
)
from lexgraph.annotations.standoff import read_standoff, rewrite_line, with_release
from lexgraph.archives import InputFile
from lexgraph.errors import InputError
from lexgraph.ids import pos_suffix
from lexgraph.releases.conversion import Conversion

if TYPE_CHECKING:
    from lexgraph.migration import Converter

_POS_OF_TAG = {"VERB": "v", "AUX": "v", "NOUN": "n", "PROPN": "n", "ADJ": "j"}

Edits = Iterator[tuple[int, str]]


class Case(NamedTuple):
    """A predicate, or a record or file that cannot be read, which was left as it was."""

    file: str
    line: int
    code: str
    message: str
    roleset: str = ""
    candidates: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.code} {self.message}"


@dataclass
class Migration:
    """Each predicate is `converted` or among the `cases`. Only those `changed` read differently now."""

    converted: int = 0
    changed: int = 0
    cases: list[Case] = field(default_factory=list)
    copied: list[str] = field(default_factory=list)  # a folder's other files, which show no annotation


class Rewriter:
    def __init__(self, converter: "Converter") -> None:
        self._converter = converter
        self._migration = Migration()
        self.files_read = 0

    def result(self) -> Migration:
        self._migration.cases.sort(key=lambda case: (case.file, case.line))
        return self._migration

    def edits(self, file: InputFile) -> Edits | None:
        """The number and new text of each line that changes. None if the file holds no annotations."""
        by_format = {"standoff": self._standoff, "conllu": self._conllu}
        read = by_format.get(format_of(file)) or (self._graphs if holds_graphs(file) else None)
        self.files_read += bool(read)
        return read(file) if read else None

    def pass_over(self, file: InputFile, is_hidden: bool) -> None:
        """Name a file that is copied as it is."""
        try:
            cause = why_unread(file)
        except InputError as error:
            cause = error.cause
        if cause:
            self.unread(file.name, "hidden files and backups are not read" if is_hidden else cause)
        else:
            self._migration.copied.append(file.name)

    def pass_over_unopened(self, name: str) -> None:
        self._migration.copied.append(name)

    def unread(self, name: str, cause: str) -> None:
        self._migration.cases.append(Case(name, 1, "unread", f"not converted: {cause}"))

    def _standoff(self, file: InputFile) -> Edits:
        for record in read_standoff(file, self._malformed):
            if record.dialect == "nombank":
                self._leave(file, record.line, record.roleset, "NomBank")
                continue
            if self._was_left(file, record.line, record.roleset, record.release):
                continue
            # OntoNotes writes the lemma with its part of speech: `run-n`.
            pos = pos_suffix(record.lemma) or ("v" if record.dialect == "propbank1" else "")
            conversion = self._converter.convert(
                record.roleset, [label.role for _, label in record.pointers], pos
            )
            changes = self._changes(file, record.line, record.roleset, conversion)
            release = self._converter.release if conversion.code else self._converter.target
            if changes:
                yield record.line, rewrite_line(record, conversion.roleset, conversion.arguments, release)
            else:
                yield record.line, with_release(record, release)

    def _conllu(self, file: InputFile) -> Edits:
        comments, edits = _ReleaseComments(self._converter), dict[int, str]()
        sentences = read_conllu(file, partial(self._malformed, comments=comments), stated=comments.stated)
        language, sentences = with_language(file, sentences)
        for sentence in sentences:
            changes, first_row = {}, sentence.line + len(sentence.comments)
            self._require_release(file, sentence.line, sentence.release)
            comments.meet(first_row)
            for predicate, roleset, arguments, _ in sentence.propositions:
                line = sentence.line_of(predicate)
                if sentence.layout == "finnish":
                    self._leave(file, line, roleset, "the Finnish PropBank")
                    continue
                comments.has_rolesets = True
                if self._was_left(file, line, roleset, sentence.release_of(predicate)):
                    continue
                # In other languages, the word's part of speech is not that of the English roleset.
                tag = sentence.words[predicate - 1][UPOS] if language == "en" else ""
                labels = [label.role for _, label in arguments]
                conversion = self._converter.convert(roleset, labels, _POS_OF_TAG.get(tag, ""))
                if self._changes(file, line, roleset, conversion):
                    changes[predicate] = conversion.roleset, conversion.arguments
                elif conversion.code:
                    comments.left[first_row].append(str(predicate))
            if changes:
                edits.update(rewrite_sentence(sentence, changes))
        yield from comments.added_to(file, edits)

    def _graphs(self, file: InputFile) -> Edits:
        replacements: dict[int, list[tuple[Word, str]]] = defaultdict(list)
        comments = _ReleaseComments(self._converter)
        for node in read_amr(file, partial(self._malformed, comments=comments), comments.stated):
            concept, arguments = node.name, node.arguments
            self._require_release(file, concept.line, comments.stated.release)
            comments.meet(node.graph_line)
            if not (spellings := roleset_spellings(concept.text)):
                continue
            id = self._converter.known_spelling(spellings)
            conversion = self._converter.convert(id, [argument.text.upper() for argument in arguments])
            # AMR's own `-91` rolesets were never in PropBank, and `covid-19` is no roleset at all.
            is_plain = id.endswith((".91", ".92")) or not (arguments or id[-2] == "0")
            if conversion.code == "roleset-unknown" and is_plain:
                continue
            comments.has_rolesets = True
            if self._was_left(file, concept.line, id, node.release):
                continue
            conversion = _within_amr(id, conversion)
            if self._changes(file, concept.line, id, conversion):
                replacements[concept.line].append((concept, concept_of(conversion.roleset)))
                for argument in arguments:
                    if (new := conversion.arguments[argument.text.upper()]) != argument.text.upper():
                        replacements[argument.line].append((argument, new))
            elif conversion.code:
                comments.left[node.graph_line].append(node.variable)
        lines = enumerate(file.lines(), 1)
        edits = {at: _replaced(text, replacements[at]) for at, text in lines if at in replacements}
        yield from comments.added_to(file, edits)

    def _require_release(self, file: InputFile, line: int, stated: str) -> None:
        if stated not in ("", self._converter.release):
            is_done = stated == self._converter.target
            advice = "it needs no migration" if is_done else f"migrate it with --from {stated}"
            cause = f"says that it follows PropBank {stated}, not {self._converter.release}; {advice}"
            raise InputError(file.name, line, cause)

    def _was_left(self, file: InputFile, line: int, id: str, stated: str) -> bool:
        """Whether a migration from a still earlier release left it. Then it is left again."""
        if not stated:
            return False
        if not is_before(stated, self._converter.release):
            self._require_release(file, line, stated)
            return False
        message = f"{id} still follows PropBank {stated}"
        self._migration.cases.append(Case(file.name, line, "other-release", message, id))
        return True

    def _changes(self, file: InputFile, line: int, id: str, conversion: Conversion) -> bool:
        """Count the predicate, and say whether it must be rewritten."""
        if conversion.code:
            case = Case(file.name, line, conversion.code, conversion.message, id, conversion.candidates)
            self._migration.cases.append(case)
            return False
        changes = conversion.roleset != id or any(old != new for old, new in conversion.arguments.items())
        self._migration.converted += 1
        self._migration.changed += changes
        return changes

    def _leave(self, file: InputFile, line: int, id: str, lexicon: str) -> None:
        message = f"{id} belongs to {lexicon}, not to the English PropBank"
        self._migration.cases.append(Case(file.name, line, "other-lexicon", message, id))

    def _malformed(self, error: InputError, comments: "_ReleaseComments | None" = None) -> None:
        self._migration.cases.append(Case(error.file, error.line, "malformed", error.cause))
        if comments and isinstance(error, MalformedRecord):
            comments.meet(error.first_row)
            comments.left[error.first_row] = []


class _ReleaseComments:
    """The comments that a file of sentences or graphs gains. Each goes just above a record's first row."""

    def __init__(self, converter: "Converter") -> None:
        self._converter = converter
        self._first_row = 0
        self.stated = StatedReleases()
        self.has_rolesets = False
        self.left: dict[int, list[str]] = defaultdict(list)

    def meet(self, first_row: int) -> None:
        self._first_row = min(first_row, self._first_row or first_row)

    def added_to(self, file: InputFile, edits: dict[int, str]) -> Edits:
        if not self.has_rolesets:
            return
        header = release_comment(self._converter.target)
        above = {at: [unconverted_comment(self._converter.release, left)] for at, left in self.left.items()}
        if not any(line < self._first_row for line in self.stated.lines):
            above.setdefault(self._first_row, []).insert(0, header)
        edits |= dict.fromkeys(self.stated.lines, header)
        for number, text in enumerate(islice(file.lines(), max(above, default=0)), 1):
            if number in above:
                edits[number] = "\n".join([*above[number], edits.get(number, text)])
        yield from sorted(edits.items())


def _within_amr(id: str, conversion: Conversion) -> Conversion:
    for old, new in conversion.arguments.items():
        if not new[3:].isdecimal():
            message = (
                f"{old} of {id} became {new} of {conversion.roleset}, for which AMR has its own relations"
            )
            return Conversion(id, {}, "argument-deleted", message, (conversion.roleset,))
    return conversion


def _replaced(text: str, replacements: Iterable[tuple[Word, str]]) -> str:
    pieces: list[str] = []
    end = 0
    for word, new in sorted(replacements, key=lambda replacement: replacement[0].column):
        pieces += text[end : word.column], new
        end = word.column + len(word.text)
    return "".join(pieces) + text[end:]
