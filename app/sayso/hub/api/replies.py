"""Routes for replies in text, and for what they and the alerts depend on."""

from asyncio import to_thread

from sayso.core.reminders import PauseState
from sayso.core.replies import Acknowledgement, Reply, Shown
from sayso.hub.api.routing import PEOPLE, Call, Routes

routes = Routes()


@routes.add("POST", "/v1/replies", PEOPLE, takes=Reply)
async def reply(call: Call) -> Acknowledgement:
    """Answer in words, such as `always yes k3f9`. It tells of each decision, or why none."""
    text = (await call.value(Reply)).text
    return await to_thread(call.hub.channels.replies.take, call.caller, text)


@routes.add("POST", "/v1/shown", PEOPLE, takes=Shown)
async def mark_shown(call: Call) -> None:
    """Note that the person was shown these requests, so that `all` in a reply covers them."""
    await to_thread(call.hub.channels.replies.mark_shown, call.caller, await call.value(Shown))


@routes.add("GET", "/v1/pause", PEOPLE)
async def get_pause(call: Call) -> PauseState:
    """Until when the person's alerts are paused."""
    return await to_thread(call.hub.channels.pauses.get, call.caller)


@routes.add("PUT", "/v1/pause", PEOPLE, takes=PauseState)
async def set_pause(call: Call) -> None:
    """Delay the person's alerts until a time, or with none, resume them."""
    await to_thread(call.hub.channels.pauses.set, call.caller, await call.value(PauseState))
