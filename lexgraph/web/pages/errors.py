"""Errors as pages."""

from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from lexgraph.errors import GraphError, LexgraphError, UnknownIdError
from lexgraph.web.pages.rendering import render


def error_page(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers or {}
    else:
        status = 404 if isinstance(error, UnknownIdError) else 503 if isinstance(error, GraphError) else 400
        message, headers = str(error), {}
    wanted = "".join(request.path_params.values()) if isinstance(error, UnknownIdError) else ""
    response = render(
        request, "error.html", status, title=HTTPStatus(status).phrase, message=message, wanted=wanted[:100]
    )
    response.headers.update(headers)
    return response


exception_handlers = {HTTPException: error_page, LexgraphError: error_page}
