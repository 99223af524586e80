"""What every editing form has in common. A form that cannot be saved comes back with what was typed."""

import re
from collections.abc import Awaitable, Callable
from copy import copy
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from lexgraph.curate.saving import ConflictError, SaveError
from lexgraph.errors import LexgraphError

MAX_FORM_BYTES = 2**20
QUEUE_PAGE_SIZE = 15
_URLENCODED = "application/x-www-form-urlencoded"

Form = ImmutableMultiDict[str, str]

# A browser reads `//host` and `/\host` as another site.
_OWN_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\\]*")


def posted(handler: Callable[[Request, Form], Response]) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        if int(request.headers.get("content-length", MAX_FORM_BYTES + 1)) > MAX_FORM_BYTES:
            raise HTTPException(413, f"a form must give its length, of {MAX_FORM_BYTES >> 20} MB at most")
        if request.headers.get("content-type", _URLENCODED).partition(";")[0].strip().lower() != _URLENCODED:
            raise HTTPException(415, f"post a form as {_URLENCODED}")
        form = Form(parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True))
        return await run_in_threadpool(edit, request, form)

    def edit(request: Request, form: Form) -> Response:
        # An edit refreshes its graph, and other requests must go on seeing one state of theirs.
        request.state.graph = copy(request.app.state.site.graph())
        return handler(request, form)

    return endpoint


def status_of(error: LexgraphError) -> int:
    return 409 if isinstance(error, ConflictError) else 507 if isinstance(error, SaveError) else 400


def own_path(address: str, otherwise: str) -> str:
    return address if _OWN_PATH.fullmatch(address) else otherwise


def go_to(address: str) -> Response:
    return RedirectResponse(address, 303)


def skipped(request: Request) -> int:
    """For a list that shrinks as it is worked through, and so has no fixed pages."""
    skip = request.query_params.get("skip", "")[:9]
    return int(skip) if skip.isdecimal() else 0


def listed(text: str) -> list[str]:
    """Verbs, separated by commas: a verb may hold a space."""
    return [word for word in map(str.strip, re.split(r"[,;\n]", text)) if word]
