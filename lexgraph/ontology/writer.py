"""Triples on their way to N-Triples files, sorted into parts by the sources that they reveal."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any
from urllib.parse import quote

from lexgraph.ontology.terms import LG, RDF, Iris, quoted, text
from lexgraph.store.parts import Part
from lexgraph.text import search_key, unaccented

# Any number of records may write a node whose key starts with one of these.
COMMON_PREFIXES = (
    "entry:",
    "sense:",
    "answer:",
    "pair:",
    "finding:",
    "draft:batch/",
    "draft:copies/",
    "draft:predicate/",
)

_BUFFERED_LINES = 4000  # few enough to be still in the processor's cache when they are joined

Append = Callable[[str, bytes], object]  # takes the name of a part's file, and lines for it


class Description:
    """Types and pairs that are the same for many things, and so are spelt out only once."""

    def __init__(self, types: tuple[str, ...], *pairs: tuple[str, str | None]) -> None:
        self.types = types
        typed = [*((RDF.type, kind) for kind in types), *pairs]
        self.endings = [f" {predicate} {value} .\n" for predicate, value in typed if value]


class Writer:
    """Writes one part. `term` turns a key into its IRI."""

    def __init__(
        self, parts: "Parts", file: str, graph: str, reveals: frozenset[str], append: Append
    ) -> None:
        self._append = append
        self.term = parts.term
        self.triples = 0
        self.instances: dict[str, int] = defaultdict(int)
        self.file = file
        self._parts, self._graph, self._reveals = parts, graph, reveals
        self._lines: list[str] = []
        self._seen: set[str] = set()

    @cached_property
    def shared(self) -> "Writer":
        """This part's companion, for triples that another source may hold as well."""
        return self._parts.writer(self._graph, *self._reveals, overlaps=True)

    def node(self, subject: str, types: tuple[str, ...], *pairs: tuple[str, str | None]) -> None:
        """Describe a thing, counting it under its first type."""
        self.instances[types[0]] += 1
        for kind in types:
            self._lines.append(f"{subject} {RDF.type} {kind} .\n")
        self.add(subject, *pairs)

    def describe(self, subject: str, description: Description) -> None:
        if description.types:
            self.instances[description.types[0]] += 1
        self._lines += [subject + ending for ending in description.endings]
        if len(self._lines) > _BUFFERED_LINES:
            self.flush()

    def add(self, subject: str, *pairs: tuple[str, str | None]) -> None:
        """A pair whose value is None is left out."""
        lines = self._lines
        for predicate, value in pairs:
            if value:
                lines.append(f"{subject} {predicate} {value} .\n")
        if len(lines) > _BUFFERED_LINES:
            self.flush()

    def each(self, subject: str, predicate: str, values: Iterable[str | None]) -> None:
        self._lines += [f"{subject} {predicate} {value} .\n" for value in dict.fromkeys(values) if value]

    def findable(self, subject: str, *spellings: str) -> None:
        keys = [key for key in map(self._parts.search_key, spellings) if key]
        self._parts.words.update(keys)
        self.each(subject, LG.searchKey, map(quoted, keys))
        self.findable_unaccented(subject, *spellings)

    def findable_unaccented(self, subject: str, *spellings: str) -> None:
        keys = [search_key(spelling) for spelling in spellings if not spelling.isascii()]
        self.each(subject, LG.unaccentedKey, (text(bare) for key in keys if (bare := unaccented(key)) != key))

    def is_new(self, thing: str) -> bool:
        """True once only, for things that many records share."""
        if thing in self._seen:
            return False
        self._seen.add(thing)
        return True

    def flush(self) -> None:
        self._append(self.file, "".join(self._lines).encode())
        self.triples += len(self._lines)
        self._lines.clear()


class Parts:
    def __init__(self, append: Append, iris: Iris, append_repeated: Append | None = None) -> None:
        """`append_repeated` takes the lines that `append` also gets, for another part."""
        self._append, self._append_repeated = append, append_repeated or append
        self.term = cache(iris.term)
        self.search_key = cache(search_key)
        self.iris = iris
        self.words: set[str] = set()
        self.closed: list[Part] = []
        self.instances: dict[str, Counter[str]] = {}
        self.memo: dict[object, Any] = {}  # what a writer keeps between its calls, until the parts close
        self._minted: Counter[str] = Counter()
        self._open: dict[tuple[str, frozenset[str], bool, bool], Writer] = {}

    def writer(self, graph: str, *reveals: str, overlaps: bool = False, repeats: bool = False) -> Writer:
        """The part of a named graph that may be shared only together with these sources."""
        part = graph, frozenset(reveals), overlaps or repeats, repeats
        if part not in self._open:
            name = f"{len(self.closed) + len(self._open):03}-{quote(graph, safe='')}.nt.zst"
            append = self._append_repeated if repeats else self._append
            self._open[part] = Writer(self, name, graph, part[1], append)
        return self._open[part]

    def source(self, name: str) -> Writer:
        """The part that holds a source's own content."""
        return self.writer(name, name)

    def fresh_term(self, key: str) -> str:
        """A term for a record that has no id of its own: a repeated key gets `~2`, `~3` and so on."""
        self._minted[key] += 1
        return self.iris.term(key if self._minted[key] == 1 else f"{key}~{self._minted[key]}")

    def close(self) -> None:
        """Finish the parts that are open."""
        for (graph, reveals, overlaps, _), writer in self._open.items():
            writer.flush()
            self.instances.setdefault(graph, Counter()).update(writer.instances)
            self.closed.append(Part(writer.file, graph, tuple(sorted(reveals)), writer.triples, overlaps))
        self._open.clear()
        self.memo.clear()
