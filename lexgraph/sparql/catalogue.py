"""The queries in `queries/`. A file opens with its question, then a line for each parameter:

# Which roles has a class?
# @param verb_class class give-13.1-1
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from lexgraph import places
from lexgraph.errors import QueryError
from lexgraph.sparql.binding import numeric_variables
from lexgraph.sparql.connection import Connection, Term
from lexgraph.sparql.lexer import tokens
from lexgraph.sparql.parameters import TYPES, Parameter, term_of

_PARAMETER = re.compile(r"^#[ \t]*@param[ \t]+[?$]?(\w+)[ \t]+(\S+)(.*)", re.MULTILINE)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"[+-]?([0-9]{1,18}|[0-9]{0,18}\.[0-9]{1,18})")
_XSD_DECIMAL = NamedNode("http://www.w3.org/2001/XMLSchema#decimal")
_NAME = re.compile(r"[\w./\\-]+")


class Query(NamedTuple):
    """`name` and `question` are empty for a user's own query."""

    name: str
    question: str
    parameters: tuple[Parameter, ...]
    text: str

    @property
    def examples(self) -> dict[str, str]:
        return {parameter.name: parameter.example for parameter in self.parameters}

    def typed(self, texts: Mapping[str, str]) -> dict[str, object]:
        """Values from a command line or a URL, where a number is written like any other text.

        `01` and `13.1` are more often a sense and a class, and are numbers only where the query needs one.
        """
        values: dict[str, object] = dict(texts)
        declared = {parameter.name for parameter in self.parameters if parameter.type != "term"}
        for name in texts.keys() - declared:
            if _INTEGER.fullmatch(texts[name]):
                values[name] = int(texts[name])
            elif _DECIMAL.fullmatch(texts[name]) and name in numeric_variables(self.text):
                values[name] = Literal(texts[name], datatype=_XSD_DECIMAL)
        return values

    def bindings(self, connection: Connection, values: Mapping[str, object]) -> dict[str, Term]:
        types = {parameter.name: parameter.type for parameter in self.parameters}
        if self.name and (unknown := values.keys() - types.keys()):
            takes = ", ".join(types) or "none"
            raise QueryError(f"{self.name} has no parameter {min(unknown)!r}; it takes {takes}")
        if missing := [f"{p.name}={p.example}" for p in self.parameters if p.name not in values]:
            raise QueryError(f"{self.name or 'the query'} needs parameters, such as {' and '.join(missing)}")
        return {name: term_of(connection, name, types.get(name, "term"), values[name]) for name in values}


def read(text: str, name: str = "") -> Query:
    text = text.removeprefix("\N{BYTE ORDER MARK}")
    parameters = tuple(Parameter(n, type, example.strip()) for n, type, example in _PARAMETER.findall(text))
    if parameters:  # a declaration can outlive its variable, once that has been given a value
        variables = {token[0][1:] for token in tokens(text) if token.lastgroup == "variable"}
        parameters = tuple(parameter for parameter in parameters if parameter.name in variables)
    for parameter in parameters:
        if parameter.type not in TYPES:
            raise QueryError(f"@param {parameter.name} has the type {parameter.type}; use {', '.join(TYPES)}")
    return Query(name, text.partition("\n")[0].lstrip("# ") if name else "", parameters, text)


@cache
def catalogue() -> dict[str, Query]:
    files = sorted(places.shipped("queries").glob("*.rq"), key=lambda file: file.stem)
    return {file.stem: read(file.read_text("utf-8"), file.stem) for file in files}


def find(name_or_text: str) -> Query:
    """No query is a single word, so a single word is a name."""
    if not _NAME.fullmatch(name_or_text.strip()):
        return read(name_or_text)
    name = name_or_text.strip().lower().removesuffix(".rq").replace("_", "-")
    if name in catalogue():
        return catalogue()[name]
    from rapidfuzz import process

    near = [match for match, _, _ in process.extract(name, list(catalogue()), limit=3, score_cutoff=70)]
    advice = f"did you mean {', '.join(near)}?" if near else "`lexgraph query` lists them"
    raise QueryError(f"no query is called {name_or_text.strip()[:80]!r}; {advice}")
