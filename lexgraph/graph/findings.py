"""The defects that the build found in the sources."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from lexgraph.errors import LexgraphError
from lexgraph.graph.connection import Connection, once
from lexgraph.graph.lexicon import VerbClass
from lexgraph.graph.node import Node
from lexgraph.ontology.terms import LG, PMO, quoted
from lexgraph.text import clean


class Finding(NamedTuple):
    source: str
    file: str
    line: int
    code: str
    id: str
    message: str


def findings(
    connection: Connection, code: str | None = None, source: str | None = None, about: Node | None = None
) -> list[Finding]:
    """What is filed under a thing's roles, members and subclasses is about it too."""
    code = code and clean(code).lower()
    conditions = {
        LG.code: code and quoted(code),
        LG.source: source and connection.iris.term(f"source:{source}"),
    }
    filters = " ".join(f"?f {predicate} {value} ." for predicate, value in conditions.items() if value)
    if about:
        keys = " ".join(map(quoted, _with_parts(about)))
        filters = f"VALUES ?id {{ {keys} }} ?f {LG.concerns} ?id . {filters}"
    rows = connection.select(
        f"""SELECT ?source ?file ?line ?code ?id ?message WHERE {{ {filters}
            ?f {LG.code} ?code ; {LG.source} ?source ; {LG.file} ?file ; {LG.line} ?line ;
               {LG.concerns} ?id ; {LG.message} ?message }}"""
    )
    found = [
        Finding(iri.rpartition("/")[2], file, int(line), name, key, message)
        for iri, file, line, name, key, message in rows
    ]
    if code and not found and code not in (known := {name for _, name in finding_counts(connection)}):
        raise LexgraphError(f"no finding has the code {code!r}; the codes are {', '.join(sorted(known))}")
    return sorted(found)


def _with_parts(thing: Node) -> Iterator[str]:
    for each in thing.with_subclasses if isinstance(thing, VerbClass) else [thing]:
        yield each.key
        yield from map(each.connection.iris.key, each.values(PMO.semRole) + each.values(LG.member))


@once
def finding_counts(connection: Connection) -> Counter[tuple[str, str]]:
    """By source and code. Every caller shares it, and none may change it."""
    rows = connection.select(
        f"""SELECT ?source ?code (COUNT(*) AS ?n) WHERE {{ ?f {LG.code} ?code ; {LG.source} ?source }}
            GROUP BY ?source ?code"""
    )
    return Counter(dict(sorted(((iri.rpartition("/")[2], code), int(n)) for iri, code, n in rows)))
