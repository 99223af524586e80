"""Millions of triples in little memory: a table of their terms' hashes, and a way back to their text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import pyarrow
import pyarrow.compute
from pyoxigraph import RdfFormat, parse
from rdflib.term import Node

from lexgraph.errors import LexgraphError
from lexgraph.ontology.terms import LG, RDF, XSD
from lexgraph.sparql.rdflib_view import to_rdflib

Chunks = Callable[[], Iterable[bytes]]  # whole lines of N-Triples, with single spaces between the terms

_MEMORY = "600MB"  # beyond which DuckDB works on disk


class Fault(NamedTuple):
    check: str  # shapes or ontology
    node: str
    property: str
    message: str
    nodes: int  # how many have this fault, of which `node` is one


class Table:
    """`triples` has the hashes `s`, `p` and `o`, and what is needed of a literal without its text.

    `form` is the hash of its datatype or language, and for a number also of its shape, which tells whether it
    is well formed. `names` has the text of each property, class and term of ours, `forms` one literal of each
    form, and `blanks` the subjects that are blank nodes.
    """

    def __init__(self, chunks: Chunks, folder: Path) -> None:
        self._chunks = chunks
        self._db = duckdb.connect(
            config={"memory_limit": _MEMORY, "temp_directory": str(folder), "preserve_insertion_order": False}
        )
        self.run("SET enable_progress_bar = false")
        # DuckDB's own hash gives one value to some IRIs that differ in two places.
        self.run("CREATE MACRO id(term) AS md5_number_lower(term)")
        self.run("CREATE TABLE triples (s UBIGINT, p UBIGINT, o UBIGINT, form UBIGINT, number DOUBLE)")
        self.run("CREATE TABLE forms (p VARCHAR, form UBIGINT, example VARCHAR)")
        self.run("CREATE TABLE names (name VARCHAR)")
        self.run("CREATE TABLE blanks (node UBIGINT)")
        for _ in self._each_chunk():
            self.run(
                f"""CREATE OR REPLACE TEMP TABLE formed AS
                SELECT *, if(is_typed, try_cast(split_part(o, '"', 2) AS DOUBLE), NULL) AS number, hash(
                    CASE WHEN o[1] != '"' THEN o[1] WHEN ends_with(o, '"') THEN '"'
                         WHEN NOT is_typed THEN string_split(o, '"')[-1]
                         WHEN ends_with(o, '{XSD.integer}') OR ends_with(o, '{XSD.decimal}')
                         THEN regexp_replace(o, '[0-9]+', '0', 'g') ELSE o END) AS form
                FROM (SELECT *, starts_with(o, '"') AND ends_with(o, '>') AS is_typed FROM chunk)"""
            )
            self.run(
                """INSERT INTO triples SELECT id(s), known, id(o), form, number
                FROM formed JOIN (SELECT p, id(p) AS known FROM (SELECT DISTINCT p FROM formed)) USING (p)"""
            )
            self.run("INSERT INTO forms SELECT p, form, min(o) FROM formed GROUP BY p, form")
            self.run(
                "INSERT INTO names SELECT DISTINCT o FROM formed WHERE p = ? OR starts_with(o, ?)",
                *(RDF.type, f"<{LG.iri}"),
            )
            self.run("INSERT INTO blanks SELECT DISTINCT id(s) FROM formed WHERE starts_with(s, '_')")
        self.run(
            "CREATE OR REPLACE TABLE forms AS SELECT p, form, min(example) AS example FROM forms GROUP BY ALL"
        )
        self.run("CREATE OR REPLACE TABLE names AS SELECT name FROM names UNION SELECT p FROM forms")
        self.run(
            """CREATE TABLE kinds AS SELECT s AS node, hash(sum(DISTINCT o)) AS kind
            FROM triples WHERE p = id(?) GROUP BY s""",
            RDF.type,
        )

    def close(self) -> None:
        self._db.close()

    def run(self, query: str, *parameters: object) -> list[tuple[Any, ...]]:
        try:
            return self._db.execute(query, parameters).fetchall()
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            cause = str(error).partition("\n")[0]
            raise LexgraphError(
                f"too little room to validate ({cause}): set TMPDIR to a larger disk"
            ) from error
        except RuntimeError as error:
            if str(error) != "Query interrupted":  # which is what DuckDB makes of Ctrl-C
                raise
            raise KeyboardInterrupt from None

    def find(self, query: str) -> Iterator[tuple[Any, ...]]:
        """Read the text again. The query finds each piece of it in `chunk`, with the columns s, p and o."""
        for _ in self._each_chunk():
            yield from self.run(query)

    def _each_chunk(self) -> Iterator[None]:
        for chunk in filter(None, self._chunks()):
            text = pyarrow.array([chunk], pyarrow.large_string())
            lines = pyarrow.compute.split_pattern(text, " .\n").values[:-1]
            terms = pyarrow.compute.split_pattern(lines, " ", max_splits=2)
            columns = {name: pyarrow.compute.list_element(terms, n) for n, name in enumerate("spo")}
            self._db.register("chunk", pyarrow.table(columns))
            yield


def among(terms: Iterable[str], function: str = "id") -> str:
    """SQL for `IN`, with the terms' hashes or, given no function, their text."""
    quoted = ("'" + term.replace("'", "''") + "'" for term in sorted(terms))
    return f"({', '.join(f'{function}({term})' for term in quoted) or 'NULL'})"


def as_rdflib(triples: Iterable[Sequence[str]]) -> Iterator[tuple[Node, Node, Node]]:
    """From the terms' text. A blank node keeps its label."""
    lines = "".join(f"{' '.join(triple)} .\n" for triple in triples)
    for subject, predicate, value, _ in parse(lines, RdfFormat.N_TRIPLES, lenient=True):
        yield to_rdflib(subject), to_rdflib(predicate), to_rdflib(value)
