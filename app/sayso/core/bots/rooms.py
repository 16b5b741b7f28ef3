"""A room: a set of bots with roles, one of them the lead."""

import re
from collections import Counter
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sayso.core.bots.messages import Message, Words
from sayso.core.text import one_line
from sayso.core.values import Flag, Line, Name, Value

MAX_MEMBERS = 30

_ALL = ("all", "everyone")


class Room(Value):
    """A group of bots with roles. `lead` gets the posts that fit no role."""

    name: Name
    roles: Annotated[dict[Name, Line], Field(min_length=1, max_length=MAX_MEMBERS)]  # By bot.
    lead: Name

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if self.lead not in self.roles:
            raise ValueError("the lead must be one of the room's bots")
        for bot in self.roles:
            if bot.casefold() in _ALL or bot.startswith("__"):
                raise ValueError(f"a bot in a room cannot be named {bot}")
        return self

    def mentioned_in(self, text: str) -> list[str]:
        """Who is @mentioned. "Codex · shop-api" also answers to a half that is its alone."""
        halves = [(half, bot) for bot in self.roles for half in bot.split(" · ") if half.strip()]
        uses = Counter(half.casefold() for half, _ in halves)
        names = {half.casefold(): [bot] for half, bot in halves if uses[half.casefold()] == 1}
        names |= {bot.casefold(): [bot] for bot in self.roles}
        names |= {word: list(self.roles) for word in _ALL}
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        found = re.findall(rf"(?<![\w./])@({longest_first})(?![\w/]|[-.]\w)", text.casefold())
        return list(dict.fromkeys(bot for name in found for bot in names[name]))


class Posting(Value):
    """What is sent to post in a room: one set up in the window, by name, or the caller's own."""

    room: Room | Name
    text: Words
    is_reply: Flag = False  # It is only shown, and gives later messages their context.
    bot: Name | None = None
    key: Name | None = None


class Routing(Value):
    picked: tuple[str, ...] = ()
    by: Literal["mention", "model", "lead", "reply"]
    probability: float | None = None  # Of the model's likeliest answer, if it gave one.
    reason: str | None = None  # Why it went to the lead.

    @property
    def shown(self) -> str:
        to = f"To {', '.join(map(one_line, self.picked)) or 'nobody'}"
        match self.by:
            case "mention":
                return f"{to}, by @mention"
            case "model":
                to = "To everyone" if len(self.picked) > 1 else to
                return f"{to}, {self.probability:.0%} sure"
            case "lead":
                return f"{to}, the lead: {self.reason}" if self.picked else f"{to}: {self.reason}"
        return ""


class Post(Routing):
    """A message in a room, with whom it went to."""

    id: str
    room: str
    text: str
    from_bot: str | None = None  # None is the person.
    created_at: datetime
    messages: tuple[Message, ...] = ()
