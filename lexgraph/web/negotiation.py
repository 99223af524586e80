"""Which of the formats on offer a client wants."""

from collections.abc import Sequence

RESULT_TYPES = (
    "application/sparql-results+json",
    "application/sparql-results+xml",
    "text/csv",
    "text/tab-separated-values",
    "application/json",
    "application/xml",
)
RDF_TYPES = (
    "text/turtle",
    "application/ld+json",
    "application/n-triples",
    "application/rdf+xml",
    "application/n-quads",
    "application/trig",
    "application/json",
    "application/xml",
)
# For a link, which cannot set a header: `format=csv`.
_SHORT_NAMES = {
    "json": ("application/sparql-results+json", "application/ld+json"),
    "xml": ("application/sparql-results+xml", "application/rdf+xml"),
    "csv": ("text/csv",),
    "tsv": ("text/tab-separated-values",),
    "turtle": ("text/turtle",),
    "jsonld": ("application/ld+json",),
    "ntriples": ("application/n-triples",),
    "html": ("text/html",),
}


def negotiate(offers: Sequence[str], accept: str | None, asked: str | None = None) -> str | None:
    """`asked` is a `format` parameter, and wins if it names an offer. Ties go to the earlier offer."""
    for media_type in _SHORT_NAMES.get((asked or "").lower(), (asked,)):
        if media_type in offers:
            return media_type
    weights = dict(map(_weighted, (accept or "*/*").lower().split(",")))

    def rank(offer: str) -> tuple[float, bool]:
        ranges = (offer, f"{offer.partition('/')[0]}/*", "*/*")
        return next((weights[name] for name in ranges if name in weights), 0), offer in weights

    best = max(offers, key=rank)
    return best if rank(best)[0] > 0 else None


def _weighted(item: str) -> tuple[str, float]:
    name, *parameters = (part.strip() for part in item.split(";"))
    try:
        return name, next((float(p[2:]) for p in parameters if p.startswith("q=")), 1.0)
    except ValueError:
        return name, 0
