"""The curated labels: tables of verdicts on links, on pairs of rolesets and on frames."""

from collections.abc import Iterator
from functools import lru_cache
from typing import cast, get_args

from lexgraph.ingest import table
from lexgraph.mappings import RELATIONS
from lexgraph.model import (
    Agreement,
    LabelVerdict,
    Lexicon,
    LinkLabel,
    PairLabel,
    RolesetLabel,
    RolesetRelation,
    ScenarioLabel,
)
from lexgraph.sources import Archive

# Each table of links, and the prefix of its targets' keys.
_LINK_TABLES = {"frames": "fn", "classes": "vn", "synsets": "wn", "translations": "pb"}
_CHOICES = {
    "verdict": get_args(LabelVerdict),
    "relation": (*RELATIONS, "none"),
    "chosen_by": ("chance", "doubt", "frequency"),
}


def read(archive: Archive) -> Lexicon:
    lexicon = Lexicon(versions={archive.source: archive.version or "unknown"})
    for location, cells in _rows(archive, "rolesets", "roleset", "subject", "wording", required=True):
        label = RolesetLabel(_key(cells["roleset"]), cells["subject"].upper(), cells["wording"], location)
        lexicon.roleset_labels.append(label)
    for name, prefix in _LINK_TABLES.items():
        for location, cells in _rows(archive, name, "roleset", "target", "verdict", "roles", "wording"):
            keys = _key(cells["roleset"]), f"{prefix}:{cells['target']}"
            verdict = cast(LabelVerdict, cells["verdict"])
            roles = _pairs(cells["roles"])
            lexicon.link_labels.append(LinkLabel(*keys, verdict, roles, cells["wording"], location))
    columns = "left", "right", "relation", "roles", "chosen_by", "wording"
    for location, cells in _rows(archive, "pairs", *columns):
        left, right, relation, roles_text, chosen_by, wording = map(cells.__getitem__, columns)
        known = None if relation == "none" else cast(RolesetRelation, relation)
        pair = PairLabel(_key(left), _key(right), known, _pairs(roles_text), chosen_by, wording, location)
        lexicon.pair_labels.append(pair)
    for location, cells in _rows(archive, "scenarios", "frame", "scenario", "participants", "wording"):
        frames = f"fn:{cells['frame']}", f"fn:{cells['scenario']}"
        scenario = ScenarioLabel(*frames, _pairs(cells["participants"]), cells["wording"], location)
        lexicon.scenario_labels.append(scenario)
    for location, cells in _rows(archive, "agreement", "kind", "agreed", "total"):
        agreed, total = (int(cells[name]) if cells[name].isdecimal() else -1 for name in ("agreed", "total"))
        if 0 <= agreed <= total:
            lexicon.agreement.append(Agreement(cells["kind"], agreed, total))
        else:
            archive.reject(location, "agreed and total are whole numbers, with agreed at most total")
    return lexicon


def _rows(archive: Archive, name: str, *columns: str, required: bool = False) -> Iterator[table.ParsedRow]:
    if not required and not archive.names(f"{name}.tsv"):
        return
    chosen = [column for column in columns if column in _CHOICES]
    for file in archive.files(f"{name}.tsv"):
        for row in table.rows(file, columns, archive.reject):
            for column in chosen:
                row.cells[column] = row.cells[column].lower()
                if row.cells[column] not in _CHOICES[column]:
                    archive.reject(row.location, f"the {column} is none of {', '.join(_CHOICES[column])}")
                    break
            else:
                yield row


def _key(roleset: str) -> str:
    """PropBank's ids stand bare, and any other lexicon's with its prefix."""
    return roleset if ":" in roleset else f"pb:{roleset}"


@lru_cache(maxsize=2**14)
def _pairs(text: str) -> tuple[tuple[str, str], ...]:
    return tuple([pair.partition("=")[::2] for pair in text.split()])
