"""What may leave: the parts of a build that reveal only the chosen sources, and what the user is told."""

import logging
import re
from bisect import insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from sys import intern

from pyoxigraph import RdfFormat, parse

from lexgraph.errors import LexgraphError
from lexgraph.graph.connection import Connection, RawResult
from lexgraph.graph.links import Source
from lexgraph.graph.node import N, read_together
from lexgraph.ontology.terms import LG, Iris
from lexgraph.sources import PINS
from lexgraph.store.parts import Part, Triples

_log = logging.getLogger("lexgraph")


def chosen_parts(
    triples: Triples,
    only: Iterable[str] | str | None = None,
    corpora: Iterable[str] = (),
    notes: bool = False,
) -> list[Part]:
    """Those that reveal nothing beyond `only`, and no corpus's words unless either argument names it."""
    revealed = {name for part in triples.parts for name in part.reveals}
    words = {name for name in revealed if name.startswith("words-")}
    known_corpora = {name.removeprefix("corpus-") for name in revealed if name.startswith("corpus-")}
    sources = {name for name in revealed - words if not name.startswith("corpus-")}

    typed = only.replace(",", " ").split() or [""] if isinstance(only, str) else only or ()
    listed = {name.lower() if name.lower() in sources else name for name in typed}
    if unknown := listed - sources - known_corpora:
        known = ", ".join(sorted(sources | known_corpora))
        raise LexgraphError(f"the graph has no source {min(unknown)!r}; it has {known}")
    if unknown := set(corpora) - known_corpora:
        raise LexgraphError(f"the graph has no corpus {min(unknown)!r}: `lexgraph corpus list` names them")

    allowed = revealed - words if only is None else listed
    named = set(corpora) | (listed - sources)
    allowed |= {f"{kind}-{name}" for name in named for kind in ("corpus", "words")}
    return [part._replace(with_notes=notes) for part in triples.parts if allowed.issuperset(part.reveals)]


def report(
    triples: Triples, parts: Sequence[Part], used: Collection[str] | None = None, has_text: bool = True
) -> None:
    """Say what stays behind and how to get it, and what the user has no licence to pass on.

    `used` names the sources that the output draws on, if it is less than the whole of the parts. One that
    has no text has no place for notes or a corpus's words either.
    """
    shared = {name for part in parts for name in part.reveals}
    withheld = sorted({name for part in triples.parts for name in part.reveals} - shared)
    if others := [name for name in withheld if not name.startswith("words-")]:
        _log.warning(f"Left out by --only: {', '.join(others)}, and every link to them.")
    kept, made = (sum(p.triples for p in some if p.graph == "inferred") for some in (parts, triples.parts))
    if kept < made and (sources := ",".join(name for name in PINS if name in shared)):
        _log.warning(
            "Inferred links and members of metaframes that rest on them are left out too, even between the "
            f"chosen sources: {kept:,} of {made:,} inferred triples remain. To infer from the chosen sources "
            f"alone, run `lexgraph build --only {sources} --graph FOLDER`, and share that graph."
        )
    for corpus in (name.removeprefix("words-") for name in withheld if name.startswith("words-")):
        if has_text and f"corpus-{corpus}" in shared:
            _log.warning(f"The words of the corpus {corpus} are left out: --corpus {corpus} includes them.")
    if has_text and any(not part.with_notes and triples.has_notes(part) for part in parts):
        _log.warning("The notes of your reviews and drafts are left out: --notes includes them.")
    if unlicensed := ", ".join(_unlicensed(credited(triples, parts, shared if used is None else used))):
        _log.warning(f"These sources give no licence to pass them on: {unlicensed}. --only leaves them out.")


def credited(triples: Triples, parts: Sequence[Part], names: Collection[str]) -> list[Source]:
    """The sources with these names, less the user's own reviews, drafts and corpora."""
    described = Chosen(triples, (part for part in parts if part.graph == "metadata"), "source:")
    return [source for source in described.each("source", Source, LG.digest) if source.id in names]


def _unlicensed(sources: Sequence[Source]) -> list[str]:
    known = {source.id: source.licence for source in sources}
    pinned = [name for name, pin in PINS.items() if name in known and not pin.grants_licence]
    return pinned + [name for name, licence in known.items() if name not in PINS and licence == "unknown"]


def distinct_chunks(triples: Triples, parts: Iterable[Part]) -> Iterator[bytes]:
    """The parts as one graph: a triple that two sources share comes once."""
    seen: set[bytes] = set()
    for part in parts:
        for chunk in triples.chunks(part):
            if part.overlaps:
                lines = [line for line in dict.fromkeys(chunk.splitlines(keepends=True)) if line not in seen]
                seen.update(lines)
                chunk = b"".join(lines)
            yield chunk


class Chosen(Connection):
    """The things whose keys begin in certain ways, as far as the chosen parts describe them."""

    def __init__(
        self, triples: Triples, parts: Iterable[Part], *starts: str, only: Iterable[str] = ()
    ) -> None:
        """`only` names the properties that are wanted, if not all are."""
        parts = list(parts)
        revealed = {name for part in parts for name in part.reveals}
        self.iris = Iris(triples.base, filter(revealed.__contains__, triples.lexicons))
        self._things: dict[str, dict[str, list[str]]] = defaultdict(dict)
        # A pattern that begins with a literal is found many times faster than one that begins with `^`.
        paths = "|".join(re.escape(self.iris.iri(start).removeprefix(triples.base)) for start in starts)
        properties = "|".join(map(re.escape, only))
        wanted = re.compile(f"\n<{re.escape(triples.base)}(?:{paths})[^ ]*+ (?:{properties}).*".encode())
        for chunk in (chunk for part in parts for chunk in triples.chunks(part)):
            lines = b"".join(wanted.findall(b"\n" + chunk))
            for subject, predicate, value, _ in parse(lines, RdfFormat.N_TRIPLES, lenient=True):
                values = self._things[subject.value].setdefault(intern(str(predicate)), [])
                if (text := value.value) not in values:
                    insort(values, intern(text))

    def query(self, text: str) -> RawResult:
        raise TypeError("the parts of a build answer no query")

    def values_of_each(self, iris: Sequence[str]) -> Mapping[str, dict[str, list[str]]]:
        return {iri: self._things.get(iri, {}) for iri in iris}

    def values(self, iri: str, predicate: str) -> list[str]:
        return self._things.get(iri, {}).get(predicate, [])

    def each(self, prefix: str, kind: type[N], having: str) -> Iterator[N]:
        """By IRI, those with this prefix that have the property `having`."""
        start = self.iris.iri(f"{prefix}:")
        for iri in sorted(
            iri for iri, own in self._things.items() if having in own and iri.startswith(start)
        ):
            read_together([node := kind(self, iri)])
            yield node
