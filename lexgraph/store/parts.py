"""Parts: files of triples, kept beside the store and sorted by the sources that they reveal."""

import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    pass

# Unicode keeps these two for a program's own use. They enclose a private note in a part's file, wherever the
# build has quoted it, and never reach the store or an export.
NOTE_START, _NOTE_END = "\ufdd0", "\ufdd1"
_NOTE = rb'\xef\xb7\x90(?:\\.|[^"\\])*?(?:\xef\xb7\x91|(?="))'
_WHOLE_NOTE = re.compile(rb'^\S+ \S+ "\xef\xb7\x90.*\xef\xb7\x91"\S* \.\n', re.MULTILINE)


class Part(NamedTuple):
    """A file of triples. It may be shared only together with every source that it reveals."""

    file: str
    graph: str  # a source's name, `inferred`, `findings`, `metadata` and so on
    reveals: tuple[str, ...]
    triples: int
    overlaps: bool = False  # whether another part may hold some of the same triples
    with_notes: bool = False  # whether `Build.chunks` gives the private notes in it


def private(note: str) -> str:
    """Mark a note of the user's, so that it is shared only when they ask."""
    bare = note.replace(NOTE_START, "").replace(_NOTE_END, "")
    return f"{NOTE_START}{bare}{_NOTE_END}" if bare else ""


def unmarked(lines: bytes) -> bytes:
    return lines.replace(NOTE_START.encode(), b"").replace(_NOTE_END.encode(), b"")


def without_notes(lines: bytes) -> bytes:
    return re.sub(_NOTE, b"[private]", _WHOLE_NOTE.sub(b"", lines))
