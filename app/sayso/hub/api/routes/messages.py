"""Routes for messages to bots, and for rooms."""

from asyncio import to_thread

from sayso.core.bots.messages import Message, Outgoing
from sayso.core.bots.rooms import Post, Posting, Room
from sayso.core.bots.roster import Beginning, Taker
from sayso.core.calls import StepReport
from sayso.core.values import parse
from sayso.hub.api.hook_origin import own_pid
from sayso.hub.api.routes.roster import MAX_WAIT_SECONDS
from sayso.hub.api.routing import BOTS, BOTS_AND_PEOPLE, PEOPLE, RequestContext, Routes
from sayso.hub.bots.turns import BotCall, ref_of

routes = Routes()


@routes.add("POST", "/v1/messages", BOTS_AND_PEOPLE, takes=Outgoing)
async def send_message(context: RequestContext) -> Message:
    """Message a bot or a run. With an agent token, it is delivered as a bot's words."""
    return await context.hub.sender.send(context.caller, await context.value(Outgoing))


@routes.add("POST", "/v1/messages/begin", BOTS, takes=Beginning)
async def begin_task(context: RequestContext) -> None:
    """Say that a run is busy with a task, against which new messages are then judged."""
    beginning = parse(Beginning, await context.from_bot())
    await context.hub.bot_turns.begin(bot_call(context, beginning), beginning.task)


@routes.add("POST", "/v1/messages/hints", BOTS, takes=Taker)
async def take_hints(context: RequestContext) -> list[Message]:
    """Take the messages that steer the running turn."""
    taker = parse(Taker, await context.from_bot())
    return await context.hub.bot_turns.take_hints(bot_call(context, taker))


@routes.add("POST", "/v1/messages/next", BOTS, takes=Taker, query=("wait",))
async def take_next_message(context: RequestContext) -> Message | None:
    """End the running turn, and take the one message that begins the next; 204 if none comes."""
    taker, seconds = parse(Taker, await context.from_bot()), context.number("wait") or 0
    call, seconds = bot_call(context, taker), min(seconds, MAX_WAIT_SECONDS)
    return await context.hub.bot_turns.next_message(call, seconds)


@routes.add("GET", "/v1/rooms", BOTS_AND_PEOPLE)
async def list_rooms(context: RequestContext) -> list[Room]:
    """The rooms that the person has set up."""
    return await to_thread(context.hub.rooms.all, context.caller)


@routes.add("PUT", "/v1/rooms", PEOPLE, takes=Room)
async def save_room(context: RequestContext) -> Room:
    """Set up a room, or change the one of that name."""
    return await to_thread(context.hub.rooms.save, context.caller, await context.value(Room))


@routes.add("DELETE", "/v1/rooms", PEOPLE, query=("room",))
async def remove_room(context: RequestContext) -> None:
    """Remove a room, and what was posted in it."""
    await to_thread(context.hub.rooms.remove, context.caller, context.text("room"))


@routes.add("GET", "/v1/rooms/posts", PEOPLE, query=("room",))
async def list_posts(context: RequestContext) -> list[Post]:
    """The last 50 messages in a room, oldest first."""
    return await to_thread(context.hub.rooms.posts, context.caller, context.text("room"))


@routes.add("POST", "/v1/rooms/posts", BOTS_AND_PEOPLE, takes=Posting)
async def post_in_room(context: RequestContext) -> Post:
    """Send a message to the bots that it @mentions, else to the one that fits, all or the lead."""
    return await context.hub.rooms.post(context.caller, await context.value(Posting))


def bot_call(context: RequestContext, about: Taker | StepReport) -> BotCall:
    caller = context.caller
    pid = own_pid(caller, context.http.headers)
    return BotCall(caller, ref_of(caller, about), pid, context.is_connected)
