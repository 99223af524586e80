"""Vocabularies, literals and IRIs. A term is a string in N-Triples syntax, which SPARQL reads too."""

import re
from collections.abc import Iterable
from functools import lru_cache
from json.encoder import encode_basestring
from urllib.parse import quote, unquote

from lexgraph.errors import LexgraphError
from lexgraph.ids import SOURCE_OF


class Namespace:
    """`LG.frame` is `<https://w3id.org/lexgraph/ontology#frame>`; `LG["…"]` takes any name."""

    def __init__(self, iri: str) -> None:
        self.iri = iri

    def __getitem__(self, name: str) -> str:
        return f"<{self.iri}{name}>"

    def __getattr__(self, name: str) -> str:
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, self[name])
        return self[name]


LG = Namespace("https://w3id.org/lexgraph/ontology#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
DCT = Namespace("http://purl.org/dc/terms/")
VOID = Namespace("http://rdfs.org/ns/void#")
PROV = Namespace("http://www.w3.org/ns/prov#")
PMO = Namespace("http://premon.fbk.eu/ontology/core#")
PMOPB = Namespace("http://premon.fbk.eu/ontology/pb#")
PMONB = Namespace("http://premon.fbk.eu/ontology/nb#")
PMOVN = Namespace("http://premon.fbk.eu/ontology/vn#")
PMOFN = Namespace("http://premon.fbk.eu/ontology/fn#")
ONTOLEX = Namespace("http://www.w3.org/ns/lemon/ontolex#")
DECOMP = Namespace("http://www.w3.org/ns/lemon/decomp#")
LIME = Namespace("http://www.w3.org/ns/lemon/lime#")
LEXINFO = Namespace("http://www.lexinfo.net/ontology/2.0/lexinfo#")  # the version that PreMOn uses
NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
GWN = Namespace("https://globalwordnet.github.io/schemas/wn#")

VOCABULARIES = {
    name.lower(): value.iri for name, value in list(globals().items()) if isinstance(value, Namespace)
}

# A JSON string is also an N-Triples and a SPARQL string.
quoted = encode_basestring


def text(value: str, language: str = "") -> str | None:
    """None for an empty string, so that no triple is written."""
    if not value:
        return None
    return f"{quoted(value)}@{language}" if language else quoted(value)


@lru_cache(maxsize=2**12)
def integer(value: int) -> str:
    return f'"{value}"^^{XSD.integer}'


@lru_cache(maxsize=2**12)
def decimal(value: float | None) -> str | None:
    """To three places, in the canonical form that a store gives back."""
    if value is None:
        return None
    digits = f"{value:.3f}".rstrip("0").rstrip(".")
    return f'"{digits}"^^{XSD.decimal}'


def boolean(value: bool) -> str:
    return f'"{str(value).lower()}"^^{XSD.boolean}'


DEFAULT_BASE = "https://w3id.org/lexgraph/id/"
DATASET = "dataset:lexgraph"
# `mf` holds metaframes and metaroles, and `source` the datasets.
INSTANCE_PREFIXES = (*SOURCE_OF, "mf", "source", "alternation")

_UNSAFE = re.compile(r"[^a-zA-Z0-9.~/:\w-]")  # the ASCII letters are named first, for speed
_BASE = re.compile(r"https?://[\w.-]+(:\d+)?/([\w.~-]+/)*", re.ASCII)


class Iris:
    """The IRIs of instances: the key `pb:buy.01` is `BASE/pb/buy.01`."""

    def __init__(self, base: str = DEFAULT_BASE, lexicons: Iterable[str] = ()) -> None:
        """`lexicons` names those that the user has added."""
        self.lexicons = tuple(lexicons)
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
        return VOCABULARIES | {
            prefix: f"{self.base}{prefix}/" for prefix in (*INSTANCE_PREFIXES, *self.lexicons)
        }


def _escaped(match: re.Match[str]) -> str:
    return quote(match[0], errors="replace")


def under(term: str, path: str) -> str:
    """The term of a part of something, such as its `example/2`. The path must need no escaping."""
    return f"{term[:-1]}/{path}>"
