"""Labelled text as a store of its own, for queries over it."""

from collections.abc import Iterable
from pathlib import Path

from pyoxigraph import RdfFormat, Store

from lexgraph.annotations.files import InputFile
from lexgraph.errors import InputError
from lexgraph.ontology.iris import Iris
from lexgraph.sparql.connection import Connection, Result


class Texts(Connection):
    """Turtle or N-Triples files, in memory."""

    def __init__(self, paths: Iterable[Path], iris: Iris) -> None:
        self.iris = iris
        self._store = Store()
        for file in map(InputFile, paths):
            try:
                self._store.load("\n".join(file.lines()), RdfFormat.TURTLE)
            except SyntaxError as error:
                cause = f"not Turtle, which `lexgraph label --format turtle` writes ({error.msg})"
                raise InputError(file.name, error.lineno or 0, cause) from error

    def query(self, text: str) -> Result:
        return self._store.query(text)
