"""Routes through which a person's clients keep up."""

from asyncio import to_thread

from sayso.core.events import HistoryRow, Inbox
from sayso.hub.api.routing import PEOPLE, Call, Routes
from sayso.hub.api.streaming import EVENTS, Stream, Write
from sayso.hub.racing import unless

routes = Routes()


@routes.add("GET", "/v1/inbox", PEOPLE, query=("after",))
async def get_inbox(call: Call) -> Inbox:
    """What waits, and the last day's notices since event `after`."""
    return await to_thread(call.hub.feed.inbox, call.caller, int(call.number("after") or 0))


@routes.add("GET", "/v1/events", PEOPLE, query=("after",))
async def follow_events(call: Call) -> Stream:
    """Server-sent events from now on, or replayed from `after` or `Last-Event-ID`."""
    given = call.number("after", call.http.headers.get("last-event-id"))
    latest = await to_thread(call.hub.feed.last_seq)
    after = latest if given is None else int(given)

    async def relay(write: Write) -> None:
        await write(b": connected\n\n")
        async for event in call.hub.feed.follow(call.caller, after, latest):
            if event is None:
                await write(b":\n\n")
            else:
                data = event.model_dump_json()
                await write(f"id: {event.seq}\nevent: {event.kind}\ndata: {data}\n\n".encode())

    return Stream(lambda write: unless(call.dropped(), relay(write)), EVENTS)


@routes.add("GET", "/v1/history", PEOPLE, query=("q", "before"))
async def search_history(call: Call) -> list[HistoryRow]:
    """The 200 newest ended requests and notices with every word of `q`, `before` a `seq`."""
    before = call.number("before")
    seq = None if before is None else int(before)
    return await to_thread(call.hub.feed.history, call.caller, call.text("q")[:200], seq)


@routes.add("GET", "/v1/bots", PEOPLE)
async def list_bots(call: Call) -> list[str]:
    """The names of the bots seen so far, latest first."""
    return await to_thread(call.hub.runs.bots, call.caller)
