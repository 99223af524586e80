"""Finding all else that lexgraph prints: parts of things, synsets, metaframes, labels, codes and queries."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path

from pyoxigraph import Literal

from lexgraph import data, places
from lexgraph.graph import browse
from lexgraph.graph.connection import Connection, once
from lexgraph.graph.lexicon import Group, LexicalUnit
from lexgraph.graph.links import Source, Synset
from lexgraph.graph.metaframes import Metaframe
from lexgraph.graph.node import Node, node_at, typed
from lexgraph.ids import id_of, name_of, parse_label, prefix_of, typed_label, typed_sense_key
from lexgraph.ontology.terms import LG, PMO, PMOVN, RDFS
from lexgraph.text import clean, counted, search_key

# Not compiled here, as every look-up imports this module and few need it.
_LABEL = r"(?i:([RC]-)*:?(PB)?(ARG(?=\d|[AM]\b|M_)|A(?=\d|M-)).*)|[A-Z]{3}\w?"


class Name(Node):
    """A name that no one thing owns, such as `Agent` or `ARGM-TMP`. The store has no node for it."""

    def __init__(self, connection: Connection, kind: str, id: str, description: str) -> None:
        self.key = f"{kind}:{id}"
        super().__init__(connection, connection.iris.iri(self.key))
        self.kind, self.description = kind, description
        self._is_whole = True

    @property
    def id(self) -> str:
        return id_of(self.key)


class SharedName(Name):
    """`bearers` are the keys of what has it, by what they are."""

    def __init__(self, connection: Connection, id: str, iris: list[str], meaning: str = "") -> None:
        self._iris, self.meaning = iris, meaning
        super().__init__(connection, "name", id, "")
        counts = ", ".join(counted(len(keys), kind) for kind, keys in self.bearers.items())
        self.description = "; ".join(filter(None, (meaning, counts)))

    @cached_property
    def bearers(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key in map(self.connection.iris.key, self._iris):
            found.setdefault(_kind_of_bearer(key), []).append(key)
        return dict(sorted(found.items()))


def _kind_of_bearer(key: str) -> str:
    if prefix_of(key) != "vn":
        return {"fn": "frame element", "mf": "metarole"}.get(prefix_of(key), "role")
    if "/" not in key:
        return "thematic role" if name_of(key)[:1].isupper() else "class member"
    return "semantic predicate" if "/semantics/" in key else "syntactic frame"


def names(connection: Connection, text: str) -> Iterator[Node]:
    """These are looked for beside a word's senses: *agent* is a thematic role too, and *align* a query."""
    yield from shared_names(connection, text)
    slug = text.lower().replace("_", "-").replace(" ", "-")
    if iri := _alternations(connection).get(slug.removesuffix("-alternation")):
        yield typed(connection, iri)
    if "-" in slug and (found := connection.subjects(LG.code, Literal(slug))):
        yield Name(connection, "finding code", slug, f"a kind of defect in the sources: {len(found):,} found")
    if file := _queries().get(slug):
        yield Name(connection, "query", slug, file.read_text("utf-8").partition("\n")[0].lstrip("# "))


@once
def _alternations(connection: Connection) -> dict[str, str]:
    iris = connection.instances(LG.Alternation)
    return {id_of(connection.iris.key(iri)): iri for iri in iris}


@cache
def _queries() -> dict[str, Path]:
    return {file.stem: file for file in places.shipped("queries").iterdir() if file.suffix == ".rq"}


def shared_names(connection: Connection, text: str) -> Iterator[SharedName]:
    if text.startswith(("+", "-")):
        feature = Literal(text.lower())
        if iris := connection.subjects(LG.feature, feature) + connection.subjects(LG.restrictedBy, feature):
            yield SharedName(connection, feature.value, iris, "a feature in VerbNet")
    elif re.fullmatch(_LABEL, text) and (labels := list(_label(connection, text))):
        yield from labels
    elif iris := connection.subjects(LG.nameKey, Literal(search_key(text))):
        yield SharedName(connection, _spelling(connection, iris, text), iris)


def _spelling(connection: Connection, iris: list[str], typed: str) -> str:
    """VerbNet has `Initial_State` and FrameNet `Initial_state`: the typed one, or else the commonest."""
    keys = map(connection.iris.key, iris)
    spellings = Counter(name_of(key) for key in sorted(keys) if "/" not in key)
    if spellings:
        return typed if typed in spellings else spellings.most_common(1)[0][0]
    first = Node(connection, min(iris))
    return first.first(RDFS.label) or first.first(PMOVN.framePrimary)


def _label(connection: Connection, text: str) -> Iterator[SharedName]:
    meanings = data.table("propbank-labels")["meanings"]
    if tagged := connection.subjects(LG.functionTag, Literal(text)):
        yield SharedName(
            connection, text, tagged, ": ".join(filter(None, ("a function tag", meanings.get(text))))
        )
        return
    label = parse_label(text) if parse_label(text).is_argument else typed_label(text)
    role = f"ARGM-{text}" if text in meanings else label.role
    meaning = meanings.get(role.removeprefix("ARGM-"), "") if role.startswith("ARG") else ""
    if meaning:
        # An example's spans have these labels too.
        iris = [iri for iri in connection.subjects(RDFS.label, Literal(role)) if iri.endswith(f".{role}")]
        yield SharedName(connection, role, iris, f"a modifier: {meaning}" if "-" in role else meaning)


def find_metaframe(connection: Connection, text: str) -> Metaframe | None:
    """By its id or its key. Letter case counts only between two that differ in nothing else."""
    id = re.sub("(?i)^mf:", "", clean(text))
    if "." not in id:
        return None
    if isinstance(found := node_at(connection, connection.iris.iri(f"mf:{id}")), Metaframe):
        return found
    entries = browse.metaframes(connection) if id.partition(".")[0].lower() in ("fn", "vn", "pb") else ()
    keys = (entry.key for entry in entries if id_of(entry.key).casefold() == id.casefold())
    return next((Metaframe.of(connection, key) for key in keys), None)


def others(connection: Connection, text: str, wholes: Callable[[str], list[Node]]) -> list[Node]:
    """What has this id, if no roleset, class or frame has. `wholes` finds those by theirs."""
    key = connection.iris.key(text.strip("<>")) if connection.iris.base in text else text
    if found := ":" in key and node_at(connection, connection.iris.iri(key)):
        return [found]
    if "%" in key:
        iris = connection.subjects(LG.senseKey, Literal(typed_sense_key(key)))
        return [Synset(connection, iri) for iri in iris if prefix_of(connection.iris.key(iri)) == "wn"]
    if "#" in key:
        return [typed(connection, iri) for iri in sorted(connection.subjects(LG.verbnetKey, Literal(key)))]
    if metaframe := find_metaframe(connection, key):
        return [metaframe]
    return [*_parts(connection, key, wholes)] or _labelled(connection, key)


def _parts(connection: Connection, text: str, wholes: Callable[[str], list[Node]]) -> Iterator[Node]:
    """`buy.01.ARG0`, `buy.01 A0`, `get-13.5.1.buy`, `Commerce_buy.Buyer`, `fn.Commerce_scenario.Goods`."""
    if match := re.fullmatch(r"(.+)[.\s]+(\S+)", text):
        whole, name = match.groups()
        wanted = {search_key(name), search_key(typed_label(name).role)}
        for owner in wholes(whole) or filter(None, [find_metaframe(connection, whole)]):
            for iri in owner.values(PMO.semRole) + owner.values(LG.member) + owner.values(LG.metarole):
                if search_key(name_of(connection.iris.key(iri))) in wanted:
                    yield typed(connection, iri)


def _labelled(connection: Connection, text: str) -> list[Node]:
    """Lexical units, synsets, batches and sources."""
    label = text.partition(":")[2] if text.startswith(("fn:", "wn:")) else text
    spellings = [Literal(each) for each in dict.fromkeys([label, label.lower()])]
    keys = {connection.iris.key(iri): iri for _, iri in connection.subjects_of_each(RDFS.label, spellings)}
    found = (typed(connection, iri) for key, iri in keys.items() if "/example/" not in key)
    return [node for node in found if isinstance(node, LexicalUnit | Synset | Group | Source)]
