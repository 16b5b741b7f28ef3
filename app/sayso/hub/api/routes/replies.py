"""Routes for replies in text, and for what they and the alerts depend on."""

from asyncio import to_thread

from sayso.core.reminders import PauseState
from sayso.core.replies import Acknowledgement, Reply, Shown
from sayso.hub.api.routing import PEOPLE, RequestContext, Routes

routes = Routes()


@routes.add("POST", "/v1/replies", PEOPLE, takes=Reply)
async def reply(context: RequestContext) -> Acknowledgement:
    """Answer in words, such as `always yes k3f9`. It tells of each decision, or why none."""
    text = (await context.value(Reply)).text
    return await to_thread(context.hub.channels.replies.take, context.caller, text)


@routes.add("POST", "/v1/shown", PEOPLE, takes=Shown)
async def mark_shown(context: RequestContext) -> None:
    """Note that the person was shown these requests, so that `all` in a reply covers them."""
    await to_thread(
        context.hub.channels.replies.mark_shown, context.caller, await context.value(Shown)
    )


@routes.add("GET", "/v1/pause", PEOPLE)
async def get_pause(context: RequestContext) -> PauseState:
    """Until when the person's alerts are paused."""
    return await to_thread(context.hub.channels.pauses.get, context.caller)


@routes.add("PUT", "/v1/pause", PEOPLE, takes=PauseState)
async def set_pause(context: RequestContext) -> None:
    """Delay the person's alerts until a time, or with none, resume them."""
    await to_thread(
        context.hub.channels.pauses.set, context.caller, await context.value(PauseState)
    )
