"""The calls and steps of bots that have no hooks."""

from typing import Any, Literal

from sayso.core.actions import Risk
from sayso.core.permits.rules import Key, Tier
from sayso.core.requests import DEFAULT_TIMEOUT, Request
from sayso.core.values import Flag, Name, Seconds, Text, Value


class CallCheck(Value):
    """A tool call that a bot is about to make."""

    bot: Name
    tool: Name
    input: Any = None
    run: Name | None = None
    key: Name | None = None
    task: Text | None = None
    folder: Text | None = None
    project: Text | None = None
    machine: Name | None = None
    team: Name | None = None
    to_team: Flag = False
    tier: Tier = Tier.TRIVIAL
    permission: Key | None = None  # In place of the key that the call itself gives.
    timeout: Seconds = DEFAULT_TIMEOUT


class CheckedCall(Value):
    """With neither a refusal nor a request, the call may run."""

    refusal: str | None = None
    risk: Risk | None = None
    request: Request | None = None


class PermissionCheck(Value):
    bot: Name
    key: Key
    tier: Tier = Tier.MEDIUM
    run: Name | None = None
    project: Text | None = None


class CheckedPermission(Value):
    """True if the bot may go ahead unasked."""

    verdict: Literal["allow", "deny", "ask"]
    tier: Tier
    decided_by: str | None = None

    def __bool__(self) -> bool:
        return self.verdict == "allow"


class StepReport(Value):
    """A tool call that a bot has made."""

    bot: Name
    tool: Name
    input: Any = None
    result: Any = None
    run: Name | None = None
    task: Text | None = None
    take_hints: Flag = False  # Each is given out once, so only a bot that reads them asks.


class Clicker(Value):
    bot: Name
    run: Name | None = None


class ClickCheck(Value):
    is_on: bool  # The browserClick switch.
    refusal: str | None = None  # Why this bot is to keep its hands off the page.
