"""`reviews.sssom.tsv`: a row for each verdict, sorted so that it is good to diff.

Beside it, the hidden folder `.undo` records the latest changes, each with its rows before and after.
"""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, get_args
from urllib.parse import unquote

from lexgraph.archives import File
from lexgraph.curate import saving
from lexgraph.curate.entities import SAME_PARTICIPANT, canonical, has_changed, possible
from lexgraph.curate.saving import UNWRITABLE
from lexgraph.errors import InputError, LexgraphError
from lexgraph.files import inert
from lexgraph.ids import has_lexicon_prefix, id_of, is_added, prefix_of, whole_of
from lexgraph.ingest import table
from lexgraph.model import Location, Relation
from lexgraph.ontology import sssom
from lexgraph.ontology.terms import DATASET, Iris
from lexgraph.places import REVIEWS_FILE, PathLike, workspace_folder

FORMAT_VERSION = 1
UNDO_FOLDER = ".undo"
UNDO_FORMAT_VERSION = 1
MAX_UNDOABLE = 200

_FORMAT = re.compile(r"lexgraph_review_format=(\d+)", re.I)
_EXPORT = re.compile(rf"mapping_set_id: \S+/{DATASET.replace(':', '/')}\b")
_REQUIRED = ("subject_id", "predicate_id", "predicate_modifier", "object_id")
_MORE_COLUMNS = ("subject_source_version", "object_source_version", "mapping_date")
_MISPLACED = "lexgraph_misplaced"
_KNOWN_COLUMNS = {*sssom.COLUMNS, *_MORE_COLUMNS, _MISPLACED}
_RECORD_NAME = re.compile(r"([0-9]{1,15})\.(done|undone)\.json")
_RELATIONS = {name.lower(): name for name in (*get_args(Relation), SAME_PARTICIPANT)}

Triple = tuple[str, str, str]


class Review(NamedTuple):
    """A verdict on a link or on two aligned roles, with what its subject and object were at the time."""

    subject: str  # key
    relation: str
    object: str
    accepted: bool
    note: str = ""
    subject_label: str = ""
    object_label: str = ""
    subject_release: str = ""  # `propbank 3.4`: a spreadsheet would take a bare 3.4 for a number or a date
    object_release: str = ""
    date: str = ""
    confidence: float | None = None
    own_cells: tuple[tuple[str, str], ...] = ()  # under columns that the user added
    misplaced: str = ""  # of two roles, the key of the one that fills the wrong metarole
    line: int = 0

    @property
    def triple(self) -> Triple:
        return self.subject, self.relation, self.object

    @property
    def verdict(self) -> str:
        return "accepted" if self.accepted else "rejected"

    def fault(self, label_now: Callable[[str], str | None]) -> tuple[str, str] | None:
        """`gone` or `changed`, with a message, if its subject or object is no longer what was reviewed."""
        entities = (
            (self.subject, self.subject_label, self.subject_release),
            (self.object, self.object_label, self.object_release),
        )
        for key, then, release in entities:
            reviewed = f", reviewed in {release}," if release else ""
            if (now := label_now(key)) is None:
                return "gone", f"{id_of(key)}{reviewed} is not in this graph"
            if has_changed(then, now):
                return "changed", f"{id_of(key)}{reviewed} has changed since"
        return None


@dataclass
class ReviewFile:
    reviews: dict[Triple, Review] = field(default_factory=dict)
    header: str = ""  # the lines above the column names

    @cached_property
    def by_owner(self) -> dict[str, list[Review]]:
        """Under the roleset, class or frame of the subject, and of the object."""
        found: dict[str, list[Review]] = {}
        for review in self.reviews.values():
            for owner in set(map(whole_of, (review.subject, review.object))):
                found.setdefault(owner, []).append(review)
        return found


def revision(review: Review | None) -> str:
    """What a form sends back, to show which state of a row its author saw."""
    return saving.revision(review and (review.accepted, review.note, review.misplaced))


_last_read = b"", ReviewFile()


def current(workspace: Path) -> ReviewFile:
    """The file as it is now. It is parsed only if its bytes are new, so the result must not be changed."""
    global _last_read
    path = workspace / REVIEWS_FILE
    if not (path.exists() or path.is_symlink()):
        return ReviewFile()
    file, (data, parsed) = saving.read(path), _last_read
    if file.data != data:
        parsed = parse(file)
        _last_read = file.data, parsed
    return parsed


def load(workspace: Path) -> ReviewFile:
    """A copy of your own, to change and save."""
    file = current(workspace)
    return ReviewFile(dict(file.reviews), file.header)


def check_is_not_reviews(path: Path, workspace: PathLike | None) -> None:
    """Refuse an output in the reviews' place, even while there are none."""
    folder = workspace_folder(workspace)
    if path.resolve() == (folder / REVIEWS_FILE).resolve():
        raise InputError(str(path), 0, "is where the workspace keeps your reviews; choose another name")


def parse(file: File) -> ReviewFile:
    if not file.data.strip():
        return ReviewFile()
    header = _header(file.data)
    if (stamp := _FORMAT.search(header)) and int(stamp[1]) > FORMAT_VERSION:
        raise InputError(file.name, 0, f"it is in format {stamp[1]}, which needs a newer lexgraph")
    if not stamp and _EXPORT.search(header):
        cause = "is an export; move it, or delete its mapping_set_id line to take its rows as your reviews"
        raise InputError(file.name, 0, cause)
    reviews: dict[Triple, Review] = {}
    for row in table.rows(file, _REQUIRED):
        review = _review(row)
        if earlier := reviews.get(review.triple):
            if earlier.accepted != review.accepted:
                cause = f"this row and line {earlier.line} give one link opposite verdicts; delete one"
                raise InputError(*row.location, cause)
            if len({earlier.misplaced, review.misplaced} - {""}) > 1:
                cause = f"this row and line {earlier.line} call different roles misplaced; delete one"
                raise InputError(*row.location, cause)
            review = _merged(earlier, review)
        reviews[review.triple] = review
    return ReviewFile(reviews, header)


def _header(data: bytes) -> str:
    names = re.search(rb"(?im)^[^#\n]*subject.id", data)
    return data[: names.start() if names else 0].decode("utf-8-sig", "replace")


def _merged(earlier: Review, later: Review) -> Review:
    """Two rows with one verdict on one link, as one row with all that was typed in either."""

    def joined(*texts: str) -> str:
        return "; ".join(dict.fromkeys(filter(None, texts)))

    first, second = dict(earlier.own_cells), dict(later.own_cells)
    own = tuple((name, joined(first.get(name, ""), second.get(name, ""))) for name in sorted(first | second))
    blanks = {name: getattr(earlier, name) for name, value in later._asdict().items() if value in ("", None)}
    return later._replace(**blanks)._replace(note=joined(earlier.note, later.note), own_cells=own)


def _review(row: table.ParsedRow) -> Review:
    cells = row.cells
    if not _is_plain("|".join(cells.values())):
        cells = {name: _as_typed(cell) for name, cell in cells.items()}
    subject, target = _key(cells["subject_id"], row.location), _key(cells["object_id"], row.location)
    relation = _RELATIONS.get(cells["predicate_id"].lower().removeprefix("lg:"))
    if relation is None:
        raise InputError(*row.location, f"{cells['predicate_id']!r} is no relation, such as lg:frameElement")
    if relation not in possible(subject, target):
        raise InputError(*row.location, f"lg:{relation} cannot lead from {subject} to {target}")
    modifier = cells["predicate_modifier"].lower()
    if modifier not in ("", "not"):
        raise InputError(*row.location, f"predicate_modifier is {modifier!r}: write Not, or nothing")
    triple = canonical(subject, relation, target)
    first, second = ("subject", "object") if triple[0] == subject else ("object", "subject")
    own = [(name, cells[name]) for name in cells.keys() - _KNOWN_COLUMNS if cells[name]]
    return Review(
        *triple,
        accepted=not modifier,
        note=cells.get("comment", ""),
        subject_label=cells.get(f"{first}_label", ""),
        object_label=cells.get(f"{second}_label", ""),
        subject_release=cells.get(f"{first}_source_version", ""),
        object_release=cells.get(f"{second}_source_version", ""),
        date=cells.get("mapping_date", ""),
        confidence=_confidence(cells.get("confidence", ""), row.location),
        own_cells=tuple(sorted(own)),
        misplaced=_misplaced(cells.get(_MISPLACED, ""), triple, row.location),
        line=row.location.line,
    )


def _misplaced(cell: str, triple: Triple, location: Location) -> str:
    if not cell:
        return ""
    if triple[1] != SAME_PARTICIPANT:
        raise InputError(*location, f"{_MISPLACED} is for two aligned roles, not for lg:{triple[1]}")
    if (key := _key(cell, location)) not in triple:
        raise InputError(*location, f"{_MISPLACED} is {cell!r}: write {triple[0]}, {triple[2]}, or nothing")
    return key


def _is_plain(cells: str) -> bool:
    """Whether `_as_typed` would change none of a row's cells. One test a row is much quicker."""
    return cells.isprintable() and "  " not in cells and "|'" not in f"|{cells}"


def _as_typed(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    typed = cell[1:] if cell[:1] == "'" and inert(cell[1:]) == cell else cell
    return " ".join(UNWRITABLE.sub(" ", typed).split())


def _key(curie: str, location: Location) -> str:
    prefix, _, id = curie.partition(":")
    prefix, id = prefix.strip().lower(), unquote(id).strip()
    if not (id and has_lexicon_prefix(f"{prefix}:")):
        raise InputError(*location, f"{curie!r} is not an id with a prefix, such as pb:buy.01")
    return f"{prefix}:{id}"


def _confidence(cell: str, location: Location) -> float | None:
    if cell and not re.fullmatch(r"0?[.,]\d+|0|1([.,]0*)?|\d([.,]\d+)?[eE]-\d+", cell):
        raise InputError(*location, f"the confidence {cell!r} is not a number from 0 to 1")
    return float(cell.replace(",", ".")) if cell else None


def save(workspace: Path, file: ReviewFile) -> None:
    """Only within `saving.changing`. New rows come from `as_stored`, as the file is not parsed again."""
    global _last_read
    ordered = [file.reviews[triple] for triple in sorted(file.reviews)]
    data = serialise(ordered, file.header)
    saving.write(workspace / REVIEWS_FILE, data)
    numbered = enumerate(ordered, data.count(b"\n") - len(ordered) + 1)
    reviews = {
        old[:3]: old if old.line == line else Review._make((*old[:-1], line)) for line, old in numbered
    }
    _last_read = data, ReviewFile(reviews, _header(data))


def as_stored(reviews: Iterable[Review]) -> dict[Triple, Review]:
    """As they will be read back: a label's spacing, for one, does not survive the file."""
    return parse(File(REVIEWS_FILE, serialise(reviews))).reviews


def serialise(reviews: Iterable[Review], header: str = "") -> bytes:
    ordered = sorted(reviews, key=lambda review: review[:3])
    own_columns = sorted({name for review in ordered for name, _ in review.own_cells})
    has_misplaced = any(review.misplaced for review in ordered)
    rows = (_row(review, has_misplaced, own_columns) for review in ordered)
    metadata = {"mapping_set_id": "https://w3id.org/lexgraph/reviews", **_metadata(header)}
    others = [pair for pair in str(metadata.get("other", "")).split("|") if pair and not _FORMAT.search(pair)]
    metadata["other"] = "|".join([f"lexgraph_review_format={FORMAT_VERSION}", *others])
    columns = (*_MORE_COLUMNS, *([_MISPLACED] if has_misplaced else []), *own_columns)
    added = sorted({prefix_of(key) for review in ordered for key in review[:3:2] if is_added(key)})
    sssom.write_sssom(text := io.StringIO(), rows, Iris(lexicons=added), metadata, columns)
    return text.getvalue().encode()


def _row(review: Review, has_misplaced: bool, own_columns: list[str]) -> sssom.MappingRow:
    more = [review.subject_release, review.object_release, review.date]
    if has_misplaced:
        more.append(review.misplaced and sssom.curie(Iris(), review.misplaced))
    if own_columns:
        more += [dict(review.own_cells).get(name, "") for name in own_columns]
    return sssom.MappingRow(
        *review.triple,
        justification="ManualMappingCuration",
        confidence=review.confidence,
        negated=not review.accepted,
        comment=review.note,
        subject_label=review.subject_label,
        object_label=review.object_label,
        more=more,
    )


def _metadata(header: str) -> dict[str, object]:
    """What the header says, which a spreadsheet may have quoted and padded. Other text is its comment."""
    import yaml

    lines = [line.rstrip("\t,;| ") for line in header.splitlines()]
    lines = [" ".join(next(csv.reader([line]))) if line.startswith('"') else line for line in lines if line]
    try:
        slots = yaml.safe_load("\n".join(line[1:] for line in lines if line.startswith("#"))) or {}
    except (yaml.YAMLError, ValueError, RecursionError):
        slots = None
    if not isinstance(slots, dict):
        return {"comment": " ".join(lines)}
    if loose := [line for line in lines if not line.startswith("#")]:
        slots["comment"] = " ".join([str(slots.get("comment", "")), *loose]).strip()
    return {str(name): value for name, value in slots.items()}


class RowChange(NamedTuple):
    """None stands for no review."""

    triple: Triple
    before: Review | None
    after: Review | None


def change(workspace: Path, wanted: Mapping[Triple, Review | None]) -> tuple[int, list[RowChange]]:
    """Set these rows, within `saving.changing`. Gives the number to undo it by, and the rows that differ."""
    file = load(workspace)
    if not (rows := _set(file, wanted)):
        return 0, []
    records = _records(workspace)
    number = max(records, default=0) + 1
    record = workspace / UNDO_FOLDER / f"{number}.done.json"
    before, after = (serialise(filter(None, side)).decode() for side in list(zip(*rows, strict=True))[1:])
    if not records:
        saving.write(record.with_name(".gitignore"), b"*\n")
    # The record goes first: after a kill, an undo must not take an earlier change for the last one.
    saving.write(
        record, json.dumps({"format": UNDO_FORMAT_VERSION, "before": before, "after": after}).encode()
    )
    try:
        save(workspace, file)
    except (OSError, LexgraphError):
        record.unlink()
        raise
    for old in sorted(records)[: -MAX_UNDOABLE + 1]:
        with suppress(OSError):
            records[old].unlink()
    return number, rows


def undoable(workspace: Path) -> list[int]:
    """The numbers of the changes that have not been undone, the last one first."""
    return sorted((n for n, path in _records(workspace).items() if ".done." in path.name), reverse=True)


def recorded(workspace: Path, number: int) -> list[RowChange]:
    path = workspace / UNDO_FOLDER / f"{number}.done.json"
    try:
        record = json.loads(saving.read(path).data)
        if record["format"] > UNDO_FORMAT_VERSION:
            raise InputError(
                str(path), 0, f"it is in format {record['format']}, which needs a newer lexgraph"
            )
        before, after = (
            parse(File(str(path), record[side].encode())).reviews for side in ("before", "after")
        )
        if not before and not after:
            raise ValueError("no rows")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(str(path), 0, "is no record of a change; delete it to undo earlier ones") from error
    return [RowChange(triple, before.get(triple), after.get(triple)) for triple in sorted(before | after)]


def undo(workspace: Path, number: int | None) -> tuple[int, list[RowChange]]:
    """Put back the rows of one change, by default the last. Only within `saving.changing`."""
    numbers = undoable(workspace)
    if number is None and not numbers:
        raise LexgraphError("there is no change to the reviews left to undo")
    if (number := numbers[0] if number is None else number) not in numbers:
        is_known = number in _records(workspace)
        raise LexgraphError(f"change {number} {'is undone already' if is_known else 'is not on record'}")
    file = load(workspace)
    rows = [_as_reworded(row, file.reviews.get(row.triple)) for row in recorded(workspace, number)]
    later = {row.triple for n in numbers if n > number for row in recorded(workspace, n)}
    for triple, before, after in rows:
        now = file.reviews.get(triple)
        if triple in later or not (_are_same(now, after) or _are_same(now, before)):
            earlier = [f"; `lexgraph review undo {n}` undoes the one before" for n in numbers if n < number]
            raise saving.ConflictError(
                f"the review of {id_of(triple[0])} and {id_of(triple[2])} was edited after change {number}, "
                f"so that change stays{''.join(earlier[:1])}"
            )
    if restored := _set(file, {row.triple: row.before for row in rows}):
        save(workspace, file)
    record = workspace / UNDO_FOLDER / f"{number}.done.json"
    record.replace(record.with_name(f"{number}.undone.json"))  # kept, so that its number is not used again
    return number, restored


def _as_reworded(row: RowChange, now: Review | None) -> RowChange:
    """Rewording a draft gives its reviews new labels, which is no later edit of them."""
    if not (now and row.after):
        return row
    before, after = row.before, row.after
    for name, key in ("subject_label", now.subject), ("object_label", now.object):
        if prefix_of(key) == "draft":
            label: dict[str, Any] = {name: getattr(now, name)}
            if before and getattr(before, name) == getattr(after, name):
                before = before._replace(**label)
            after = after._replace(**label)
    return RowChange(row.triple, before, after)


def _set(file: ReviewFile, wanted: Mapping[Triple, Review | None]) -> list[RowChange]:
    rows = [RowChange(triple, file.reviews.get(triple), review) for triple, review in wanted.items()]
    rows = [row for row in rows if not _are_same(row.before, row.after)]
    for triple, _, review in rows:
        if review:
            file.reviews[triple] = review
        else:
            del file.reviews[triple]
    return rows


def _are_same(one: Review | None, other: Review | None) -> bool:
    """In every cell, wherever they stand in the file."""
    return (one and one[:-1]) == (other and other[:-1])


def _records(workspace: Path) -> dict[int, Path]:
    paths = (workspace / UNDO_FOLDER).glob("*.json")
    return {int(name[1]): path for path in paths if (name := _RECORD_NAME.fullmatch(path.name))}
