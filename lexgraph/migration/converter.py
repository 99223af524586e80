"""Conversions from one earlier release, answered from the graph."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lexgraph.annotations.amr import roleset_spellings
from lexgraph.annotations.releases import release_name
from lexgraph.errors import GraphError, LexgraphError, UnknownIdError
from lexgraph.graph import GraphReader
from lexgraph.graph.extracts import Inventory
from lexgraph.ids import id_of
from lexgraph.migration.convert import HISTORY, Conversion, convert_use, is_recorded
from lexgraph.model import FormerRoleset
from lexgraph.text import clean

RELEASES = ("1.0", "2.1.5", "2.2.9", "3.1")


class Successor(NamedTuple):
    old_id: str
    pos: str  # of the old roleset; empty from 3.1 on
    id: str  # empty when there is none
    arguments: tuple[tuple[str, str], ...]  # (old, new or empty when deleted); an ambiguous one has several
    evidence: str


class Converter:
    """From `release` to `target`, the PropBank that the graph holds."""

    def __init__(self, graph: GraphReader, release: str) -> None:
        self._inventory = Inventory(graph)
        self._inventory.require("pb")
        self.release = release_name(release)
        self.target = self._inventory.versions["propbank"]
        earlier = RELEASES[: RELEASES.index(self.target)] if self.target in RELEASES else RELEASES
        if self.release not in earlier:
            known = (
                f"the releases before it are {', '.join(earlier)}" if earlier else "no release is before it"
            )
            cause = f"the graph holds PropBank {self.target}, and {known}"
            raise LexgraphError(f"cannot migrate from {release!r}: {cause}")
        if self.release != "3.1" and HISTORY not in self._inventory.versions:
            cause = f"migrating from {self.release} needs the role histories, which the graph lacks"
            raise GraphError(f"{cause}; run `lexgraph build` with the source {HISTORY}")
        self._conversions: dict[tuple[str, tuple[str, ...], str], Conversion] = {}

    def successors(self, id: str) -> list[Successor]:
        """All that an id became. It may be written `run.02`, `run-02`, or `run.02-n` for the noun alone."""
        match = re.fullmatch(r"(?:pb:)?(.*?)(?:-([vnj]))?", clean(id), re.DOTALL)
        spelt, pos = match.groups("") if match else (id, "")
        old = self.known_spelling([spelt, spelt.lower(), *roleset_spellings(spelt.lower())])
        found = [
            Successor(old, f.pos, id_of(f.current), f.arguments if is_recorded(f) else (), f.evidence)
            for f in self._formers(old)
            if not (pos and f.pos) or pos == f.pos
        ]
        if not found:
            others = sorted({former.release for former in self._inventory.formers(old)} - {self.release})
            advice = f"that id is in {', '.join(others)}" if others else "try `lexgraph search`"
            raise UnknownIdError(f"no roleset {id.strip()} is recorded for PropBank {self.release}; {advice}")
        return found

    def convert(self, id: str, labels: Iterable[str] = (), pos: str = "") -> Conversion:
        """One use of a roleset, with these arguments. `pos` (v, n or j) is the predicate's, if known."""
        use = id, tuple(labels), pos
        if use not in self._conversions:
            self._conversions[use] = convert_use(self._formers(id), id, self.release, use[1], pos)
        return self._conversions[use]

    def known_spelling(self, spellings: list[str]) -> str:
        """The first that the release had, or else the first."""
        return next((id for id in spellings if self._formers(id)), spellings[0])

    def _formers(self, id: str) -> list[FormerRoleset]:
        return [former for former in self._inventory.formers(id) if former.release == self.release]
