"""Which format a request asks for, by its Accept header or by `format=`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from pyoxigraph import QueryResultsFormat, RdfFormat
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from lexgraph.sparql.results import RDF_FORMATS, RESULT_FORMATS

_GENERIC = ("application/json", "application/xml")
RESULT_TYPES = (*RESULT_FORMATS.values(), *_GENERIC)
EXACT_RDF_TYPES = (*RDF_FORMATS.values(), "application/n-quads", "application/trig")
RDF_TYPES = (*EXACT_RDF_TYPES, *_GENERIC)
VARY = {"Vary": "Accept"}
# For a link, which cannot set a header: `format=csv`.
_SHORT_NAMES = (RESULT_FORMATS, RDF_FORMATS, {"jsonld": "application/ld+json", "html": "text/html"})


def preferred(request: Request, offers: tuple[str, ...], asked: str | None) -> str | None:
    """`asked` is a `format` parameter, and wins if it names an offer. Ties go to the earlier offer."""
    return _negotiate(offers, ",".join(request.headers.getlist("accept")), asked)


def chosen(request: Request, offers: tuple[str, ...], asked: str | None) -> str:
    if media_type := preferred(request, offers, asked):
        return media_type
    raise HTTPException(406, f"this can be had as {', '.join(offers)}")


@lru_cache(maxsize=16)
def _negotiate(offers: Sequence[str], accept: str, asked: str | None) -> str | None:
    for media_type in (names.get((asked or "").lower(), asked) for names in _SHORT_NAMES):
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


def negotiated(data: bytes, media_type: str, name: str, is_rdf: bool = True) -> Response:
    """A browser shows it if it can, and saves it under this name with its format's extension."""
    headers = VARY | {"Content-Disposition": f'inline; filename="{file_name(name, media_type, is_rdf)}"'}
    return Response(data, headers=headers, media_type=media_type)


@lru_cache(maxsize=16)
def file_name(name: str, media_type: str, is_rdf: bool) -> str:
    known = (RdfFormat if is_rdf else QueryResultsFormat).from_media_type(media_type)
    extension = known.file_extension if known else "txt"
    # Few programs know `.srj` and `.srx`.
    extension = {"srj": "json", "srx": "xml"}.get(extension, extension)
    return f"{plain_name(name)[:150]}.{extension}"


def plain_name(name: str) -> str:
    """Fit for a header, and for any file system."""
    return re.sub(r"[^A-Za-z0-9.-]+", "_", name)
