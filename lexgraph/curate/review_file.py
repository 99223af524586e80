"""`reviews.sssom.tsv`: a row for each verdict, sorted so that it is good to diff."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, get_args
from urllib.parse import unquote

from lexgraph.archives import File
from lexgraph.curate import relations, saving
from lexgraph.curate.labels import has_changed
from lexgraph.curate.saving import UNWRITABLE
from lexgraph.errors import InputError
from lexgraph.ids import SOURCE_OF, id_of, prefix_of, whole_of
from lexgraph.ingest import table
from lexgraph.model import Location, Relation
from lexgraph.ontology import sssom
from lexgraph.ontology.iris import Iris
from lexgraph.ontology.provenance import DATASET
from lexgraph.places import PathLike, workspace_folder
from lexgraph.spreadsheet import inert

FILE_NAME = "reviews.sssom.tsv"
FORMAT_VERSION = 1

_FORMAT = re.compile(r"lexgraph_review_format=(\d+)", re.I)
_EXPORT = re.compile(rf"mapping_set_id: \S+/{DATASET.replace(':', '/')}\b")
_REQUIRED = ("subject_id", "predicate_id", "predicate_modifier", "object_id")
_MORE_COLUMNS = ("subject_source_version", "object_source_version", "mapping_date")
_MISPLACED = "lexgraph_misplaced"
_KNOWN_COLUMNS = {*sssom.COLUMNS, *_MORE_COLUMNS, _MISPLACED}
_RELATIONS = {name.lower(): name for name in (*get_args(Relation), relations.SAME_PARTICIPANT)}

Triple = tuple[str, str, str]


class Review(NamedTuple):
    """A verdict on a link or on two aligned roles, and what its ends were when it was given."""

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
        """`gone` or `changed`, with a message, if an end is no longer what was reviewed."""
        ends = (
            (self.subject, self.subject_label, self.subject_release),
            (self.object, self.object_label, self.object_release),
        )
        for key, then, release in ends:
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
        """Under the roleset, class or frame of each end."""
        found: dict[str, list[Review]] = {}
        for review in self.reviews.values():
            for owner in set(map(whole_of, (review.subject, review.object))):
                found.setdefault(owner, []).append(review)
        return found

    def revision(self, triples: Iterable[Triple]) -> str:
        found = map(self.reviews.get, triples)
        return saving.revision(
            [review and (review.accepted, review.note, review.misplaced) for review in found]
        )


def current(workspace: Path) -> ReviewFile:
    """The file as it is now, parsed once for each state of it. Not to be changed."""
    try:
        status = (workspace / FILE_NAME).stat()
    except OSError:
        return load(workspace)
    return _cached(workspace, status.st_ino, status.st_ctime_ns, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1)
def _cached(workspace: Path, *state: int) -> ReviewFile:
    return load(workspace)


def check_is_not_reviews(path: Path, workspace: PathLike | None) -> None:
    """Refuse an output in the reviews' place, even while there are none."""
    folder = workspace_folder(workspace)
    if path.resolve() == (folder / FILE_NAME).resolve():
        raise InputError(str(path), 0, "is where the workspace keeps your reviews; choose another name")


def load(workspace: Path) -> ReviewFile:
    path = workspace / FILE_NAME
    return parse(saving.read(path)) if path.exists() or path.is_symlink() else ReviewFile()


def parse(file: File) -> ReviewFile:
    if not file.data.strip():
        return ReviewFile()
    names = re.search(rb"(?im)^[^#\n]*subject.id", file.data)
    header = file.data[: names.start() if names else 0].decode("utf-8-sig", "replace")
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


def _merged(earlier: Review, later: Review) -> Review:
    """Two rows with one verdict on one link, as one row with all that was typed in either."""

    def joined(*texts: str) -> str:
        return "; ".join(dict.fromkeys(filter(None, texts)))

    first, second = dict(earlier.own_cells), dict(later.own_cells)
    own = tuple((name, joined(first.get(name, ""), second.get(name, ""))) for name in first | second)
    blanks = {name: getattr(earlier, name) for name, value in later._asdict().items() if value in ("", None)}
    return later._replace(**blanks)._replace(note=joined(earlier.note, later.note), own_cells=own)


def _review(row: table.Row) -> Review:
    cells = {name: _as_typed(cell) for name, cell in row.cells.items()}
    subject, target = (_key(cells[name], row.location) for name in ("subject_id", "object_id"))
    relation = _RELATIONS.get(cells["predicate_id"].lower().removeprefix("lg:"))
    if relation is None:
        raise InputError(*row.location, f"{cells['predicate_id']!r} is no relation, such as lg:frameElement")
    if relation not in relations.possible(subject, target):
        raise InputError(*row.location, f"lg:{relation} cannot lead from {subject} to {target}")
    modifier = cells["predicate_modifier"].lower()
    if modifier not in ("", "not"):
        raise InputError(*row.location, f"predicate_modifier is {modifier!r}: write Not, or nothing")
    triple = relations.canonical(subject, relation, target)
    first, second = ("subject", "object") if triple[0] == subject else ("object", "subject")
    own = [(name, cell) for name, cell in cells.items() if name not in _KNOWN_COLUMNS]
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
        own_cells=tuple((name, cell) for name, cell in own if cell),
        misplaced=_misplaced(cells.get(_MISPLACED, ""), triple, row.location),
        line=row.location.line,
    )


def _misplaced(cell: str, triple: Triple, location: Location) -> str:
    if not cell:
        return ""
    if triple[1] != relations.SAME_PARTICIPANT:
        raise InputError(*location, f"{_MISPLACED} is for two aligned roles, not for lg:{triple[1]}")
    if (key := _key(cell, location)) not in triple:
        raise InputError(*location, f"{_MISPLACED} is {cell!r}: write {triple[0]}, {triple[2]}, or nothing")
    return key


def _as_typed(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    typed = cell[1:] if cell[:1] == "'" and inert(cell[1:]) == cell else cell
    return " ".join(UNWRITABLE.sub(" ", typed).split())


def _key(curie: str, location: Location) -> str:
    key = f"{prefix_of(curie).strip().lower()}:{unquote(id_of(curie)).strip()}"
    if prefix_of(key) not in SOURCE_OF or not id_of(key):
        raise InputError(*location, f"{curie!r} is not an id with a prefix, such as pb:buy.01")
    return key


def _confidence(cell: str, location: Location) -> float | None:
    if cell and not re.fullmatch(r"0?[.,]\d+|0|1([.,]0*)?", cell):
        raise InputError(*location, f"the confidence {cell!r} is not a number from 0 to 1")
    return float(cell.replace(",", ".")) if cell else None


def save(workspace: Path, file: ReviewFile) -> None:
    saving.write(workspace / FILE_NAME, serialise(file.reviews.values(), file.header))


def serialise(reviews: Iterable[Review], header: str = "") -> bytes:
    ordered = sorted(reviews, key=lambda review: review.triple)
    own_columns = sorted({name for review in ordered for name, _ in review.own_cells})
    has_misplaced = any(review.misplaced for review in ordered)
    rows = (_row(review, has_misplaced, own_columns) for review in ordered)
    metadata = {"mapping_set_id": "https://w3id.org/lexgraph/reviews", **_metadata(header)}
    others = [pair for pair in str(metadata.get("other", "")).split("|") if pair and not _FORMAT.search(pair)]
    metadata["other"] = "|".join([f"lexgraph_review_format={FORMAT_VERSION}", *others])
    text = io.StringIO()
    sssom.write_sssom(
        text, rows, Iris(), metadata, (*_MORE_COLUMNS, *[_MISPLACED] * has_misplaced, *own_columns)
    )
    return text.getvalue().encode()


def _row(review: Review, has_misplaced: bool, own_columns: list[str]) -> sssom.Row:
    misplaced = [review.misplaced and sssom.curie(Iris(), review.misplaced)] if has_misplaced else []
    own = (dict(review.own_cells).get(name, "") for name in own_columns)
    return sssom.Row(
        *review.triple,
        justification="ManualMappingCuration",
        confidence=review.confidence,
        negated=not review.accepted,
        comment=review.note,
        subject_label=review.subject_label,
        object_label=review.object_label,
        more=(review.subject_release, review.object_release, review.date, *misplaced, *own),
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
