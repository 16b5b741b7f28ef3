"""What a channel's server must do for Sayso: carry messages out, and bring messages in."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from sayso.core.errors import Unavailable
from sayso.core.phone import Channel
from sayso.core.values import digest_of


@dataclass(frozen=True)
class Account:
    """A server, and the credentials that it may be sent."""

    channel: Channel
    url: str
    token: str | None = field(default=None, repr=False)
    seed: str | None = field(default=None, repr=False)  # From which ntfy's topics are derived.

    @property
    def id(self) -> str:
        """Changes with the server, the bot or the topics, but not with a renewed token."""
        bot = (self.token or "").partition(":")[0]
        return digest_of([self.channel, self.url, self.seed or bot])[:32]


@dataclass(frozen=True)
class Button:
    label: str
    reply: str


@dataclass(frozen=True)
class OutgoingMessage:
    """Only `quoted` may hold a bot's words."""

    heading: str
    quoted: str = ""
    footer: str = ""
    buttons: tuple[Button, ...] = ()
    is_silent: bool = False


@dataclass(frozen=True)
class Incoming:
    """With no `sender`, it is nothing that a person wrote, and only moves the offset on."""

    id: str
    sender: str | None = None
    text: str = ""
    sent_at: datetime | None = None  # None: too long ago for the server to say.


# None says only that the server answers.
Messages = AsyncGenerator[Incoming | None, None]


class Refused(Unavailable):
    """The server answered, but not with a yes."""

    def __init__(self, why: str, http_status: int, retry_after: float = 0) -> None:
        super().__init__(why)
        self.http_status = http_status
        self.retry_after = retry_after


class Transport(Protocol):
    """Every call may raise Unavailable, whose message holds no credential."""

    async def check(self) -> None:
        """Try the token."""

    async def invite(self, pairing_id: str, code: str) -> tuple[str, str]:
        """The address at which the phone joins, and what to tell the person to do there."""

    async def send(self, peer: str, outgoing: OutgoingMessage) -> datetime:
        """Returns when the server took it, by the server's clock."""

    def listen(self, pairing_ids: Sequence[str], after: str | None) -> Messages:
        """Those after the message `after`, for as long as one connection lasts."""

    async def aclose(self) -> None: ...
