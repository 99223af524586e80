"""The comments by which a file says which labels it has, so that nothing converts them twice.

    # propbank_release = 3.4             the release, from here to the end of the file
    # propbank_unconverted = 2.1.5 2 7   but not for these predicates of the next sentence or graph
    # lexgraph_labels = framenet         `convert` has replaced PropBank's labels
    # lexgraph_unmapped = 2:buy.01:ARG4  but not these of the next sentence or graph
    # lexgraph_unfinished = 4 9          these words of the next sentence may be predicates, and have none yet
    # lexgraph_guess_accepted = 2        an annotator left these predicates as a labeller guessed them

They name words by their ids and concepts by their variables. With no names, the second covers them all.
"""

import re
from collections.abc import Iterable

from lexgraph.errors import InputError
from lexgraph.ids import RELEASES

RELEASE_COMMENT = "propbank_release"
UNCONVERTED_COMMENT = "propbank_unconverted"
LABELS_COMMENT = "lexgraph_labels"
UNMAPPED_COMMENT = "lexgraph_unmapped"
UNFINISHED_COMMENT = "lexgraph_unfinished"
GUESSED_COMMENT = "lexgraph_guess_accepted"
MARKS = (
    RELEASE_COMMENT,
    UNCONVERTED_COMMENT,
    LABELS_COMMENT,
    UNMAPPED_COMMENT,
    UNFINISHED_COMMENT,
    GUESSED_COMMENT,
)
_COMMENT = re.compile(rf"\s*#+\s*({'|'.join(MARKS)})[\s=:]+(\S+)(.*)", re.IGNORECASE)


def release_name(written: str) -> str:
    """`v1` is 1.0, and `3.4.0` is 3.4."""
    name = written.strip().lower().removeprefix("v")
    return next((known for known in RELEASES if known in (name + ".0", name.removesuffix(".0"))), name)


def is_before(release: str, other: str) -> bool:
    """One that is not listed is taken as later than all that are."""
    return release in RELEASES[: RELEASES.index(other) if other in RELEASES else None]


def comment(name: str, *values: object) -> str:
    return " ".join(["#", name, "=", *map(str, values)])


def release_comment(release: str) -> str:
    return comment(RELEASE_COMMENT, release)


def unconverted_comment(release: str, predicates: Iterable[object] = ()) -> str:
    return comment(UNCONVERTED_COMMENT, release, *predicates)


def is_release_comment(line: str) -> bool:
    """Of either kind."""
    return mark_in(line)[0] in (RELEASE_COMMENT, UNCONVERTED_COMMENT)


def is_mark(line: str) -> bool:
    return bool(_COMMENT.match(line))


def mark_in(line: str) -> tuple[str, str]:
    """Its name and value. Both are empty for any other comment."""
    match = _COMMENT.match(line)
    return (match[1].lower(), (match[2] + match[3]).strip()) if match else ("", "")


def why_not_propbank(labels: str) -> str:
    return f"`convert` gave it the labels of {labels}, and only PropBank's are read; use the original file"


class StatedReleases:
    """What the comments that a reader has met so far say."""

    def __init__(self, file: str) -> None:
        self._file, self.release = file, ""
        self.lines: list[int] = []  # of the comments that named it
        self._unconverted: dict[str, str] = {}

    def read(self, number: int, line: str) -> None:
        if not (match := _COMMENT.match(line)):
            return
        if match[1].lower() == RELEASE_COMMENT:
            self.release = release_name(match[2])
            self.lines.append(number)
        elif match[1].lower() == LABELS_COMMENT:
            raise InputError(self._file, number, why_not_propbank(match[2]))
        elif match[1].lower() == UNCONVERTED_COMMENT:
            self._unconverted |= dict.fromkeys(match[3].split() or [""], release_name(match[2]))

    def take_unconverted(self) -> dict[str, str]:
        """The release of each such predicate of the sentence that ends here. The key "" stands for all."""
        taken, self._unconverted = self._unconverted, {}
        return taken
