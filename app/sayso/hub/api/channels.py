"""Routes for the phone channels, `ntfy` and `telegram`."""

from asyncio import to_thread

from sayso.core.errors import NotFound
from sayso.core.phone import Channel, ChannelStatus, ChannelToken, Invitation
from sayso.hub.api.routing import PEOPLE, Call, Routes

routes = Routes()


@routes.add("GET", "/v1/channels", PEOPLE)
async def list_channels(call: Call) -> list[ChannelStatus]:
    """Whether each channel is on, whether the person's phone is paired, and any trouble."""
    return await call.hub.channels.statuses(call.caller)


@routes.add("POST", "/v1/channels/{channel}/pairing", PEOPLE)
async def pair_phone(call: Call) -> Invitation:
    """Invite a phone to answer for the person, in place of any that is paired."""
    return await call.hub.channels.pair(call.caller, _channel(call))


@routes.add("DELETE", "/v1/channels/{channel}/pairing", PEOPLE)
async def unpair_phone(call: Call) -> None:
    """Send nothing more to the person's phone, and take nothing more from it."""
    await to_thread(call.hub.channels.unpair, call.caller, _channel(call))


@routes.add("PUT", "/v1/channels/{channel}/token", PEOPLE, takes=ChannelToken)
async def save_channel_token(call: Call) -> None:
    """Test the channel's token, and keep it in the keyring if it works."""
    channel, token = _channel(call), await call.value(ChannelToken)
    await call.hub.channels.save_token(call.caller, channel, token.secret)


@routes.add("DELETE", "/v1/channels/{channel}/token", PEOPLE)
async def remove_channel_token(call: Call) -> None:
    """Remove the channel's token from the keyring."""
    await call.hub.channels.remove_token(call.caller, _channel(call))


def _channel(call: Call) -> Channel:
    try:
        return Channel(call.path("channel"))
    except ValueError:
        raise NotFound("the channels are `ntfy` and `telegram`") from None
