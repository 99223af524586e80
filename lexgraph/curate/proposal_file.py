"""Proposed rolesets and the decisions on them, as files of JSON lines in the workspace.

proposals/pt.jsonl          one language's proposals in their order. `lexicon start` can make it again
proposals/decisions.jsonl   each acceptance or rejection, with what was typed for it; the last one last

The first line of each gives its format. A decision that was undone stays, so that its text is not lost.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lexgraph.archives import File
from lexgraph.curate import saving
from lexgraph.errors import InputError
from lexgraph.places import PROPOSALS_FOLDER

FORMAT_VERSION = 1

_DECISIONS = "decisions"

T = TypeVar("T")


class ProposedRole(NamedTuple):
    label: str
    description: str
    tag: str
    counterpart: str  # the origin's role
    instances: int  # of the corpus that have it
    expression: str  # its commonest grammatical function or preposition there


class Correction(NamedTuple):
    """What the lexicographer typed for a proposal. What is empty stays as it was proposed."""

    note: str = ""
    verb: str = ""
    origin: str = ""
    description: str = ""
    roles: tuple[str, ...] = ()  # `ARG0=comprador`, by the draft's labels
    counterparts: tuple[tuple[str, str], ...] = ()  # the draft's label, and the origin's
    remove: tuple[str, ...] = ()  # the origin's labels, and the numbers of examples


class ProposedRoleset(NamedTuple):
    language: str
    verb: str
    origin: str  # the id of an English roleset
    description: str
    confidence: float
    instances: int
    # The other English rolesets that are this sense of the verb: by `align`, or only by its synsets.
    paraphrases: tuple[str, ...]
    overlapping: tuple[str, ...]
    roles: tuple[ProposedRole, ...]
    examples: tuple[str, ...]  # `[ARG0 Ana] [rel comprou] [ARG1 pão]`, with the origin's labels
    evidence: str
    # The rest comes from the decisions and the graph.
    status: str = "waiting"
    roleset: str = ""  # the draft that it became, or the roleset that covers it
    correction: Correction = Correction()

    @property
    def id(self) -> str:
        return f"{self.verb}={self.origin}"

    @property
    def others(self) -> tuple[str, ...]:
        return self.paraphrases + self.overlapping

    def __repr__(self) -> str:
        return f"ProposedRoleset({self.id!r}, {self.confidence:.2f}, {self.status})"

    def as_dict(self) -> dict[str, object]:
        return {"id": self.id, **_stored(self), "status": self.status, "roleset": self.roleset or None} | {
            "note": self.correction.note
        }


class Judged(NamedTuple):
    """One proposal within a decision."""

    verb: str
    origin: str
    others: tuple[str, ...]
    correction: Correction
    draft: str = ""  # the id that it got, and the draft's revision then
    revision: str = ""

    @property
    def id(self) -> str:
        return f"{self.verb}={self.origin}"


class Decision(NamedTuple):
    """What one command or one press of a button did, and one undo takes back."""

    number: int
    language: str
    verdict: str  # accepted or rejected
    proposals: tuple[Judged, ...]
    is_undone: bool = False


def languages(workspace: Path) -> list[str]:
    names = (path.stem for path in (workspace / PROPOSALS_FOLDER).glob("[!.]*.jsonl"))
    return sorted(name for name in names if name != _DECISIONS)


def load(workspace: Path, language: str) -> list[ProposedRoleset]:
    """The result is shared: do not change it."""
    return _load(_path(workspace, language), _proposal)


def save(workspace: Path, language: str, proposals: Iterable[ProposedRoleset]) -> None:
    """Only within `saving.changing`, like the next."""
    _save(_path(workspace, language), map(_stored, proposals))


def load_decisions(workspace: Path) -> list[Decision]:
    return _load(_path(workspace, _DECISIONS), _decision)


def save_decisions(workspace: Path, decisions: Iterable[Decision]) -> None:
    def plain(judged: Judged) -> dict[str, object]:
        typed = {name: value for name, value in judged.correction._asdict().items() if value}
        return judged._asdict() | {"correction": typed}

    records = (one._asdict() | {"proposals": list(map(plain, one.proposals))} for one in decisions)
    _save(_path(workspace, _DECISIONS), records)


def _path(workspace: Path, name: str) -> Path:
    return workspace / PROPOSALS_FOLDER / f"{name}.jsonl"


def _stored(proposal: ProposedRoleset) -> dict[str, object]:
    fields = proposal._asdict() | {"roles": [role._asdict() for role in proposal.roles]}
    return {name: value for name, value in fields.items() if name not in proposal._field_defaults}


def _proposal(record: dict[str, Any]) -> ProposedRoleset:
    proposal = ProposedRoleset(**{name: _frozen(value) for name, value in record.items()})
    roles = tuple(ProposedRole(**role) for role in record["roles"])
    confidence, instances = float(proposal.confidence), int(proposal.instances)
    return proposal._replace(roles=roles, confidence=confidence, instances=instances)


def _decision(record: dict[str, Any]) -> Decision:
    def judged(fields: dict[str, Any]) -> Judged:
        correction = Correction(**{name: _frozen(value) for name, value in fields["correction"].items()})
        return Judged(**fields)._replace(others=tuple(fields["others"]), correction=correction)

    decision = Decision(**record)
    if decision.verdict not in ("accepted", "rejected"):
        raise ValueError(decision.verdict)
    return decision._replace(number=int(decision.number), proposals=tuple(map(judged, record["proposals"])))


def _frozen(value: object) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _save(path: Path, records: Iterable[Mapping[str, object]]) -> None:
    lines = (json.dumps(record, ensure_ascii=False) for record in ({"format": FORMAT_VERSION}, *records))
    saving.write(path, "".join(f"{line}\n" for line in lines).encode(errors="replace"))


def _load(path: Path, read: Callable[[dict[str, Any]], T]) -> list[T]:
    return _parsed(saving.read(path), read) if path.exists() else []


@lru_cache(maxsize=8)  # each page of the queue reads them
def _parsed(file: File, read: Callable[[dict[str, Any]], Any]) -> list[Any]:
    lines = [(number, line) for number, line in enumerate(file.data.splitlines(), 1) if line.strip()]
    records = []
    for number, line in lines:
        try:
            record = json.loads(line)
            if number != lines[0][0]:
                records.append(read(record))
            elif record["format"] > FORMAT_VERSION:
                cause = f"it is in format {record['format']}, which needs a newer lexgraph"
                raise InputError(file.name, number, cause)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(file.name, number, "not a line as lexgraph wrote it; mend it") from error
    return records
