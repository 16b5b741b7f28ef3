"""Routes for requests and their evidence."""

from asyncio import to_thread
from typing import Any

from starlette.responses import Response

from sayso.core.errors import InvalidInput
from sayso.core.evidence import MAX_FILE_BYTES
from sayso.core.permits.rules import Rule
from sayso.core.requests import Answer, Ask, Request
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS_AND_PEOPLE, PEOPLE, RequestContext, Routes, respond
from sayso.hub.asking.evidence import take_inline_files
from sayso.hub.bus import run_until

MAX_WAIT_SECONDS = 3_600

_SAYSOS_OWN = ("risk", "preview", "permission", "leaves_sandbox", "hides_prompt")

routes = Routes()


@routes.add("POST", "/v1/requests", BOTS_AND_PEOPLE, takes=Ask, gives=Request)
async def open_request(context: RequestContext) -> Response:
    """Ask the person. A retry with the same run, key and content gives the first request."""
    data = await context.from_bot()
    for name in _SAYSOS_OWN:
        if data.get(name) is not None:
            raise InvalidInput(f"{name}: only Sayso's own check can state it")

    def read() -> tuple[dict[str, bytes], Ask]:
        return take_inline_files(data), parse(Ask, data)

    hub, (uploads, ask) = context.hub, read() if context.is_small else await to_thread(read)
    request, is_new = await hub.group_commit.run(
        hub.requests.open, context.caller, ask, uploads=uploads
    )
    return respond(request, 201 if is_new else 200)


@routes.add("GET", "/v1/requests", PEOPLE, query=("all", "after"))
async def list_requests(context: RequestContext) -> list[Request]:
    """Open requests, or with `all=1` every one: the next 200 after the `seq` given as `after`."""
    after, ended_too = int(context.number("after") or 0), bool(context.number("all"))
    return await to_thread(context.hub.feed.requests, context.caller, after, ended_too=ended_too)


@routes.add("GET", "/v1/requests/{request}", BOTS_AND_PEOPLE, query=("wait",))
async def get_request(context: RequestContext) -> Request | None:
    """The request; with `wait`, as soon as it has ended or that many seconds have passed."""
    if not (seconds := min(context.number("wait") or 0, MAX_WAIT_SECONDS)):
        return await _request(context)
    ending = context.hub.requests.wait(context.caller, context.path("request"), seconds)
    return await run_until(context.dropped(), ending)


@routes.add("POST", "/v1/requests/{request}/answer", PEOPLE, takes=Answer)
async def answer_request(context: RequestContext) -> Request:
    """Answer what the digest covers. The first answer wins."""
    answer = await context.value(Answer)
    return await context.hub.group_commit.run(
        context.hub.requests.answer, context.caller, context.path("request"), answer
    )


@routes.add("POST", "/v1/requests/{request}/withdraw", BOTS_AND_PEOPLE)
async def withdraw_request(context: RequestContext) -> Request:
    """Take the request back if it is still open, and give it as it now stands."""
    is_person = context.caller.role in PEOPLE
    why = "Left to the terminal." if is_person else "The bot took it back."
    return await context.hub.group_commit.run(
        context.hub.requests.withdraw, context.caller, context.path("request"), why
    )


@routes.add("POST", "/v1/requests/{request}/retry", PEOPLE)
async def allow_retry(context: RequestContext) -> Rule:
    """Let the bot repeat a held call that expired: once, and within an hour. It is told so."""
    return await context.hub.retries.allow(context.caller, context.path("request"))


@routes.add("GET", "/v1/requests/{request}/audit", PEOPLE)
async def get_audit(context: RequestContext) -> list[dict[str, Any]]:
    """Who did what to the request, and when."""
    return await to_thread(context.hub.feed.audit, await _request(context))


@routes.add("POST", "/v1/files", BOTS_AND_PEOPLE)
async def upload_file(context: RequestContext) -> Response:
    """Store the body as a file, for a request to name by its hash and size."""
    data = await context.body(MAX_FILE_BYTES)
    sha256 = await to_thread(context.hub.evidence.upload, context.caller.person, data)
    return respond({"sha256": sha256, "size": len(data)}, 201)


@routes.add("GET", "/v1/requests/{request}/files/{file}", PEOPLE)
async def download_file(context: RequestContext) -> Response:
    """One of the request's files, by its hash."""
    data = await to_thread(context.hub.evidence.read, await _request(context), context.path("file"))
    return Response(data, media_type="application/octet-stream")


async def _request(context: RequestContext) -> Request:
    return await to_thread(context.hub.requests.get, context.caller, context.path("request"))
