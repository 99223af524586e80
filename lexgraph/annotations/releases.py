"""PropBank's releases, and the comments by which a file says which one its labels follow.

    # propbank_release = 3.4             from here to the end of the file
    # propbank_unconverted = 2.1.5 2 7   but not these predicates of the next sentence or graph

The second names words by their ids and concepts by their variables. With no names, it covers them all.
"""

import re
from collections.abc import Iterable

from lexgraph.ids import RELEASES

RELEASE_COMMENT = "propbank_release"
UNCONVERTED_COMMENT = "propbank_unconverted"

_COMMENT = re.compile(rf"\s*#+\s*({RELEASE_COMMENT}|{UNCONVERTED_COMMENT})[\s=:]+(\S+)(.*)", re.IGNORECASE)


def release_name(written: str) -> str:
    """`v1` is 1.0, and `3.4.0` is 3.4."""
    name = written.strip().lower().removeprefix("v")
    return next((known for known in RELEASES if known in (name + ".0", name.removesuffix(".0"))), name)


def is_before(release: str, other: str) -> bool:
    """One that is not listed is taken as later than all that are."""
    return release in RELEASES[: RELEASES.index(other) if other in RELEASES else None]


def release_comment(release: str) -> str:
    return f"# {RELEASE_COMMENT} = {release}"


def unconverted_comment(release: str, predicates: Iterable[object] = ()) -> str:
    return " ".join(["#", UNCONVERTED_COMMENT, "=", release, *map(str, predicates)])


def is_release_comment(line: str) -> bool:
    """Of either kind."""
    return bool(_COMMENT.match(line))


class StatedReleases:
    """What the comments that a reader has met so far say."""

    def __init__(self) -> None:
        self.release = ""
        self.lines: list[int] = []  # of the comments that named it
        self._unconverted: dict[str, str] = {}

    def read(self, number: int, comment: str) -> None:
        if not (match := _COMMENT.match(comment)):
            return
        if match[1].lower() == RELEASE_COMMENT:
            self.release = release_name(match[2])
            self.lines.append(number)
        else:
            self._unconverted |= dict.fromkeys(match[3].split() or [""], release_name(match[2]))

    def take_unconverted(self) -> dict[str, str]:
        """The release of each such predicate of the sentence that ends here. The key "" stands for all."""
        taken, self._unconverted = self._unconverted, {}
        return taken
