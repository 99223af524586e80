"""The lines to change in each format. A predicate is converted whole, or left as it was and listed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lexgraph.annotations.amr import Word, concept_of, holds_graphs, read_amr, roleset_spellings
from lexgraph.annotations.conllu import UPOS, read_conllu
from lexgraph.annotations.conllu_writer import rewrite_sentence
from lexgraph.annotations.files import InputFile, format_of
from lexgraph.annotations.standoff import read_standoff, rewrite_line
from lexgraph.errors import InputError
from lexgraph.migration.convert import Conversion
from lexgraph.migration.converter import Converter

_POS_OF_TAG = {"VERB": "v", "AUX": "v", "NOUN": "n", "PROPN": "n", "ADJ": "j"}

Edits = Iterator[tuple[int, str]]


class Case(NamedTuple):
    """A predicate, or a record that cannot be read, which was left as it was."""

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


class Rewriter:
    def __init__(self, converter: Converter) -> None:
        self._converter = converter
        self._migration = Migration()

    def result(self) -> Migration:
        self._migration.cases.sort(key=lambda case: (case.file, case.line))
        return self._migration

    def edits(self, file: InputFile) -> Edits | None:
        """The number and new text of each line that changes. None if the file holds no annotations."""
        by_format = {"standoff": self._standoff, "conllu": self._conllu}
        read = by_format.get(format_of(file)) or (self._graphs if holds_graphs(file) else None)
        return read(file) if read else None

    def _standoff(self, file: InputFile) -> Edits:
        for record in read_standoff(file, self._malformed):
            if record.dialect == "nombank":
                self._leave(file, record.line, record.roleset, "NomBank")
                continue
            # OntoNotes writes the lemma with its part of speech: `run-n`.
            pos = "v" if record.dialect == "propbank1" else ""
            pos = record.lemma[-1] if record.lemma.endswith(("-v", "-n", "-j")) else pos
            conversion = self._converter.convert(
                record.roleset, [label.role for _, label in record.pointers], pos
            )
            if self._changes(file, record.line, record.roleset, conversion):
                yield record.line, rewrite_line(record, conversion.roleset, conversion.arguments)

    def _conllu(self, file: InputFile) -> Edits:
        for sentence in read_conllu(file, self._malformed):
            changes = {}
            for predicate, roleset, arguments, _ in sentence.propositions:
                line = sentence.line_of(predicate)
                if sentence.layout == "finnish":
                    self._leave(file, line, roleset, "the Finnish PropBank")
                    continue
                # In other languages, the word's part of speech is not that of the English roleset.
                tag = sentence.words[predicate - 1][UPOS] if sentence.layout == "up-english" else ""
                labels = [label.role for _, label in arguments]
                conversion = self._converter.convert(roleset, labels, _POS_OF_TAG.get(tag, ""))
                if self._changes(file, line, roleset, conversion):
                    changes[predicate] = conversion.roleset, conversion.arguments
            if changes:
                yield from rewrite_sentence(sentence, changes)

    def _graphs(self, file: InputFile) -> Edits:
        replacements: dict[int, list[tuple[Word, str]]] = defaultdict(list)
        for concept, arguments, _ in read_amr(file, self._malformed):
            if not (spellings := roleset_spellings(concept.text)):
                continue
            id = self._converter.known_spelling(spellings)
            conversion = self._converter.convert(id, [argument.text.upper() for argument in arguments])
            # AMR's own `-91` rolesets were never in PropBank, and `covid-19` is no roleset at all.
            is_plain = id.endswith((".91", ".92")) or not (arguments or id[-2] == "0")
            if conversion.code == "roleset-unknown" and is_plain:
                continue
            if self._changes(file, concept.line, id, _within_amr(id, conversion)):
                replacements[concept.line].append((concept, concept_of(conversion.roleset)))
                for argument in arguments:
                    if (new := conversion.arguments[argument.text.upper()]) != argument.text.upper():
                        replacements[argument.line].append((argument, new))
        for number, text in enumerate(file.lines(), 1):
            if number in replacements:
                yield number, _replaced(text, replacements[number])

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

    def _malformed(self, error: InputError) -> None:
        self._migration.cases.append(Case(error.file, error.line, "malformed", error.cause))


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
