"""The SHACL shapes, which pySHACL applies to one node of each group that they cannot tell apart.

That holds for a constraint on a node's own values and their types. One that looks further, such as along a
path of two steps, is applied to each of its nodes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import rdflib
from rdflib import RDF, RDFS, SH, BNode, URIRef
from rdflib.term import Node

from lexgraph.errors import LexgraphError, import_extra
from lexgraph.places import shipped
from lexgraph.validation.table import Fault, Table, among, as_rdflib

# The whole graph has under 2,000. Only one that is faulty in very many ways comes near this.
MAX_GROUPS = 20_000

_TYPE = RDF.type.n3()
_TARGETS = {SH.targetClass, SH.targetSubjectsOf, SH.targetObjectsOf}
_COUNTS = {SH.minCount, SH.maxCount}
_BY_VALUE = {SH["in"], SH.hasValue, SH.pattern, SH.minLength, SH.maxLength}
_BOUNDS = {SH.minInclusive, SH.maxInclusive, SH.minExclusive, SH.maxExclusive}
_PAIRS = {SH.lessThan, SH.disjoint}
_BY_SORT = {SH["class"], SH.datatype, SH.nodeKind, SH.node}
_LOCAL = {SH.property, SH.path, SH.inversePath, SH["or"], *_COUNTS, *_BY_VALUE, *_BOUNDS, *_PAIRS, *_BY_SORT}


def load_shapes() -> rdflib.Graph:
    return rdflib.Graph().parse(data=(shipped("ontology") / "shapes.ttl").read_bytes(), format="turtle")


class ShapeCheck:
    """`nodes` is how many nodes some shape applies to, and `groups` how many sorts of them there are."""

    def __init__(self, table: Table, schema: rdflib.Graph) -> None:
        self._table, self._shapes = table, load_shapes()
        self._hierarchy = rdflib.Graph()
        self._hierarchy += schema.triples((None, RDFS.subClassOf, None))
        self._targets = [(shape, term, value) for shape, term, value in self._shapes if term in _TARGETS]
        self._far = {
            (shape, one)
            for shape, _, _ in self._targets
            for one in self._shapes.objects(shape, SH.property)
            if not self._is_local(one)
        }
        self._forward = self._values_of(SH.path, SH.targetSubjectsOf, *_PAIRS) | {_TYPE}
        self._backward = self._values_of(SH.inversePath, SH.targetObjectsOf)
        self._group()
        [(self.groups, self.nodes)] = table.run("SELECT count(*), coalesce(sum(size), 0) FROM groups")
        if self.groups > MAX_GROUPS:
            raise LexgraphError(
                f"the nodes differ in {self.groups:,} ways that matter to the shapes, and the limit is "
                f"{MAX_GROUPS:,}: a sound graph has a tenth as many"
            )

    def _parts_of(self, shape: Node) -> Iterator[tuple[Node, Node]]:
        for term, value in self._shapes.predicate_objects(shape):
            yield term, value
            yield from self._parts_of(value)

    def _is_local(self, shape: Node) -> bool:
        """Whether the groups tell apart all that it looks at."""
        for term, value in self._parts_of(shape):
            is_long_path = (
                term == SH.path and isinstance(value, BNode) and not self._shapes.value(value, SH.inversePath)
            )
            looks_into_values = term == SH.node and any(
                inner == SH.path and path != RDF.type for inner, path in self._parts_of(value)
            )
            if is_long_path or looks_into_values or (str(term).startswith(str(SH)) and term not in _LOCAL):
                return False
        return True

    def _values_of(self, *terms: Node) -> set[str]:
        return _iris(value for term in terms for value in self._shapes.objects(None, term))

    def _constrained_by(self, constraints: Iterable[Node]) -> list[tuple[str, Any]]:
        """The property of each such constraint, and its parameter."""
        found = (pair for constraint in constraints for pair in self._shapes.subject_objects(constraint))
        return [(path.n3(), value) for shape, value in found for path in self._shapes.objects(shape, SH.path)]

    def _classes(self, target: Node) -> list[Any]:
        return list(self._hierarchy.transitive_subjects(RDFS.subClassOf, target))

    def _targeted(self, targets: Iterable[tuple[Node, Node, Node]]) -> str:
        """A query for the nodes that these targets name."""
        named = defaultdict[Node, set[str]](set)
        for _, term, value in targets:
            named[term] |= _iris(self._classes(value) if term == SH.targetClass else [value])
        return f"""SELECT s AS node FROM triples WHERE p IN {among(named[SH.targetSubjectsOf])}
                OR p IN {among([_TYPE])} AND o IN {among(named[SH.targetClass])}
            UNION SELECT o FROM triples WHERE p IN {among(named[SH.targetObjectsOf])}"""

    def _group(self) -> None:
        """Nodes are alike if they have as many values for each property, and values of the same sorts."""
        by_value = {path for path, _ in self._constrained_by(_BY_VALUE)} | {_TYPE}
        bounds = self._constrained_by(_BOUNDS)
        sides = " + ".join(f"sign(number - {float(bound)})" for bound in {bound for _, bound in bounds})
        most = max(int(count) for _, count in self._constrained_by(_COUNTS)) + 1
        pairs = (
            f"""UNION ALL SELECT s, hash(hash(a.p, b.p), hash(a.o = b.o, sign(a.number - b.number)))
            FROM triples a JOIN triples b USING (s)
            WHERE a.p IN {among([one])} AND b.p IN {among([other.n3()])}"""
            for one, other in self._constrained_by(_PAIRS)
        )
        self._table.run(f"CREATE TABLE targeted AS {self._targeted(self._targets)}")
        self._table.run(
            f"""CREATE TABLE groups AS
            WITH edges AS (
                SELECT s AS node, p, o AS other, CASE WHEN p IN {among(by_value)} THEN o
                    WHEN p IN {among(path for path, _ in bounds)} THEN hash(form, {sides})
                    ELSE form END AS sort
                FROM triples WHERE p IN {among(self._forward)}
                UNION ALL SELECT o, hash(p), s, 0 FROM triples WHERE p IN {among(self._backward)}
            ), traits AS (
                SELECT edges.node, hash(
                    p, least(count(DISTINCT other), {most}), sum(DISTINCT hash(hash(sort, kind)))
                ) AS trait
                FROM edges SEMI JOIN targeted USING (node) LEFT JOIN kinds ON kinds.node = other
                GROUP BY edges.node, p
                {" ".join(pairs)}
                UNION ALL SELECT node, hash('blank') FROM blanks
            )
            SELECT min(node) AS node, count(*) AS size FROM (
                SELECT node, sum(DISTINCT hash(trait)) AS traits
                FROM traits SEMI JOIN targeted USING (node) GROUP BY node
            ) GROUP BY traits"""
        )

    def faults(self) -> Iterator[Fault]:
        data, sizes = self._data()
        pyshacl = import_extra("pyshacl", "validate", "validate")
        _, report, _ = pyshacl.validate(data, shacl_graph=self._aimed_at(data, set(sizes)), inplace=True)
        found: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        far = {one for _, one in self._far}
        for result in report.objects(None, SH.result):
            node, shape = report.value(result, SH.focusNode), report.value(result, SH.sourceShape)
            component = str(report.value(result, SH.sourceConstraintComponent)).removeprefix(str(SH))
            name = component.removesuffix("ConstraintComponent")
            constraint = URIRef(f"{SH}{name[0].lower()}{name[1:]}")
            kind = self._path(self._shapes.value(shape, SH.path)), self._message(shape, constraint)
            found[kind][node.n3()] = 1 if shape in far else sizes.get(node, 1)
        for (path, message), nodes in found.items():
            yield Fault("shapes", min(nodes), path, message, nodes.total())

    def _data(self) -> tuple[rdflib.Graph, dict[Node, int]]:
        """What pySHACL needs to see, and the size of the group that each chosen node stands for."""
        run, forward, backward = self._table.run, among(self._forward), among(self._backward)
        owners = {shape for shape, _ in self._far}
        steps = _iris(value for _, one in self._far for _, value in self._parts_of(one)) - {_TYPE}
        run(
            f"""CREATE TABLE reached AS WITH RECURSIVE steps AS (
                SELECT node FROM ({self._targeted(target for target in self._targets if target[0] in owners)})
                UNION SELECT if(s = node, o, s) FROM steps JOIN (
                    SELECT s, o, unnest(if(p IN {backward}, [s, o], [s])) AS node
                    FROM triples WHERE p IN {among(steps)}
                ) USING (node)
            ) FROM steps"""
        )
        run(
            f"""CREATE TABLE typed AS FROM reached
            UNION SELECT o FROM triples WHERE p IN {forward} AND s IN (SELECT node FROM groups)
            UNION SELECT s FROM triples WHERE p IN {backward} AND o IN (SELECT node FROM groups)"""
        )
        rows = list(
            self._table.find(
                f"""SELECT s, p, o, own.size, other.size FROM (
                    SELECT *, id(s) AS subject, if(p IN {among(self._backward, "")}, id(o), NULL) AS object
                    FROM chunk WHERE p IN {among(self._forward | self._backward | steps, "")}
                ) LEFT JOIN groups own ON own.node = subject LEFT JOIN groups other ON other.node = object
                WHERE own.size > 0 OR other.size > 0 OR p IN {among(steps, "")} AND subject IN (FROM reached)
                    OR p = '{_TYPE}' AND subject IN (FROM typed)"""
            )
        )
        data, sizes = self._hierarchy + rdflib.Graph(), dict[Node, int]()
        for (*_, own, other), triple in zip(rows, as_rdflib(row[:3] for row in rows), strict=True):
            data.add(triple)
            sizes |= {node: size for node, size in ((triple[0], own), (triple[2], other)) if size}
        return data, sizes

    def _aimed_at(self, data: rdflib.Graph, chosen: set[Node]) -> rdflib.Graph:
        """The shapes, with no target but the chosen nodes: of most others, the data has only the types."""
        shapes = rdflib.Graph()
        shapes += (triple for triple in self._shapes if triple[1] not in _TARGETS)
        shapes -= ((shape, SH.property, one) for shape, one in self._far)
        for shape, term, value in self._targets:
            if term == SH.targetClass:
                nodes = {node for kind in self._classes(value) for node in data.subjects(RDF.type, kind)}
            else:
                nodes = set(
                    data.subjects(value) if term == SH.targetSubjectsOf else data.objects(None, value)
                )
            shapes += ((shape, SH.targetNode, node) for node in nodes & chosen)
            shapes += ((one, SH.targetNode, node) for own, one in self._far if own == shape for node in nodes)
        return shapes

    def _path(self, path: Node | None) -> str:
        if not isinstance(path, BNode):
            return path.n3() if path else ""
        inverse = self._shapes.value(path, SH.inversePath)
        return f"^{inverse.n3()}" if inverse else "/".join(map(self._path, self._shapes.items(path)))

    def _message(self, shape: Node, constraint: URIRef) -> str:
        """pySHACL's own message names the node, and so would differ for each."""
        value: Any = self._shapes.value(shape, constraint)
        if isinstance(value, BNode) and constraint != SH["in"]:
            return f"fails its shape: {self._shapes.value(shape, RDFS.comment)}"
        values = self._shapes.items(value) if constraint == SH["in"] else [value]
        shown = (one.n3() if isinstance(one, URIRef) else str(one) for one in values)
        return f"fails sh:{constraint.removeprefix(str(SH))} {' '.join(shown)}"


def _iris(nodes: Iterable[Node]) -> set[str]:
    return {node.n3() for node in nodes if isinstance(node, URIRef)}
