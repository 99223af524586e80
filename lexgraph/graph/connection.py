"""The few ways in which the Python API reads a store, be it the embedded one or a remote one."""

from abc import ABC, abstractmethod
from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from pyoxigraph import DefaultGraph, Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from lexgraph.ontology.terms import LG, RDF, Iris
from lexgraph.store.builds import Build

T = TypeVar("T")
Term = NamedNode | Literal
RawResult = QuerySolutions | QueryBoolean | QueryTriples

# Few enough for any server to plan the query, and to answer it in one page.
_SUBJECTS_AT_ONCE = 200
_DEFAULT = DefaultGraph()


class Connection(ABC):
    iris: Iris
    lexicons: Mapping[str, str] = {}  # the language of each that the user has added, by its name
    is_remote = False

    @abstractmethod
    def query(self, text: str) -> RawResult:
        """Run a query that is trusted, and has its prefixes declared or needs none."""

    def select(self, text: str) -> Iterator[tuple[Any, ...]]:
        """Each row as the values of its terms, in the order of the projection; None where unbound."""
        for solution in cast(QuerySolutions, self.query(text)):
            yield tuple([term and term.value for term in cast(Iterable[Term | None], solution)])

    def select_each(self, columns: str, keys: Iterable[str], pattern: str) -> Iterable[tuple[Any, ...]]:
        """The pattern's rows, with `?x` bound to each key in turn."""
        terms = " ".join(map(self.iris.term, dict.fromkeys(keys)))
        return self.select(f"SELECT {columns} WHERE {{ VALUES ?x {{ {terms} }} {pattern} }}") if terms else ()

    def properties(self, iri: str) -> Iterable[tuple[str, Term]]:
        solutions = cast(QuerySolutions, self.query(f"SELECT ?p ?o WHERE {{ <{iri}> ?p ?o }}"))
        return [(str(predicate), value) for predicate, value in solutions]

    def values_of_each(self, iris: Sequence[str]) -> Mapping[str, dict[str, list[str]]]:
        """For each thing, its sorted values by predicate."""
        found: dict[str, list[tuple[str, Term]]] = {iri: [] for iri in iris}
        for start in range(0, len(iris), _SUBJECTS_AT_ONCE):
            terms = " ".join(f"<{iri}>" for iri in dict.fromkeys(iris[start : start + _SUBJECTS_AT_ONCE]))
            query = f"SELECT ?s ?p ?o WHERE {{ VALUES ?s {{ {terms} }} ?s ?p ?o }}"
            for subject, predicate, value in cast(QuerySolutions, self.query(query)):
                found[subject.value].append((str(predicate), value))
        return {iri: _by_predicate(properties) for iri, properties in found.items()}

    def values(self, iri: str, predicate: str) -> list[str]:
        return [value for (value,) in self.select(f"SELECT ?o WHERE {{ <{iri}> {predicate} ?o }}")]

    def subjects(self, predicate: str, value: Term) -> list[str]:
        return [iri for (iri,) in self.select(f"SELECT ?s WHERE {{ ?s {predicate} {value} }}")]

    def instances(self, kind: str) -> list[str]:
        return self.subjects(RDF.type, _node(kind))

    def subjects_of_each(self, predicate: str, values: Sequence[Literal]) -> list[tuple[Literal, str]]:
        """Each value with each of its subjects, in the values' order."""
        query = f"SELECT ?o ?s WHERE {{ VALUES ?o {{ {' '.join(map(str, values))} }} ?s {predicate} ?o }}"
        rows = [(value, s.value) for value, s in cast(QuerySolutions, self.query(query))] if values else []
        return [(value, iri) for value in values for iri in sorted(s for o, s in rows if o == value)]

    @cached_property
    def words(self) -> list[str]:
        """Every search key, sorted."""
        return sorted(key for (key,) in self.select(f"SELECT DISTINCT ?k WHERE {{ ?s {LG.searchKey} ?k }}"))


class Embedded(Connection):
    """Reads single nodes straight from the indexes, with no query to parse and plan."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.iris, self.lexicons = Iris(build.base, build.lexicons), build.lexicons
        self._match = self.build.store.quads_for_pattern

    def query(self, text: str) -> RawResult:
        return self.build.store.query(text)

    def properties(self, iri: str) -> Iterable[tuple[str, Term]]:
        quads = self._match(NamedNode(iri), None, None, _DEFAULT)
        return [(str(quad.predicate), quad.object) for quad in quads]  # type: ignore[misc]

    def values_of_each(self, iris: Sequence[str]) -> Mapping[str, dict[str, list[str]]]:
        return {iri: _by_predicate(self.properties(iri)) for iri in iris}

    def values(self, iri: str, predicate: str) -> list[str]:
        quads = self._match(NamedNode(iri), _node(predicate), None, _DEFAULT)
        return [cast(Term, quad.object).value for quad in quads]

    def subjects(self, predicate: str, value: Term) -> list[str]:
        quads = self._match(None, _node(predicate), value, _DEFAULT)
        return [cast(NamedNode, quad.subject).value for quad in quads]

    def subjects_of_each(self, predicate: str, values: Sequence[Literal]) -> list[tuple[Literal, str]]:
        return [(value, iri) for value in values for iri in sorted(self.subjects(predicate, value))]

    def some_values_of_each(self, iris: Sequence[str], predicates: Sequence[str]) -> list[list[list[str]]]:
        """For each thing and predicate, the sorted values.

        The store's time goes into spelling terms out, so things and predicates come back as numbers.
        """
        things = " ".join(f"({number} <{iri}>)" for number, iri in enumerate(iris))
        place = "".join(f"IF(sameTerm(?p, {p}), {n}, " for n, p in enumerate(predicates))
        query = f"""SELECT ?thing ?place ?o WHERE {{ VALUES (?thing ?s) {{ {things} }} ?s ?p ?o
            BIND({place}-1{")" * len(predicates)} AS ?place) FILTER(?place >= 0) }}"""
        found: list[list[list[str]]] = [[[] for _ in predicates] for _ in iris]
        for thing, number, value in cast(QuerySolutions, self.query(query)):
            insort(found[int(thing.value)][int(number.value)], value.value)
        return found

    @cached_property
    def words(self) -> list[str]:
        return self.build.words()


def once(read: Callable[[Connection], T]) -> Callable[[Connection], T]:
    """A connection answers from one state of the graph, so what is slow to read is read once for each."""
    known: WeakKeyDictionary[Connection, T] = WeakKeyDictionary()

    @wraps(read)
    def remembered(connection: Connection) -> T:
        if connection not in known:
            known[connection] = read(connection)
        return known[connection]

    return remembered


def _by_predicate(properties: Iterable[tuple[str, Term]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for predicate, term in properties:
        if predicate in found:
            insort(found[predicate], term.value)
        else:
            found[predicate] = [term.value]
    return found


@cache
def _node(predicate: str) -> NamedNode:
    return NamedNode(predicate[1:-1])
