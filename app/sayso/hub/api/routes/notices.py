"""Routes for notices."""

from asyncio import to_thread

from starlette.responses import Response

from sayso.core.kinds import Kind
from sayso.core.notices import Notice, Report
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS_AND_PEOPLE, PEOPLE, RequestContext, Routes, respond

routes = Routes()


@routes.add("POST", "/v1/notices", BOTS_AND_PEOPLE, takes=Report, gives=Notice)
async def post_notice(context: RequestContext) -> Response:
    """Tell the person something. A `done` is checked first, and may become `needs-attention`."""
    hub, report = context.hub, parse(Report, await context.from_bot())
    run = context.caller.own_run(report.run) or report.bot
    if report.kind in (Kind.DONE, Kind.FAILED):
        hub.turns.of(context.caller.person, run).start_over()
    report = await to_thread(report.masked)
    findings = await hub.endings.findings(report)
    notice, is_new = await hub.group_commit.run(hub.notices.post, context.caller, report, findings)
    return respond(notice, 201 if is_new else 200)


@routes.add("GET", "/v1/notices/{notice}", PEOPLE)
async def get_notice(context: RequestContext) -> Notice:
    """One notice."""
    return await to_thread(context.hub.notices.get, context.caller, context.path("notice"))


@routes.add("POST", "/v1/notices/{notice}/read", PEOPLE)
async def mark_notice_read(context: RequestContext) -> Notice:
    """Mark the notice as read. If it waits for the person, it goes on waiting."""
    return await to_thread(context.hub.notices.mark_read, context.caller, context.path("notice"))


@routes.add("POST", "/v1/notices/{notice}/open", PEOPLE)
async def open_notice(context: RequestContext) -> Notice:
    """Dismiss the notice, so that it no longer waits."""
    return await to_thread(context.hub.notices.open, context.caller, context.path("notice"))
