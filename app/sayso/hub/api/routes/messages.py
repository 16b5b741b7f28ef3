"""Routes for messages to bots, and for rooms."""

from asyncio import to_thread

from sayso.core.bots.messages import Handling, Message, Outgoing
from sayso.core.bots.rooms import Post, Posting, Room
from sayso.core.bots.roster import Beginning, Taker
from sayso.core.values import parse
from sayso.hub.api.hook_origin import own_pid
from sayso.hub.api.routes.roster import MAX_WAIT_SECONDS
from sayso.hub.api.routing import BOTS, BOTS_AND_PEOPLE, PEOPLE, RequestContext, Routes
from sayso.hub.bus import run_until
from sayso.hub.messages.delivery import run_of
from sayso.hub.runs.turn_state import TurnState

routes = Routes()


@routes.add("POST", "/v1/messages", BOTS_AND_PEOPLE, takes=Outgoing)
async def send_message(context: RequestContext) -> Message:
    """Message a bot or a run. With an agent token, it is delivered as a bot's words."""
    return await context.hub.messages.sender.send(context.caller, await context.value(Outgoing))


@routes.add("POST", "/v1/messages/begin", BOTS, takes=Beginning)
async def begin_task(context: RequestContext) -> None:
    """Say that a run is busy with a task, against which new messages are then judged."""
    beginning = parse(Beginning, await context.from_bot())
    _turn(context, beginning).begin(beginning.task, context.hub.ledger.now())
    _note_process(context, beginning)
    await context.hub.messages.begin(context.caller, beginning)


@routes.add("POST", "/v1/messages/hints", BOTS, takes=Taker)
async def take_hints(context: RequestContext) -> list[Message]:
    """Take the messages that steer the running turn."""
    taker = parse(Taker, await context.from_bot())
    run = run_of(context.caller, taker)
    if hints := await to_thread(context.hub.messages.take_hints, context.caller.person, run):
        _turn(context, taker).start_over()
    return hints


@routes.add("POST", "/v1/messages/next", BOTS, takes=Taker, query=("wait",))
async def take_next_message(context: RequestContext) -> Message | None:
    """End the running turn, and take the one message that begins the next; 204 if none comes."""
    taker, seconds = parse(Taker, await context.from_bot()), context.number("wait") or 0
    _note_process(context, taker)
    taking = context.hub.messages.next(context.caller, taker, min(seconds, MAX_WAIT_SECONDS))
    if message := await run_until(context.dropped(), taking):
        turn = _turn(context, taker)
        task = turn.task if message.handling is Handling.STEER else message.text
        turn.begin(task, context.hub.ledger.now())
    return message


@routes.add("GET", "/v1/rooms", BOTS_AND_PEOPLE)
async def list_rooms(context: RequestContext) -> list[Room]:
    """The rooms that the person has set up."""
    return await to_thread(context.hub.messages.rooms.all, context.caller)


@routes.add("PUT", "/v1/rooms", PEOPLE, takes=Room)
async def save_room(context: RequestContext) -> Room:
    """Set up a room, or change the one of that name."""
    return await to_thread(
        context.hub.messages.rooms.save, context.caller, await context.value(Room)
    )


@routes.add("DELETE", "/v1/rooms", PEOPLE, query=("room",))
async def remove_room(context: RequestContext) -> None:
    """Remove a room, and what was posted in it."""
    await to_thread(context.hub.messages.rooms.remove, context.caller, context.text("room"))


@routes.add("GET", "/v1/rooms/posts", PEOPLE, query=("room",))
async def list_posts(context: RequestContext) -> list[Post]:
    """The last 50 messages in a room, oldest first."""
    return await to_thread(context.hub.messages.rooms.posts, context.caller, context.text("room"))


@routes.add("POST", "/v1/rooms/posts", BOTS_AND_PEOPLE, takes=Posting)
async def post_in_room(context: RequestContext) -> Post:
    """Send a message to the bots that it @mentions, else to the one that fits, all or the lead."""
    return await context.hub.messages.rooms.post(context.caller, await context.value(Posting))


def _note_process(context: RequestContext, taker: Taker) -> None:
    pid = own_pid(context.caller, context.http.headers)
    context.hub.roster.process_seen(context.caller, taker.bot, run_of(context.caller, taker), pid)


def _turn(context: RequestContext, taker: Taker) -> TurnState:
    """What the stuck check remembers of the run, which a new turn or a hint makes stale."""
    return context.hub.turns.of(context.caller.person, run_of(context.caller, taker))
