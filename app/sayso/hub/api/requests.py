"""Routes for requests and their evidence."""

from asyncio import to_thread
from typing import Any

from starlette.responses import Response

from sayso.core.errors import InvalidInput
from sayso.core.evidence import MAX_FILE_BYTES
from sayso.core.requests import Answer, Ask, Request
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS_AND_PEOPLE, PEOPLE, Call, Routes, respond
from sayso.hub.asking.evidence import take_inline_files
from sayso.hub.racing import unless

LONGEST_WAIT = 3_600

_SAYSOS_OWN = ("risk", "permission", "hides_prompt")

routes = Routes()


@routes.add("POST", "/v1/requests", BOTS_AND_PEOPLE, takes=Ask, gives=Request)
async def open_request(call: Call) -> Response:
    """Ask the person. A retry with the same run, key and content gives the first request."""
    data = await call.from_bot()
    for name in _SAYSOS_OWN:
        if data.get(name) is not None:
            raise InvalidInput(f"{name}: only Sayso's own check can state it")

    def store() -> tuple[Request, bool]:
        uploads = take_inline_files(data)
        return call.hub.requests.open(call.caller, parse(Ask, data), uploads=uploads)

    request, is_new = await to_thread(store)
    return respond(request, 201 if is_new else 200)


@routes.add("GET", "/v1/requests", PEOPLE, query=("all", "after"))
async def list_requests(call: Call) -> list[Request]:
    """Open requests, or with `all=1` every one: the next 200 after the `seq` given as `after`."""
    after, ended_too = int(call.number("after") or 0), bool(call.number("all"))
    return await to_thread(call.hub.feed.requests, call.caller, after, ended_too=ended_too)


@routes.add("GET", "/v1/requests/{request}", BOTS_AND_PEOPLE, query=("wait",))
async def get_request(call: Call) -> Request | None:
    """The request; with `wait`, as soon as it has ended or that many seconds have passed."""
    if not (seconds := min(call.number("wait") or 0, LONGEST_WAIT)):
        return await _request(call)
    ending = call.hub.requests.wait(call.caller, call.path("request"), seconds)
    return await unless(call.dropped(), ending)


@routes.add("POST", "/v1/requests/{request}/answer", PEOPLE, takes=Answer)
async def answer_request(call: Call) -> Request:
    """Answer what the digest covers. The first answer wins."""
    answer = await call.value(Answer)
    return await to_thread(call.hub.requests.answer, call.caller, call.path("request"), answer)


@routes.add("POST", "/v1/requests/{request}/withdraw", BOTS_AND_PEOPLE)
async def withdraw_request(call: Call) -> Request:
    """Take the request back if it is still open, and give it as it now stands."""
    is_person = call.caller.role in PEOPLE
    why = "Left to the terminal." if is_person else "The bot took it back."
    return await to_thread(call.hub.requests.withdraw, call.caller, call.path("request"), why)


@routes.add("GET", "/v1/requests/{request}/audit", PEOPLE)
async def get_audit(call: Call) -> list[dict[str, Any]]:
    """Who did what to the request, and when."""
    return await to_thread(call.hub.feed.audit, await _request(call))


@routes.add("POST", "/v1/files", BOTS_AND_PEOPLE)
async def upload_file(call: Call) -> Response:
    """Store the body as a file, for a request to name by its hash and size."""
    data = await call.body(MAX_FILE_BYTES)
    sha256 = await to_thread(call.hub.evidence.upload, call.caller.person, data)
    return respond({"sha256": sha256, "size": len(data)}, 201)


@routes.add("GET", "/v1/requests/{request}/files/{file}", PEOPLE)
async def download_file(call: Call) -> Response:
    """One of the request's files, by its hash."""
    data = await to_thread(call.hub.evidence.read, await _request(call), call.path("file"))
    return Response(data, media_type="application/octet-stream")


async def _request(call: Call) -> Request:
    return await to_thread(call.hub.requests.get, call.caller, call.path("request"))
