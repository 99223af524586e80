"""A parameter's value, spelt as people write it, as an RDF term."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from lexgraph.errors import QueryError
from lexgraph.graph.framenet import Frame
from lexgraph.graph.links import Concept
from lexgraph.graph.lookup import identify
from lexgraph.graph.node import Node
from lexgraph.graph.rolesets import Roleset
from lexgraph.graph.verbnet import VerbClass
from lexgraph.ontology.terms import LG
from lexgraph.sparql.connection import Connection, Term
from lexgraph.sparql.results import Iri
from lexgraph.text import clean, search_key


class Parameter(NamedTuple):
    name: str
    type: str
    example: str


def _argument(text: str) -> str:
    label = re.sub(r"[\s_-]+", "-", text.upper().removeprefix(":"))
    return "ARG" + re.sub(r"^(ARG|A(?=.))-?", "", label)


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
    "argument": _argument,
    "feature": _feature,
    "sense": lambda text: "_".join(text.lower().split()) + ":" * (4 - text.count(":")),
    "integer": int,
    "number": float,
}
TYPES = (*_CONCEPTS, "word", *_LITERALS, "term")


def term_of(connection: Connection, name: str, type: str, value: object) -> Term:
    try:
        if type in _CONCEPTS:
            id = value.key if isinstance(value, Node) else str(value)
            id = connection.iris.key(id) if id.startswith(connection.iris.base) else id
            return NamedNode(identify(connection, id, _CONCEPTS[type]).thing.iri)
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
