"""Routes for messages to bots, and for rooms."""

from asyncio import to_thread

from sayso.core.bots.messages import Handling, Message, Outgoing
from sayso.core.bots.rooms import Post, Posting, Room
from sayso.core.bots.roster import Beginning, Taker
from sayso.core.values import parse
from sayso.hub.api.hook_origin import own_pid
from sayso.hub.api.roster import LONGEST_WAIT
from sayso.hub.api.routing import BOTS, BOTS_AND_PEOPLE, PEOPLE, Call, Routes
from sayso.hub.bots.messages import run_of
from sayso.hub.hooks.turns import Turn
from sayso.hub.racing import unless

routes = Routes()


@routes.add("POST", "/v1/messages", BOTS_AND_PEOPLE, takes=Outgoing)
async def send_message(call: Call) -> Message:
    """Message a bot or a run. With an agent token, it is delivered as a bot's words."""
    return await call.hub.messages.sender.send(call.caller, await call.value(Outgoing))


@routes.add("POST", "/v1/messages/begin", BOTS, takes=Beginning)
async def begin_task(call: Call) -> None:
    """Say that a run is busy with a task, against which new messages are then judged."""
    beginning = parse(Beginning, await call.from_bot())
    _turn(call, beginning).begin(beginning.task, call.hub.ledger.now())
    _note_process(call, beginning)
    await call.hub.messages.begin(call.caller, beginning)


@routes.add("POST", "/v1/messages/hints", BOTS, takes=Taker)
async def take_hints(call: Call) -> list[Message]:
    """Take the messages that steer the running turn."""
    taker = parse(Taker, await call.from_bot())
    run = run_of(call.caller, taker)
    if hints := await to_thread(call.hub.messages.take_hints, call.caller.person, run):
        _turn(call, taker).start_over()
    return hints


@routes.add("POST", "/v1/messages/next", BOTS, takes=Taker, query=("wait",))
async def take_next_message(call: Call) -> Message | None:
    """End the running turn, and take the one message that begins the next; 204 if none comes."""
    taker, seconds = parse(Taker, await call.from_bot()), call.number("wait") or 0
    _note_process(call, taker)
    taking = call.hub.messages.next(call.caller, taker, min(seconds, LONGEST_WAIT))
    if message := await unless(call.dropped(), taking):
        turn = _turn(call, taker)
        task = turn.task if message.handling is Handling.STEER else message.text
        turn.begin(task, call.hub.ledger.now())
    return message


@routes.add("GET", "/v1/rooms", BOTS_AND_PEOPLE)
async def list_rooms(call: Call) -> list[Room]:
    """The rooms that the person has set up."""
    return await to_thread(call.hub.messages.rooms.all, call.caller)


@routes.add("PUT", "/v1/rooms", PEOPLE, takes=Room)
async def save_room(call: Call) -> Room:
    """Set up a room, or change the one of that name."""
    return await to_thread(call.hub.messages.rooms.save, call.caller, await call.value(Room))


@routes.add("DELETE", "/v1/rooms", PEOPLE, query=("room",))
async def remove_room(call: Call) -> None:
    """Remove a room, and what was posted in it."""
    await to_thread(call.hub.messages.rooms.remove, call.caller, call.text("room"))


@routes.add("GET", "/v1/rooms/posts", PEOPLE, query=("room",))
async def list_posts(call: Call) -> list[Post]:
    """The last 50 messages in a room, oldest first."""
    return await to_thread(call.hub.messages.rooms.posts, call.caller, call.text("room"))


@routes.add("POST", "/v1/rooms/posts", BOTS_AND_PEOPLE, takes=Posting)
async def post_in_room(call: Call) -> Post:
    """Send a message to the bots that it @mentions, else to the one that fits, all or the lead."""
    return await call.hub.messages.rooms.post(call.caller, await call.value(Posting))


def _note_process(call: Call, taker: Taker) -> None:
    pid = own_pid(call.caller, call.http.headers)
    call.hub.roster.process_seen(call.caller, taker.bot, run_of(call.caller, taker), pid)


def _turn(call: Call, taker: Taker) -> Turn:
    """What the stuck check remembers of the run, which a new turn or a hint makes stale."""
    return call.hub.turns.of(call.caller.person, run_of(call.caller, taker))
