"""The ASGI application."""

from collections.abc import Sequence

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import BaseRoute

from lexgraph.web import endpoint, linked_data, pages
from lexgraph.web.guard import Guard
from lexgraph.web.site import Site


def create_app(site: Site, hosts: Sequence[str] = (), origins: Sequence[str] = ()) -> Starlette:
    """`hosts` are its names other than localhost; `origins` are the sites whose pages may query it."""
    routes: list[BaseRoute] = [*endpoint.routes, *linked_data.routes]
    if site.editable:
        from lexgraph.web import editing

        routes += editing.routes
    middleware = [Middleware(Guard, hosts, origins)]
    if origins:
        middleware.append(Middleware(CORSMiddleware, allow_origins=origins, allow_methods=("GET", "POST")))
    app = Starlette(
        routes=[*routes, *pages.routes], middleware=middleware, exception_handlers=pages.exception_handlers
    )
    app.state.site = site
    return app
