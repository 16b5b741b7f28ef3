"""The calls and steps of bots that have no hooks."""

from typing import Any

from sayso.core.actions import Risk
from sayso.core.requests import DEFAULT_TIMEOUT, Request
from sayso.core.values import Name, Seconds, Text, Value


class CallCheck(Value):
    """A tool call that a bot is about to make."""

    bot: Name
    tool: Name
    input: Any = None
    run: Name | None = None
    key: Name | None = None
    task: Text | None = None
    folder: Text | None = None
    timeout: Seconds = DEFAULT_TIMEOUT


class CheckedCall(Value):
    """With no request, the call may run."""

    risk: Risk | None = None
    request: Request | None = None


class StepReport(Value):
    """A tool call that a bot has made."""

    bot: Name
    tool: Name
    input: Any = None
    result: Any = None
    run: Name | None = None
    task: Text | None = None
