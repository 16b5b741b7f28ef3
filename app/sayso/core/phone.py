"""Reaching the person on their phone: the channels, their settings and their status."""

from dataclasses import dataclass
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
        return CHANNELS[self].label


@dataclass(frozen=True)
class ChannelSpec:
    """How a channel differs from the others, apart from its protocol."""

    label: str
    default_url: str
    setup_advice: str
    token_name: str
    max_quoted_bytes: int  # How much of a bot's text is sure to reach the phone.
    token_pattern: str = ".+"
    token_advice: str = ""  # For a token that does not match.
    # A channel with a seed derives secret addresses from it. One without needs a token.
    seed_variable: str | None = None


CHANNELS = {
    Channel.NTFY: ChannelSpec(
        label="ntfy",
        default_url="https://ntfy.sh",
        setup_advice="Install the ntfy app. Only a server that wants a login needs a token.",
        token_name="Access token",
        # WORKAROUND: for Android, ntfy puts the text twice into 4,000 bytes, and cuts what is over.
        # https://github.com/binwiederhier/ntfy/blob/main/server/server_firebase.go
        max_quoted_bytes=900,
        seed_variable="SAYSO_NTFY_SEED",
    ),
    Channel.TELEGRAM: ChannelSpec(
        label="Telegram",
        default_url="https://api.telegram.org",
        setup_advice="Make a bot of your own with @BotFather, and paste its token here.",
        token_name="Bot token",
        max_quoted_bytes=3_000,
        token_pattern=r"\d+:[\w-]+",
        token_advice="a bot's token is a number, a colon and a code, as @BotFather gives it",
    ),
}
CHANNELS_SUBJECT = "channels"  # Of the event that tells of a change.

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
        settings: ChannelSettings = getattr(self, channel)
        return settings

    def url_of(self, channel: Channel) -> str | None:
        """Its server, or None while the channel is switched off."""
        chosen = self.of(channel)
        return (chosen.url or CHANNELS[channel].default_url) if chosen.enabled else None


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
