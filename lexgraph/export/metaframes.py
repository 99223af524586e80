"""Metaframes as a table and as a network."""

import io
from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple

import networkx

from lexgraph.export.records import described, first
from lexgraph.graph.metaframes import RELATIONS
from lexgraph.ids import name_of, owner_of, role_key
from lexgraph.ontology.iris import Iris
from lexgraph.ontology.terms import LG
from lexgraph.spreadsheet import write_csv
from lexgraph.store.builds import Build
from lexgraph.store.parts import Part


class Row(NamedTuple):
    metaframe: str
    metarole: str
    roleset: str
    role: str
    is_subject: bool
    closeness: float
    confidence: float
    origin: str
    exception: str
    evidence: str
    paraphrase_of: str  # the roleset that stands for its group
    relations: str  # of its group to others: `converse=pb:sell.01 …`. Those not listed are siblings.


def write_table(build: Build, parts: Sequence[Part], file: BinaryIO) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    write_csv(text, Row._fields, sorted(_rows(build, parts)))
    text.detach()


def write_graphml(build: Build, parts: Sequence[Part], file: BinaryIO) -> None:
    """Rolesets have roles, which fill metaroles, which belong to metaframes.

    A roleset is also in a group of paraphrases, and the edges between groups have their relation as `kind`.
    """
    network: networkx.DiGraph[str] = networkx.DiGraph()
    for row in sorted(_rows(build, parts)):
        role, metarole = role_key(row.roleset, row.role), role_key(row.metaframe, row.metarole)
        network.add_node(row.roleset, kind="roleset", label=row.roleset)
        network.add_node(role, kind="role", label=row.role)
        network.add_node(metarole, kind="metarole", label=row.metarole)
        network.add_node(row.metaframe, kind="metaframe", label=row.metaframe)
        network.add_edge(row.roleset, role, kind="has role")
        network.add_edge(
            role,
            metarole,
            kind="fills",
            confidence=row.confidence,
            origin=row.origin,
            is_subject=row.is_subject,
        )
        network.add_edge(metarole, row.metaframe, kind="metarole of")
        group = f"{row.metaframe}/group/{row.paraphrase_of}"
        network.add_node(group, kind="paraphrase group", label=row.paraphrase_of)
        network.add_edge(row.roleset, group, kind="in group")
        for relation, _, head in (related.partition("=") for related in row.relations.split()):
            network.add_node(other := f"{row.metaframe}/group/{head}", kind="paraphrase group", label=head)
            network.add_edge(group, other, kind=relation)
    networkx.write_graphml(network, file)


def _rows(build: Build, parts: Sequence[Part]) -> Iterator[Row]:
    key, nodes = Iris(build.base).key, described(build, parts, "mf")
    for member in nodes.values():
        group = first(member, LG.paraphraseGroup)
        related = nodes.get(group, {})
        relations = " ".join(
            f"{name}={_head(key(other))}" for name in RELATIONS for other in sorted(related.get(LG[name], ()))
        )
        for binding in map(nodes.__getitem__, member.get(LG.binding, ())):
            role, metarole = key(first(binding, LG.role)), first(binding, LG.fills)
            yield Row(
                key(first(member, LG.metaframe)),
                name_of(key(metarole)),
                owner_of(role),
                name_of(role),
                metarole == first(member, LG.subjectMetarole),
                float(first(member, LG.closeness)),
                float(first(binding, LG.confidence)),
                first(binding, LG.origin).removeprefix(LG.iri),
                first(binding, LG.exception),
                first(binding, LG.evidence),
                _head(key(group)),
                relations,
            )


def _head(group: str) -> str:
    return group.partition("/group/")[2]
