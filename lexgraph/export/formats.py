"""The graph as files for other tools: RDF, links as SSSOM, and metaframes as a table or a network.

Every format is read from the same chosen parts of the build, and so leaves out the same things.
The RDF formats begin with the ontology.
"""

import gzip
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from pyoxigraph import RdfFormat, parse, serialize

from lexgraph.errors import LexgraphError
from lexgraph.export.choosing import Chosen, chosen_parts, distinct_chunks, report
from lexgraph.export.subset import subset
from lexgraph.files import output, write_csv
from lexgraph.graph import GraphReader
from lexgraph.graph.links import Link, Source, shown_origin
from lexgraph.graph.metaframes import Membership, StoredAnswer
from lexgraph.graph.node import Node
from lexgraph.ids import role_key, shown_id
from lexgraph.ontology import sssom
from lexgraph.ontology.schema import ONTOLOGY, schema_lines
from lexgraph.ontology.terms import DATASET, LG, VOCABULARIES, Iris
from lexgraph.precedence import is_weak, weakest
from lexgraph.store.parts import Part, Triples

_JUSTIFICATIONS = {
    "stated": "UnspecifiedMatching",
    "curated": "UnspecifiedMatching",
    "inferred": "CompositeMatching",
    "reviewed": "MappingReview",
}


def write_sssom(triples: Triples, parts: Sequence[Part], file: BinaryIO) -> None:
    """Links and direct mappings. What is contradicted, rejected or unrelated is marked `Not`.

    Suggestions are left out: SSSOM has no way to say that a row is neither claimed nor denied.
    """
    chosen = Chosen(triples, parts, "source:", "link:", "mapping:", "answer:")
    credits = [f"{s.title} {s.version} ({s.licence})" for s in chosen.each("source", Source, LG.version)]
    metadata = {
        "mapping_set_id": chosen.iris.iri(DATASET),
        "mapping_set_title": "lexgraph's stated, curated (model-labelled), inferred and reviewed mappings",
        "mapping_set_description": f"Each source keeps its own licence: {'; '.join(credits)}.",
    }
    text = io.TextIOWrapper(file, "utf-8", newline="")
    sssom.write_sssom(text, chain(_link_rows(chosen), _direct_rows(chosen)), chosen.iris, metadata)
    text.detach()


def _link_rows(chosen: Chosen) -> Iterator[sssom.MappingRow]:
    for link in chosen.each("link", Link, LG.status):
        if link.status != "suggested":
            sources = "model-labelled" if link.origin == "curated" else ", ".join(link.sources)
            comment = f"{link.origin} ({sources}), {link.status}. {link.evidence}"
            triple = link.subject_key, link.relation, link.object_key
            yield _mapping(*triple, link.origin, link.confidence, not link.holds, comment)


def _direct_rows(chosen: Chosen) -> Iterator[sssom.MappingRow]:
    """For each direct mapping, a row for the two rolesets and one for each pair of their roles."""
    answer = cache(partial(StoredAnswer, chosen))
    for node in chosen.each("mapping", Node, LG.answer):
        mapping = answer(node.first(LG.answer)).between(node.key_at(LG.left), node.key_at(LG.right))
        left, right, pairs = mapping.left, mapping.right, mapping.pairs
        if pairs and is_weak(pairs):
            continue
        confidence = max((pair.confidence for pair in pairs), default=None)
        origin = mapping.origin
        if origin == "reviewed" and pairs:  # a verdict on one pair is none on the relation
            origin, confidence = weakest(p.origin for p in pairs), min(p.confidence for p in pairs)
        comment = f"{shown_origin(origin)}. {mapping.evidence}"
        yield _mapping(left, mapping.relation or "related", right, origin, confidence, not pairs, comment)
        for pair in pairs:
            triple = role_key(left, pair.left), "sameParticipant", role_key(right, pair.right)
            yield _mapping(*triple, pair.origin, pair.confidence, False, f"{shown_origin(pair.origin)}.")


def _mapping(
    subject: str,
    relation: str,
    target: str,
    origin: str,
    confidence: float | None,
    negated: bool,
    comment: str,
) -> sssom.MappingRow:
    labels = shown_id(subject), shown_id(target)
    return sssom.MappingRow(
        subject, relation, target, _JUSTIFICATIONS[origin], confidence, negated, comment, *labels
    )


class _BindingRow(NamedTuple):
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


def write_table(triples: Triples, parts: Sequence[Part], file: BinaryIO) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    write_csv(text, _BindingRow._fields, sorted(_rows(triples, parts)))
    text.detach()


def write_graphml(triples: Triples, parts: Sequence[Part], file: BinaryIO) -> None:
    """Rolesets have roles, which fill metaroles, which belong to metaframes.

    A roleset is also in a group of paraphrases, and the edges between groups have their relation as `kind`.
    """
    import networkx

    network: networkx.DiGraph[str] = networkx.DiGraph()
    for row in sorted(_rows(triples, parts)):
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


def _rows(triples: Triples, parts: Sequence[Part]) -> Iterator[_BindingRow]:
    for member in Chosen(triples, parts, "mf:").each("mf", Membership, LG.roleset):
        relations = " ".join(f"{relation}={head}" for head, relation in member.group_relations.items())
        metaframe, roleset = member.metaframe_key, member.roleset_key
        for b in member.bindings:
            yield _BindingRow(
                *(metaframe, b.metarole, roleset, b.role, b.metarole == member.subject, member.closeness),
                *(b.confidence, b.origin, b.exception, b.evidence, member.paraphrase_of, relations),
            )


_ESCAPE = re.compile(rb"\\(?:([bfu])|.)")


def write_nquads(triples: Triples, parts: Sequence[Part], file: BinaryIO) -> None:
    file.write(schema_lines().replace(b" .\n", f" <{ONTOLOGY}> .\n".encode()))
    for part in parts:
        ending = f" {Iris(triples.base).term(f'source:{part.graph}')} .\n".encode()
        # A line break inside a literal is escaped, so each one in the file ends a triple.
        file.writelines(chunk.replace(b" .\n", ending) for chunk in triples.chunks(part))


def write_ntriples(triples: Triples, parts: Sequence[Part], file: BinaryIO) -> None:
    file.writelines(chain([schema_lines()], distinct_chunks(triples, parts)))


def write_syntax(syntax: RdfFormat, triples: Triples, parts: Sequence[Part], file: BinaryIO) -> None:
    pieces: Iterable[bytes] = chain([schema_lines()], distinct_chunks(triples, parts))
    if syntax == RdfFormat.RDF_XML:
        pieces = map(_fit_for_xml, pieces)
    parsed = chain.from_iterable(parse(piece, RdfFormat.N_TRIPLES, lenient=True) for piece in pieces)
    # Instances stay whole IRIs: parsers disagree on the dots and slashes in their prefixed names.
    serialize(parsed, file, syntax, prefixes=VOCABULARIES)


def _fit_for_xml(chunk: bytes) -> bytes:
    for escape in _ESCAPE.finditer(chunk):
        if escape[1]:
            subject = chunk[chunk.rfind(b"\n", 0, escape.start()) + 1 :].partition(b" ")[0].decode()
            raise LexgraphError(f"XML cannot hold the control character in {subject}: export another format")
    return chunk


FORMATS: dict[str, Callable[[Triples, Sequence[Part], BinaryIO], None]] = {
    ".nq": write_nquads,
    ".nt": write_ntriples,
    ".ttl": partial(write_syntax, RdfFormat.TURTLE),
    ".jsonld": partial(write_syntax, RdfFormat.JSON_LD),
    ".rdf": partial(write_syntax, RdfFormat.RDF_XML),
    ".tsv": write_sssom,
    ".csv": write_table,
    ".graphml": write_graphml,
}
# N-Triples repeats itself so much that higher levels are not worth their time.
_GZIP_LEVEL = 3


def write_file(path: Path, write: Callable[[BinaryIO], object], command: str, force: bool) -> None:
    """Compressed if its name says so."""
    try:
        with output(path, command=command, force=force) as file:
            if path.name.lower().endswith(".gz"):
                with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as compressed:
                    write(cast(BinaryIO, compressed))
            else:
                write(file)
    except OSError as error:
        raise LexgraphError(f"cannot write {path}: {error.strerror or error}") from error


def export(
    graph: GraphReader,
    triples: Triples,
    path: Path,
    only: Iterable[str] | str | None,
    corpora: Iterable[str],
    about: Sequence[str] | None,
    notes: bool,
    force: bool,
) -> None:
    write = FORMATS.get(extension(path))
    if not write:
        raise LexgraphError(
            f"{path}: unknown format; end the name with {', '.join(FORMATS)}, and .gz if you like"
        )
    parts = chosen_parts(triples, only, list(corpora), notes)
    written = triples if about is None else subset(graph, triples, parts, about)
    held = parts if about is None else written.parts
    write_file(path, partial(write, written, held), "export", force)
    report(triples, parts, {name for part in held for name in part.reveals})


def extension(path: Path) -> str:
    """The one that names its format, before any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
