"""The explorer's pages: requests in, HTML out."""

from lexgraph.web.pages.addresses import address_of
from lexgraph.web.pages.errors import exception_handlers
from lexgraph.web.pages.rendering import prepare
from lexgraph.web.pages.routing import routes

__all__ = ["address_of", "exception_handlers", "prepare", "routes"]
