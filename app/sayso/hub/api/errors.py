"""Every error leaves the API in one shape."""

from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from sayso.core.errors import SaysoError
from sayso.core.text import storable

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


def error_response(error: Exception) -> Response:
    headers = None
    if isinstance(error, SaysoError):
        status, code, message = error.status, error.code, str(error)
    elif isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
        code = HTTPStatus(status).phrase.lower().replace(" ", "-")
    else:
        status, code, message = 500, "error", "the hub failed; its log says where"
    body = {"error": {"code": code, "message": storable(message)}}
    return JSONResponse(body, status, headers or _HEADERS.get(status))


async def on_error(_request: Request, error: Exception) -> Response:
    return error_response(error)
