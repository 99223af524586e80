"""The queries in `queries/`. A file opens with its question, then a line for each parameter:

# Which roles has a class?
# @param verb_class class give-13.1-1

A special case of another query names it instead, with what stands for some of its variables:

# @same class-in-language $language="fi" ?roleset=?finnish
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from lexgraph import places
from lexgraph.errors import QueryError
from lexgraph.graph.alternations import alternation
from lexgraph.graph.connection import Connection, Term
from lexgraph.graph.lexicon import Frame, Roleset, VerbClass
from lexgraph.graph.links import Concept
from lexgraph.graph.node import Node
from lexgraph.graph.search import identify
from lexgraph.ids import typed_label, typed_sense_key
from lexgraph.languages import language_tag
from lexgraph.ontology.terms import LG
from lexgraph.sparql.results import Iri
from lexgraph.sparql.syntax import numeric_variables, tokens
from lexgraph.text import clean, search_key


class Parameter(NamedTuple):
    name: str
    type: str
    example: str


def _feature(text: str) -> str:
    return ("-" if text.startswith("-") else "+") + "_".join(text.lstrip("+-").lower().split())


def _word(connection: Connection, text: str) -> str:
    """In lower case, unless the graph has the lemma only in another spelling: `April`, `give-up`."""
    word = " ".join(text.replace("_", " ").lower().split())
    if connection.subjects(LG.lemma, Literal(word)):
        return word
    senses = connection.subjects(LG.searchKey, Literal(search_key(word)))
    nodes = (Node(connection, iri) for iri in senses)
    lemmas = {lemma for node in nodes if node.values(LG.partOfSpeech) for lemma in node.values(LG.lemma)}
    return min((lemma for lemma in lemmas if search_key(lemma) == search_key(word)), default=word)


_CONCEPTS: dict[str, type[Concept]] = {"roleset": Roleset, "class": VerbClass, "frame": Frame, "id": Concept}
_LITERALS: dict[str, Callable[[str], str | int | float]] = {
    "text": str,
    "key": search_key,
    "argument": lambda text: str(typed_label(text.upper())),
    "feature": _feature,
    "sense": typed_sense_key,
    "language": language_tag,
    "integer": int,
    "number": float,
}
TYPES = (*_CONCEPTS, "alternation", "word", *_LITERALS, "term")


def term_of(connection: Connection, name: str, type: str, value: object) -> Term:
    try:
        if type in _CONCEPTS:
            id = value.key if isinstance(value, Node) else str(value)
            id = connection.iris.key(id) if id.startswith(connection.iris.base) else id
            return NamedNode(identify(connection, id, _CONCEPTS[type]).thing.iri)
        if type == "alternation":
            return NamedNode(alternation(connection, str(getattr(value, "name", value))).iri)
        if type == "word":
            return Literal(_word(connection, clean(str(value))))
        if type in _LITERALS:
            return Literal(_LITERALS[type](clean(str(value))))
        return _untyped(connection, value)
    except ValueError as error:
        raise QueryError(f"{name}={str(value)[:80]!r} is no {type}: {error}") from error


def _untyped(connection: Connection, value: object) -> Term:
    """`pb:buy.01` and `<https://…>` are IRIs, `"ostaa"@fi` has a language, and any other string is text."""
    if isinstance(value, NamedNode | Literal):
        return value
    if isinstance(value, Node | Iri):
        return NamedNode(value.iri if isinstance(value, Node) else value)
    if isinstance(value, int | float):
        return Literal(value)
    if not isinstance(value, str):
        raise ValueError("give a string, a number or a thing in the graph")
    if match := re.fullmatch(r"<(\S+)>", value):
        return NamedNode(match[1])
    if match := re.fullmatch(r'"(.*)"(?:@([\w-]+))?', value):
        return Literal(match[1], language=match[2])
    prefix, _, local = value.partition(":")
    namespace = connection.iris.prefixes().get(prefix)
    if namespace and re.fullmatch(r"\S+", local):
        is_ours = namespace.startswith(connection.iris.base)
        return NamedNode(connection.iris.iri(clean(value)) if is_ours else namespace + local)
    return Literal(value)


_PARAMETER = re.compile(r"^#[ \t]*@param[ \t]+[?$]?(\w+)[ \t]+(\S+)(.*)", re.MULTILINE)
_SAME = re.compile(r"\A(#.*\n)# @same ([a-z-]+)((?: [?$]\w+=\S+)*)\s*\Z")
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
    if same := _SAME.match(text):
        text = same[1] + _special_case(same[2], dict(pair.split("=", 1) for pair in same[3].split()))
    parameters = tuple(Parameter(n, type, example.strip()) for n, type, example in _PARAMETER.findall(text))
    # A declaration can outlive its variable, once that has been given a value.
    if parameters := tuple(p for p in parameters if re.search(rf"[?$]{p.name}\b", text)):
        variables = {token[0][1:] for token in tokens(text) if token.lastgroup == "variable"}
        parameters = tuple(parameter for parameter in parameters if parameter.name in variables)
    for parameter in parameters:
        if parameter.type not in TYPES:
            raise QueryError(f"@param {parameter.name} has the type {parameter.type}; use {', '.join(TYPES)}")
    return Query(name, text.partition("\n")[0].lstrip("# ") if name else "", parameters, text)


def _special_case(name: str, replacements: Mapping[str, str]) -> str:
    """That query's text without its question, and without the parameters that get a value here."""
    if name not in _files():
        raise QueryError(f"@same names {name[:80]!r}, and no query is called so")
    body = _files()[name].read_text("utf-8").partition("\n")[2]
    lines = body.splitlines(keepends=True)
    kept = (line for line in lines if not (p := _PARAMETER.match(line)) or f"${p[1]}" not in replacements)
    return re.sub(r"[?$]\w+", lambda match: replacements.get(match[0], match[0]), "".join(kept))


@cache
def _files(folder: str = "") -> dict[str, Path]:
    return dict(sorted((file.stem, file) for file in (places.shipped("queries") / folder).glob("*.rq")))


@cache
def catalogue() -> dict[str, Query]:
    return {name: read(file.read_text("utf-8"), name) for name, file in _files().items()}


@cache
def table_queries() -> dict[str, Query]:
    """Those behind the explorer's tables, each of which gives one row for each row of its table."""
    return {name: read(file.read_text("utf-8"), name) for name, file in _files("tables").items()}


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
