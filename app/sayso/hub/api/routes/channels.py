"""Routes for the phone channels."""

from asyncio import to_thread

from sayso.core.errors import NotFound
from sayso.core.phone import Channel, ChannelStatus, ChannelToken, Invitation
from sayso.hub.api.routing import PEOPLE, RequestContext, Routes

routes = Routes()


@routes.add("GET", "/v1/channels", PEOPLE)
async def list_channels(context: RequestContext) -> list[ChannelStatus]:
    """Whether each channel is on, whether the person's phone is paired, and any trouble."""
    return await context.hub.channels.statuses(context.caller)


@routes.add("POST", "/v1/channels/{channel}/pairing", PEOPLE)
async def pair_phone(context: RequestContext) -> Invitation:
    """Invite a phone to answer for the person, in place of any that is paired."""
    return await context.hub.channels.pair(context.caller, _channel(context))


@routes.add("DELETE", "/v1/channels/{channel}/pairing", PEOPLE)
async def unpair_phone(context: RequestContext) -> None:
    """Send nothing more to the person's phone, and take nothing more from it."""
    await to_thread(context.hub.channels.unpair, context.caller, _channel(context))


@routes.add("PUT", "/v1/channels/{channel}/token", PEOPLE, takes=ChannelToken)
async def save_channel_token(context: RequestContext) -> None:
    """Test the channel's token, and keep it in the keyring if it works."""
    channel, token = _channel(context), await context.value(ChannelToken)
    await context.hub.channels.save_token(context.caller, channel, token.secret)


@routes.add("DELETE", "/v1/channels/{channel}/token", PEOPLE)
async def remove_channel_token(context: RequestContext) -> None:
    """Remove the channel's token from the keyring."""
    await context.hub.channels.remove_token(context.caller, _channel(context))


def _channel(context: RequestContext) -> Channel:
    try:
        return Channel(context.path("channel"))
    except ValueError:
        raise NotFound(f"the channels are {', '.join(Channel)}") from None
