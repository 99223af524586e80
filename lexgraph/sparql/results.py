"""A query's whole result, as rows of Python values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast, overload

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    parse,
    parse_query_results,
)

from lexgraph.errors import QueryError
from lexgraph.ontology.terms import VOCABULARIES, XSD, Iris
from lexgraph.sparql.child import convert
from lexgraph.tabular import Cells, Row, Tabular, row_class

if TYPE_CHECKING:
    import rdflib

# Media types by the names that `--format` and `?format=` take. The first of each is the default.
RESULT_FORMATS = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
RDF_FORMATS = {
    "turtle": "text/turtle",
    "json": "application/ld+json",
    "ntriples": "application/n-triples",
    "xml": "application/rdf+xml",
}
_NATURAL: dict[str, Callable[[str], object]] = {
    XSD.iri + "integer": int,
    XSD.iri + "decimal": float,
    XSD.iri + "double": float,
    XSD.iri + "float": float,
    XSD.iri + "boolean": lambda value: value in ("true", "1"),
}


class Iri(str):
    """An IRI in full, as opposed to a literal's text."""


class Tagged(str):
    """A literal's text, with its language tag as `language`."""

    language = ""


class Result(Sequence[Row], Tabular):
    """`kind` is `solutions`, `boolean` or `triples`. An ASK's result is true or false, and has one row."""

    def __init__(self, kind: str, lines: bytes, iris: Iris) -> None:
        self.kind, self._lines, self._iris = kind, lines, iris

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        return self._rows[index]

    def __bool__(self) -> bool:
        return self._lines.strip() == b"true" if self.kind == "boolean" else len(self) > 0

    def __repr__(self) -> str:
        return f"Result({bool(self) if self.kind == 'boolean' else f'{len(self)} rows of {self.columns}'})"

    @cached_property
    def columns(self) -> list[str]:
        if self.kind == "solutions":
            return [variable.value for variable in self._solutions().variables]
        return ["answer"] if self.kind == "boolean" else ["subject", "predicate", "object"]

    def cells(self) -> Cells:
        return self.columns, ([self.short(value) for value in row] for row in self)

    def cells_with_languages(self) -> Cells:
        """A column whose texts differ in their language tags is followed by one of those tags."""
        mixed = [
            len({getattr(row[n], "language", "") for row in self if type(row[n]) in (str, Tagged)}) > 1
            for n in range(len(self.columns))
        ]

        def widened(values: Iterable[object], tags: Iterable[object]) -> list[Any]:
            both = zip(values, tags, mixed, strict=True)
            return [cell for value, tag, is_mixed in both for cell in (value, tag)[: 1 + is_mixed]]

        return widened(self.columns, (f"{name} language" for name in self.columns)), (
            widened(map(self.short, row), (getattr(value, "language", None) for value in row)) for row in self
        )

    def as_dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self]

    def short(self, value: object) -> object:
        """An IRI as its prefixed name, where it has one. Any other value as it is."""
        return prefixed_name(self._iris, value) if isinstance(value, Iri) else value

    def serialize(self, media_type: str) -> bytes:
        """In a SPARQL result format or, for triples, an RDF one."""
        return convert(self.kind, self._lines, media_type, self._iris.prefixes())

    def to_rdflib(self) -> rdflib.Graph:
        import rdflib

        if self.kind != "triples":
            raise QueryError("only the result of a CONSTRUCT or a DESCRIBE is a graph")
        graph = rdflib.Graph()
        for prefix, iri in self._iris.prefixes().items():
            graph.bind(prefix, iri, replace=True)
        return graph.parse(data=self._lines, format="nt")

    def _solutions(self) -> QuerySolutions:
        return cast(QuerySolutions, parse_query_results(self._lines, QueryResultsFormat.TSV))

    @cached_property
    def _rows(self) -> list[Row]:
        row = row_class(tuple(self.columns))
        if self.kind == "boolean":
            return [row([bool(self)])]
        if self.kind == "triples":
            triples = dict.fromkeys(quad.triple for quad in parse(self._lines, RdfFormat.N_TRIPLES))
            return [row(map(_natural, cast(Iterable[object], triple))) for triple in triples]
        return [row(map(_natural, solution)) for solution in self._solutions()]


def prefixed_name(iris: Iris, iri: str) -> str:
    """The IRI itself where it has none."""
    if iri.startswith(iris.base):
        return iris.key(iri)
    return next(
        (f"{p}:{iri[len(start) :]}" for p, start in VOCABULARIES.items() if iri.startswith(start)), iri
    )


def _natural(term: object) -> object:
    if isinstance(term, Literal):
        if natural := _NATURAL.get(term.datatype.value):
            with suppress(ValueError):
                return natural(term.value)
        if not term.language:
            return term.value
        tagged = Tagged(term.value)
        tagged.language = term.language
        return tagged
    if isinstance(term, NamedNode):
        return Iri(term.value)
    return None if term is None else str(term)
