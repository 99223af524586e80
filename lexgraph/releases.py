"""What one use of an earlier PropBank's roleset becomes, or why only a person can say."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexgraph.ids import id_of, is_argument, is_numbered, placeholder
from lexgraph.model import FormerRoleset

HISTORY = "propbank-history"


class Conversion(NamedTuple):
    """With a `code`, the use is left for a person, and `candidates` are the rolesets to choose from."""

    roleset: str
    arguments: dict[str, str]  # old label to new
    code: str = ""
    message: str = ""
    candidates: tuple[str, ...] = ()


class _Undecidable(Exception):
    """Its arguments are the code and the message."""


def convert_use(
    formers: Sequence[FormerRoleset], id: str, release: str, labels: Iterable[str], pos: str = ""
) -> Conversion:
    """`formers` are the id's records in that release. `pos` (v, n or j) chooses among those that share it."""
    formers = [former for former in formers if former.pos == pos] or formers
    candidates = tuple(sorted({id_of(former.current) for former in formers if former.current}))
    arguments = [label for label in labels if is_argument(label)]
    try:
        _require_one_successor(id, release, formers, candidates)
        first, *others = (_moves(former, arguments) for former in formers)
        if any(other != first for other in others):
            raise _Undecidable("roleset-ambiguous", f"the arguments of {id} depend on its part of speech")
    except _Undecidable as reason:
        return Conversion(id, {}, reason.args[0], reason.args[1], candidates)
    return Conversion(candidates[0], first)


def is_recorded(former: FormerRoleset) -> bool:
    """Otherwise its argument numbers are only assumed. Since 3.1, they are meant to be stable."""
    return HISTORY in former.sources or former.release == "3.1"


def _require_one_successor(
    id: str, release: str, formers: Sequence[FormerRoleset], candidates: tuple[str, ...]
) -> None:
    code, message = placeholder(id)
    if code and not (candidates if code == "light-verb" else formers):
        raise _Undecidable(code, message)
    if not formers:
        raise _Undecidable("roleset-unknown", f"no roleset {id} is recorded for PropBank {release}")
    if not candidates:
        raise _Undecidable("roleset-deleted", f"{id} has no successor: {formers[0].evidence}")
    if len({former.current for former in formers}) > 1:
        choices = " or ".join(candidates if all(f.current for f in formers) else (*candidates, "nothing"))
        why = ", by its part of speech" if len({former.pos for former in formers}) == len(formers) else ""
        raise _Undecidable("roleset-ambiguous", f"{id} became {choices}{why}")


def _moves(former: FormerRoleset, labels: list[str]) -> dict[str, str]:
    moves = {label: _new_label(former, label) for label in labels}
    for new, count in Counter(moves.values()).items() if len({*moves.values()}) < len(moves) else ():
        if count > 1 and is_numbered(new):
            olds = " and ".join(sorted(old for old in moves if moves[old] == new))
            message = f"{olds} of {former.id} both became {new} of {id_of(former.current)}"
            raise _Undecidable("arguments-merged", message)
    return moves


def _new_label(former: FormerRoleset, label: str) -> str:
    options = {new for name, new in former.arguments if name == label}
    if options == {label} and is_numbered(label) and is_recorded(former):
        return label
    old, successor = f"{label} of {former.id}", id_of(former.current)
    if not is_numbered(label):
        # A bare ARGM in a history stands for whichever modifier the old roleset defined.
        options |= {label} | {new for name, new in former.arguments if name == "ARGM" and new != name}
    elif not options or not is_recorded(former):
        why = "" if former.arguments else f" ({former.evidence})"
        raise _Undecidable("argument-unrecorded", f"nothing records what {old} became in {successor}{why}")
    if len(options) > 1:
        choices = " or ".join(option or "nothing" for option in sorted(options))
        raise _Undecidable("argument-ambiguous", f"{old} became {choices} of {successor}")
    new = options.pop()
    if not is_argument(new):
        fate = "became part of the predicate" if new else "has no counterpart"
        raise _Undecidable("argument-deleted", f"{old} {fate} in {successor}")
    return new
