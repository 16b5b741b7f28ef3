"""Reaching the person on their phone: the settings, and how each channel stands."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from sayso.core.durations import parse_duration
from sayso.core.urls import secure_base
from sayso.core.values import MAX_SECONDS, Flag, Line, Text, Value


class Channel(StrEnum):
    NTFY = "ntfy"
    TELEGRAM = "telegram"

    @property
    def label(self) -> str:
        return "Telegram" if self is Channel.TELEGRAM else "ntfy"


CHANNELS_SUBJECT = "channels"  # Of the event that tells of a change.
USUAL_URLS = {Channel.NTFY: "https://ntfy.sh", Channel.TELEGRAM: "https://api.telegram.org"}

Delay = Annotated[
    float,
    Field(strict=True, ge=0, le=MAX_SECONDS),
    BeforeValidator(lambda value: parse_duration(value) if isinstance(value, str) else value),
]


class ChannelSettings(Value):
    enabled: Flag = False
    url: Annotated[Text, AfterValidator(lambda url: url and secure_base(url))] = ""


class PhoneSettings(Value):
    delay: Delay = 120.0  # How long a request waits before it goes out.
    ntfy: ChannelSettings = ChannelSettings()
    telegram: ChannelSettings = ChannelSettings()

    def of(self, channel: Channel) -> ChannelSettings:
        return self.ntfy if channel is Channel.NTFY else self.telegram

    def url_of(self, channel: Channel) -> str | None:
        """Its server, or None while the channel is switched off."""
        chosen = self.of(channel)
        return (chosen.url or USUAL_URLS[channel]) if chosen.enabled else None


class ChannelStatus(Value):
    """A channel, as it stands for the person who asks."""

    channel: Channel
    is_on: bool
    has_token: bool = False
    token_variable: str | None = None  # If the token comes from the hub's environment.
    is_paired: bool = False
    is_pairing: bool = False
    trouble: str | None = None

    @property
    def summary(self) -> str:
        if not self.is_on:
            return "Off"
        if self.trouble:
            return f"Not working: {self.trouble}"
        if self.is_pairing:
            return "Waiting for your phone…"
        return "Paired" if self.is_paired else "No phone is paired"


class ChannelToken(Value):
    secret: Line


class Invitation(Value):
    """How to pair a phone. It is given once, and `address` is as secret as `message`."""

    address: str  # The topic to subscribe to, or the link that opens the chat.
    message: str  # What the phone must send.
    advice: str
    expires_at: datetime
