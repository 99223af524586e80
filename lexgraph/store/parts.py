"""Parts: the graph's triples as files beside the store, sorted by the sources that they reveal."""

import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from pathlib import Path
from typing import NamedTuple, cast

# Unicode keeps these two for a program's own use. They enclose a private note wherever a record quotes it,
# and never reach the store or an export.
_NOTE_START, _NOTE_END = "\ufdd0", "\ufdd1"
_NOTE = rb'\xef\xb7\x90(?:\\.|[^"\\])*?(?:\xef\xb7\x91|(?="))'
_WHOLE_NOTE = re.compile(rb'^\S+ \S+ "\xef\xb7\x90.*\xef\xb7\x91"\S* \.\n', re.MULTILINE)
_LINES_AT_ONCE = 20_000

Identity = tuple[str, tuple[str, ...], bool]  # a part's `graph`, `reveals` and `overlaps`


class Part(NamedTuple):
    """It may be shared only together with every source that it reveals."""

    file: str  # empty for the triples that edits have added
    graph: str  # a source's name, `inferred`, `findings`, `metadata` and so on
    reveals: tuple[str, ...]
    triples: int
    overlaps: bool = False  # whether another part may hold some of the same triples
    with_notes: bool = False  # whether `chunks` gives the private notes in it

    @property
    def identity(self) -> Identity:
        return self.graph, self.reveals, self.overlaps


class Triples:
    """A build's parts, less the lines that edits have removed and with those that they have added."""

    def __init__(
        self,
        build_folder: Path,
        base: str,
        parts: Sequence[Part],
        removed: Mapping[Identity, AbstractSet[bytes]],
        added: Mapping[Identity, Sequence[bytes]],
        lexicons: Collection[str] = (),
    ) -> None:
        self.lexicons = lexicons  # the names of those that the user has added
        self._folder, self.base, self._removed, self._added = build_folder, base, removed, added
        new = (
            Part("", graph, reveals, len(added[graph, reveals, overlaps]), overlaps)
            for graph, reveals, overlaps in sorted(added)
        )
        self.parts = [*parts, *(part for part in new if part.triples)]

    def has_notes(self, part: Part) -> bool:
        mark = _NOTE_START.encode()
        return not part.file and any(mark in line for line in self._added[part.identity])

    def chunks(self, part: Part) -> Iterator[bytes]:
        """A part's N-Triples, a few megabytes of whole lines at a time."""
        import zstandard

        if not part.file:
            lines = self._added[part.identity]
            for start in range(0, len(lines), _LINES_AT_ONCE):
                chunk = b"".join(lines[start : start + _LINES_AT_ONCE])
                yield unmarked(chunk) if part.with_notes else _without_notes(chunk)
            return
        compressed, removed = (
            (self._folder / "triples" / part.file).open("rb"),
            self._removed.get(part.identity),
        )
        stream = zstandard.ZstdDecompressor().stream_reader(compressed, read_across_frames=True, closefd=True)
        with io.BufferedReader(cast(io.RawIOBase, stream)) as file:
            while chunk := file.read(2**22):
                chunk += file.readline()
                yield (
                    b"".join([line for line in chunk.splitlines(True) if line not in removed])
                    if removed
                    else chunk
                )


def private(note: str) -> str:
    """Mark a note of the user's, so that it is shared only when they ask."""
    bare = note.replace(_NOTE_START, "").replace(_NOTE_END, "")
    return f"{_NOTE_START}{bare}{_NOTE_END}" if bare else ""


def unmarked(lines: bytes) -> bytes:
    return lines.replace(_NOTE_START.encode(), b"").replace(_NOTE_END.encode(), b"")


def _without_notes(lines: bytes) -> bytes:
    return re.sub(_NOTE, b"[private]", _WHOLE_NOTE.sub(b"", lines))
