"""Converts ids and annotation files of an earlier PropBank to the release that is built.

A predicate is converted whole, or left as it was and listed. The result says which release each predicate
follows, so that nothing converts it a second time. A file is written whole or not at all, and never over its
input.
"""

import gzip
import re
import shutil
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple

from lexgraph.annotations.amr import Word, concept_of, holds_graphs, read_amr, roleset_spellings
from lexgraph.annotations.conllu import POS_OF_UPOS, UPOS, read_conllu, rewrite_sentence, with_language
from lexgraph.annotations.formats import (
    MalformedRecord,
    StatedReleases,
    format_of,
    is_before,
    patched,
    release_comment,
    release_name,
    unconverted_comment,
    why_unread,
)
from lexgraph.annotations.standoff import read_standoff, rewrite_line, with_release
from lexgraph.archives import InputFile, is_container, is_hidden, walk, zip_members
from lexgraph.errors import GraphError, InputError, LexgraphError, MissingSourceError, UnknownIdError
from lexgraph.files import move_to_free_name, output, scratch
from lexgraph.graph import GraphReader
from lexgraph.graph.lexicon import former_rolesets
from lexgraph.ids import RELEASES, id_of, pos_suffix
from lexgraph.model import FormerRoleset
from lexgraph.releases import HISTORY, Conversion, convert_use, is_recorded
from lexgraph.tabular import RecordList
from lexgraph.text import clean


class Successor(NamedTuple):
    old_id: str
    pos: str  # of the old roleset; empty from 3.1 on
    id: str  # empty when there is none
    arguments: tuple[tuple[str, str], ...]  # (old, new or empty when deleted); an ambiguous one has several
    evidence: str


class Converter:
    """From `release` to `target`, the PropBank that the graph holds."""

    def __init__(self, graph: GraphReader, release: str) -> None:
        versions = {source.id: source.version for source in graph.sources()}
        if "propbank" not in versions:
            raise MissingSourceError("propbank")
        self._in_any_release = cache(partial(_former_rolesets, graph))
        self.release = release_name(release)
        self.target = versions["propbank"]
        earlier = RELEASES[: RELEASES.index(self.target) if self.target in RELEASES else -1]
        if self.release not in earlier:
            known = (
                f"the releases before it are {', '.join(earlier)}" if earlier else "no release is before it"
            )
            cause = f"the graph holds PropBank {self.target}, and {known}"
            raise LexgraphError(f"cannot migrate from {release!r}: {cause}")
        if self.release != "3.1" and HISTORY not in versions:
            cause = f"migrating from {self.release} needs the role histories, which the graph lacks"
            raise GraphError(f"{cause}; run `lexgraph build` with the source {HISTORY}")
        self._conversions: dict[tuple[str, tuple[str, ...], str], Conversion] = {}

    def successors(self, id: str) -> list[Successor]:
        """All that an id became. It may be written `run.02`, `run-02`, or `run.02-n` for the noun alone."""
        match = re.fullmatch(r"(?:pb:)?(.*?)(?:-([vnj]))?", clean(id), re.DOTALL)
        spelt, pos = match.groups("") if match else (id, "")
        old = self.known_spelling([spelt, spelt.lower(), *roleset_spellings(spelt.lower())])
        found = [
            Successor(old, f.pos, id_of(f.current), f.arguments if is_recorded(f) else (), f.evidence)
            for f in self._formers(old)
            if not (pos and f.pos) or pos == f.pos
        ]
        if not found:
            others = sorted({former.release for former in self._in_any_release(old)} - {self.release})
            advice = f"that id is in {', '.join(others)}" if others else "try `lexgraph search`"
            raise UnknownIdError(f"no roleset {id.strip()} is recorded for PropBank {self.release}; {advice}")
        return RecordList(found)

    def convert(self, id: str, labels: Iterable[str] = (), pos: str = "") -> Conversion:
        """One use of a roleset, with these arguments. `pos` (v, n or j) is the predicate's, if known."""
        use = id, tuple(labels), pos
        if use not in self._conversions:
            self._conversions[use] = convert_use(self._formers(id), id, self.release, use[1], pos)
        return self._conversions[use]

    def known_spelling(self, spellings: list[str]) -> str:
        """The first that the release had, or else the first."""
        return next((id for id in spellings if self._formers(id)), spellings[0])

    def _formers(self, id: str) -> list[FormerRoleset]:
        return [former for former in self._in_any_release(id) if former.release == self.release]


def _former_rolesets(graph: GraphReader, id: str) -> list[FormerRoleset]:
    """From the store, which unlike `SourceTables` has the evidence and may be an endpoint."""
    return [
        FormerRoleset(
            f.release,
            id,
            f.pos,
            f.became.key if f.became else "",
            tuple(f.arguments),
            f.evidence,
            tuple(f.sources),
        )
        for f in former_rolesets(graph.connection, id)
    ]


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
    cases: list[Case] = field(default_factory=lambda: RecordList((), Case._fields))
    copied: list[str] = field(default_factory=list)  # a folder's other files, which show no annotation


class Rewriter:
    def __init__(self, converter: Converter) -> None:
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
                conversion = self._converter.convert(roleset, labels, POS_OF_UPOS.get(tag, ""))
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

    def __init__(self, converter: Converter) -> None:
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


_FORMATS = "AMR or UMR graphs, CoNLL-U or .prop lines"


def migrate_file(
    converter: Converter,
    source: str | PathLike[str],
    target: str | PathLike[str] | BinaryIO,
    replace: bool = False,
) -> Migration:
    """Convert a file into a new file or a stream, or a folder or zip into a new folder.

    `replace` allows a target file that exists, but never the source.
    """
    path, rewriter = Path(source), Rewriter(converter)
    if not path.exists():
        raise InputError(str(path), 0, "no such file or folder")
    if isinstance(target, str | PathLike):
        target = Path(target)
        _refuse_to_overwrite(path, target, replace)
    if is_container(path):
        if not isinstance(target, Path):
            raise LexgraphError(
                f"{path} holds several files; name a new folder to write them to, with --output"
            )
        with scratch(target.absolute()) as unfinished:
            unfinished.mkdir()
            (_write_folder if path.is_dir() else _unpack)(rewriter, path, unfinished)
            if not rewriter.files_read:
                raise InputError(str(path), 0, f"holds no {_FORMATS}")
            move_to_free_name(unfinished, target)
    elif (edits := rewriter.edits(file := InputFile(path))) is None:
        raise InputError(str(path), 0, f"is not {_FORMATS}")
    elif isinstance(target, Path):
        with output(target, force=replace) as stream:
            _write_converted(stream, file, edits, target.suffix.lower() == ".gz")
    else:
        with tempfile.TemporaryFile() as whole:
            _write_converted(whole, file, edits, False)
            whole.seek(0)
            shutil.copyfileobj(whole, target)
    return rewriter.result()


def _refuse_to_overwrite(source: Path, target: Path, replace: bool) -> None:
    if (target.exists() and target.samefile(source)) or source.resolve() in target.resolve().parents:
        raise LexgraphError(f"{target} is the input, or inside it; write the result somewhere else")
    is_replaceable = target.is_file() and not is_container(source)
    if target.exists() and not (replace and is_replaceable):
        advice = ", or replace it with --force" if is_replaceable else ""
        raise LexgraphError(f"{target} exists; choose another name{advice}")
    if not target.absolute().parent.is_dir():
        raise LexgraphError(f"cannot write {target}: there is no folder {target.parent}")


def _write_folder(rewriter: Rewriter, source: Path, target: Path) -> None:
    """A link to annotations becomes a converted copy, or it would lead back to the old labels."""
    for path, kind in list(walk(source)):
        new = target / path.relative_to(source)
        if kind == "folder":
            new.mkdir()
        elif kind == "not a regular file":
            rewriter.unread(str(path), f"{kind}, and so not copied")
        elif kind != "file":
            _copy_unopened(rewriter, path, new, kind)
        elif is_container(path):
            _write_zip(rewriter, path, new)
        elif (edits := _edits(rewriter, InputFile(path))) is None:
            shutil.copy2(path, new)
        else:
            with new.open("xb") as stream:
                _write(stream, InputFile(path), edits)
            shutil.copymode(path, new)


def _copy_unopened(rewriter: Rewriter, path: Path, new: Path, kind: str) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.copytree(path, new, symlinks=True)
    else:
        shutil.copy2(path, new, follow_symlinks=path.is_file())
    if path.is_file():
        rewriter.pass_over(InputFile(path), is_hidden=True)
    else:
        rewriter.pass_over_unopened(f"{path} ({kind})")


def _write_zip(rewriter: Rewriter, source: Path, target: Path) -> None:
    """A zip in a folder stays a zip."""
    try:
        members = zip_members(source)
    except InputError as error:
        rewriter.unread(error.file, error.cause)
        members = []
    files = [InputFile(source, member.filename) for member in members]
    jobs = [
        None if member.is_dir() else _edits(rewriter, file)
        for member, file in zip(members, files, strict=True)
    ]
    if all(edits is None for edits in jobs):
        shutil.copy2(source, target)
        return
    with zipfile.ZipFile(target, "x") as archive:
        for member, file, edits in zip(members, files, jobs, strict=True):
            # Writing changes the entry, which the source's reader still needs.
            with archive.open(copy(member), "w") as stream:
                _write(stream, file, edits)


def _unpack(rewriter: Rewriter, source: Path, target: Path) -> None:
    for member in zip_members(source):
        file, name = InputFile(source, member.filename), Path(member.filename)
        if name.anchor or ".." in name.parts:
            raise InputError(file.name, 0, "its name leads outside the archive")
        (target / (name if member.is_dir() else name.parent)).mkdir(parents=True, exist_ok=True)
        if not member.is_dir():
            with (target / name).open("xb") as stream:
                _write(stream, file, _edits(rewriter, file))


def _edits(rewriter: Rewriter, file: InputFile) -> Edits | None:
    """None for a file that is to be copied, which is then named."""
    hidden = is_hidden(file.member)
    edits = None if hidden else rewriter.edits(file)
    if edits is None:
        rewriter.pass_over(file, hidden)
    return edits


def _write(stream: IO[bytes], file: InputFile, edits: Edits | None) -> None:
    if edits is None:
        with file.open_stored() as original:
            shutil.copyfileobj(original, stream)
    else:
        _write_converted(stream, file, edits, file.is_gzipped())


def _write_converted(stream: IO[bytes], file: InputFile, edits: Edits, gzipped: bool) -> None:
    with gzip.GzipFile("", "wb", 6, stream, mtime=0) if gzipped else nullcontext(stream) as out:
        out.writelines(patched(file, edits))
