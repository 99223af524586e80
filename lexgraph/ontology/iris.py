"""The IRIs of instances: the key `pb:buy.01` is `BASE/pb/buy.01`."""

import re
from urllib.parse import quote, unquote

from lexgraph.errors import LexgraphError
from lexgraph.ids import SOURCE_OF
from lexgraph.ontology.terms import VOCABULARIES

DEFAULT_BASE = "https://w3id.org/lexgraph/id/"
DATASET = "dataset:lexgraph"
# `mf` holds metaframes and metaroles, and `source` the datasets.
INSTANCE_PREFIXES = (*SOURCE_OF, "mf", "source")

_UNSAFE = re.compile(r"[^a-zA-Z0-9.~/:\w-]")  # the ASCII letters are named first, for speed
_BASE = re.compile(r"https?://[\w.-]+(:\d+)?/([\w.~-]+/)*", re.ASCII)


class Iris:
    def __init__(self, base: str = DEFAULT_BASE) -> None:
        self.base = base.rstrip("/") + "/"
        if not _BASE.fullmatch(self.base):
            raise LexgraphError(f"{base!r} cannot be a base: give an IRI like https://example.org/lexicon/")

    def iri(self, key: str) -> str:
        return self.base + _UNSAFE.sub(_escaped, key).replace(":", "/", 1)

    def term(self, key: str) -> str:
        return f"<{self.iri(key)}>"

    def key(self, iri: str) -> str:
        return unquote(iri.removeprefix(self.base)).replace("/", ":", 1)

    def prefixes(self) -> dict[str, str]:
        """What every query has declared for it."""
        return VOCABULARIES | {prefix: f"{self.base}{prefix}/" for prefix in INSTANCE_PREFIXES}


def _escaped(match: re.Match[str]) -> str:
    return quote(match[0], errors="replace")


def under(term: str, path: str) -> str:
    """The term of a part of something, such as its `example/2`. The path must need no escaping."""
    return f"{term[:-1]}/{path}>"
