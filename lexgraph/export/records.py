"""Links and metaframes, read back from the chosen parts so that every format leaves out the same things."""

import re
from collections.abc import Iterable, Iterator

from pyoxigraph import RdfFormat, parse

from lexgraph.store.builds import Build
from lexgraph.store.parts import Part

Properties = dict[str, list[str]]


def described(build: Build, parts: Iterable[Part], prefix: str) -> dict[str, Properties]:
    """By IRI, the values of everything whose key has this prefix."""
    wanted = re.compile(b"^<" + re.escape(f"{build.base}{prefix}/".encode()) + b".*\n", re.MULTILINE)
    found: dict[str, Properties] = {}
    for lines in _matching(build, parts, wanted):
        for subject, predicate, value, _ in parse(lines, RdfFormat.N_TRIPLES, lenient=True):
            found.setdefault(subject.value, {}).setdefault(str(predicate), []).append(value.value)
    return found


def _matching(build: Build, parts: Iterable[Part], wanted: re.Pattern[bytes]) -> Iterator[bytes]:
    for part in parts:
        for chunk in build.chunks(part):
            yield b"".join(wanted.findall(chunk))


def first(properties: Properties, predicate: str) -> str:
    return properties.get(predicate, [""])[0]
