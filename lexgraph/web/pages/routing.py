"""The addresses that the explorer answers."""

from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from lexgraph.web.pages.rendering import STATIC

routes: list[BaseRoute] = [
    Mount("/static", StaticFiles(directory=STATIC)),
]
