"""Links as SSSOM, and metaframes as a table and as a network.

They are read from the chosen parts, so that every format leaves out the same things.
"""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO, NamedTuple

from pyoxigraph import RdfFormat, parse

from lexgraph.graph.links import shown_origin
from lexgraph.graph.metaframes import RELATIONS
from lexgraph.ids import name_of, owner_of, role_key, shown_id
from lexgraph.model import ACCEPTED
from lexgraph.ontology import sssom
from lexgraph.ontology.iris import Iris
from lexgraph.ontology.terms import DCT, LG
from lexgraph.spreadsheet import write_csv
from lexgraph.store.builds import Build
from lexgraph.store.parts import Part

Properties = dict[str, list[str]]


def described(build: Build, parts: Iterable[Part], prefix: str) -> dict[str, Properties]:
    """By IRI, the values of everything whose key has this prefix."""
    wanted = re.compile(b"^<" + re.escape(f"{build.base}{prefix}/".encode()) + b".*\n", re.MULTILINE)
    found: dict[str, Properties] = {}
    for lines in _matching(build, parts, wanted):
        for subject, predicate, value, _ in parse(lines, RdfFormat.N_TRIPLES, lenient=True):
            found.setdefault(subject.value, {}).setdefault(str(predicate), []).append(value.value)
    return found


def _matching(build: Build, parts: Iterable[Part], wanted: re.Pattern[bytes]) -> Iterator[bytes]:
    for part in parts:
        for chunk in build.chunks(part):
            yield b"".join(wanted.findall(chunk))


def first(properties: Properties, predicate: str) -> str:
    return properties.get(predicate, [""])[0]


_JUSTIFICATIONS = {
    "stated": "UnspecifiedMatching",
    "curated": "UnspecifiedMatching",
    "inferred": "CompositeMatching",
    "reviewed": "MappingReview",
}


def write_sssom(build: Build, parts: Sequence[Part], file: BinaryIO) -> None:
    """Links and direct mappings. What is contradicted, rejected or unrelated is marked `Not`.

    Suggestions are left out: SSSOM has no way to say that a row is neither claimed nor denied.
    """
    iris = Iris(build.base)
    datasets = described(build, [part for part in parts if part.graph == "metadata"], "source").values()
    credits = [
        f"{first(dataset, DCT.title)} {first(dataset, LG.version)} ({first(dataset, DCT.rights)})"
        for dataset in datasets
        if LG.version in dataset
    ]
    metadata = {
        "mapping_set_id": iris.iri("dataset:lexgraph"),
        "mapping_set_title": "lexgraph's stated, curated (model-labelled), inferred and reviewed mappings",
        "mapping_set_description": f"Each source keeps its own licence: {'; '.join(credits)}.",
    }
    links = described(build, parts, "link")
    text = io.TextIOWrapper(file, "utf-8", newline="")
    claimed = (iri for iri in sorted(links) if first(links[iri], LG.status) != f"{LG.iri}suggested")
    rows = chain((_row(iris, links[iri]) for iri in claimed), _direct_rows(build, parts))
    sssom.write_sssom(text, rows, iris, metadata)
    text.detach()


def _row(iris: Iris, link: Properties) -> sssom.Row:
    subject, target = iris.key(first(link, LG.subject)), iris.key(first(link, LG.object))
    relation, origin, status = (
        first(link, term).removeprefix(LG.iri) for term in (LG.relation, LG.origin, LG.status)
    )
    sources = ", ".join(sorted({shown_id(iris.key(source)) for source in link[LG.source]}))
    sources = "model-labelled" if origin == "curated" else sources
    return sssom.Row(
        subject,
        relation,
        target,
        _JUSTIFICATIONS[origin],
        float(first(link, LG.confidence)) if LG.confidence in link else None,
        status != "accepted",
        f"{origin} ({sources}), {status}. {first(link, LG.evidence)}",
        shown_id(subject),
        shown_id(target),
    )


def _direct_rows(build: Build, parts: Sequence[Part]) -> Iterator[sssom.Row]:
    """For each direct mapping, a row for the two rolesets and one for each pair of their roles."""
    key = Iris(build.base).key
    mappings, answers, pairs = (described(build, parts, name) for name in ("mapping", "answer", "pair"))

    def row(subject: str, relation: str, target: str, about: Properties, why: str) -> sssom.Row:
        origin = first(about, LG.origin).removeprefix(LG.iri)
        confidence = float(first(about, LG.confidence)) if LG.confidence in about else None
        said = f"{shown_origin(origin)}. {why}".strip()
        ends = shown_id(subject), shown_id(target)
        return sssom.Row(subject, relation, target, _JUSTIFICATIONS[origin], confidence, False, said, *ends)

    for _, mapping in sorted(mappings.items()):
        left, right = key(first(mapping, LG.left)), key(first(mapping, LG.right))
        answer = answers[first(mapping, LG.answer)]
        own = [pairs[iri] for iri in sorted(answer.get(LG.pair, ()))]
        whole = row(
            left, first(answer, LG.rolesetRelation) or "related", right, answer, first(answer, LG.evidence)
        )
        if whole.confidence is not None and whole.confidence < ACCEPTED:
            continue
        yield whole._replace(negated=not own)
        for pair in own:
            roles = (
                role_key(left, first(pair, LG.leftArgument)),
                role_key(right, first(pair, LG.rightArgument)),
            )
            yield row(roles[0], "sameParticipant", roles[1], pair, "")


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
    import networkx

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
