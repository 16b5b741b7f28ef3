"""Routes through which a person's clients keep up."""

from asyncio import to_thread

from sayso.core.events import HistoryRow, Inbox
from sayso.hub.api.routing import PEOPLE, RequestContext, Routes
from sayso.hub.api.streaming import EVENTS, Stream, Write
from sayso.hub.bus import run_until

routes = Routes()


@routes.add("GET", "/v1/inbox", PEOPLE, query=("after",))
async def get_inbox(context: RequestContext) -> Inbox:
    """What waits, and the last day's notices since event `after`."""
    return await to_thread(
        context.hub.feed.inbox, context.caller, int(context.number("after") or 0)
    )


@routes.add("GET", "/v1/events", PEOPLE, query=("after",))
async def follow_events(context: RequestContext) -> Stream:
    """Server-sent events from now on, or replayed from `after` or `Last-Event-ID`."""
    given = context.number("after", context.http.headers.get("last-event-id"))
    latest = await to_thread(context.hub.feed.last_seq)
    after = latest if given is None else int(given)

    async def relay(write: Write) -> None:
        await write(b": connected\n\n")
        async for event in context.hub.feed.follow(context.caller, after, latest):
            if event is None:
                await write(b":\n\n")
            else:
                data = event.model_dump_json()
                await write(f"id: {event.seq}\nevent: {event.kind}\ndata: {data}\n\n".encode())

    return Stream(lambda write: run_until(context.dropped(), relay(write)), EVENTS)


@routes.add("GET", "/v1/history", PEOPLE, query=("q", "before"))
async def search_history(context: RequestContext) -> list[HistoryRow]:
    """The 200 newest ended requests and notices with every word of `q`, `before` a `seq`."""
    before = context.number("before")
    seq = None if before is None else int(before)
    return await to_thread(context.hub.feed.history, context.caller, context.text("q")[:200], seq)


@routes.add("GET", "/v1/bots", PEOPLE)
async def list_bots(context: RequestContext) -> list[str]:
    """The names of the bots seen so far, latest first."""
    return await to_thread(context.hub.runs.bots, context.caller)
