"""A channel that is added is added everywhere."""

import asyncio
from typing import get_args

import pytest

from sayso.cli import replies
from sayso.core.phone import CHANNELS, Channel, PhoneSettings
from sayso.core.requests import Via
from sayso.hub.channels.accounts import transport_for
from sayso.hub.channels.transport import Account

pytestmark = pytest.mark.sqlite_only


@pytest.mark.parametrize("channel", Channel)
def test_a_channel_has_settings_a_transport_and_a_name_in_answers_and_commands(channel):
    url = PhoneSettings.model_validate({channel: {"enabled": True}}).url_of(channel)
    assert url == CHANNELS[channel].default_url
    transport = transport_for(Account(channel, url))
    asyncio.run(transport.aclose())
    assert type(transport).__name__.lower() == channel
    assert channel in get_args(Via)
    assert channel in get_args(get_args(replies.ChannelName)[0])
