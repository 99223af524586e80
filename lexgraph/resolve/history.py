"""Traces each roleset of PropBank's earlier releases to the release that is built.

The role histories lead from 1.0 to 2.1.5, and from 2.1.5 and 2.2.9 to 3.1. They are followed and their
argument maps composed. Nothing records the last step, from 3.1 to today, so it rests on the frame files: a
roleset flagged as in use in 3.1 is unchanged, and a note such as `(from sue.01-v)` names where one came from.

A record's `sources` include `propbank-history` only when a history gives its argument numbers.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from lexgraph import data, ids
from lexgraph.ids import headword_of, is_numbered
from lexgraph.model import FormerRoleset, Lexicon, Roleset, Succession

_EARLIER = ids.RELEASES[:-1]
UNIFIED = "3.1"  # from here on, one roleset serves verbs, nouns and adjectives
_PARTS_OF_SPEECH = {"1.0": "v", "2.1.5": "vn", "2.2.9": "vnj"}

# `(from sue.01-v)`, `(from sue.01-v predicate notes)`, `(from the former drop-v.03)`
_ORIGIN = re.compile(r"\(from (?:the )?(?:former )?([^\s()]+?)(?:(\.\w+)-([vnj])|-([vnj])(\.\d+))")
# `Formerly annotated under take.14`, `this roleset subsumes the former pass-away.16`
_TAKES_OVER = re.compile(r"(?:[Ff]ormer|\bold |subsume|[Mm]erge)[^()]*")
_ID = re.compile(r"[\w-]+\.\d+")


Arguments = tuple[tuple[str, str], ...]


class _Path(NamedTuple):
    current: str
    arguments: Arguments
    evidence: str
    recorded: bool = False  # by a history, as opposed to assumed


def trace(lexicon: Lexicon) -> list[FormerRoleset]:
    """A record for each old roleset and each roleset it became. Records of 3.1 have no part of speech.

    An old argument may have several pairs, when only its use can decide, or none, when nothing records
    what became of it. Modifiers have pairs only where they may have become something else.
    """
    tracer = _Tracer(lexicon)
    return [
        FormerRoleset(
            release,
            id,
            pos,
            path.current,
            path.arguments,
            path.evidence or "kept its id",
            ("propbank", "propbank-history") if path.recorded else ("propbank",),
        )
        for release in _EARLIER
        for id, pos in sorted(tracer.rolesets_of(release))
        for path in tracer.follow(release, id, pos)
    ]


class _Tracer:
    def __init__(self, lexicon: Lexicon) -> None:
        self.built = lexicon.versions.get("propbank", "")
        self.rolesets = {r.key: r for r in lexicon.rolesets if ids.prefix_of(r.key) == "pb"}
        self.by_id: dict[str, list[Roleset]] = defaultdict(list)
        self.noted: dict[tuple[str, str], dict[str, Roleset]] = defaultdict(dict)
        self.taken_over: dict[str, list[Roleset]] = defaultdict(list)
        for roleset in sorted(self.rolesets.values(), key=lambda roleset: roleset.key):
            self.by_id[roleset.id].append(roleset)
            if _in_use(roleset, UNIFIED) is False:
                for id in _ID.findall(" ".join(_TAKES_OVER.findall("()".join(roleset.notes)))):
                    self.taken_over[id].append(roleset)
            for origin in _origins(roleset):
                self.noted[origin][roleset.key] = roleset
        self.rows: dict[tuple[str, str, str], list[Succession]] = defaultdict(list)
        self.rows_into: dict[tuple[str, str], list[Succession]] = defaultdict(list)
        for row in lexicon.successions if self.rolesets else ():
            self.rows[row.release, row.id, row.pos].append(row)
            self.rows_into[row.next_release, row.next_id].append(row)
        self._paths: dict[tuple[str, str, str], list[_Path]] = {}

    def rolesets_of(self, release: str) -> set[tuple[str, str]]:
        """The id and part of speech of each roleset that the release is known, or likely, to have had."""
        # The Finnish PropBank cites 2.1.5, so that release is traced even back to 1.0.
        if not self._reaches(release) and release != "2.1.5":
            return set()
        if release == UNIFIED:
            targets = {id for into, id in self.rows_into if into == UNIFIED and id and not id.endswith(".LV")}
            kept = {r.id for r in self.rolesets.values() if _in_use(r, UNIFIED) is not False}
            return {(id, "") for id in targets | kept}
        found = {(id, pos) for old, id, pos in self.rows if old == release}
        has_history = bool(found)
        for id, pos in self.noted:
            flags = [_in_use(roleset, release) for roleset in self.by_id.get(id, ())]
            if pos in _PARTS_OF_SPEECH[release] and not has_history and False not in flags:
                found.add((id, pos))
        known = {id for id, _ in found}
        for roleset in self.rolesets.values():
            if not self._reaches(UNIFIED) and (release == self.built or not has_history):
                found |= {(roleset.id, pos) for pos in _PARTS_OF_SPEECH[release] if _has_pos(roleset, pos)}
            elif roleset.id not in known and _in_use(roleset, release):
                found.add((roleset.id, "v"))
        return found

    def follow(self, release: str, id: str, pos: str) -> list[_Path]:
        """Where a roleset ends up. A dead end is a path too, with no current roleset."""
        if (start := (release, id, pos)) not in self._paths:
            self._paths[start] = []  # ends a cycle in a faulty history
            paths = self._find_paths(release, id, pos)
            self._paths[start] = _merged(paths or [_Path("", (), f"nothing records a successor to {id}")])
        return self._paths[start]

    def _find_paths(self, release: str, id: str, pos: str) -> list[_Path]:
        if release == UNIFIED:
            return self._from_unified(id)
        if not self._reaches(release):
            return self._backwards(release, id, pos)
        rows = [row for row in self.rows.get((release, id, pos), ()) if self._reaches(row.next_release)]
        paths = [path for row in rows for path in self._through(row)]
        if release != "1.0":
            paths = [self._unless_displaced(release, id, pos, path) for path in paths]
        noted = self.noted.get((id, pos), {})
        # A note that contradicts the history is a second candidate. Notes cite 2.x, never 1.0.
        if not paths or (release != "1.0" and not any(path.current in noted for path in paths)):
            evidence = f"its note says that it comes from {id}-{pos}; argument numbers are assumed unchanged"
            paths += [_Path(key, _unchanged(roleset), evidence) for key, roleset in noted.items()]
        if release == "1.0" and rows and all(_is_other_sense(row.next_id, id) for row in rows):
            # The history sends find.01 to find.02 alone, yet find.01 lives on: only a person can choose.
            survivors = self.follow("2.1.5", id, pos)
            paths += [_Path(p.current, (), f"{id} is also in 2.1.5") for p in survivors if p.current]
        return paths or self._same_id(release, id, pos)

    def _unless_displaced(self, release: str, id: str, pos: str, path: _Path) -> _Path:
        """An id can outlive its sense: today's declare.01 is, by its own note, the old declare.02 alone."""
        roleset = self.rolesets.get(path.current)
        if not roleset or roleset.id != id or path.current in self.noted.get((id, pos), ()):
            return path
        for origin, origin_pos in _origins(roleset):
            if origin_pos == pos and _is_other_sense(origin, id) and (release, origin, pos) in self.rows:
                evidence = f"the id now has the sense of the old {origin}-{pos}, by its note"
                return path._replace(arguments=(), evidence=evidence)
        return path

    def _through(self, row: Succession) -> list[_Path]:
        if not row.next_id:
            return [_Path("", (), f"deleted in {row.next_release}", True)]
        step = (
            ""
            if row.next_id == row.id
            else f"became {row.next_id} in {row.next_release}, by the role history"
        )
        return [
            _Path(
                path.current,
                _composed(row.arguments, path.arguments) if path.arguments else (),
                "; ".join(filter(None, (step, path.evidence))),
                path.recorded or row.next_release in (UNIFIED, self.built),
            )
            for path in self.follow(row.next_release, row.next_id, row.next_pos)
        ]

    def _from_unified(self, id: str) -> list[_Path]:
        for roleset in self.by_id.get(id, ()):
            if _in_use(roleset, UNIFIED) is not False:
                redefined = _roles_after_unified("redefined").get(id, ()) if roleset.usage else ()
                added = _roles_after_unified("added").get(id, ()) if roleset.usage else ()
                kept = (pair for pair in _unchanged(roleset) if pair[0] not in added)
                arguments = tuple((old, "" if old in redefined else new) for old, new in kept)
                evidence = f"{id} redefined {' and '.join(redefined)} after 3.1" if redefined else ""
                return [_Path(roleset.key, arguments, evidence)]
        rows = self.rows_into.get((UNIFIED, id), ())
        labels = {new for row in rows for _, new in row.arguments if is_numbered(new)}
        successors = {roleset.key: f"takes over from {id}" for roleset in self.taken_over.get(id, ())}
        for row in rows:
            successors |= dict.fromkeys(
                self.noted.get((row.id, row.pos), ()), f"comes from {row.id}-{row.pos}"
            )
        paths = []
        for key, claim in successors.items():
            roleset = self.rolesets[key]
            evidence, arguments = f"the note of {roleset.id} says that it {claim}", _unchanged(roleset)
            # A merger or a new set of roles may have moved any argument; a plain renaming moves none.
            was_merged = (UNIFIED, roleset.id) in self.rows_into
            if (
                was_merged
                or id in _roles_after_unified("redefined")
                or labels != {label for label, _ in arguments}
            ):
                evidence, arguments = f"{evidence}, but nothing records how its arguments moved", ()
            paths.append(_Path(key, arguments, evidence))
        return paths

    def _backwards(self, release: str, id: str, pos: str) -> list[_Path]:
        return [
            _Path(
                path.current,
                tuple((new, old) for old, new in row.arguments if is_numbered(old) and new),
                f"{row.id} in {row.release}, by the role history",
                True,
            )
            for row in self.rows_into.get((release, id), ())
            if row.release == self.built and row.next_pos == pos
            for path in self._same_id(row.release, row.id, row.pos)
        ] or ([] if self.rows else self._same_id(release, id, pos))

    def _same_id(self, release: str, id: str, pos: str) -> list[_Path]:
        for roleset in self.by_id.get(id, ()):
            if _in_use(roleset, release) or (not roleset.usage and _has_pos(roleset, pos)):
                evidence = (
                    "" if release == self.built else "kept its id; argument numbers are assumed unchanged"
                )
                return [_Path(roleset.key, _unchanged(roleset), evidence)]
        return []

    def _reaches(self, release: str) -> bool:
        """Whether the built release is that one or a later one."""
        return self.built not in _EARLIER or release in _EARLIER[: _EARLIER.index(self.built) + 1]


@cache
def _roles_after_unified(change: Literal["added", "redefined"]) -> dict[str, list[str]]:
    """By roleset, the numbered roles that changed so after 3.1, which today's frame files do not show."""
    text = (data.FOLDER / f"roles-{change}-after-3.1.tsv").read_text("utf-8")
    rows = (line.split() for line in text.splitlines() if not line.startswith("#"))
    return {id: labels for id, *labels in rows}


def _origins(roleset: Roleset) -> list[tuple[str, str]]:
    """The id and part of speech of each roleset that its notes say it came from."""
    return [
        (lemma + (sense or late_sense), pos or early_pos)
        for lemma, sense, pos, early_pos, late_sense in _ORIGIN.findall(" ".join(roleset.notes))
    ]


def _in_use(roleset: Roleset, release: str) -> bool | None:
    for usage in roleset.usage:
        if usage.version == release and usage.resource == "PropBank":
            return usage.in_use
    return None


def _has_pos(roleset: Roleset, pos: str) -> bool:
    return any(alias.pos == pos for alias in roleset.aliases)


def _is_other_sense(id: str, other: str) -> bool:
    return id != other and headword_of(id) == headword_of(other)


def _unchanged(roleset: Roleset) -> Arguments:
    return tuple((role.label, role.label) for role in roleset.roles if is_numbered(role.label))


def _composed(first: Arguments, then: Arguments) -> Arguments:
    pairs = set()
    for old, middle in first:
        onward = [new for label, new in then if label == middle]
        pairs |= {(old, new) for new in onward or ["" if is_numbered(middle) else middle]}
    # The histories leave unsaid that a modifier may always stay as it is.
    pairs |= {pair for pair in then if not is_numbered(pair[0])}
    moved = {old for old, new in pairs if old != new}
    pairs |= {(old, old) for old in moved if not is_numbered(old)}
    return tuple(sorted((old, new) for old, new in pairs if is_numbered(old) or old in moved))


def _merged(paths: Iterable[_Path]) -> list[_Path]:
    """One path to each roleset, with every way that an argument may have gone."""
    by_end: dict[str, _Path] = {}
    for path in paths:
        first = by_end.setdefault(path.current, path)
        by_end[path.current] = first._replace(arguments=tuple(sorted({*first.arguments, *path.arguments})))
    return [by_end[end] for end in sorted(by_end)]
