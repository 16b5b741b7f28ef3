"""The verdict on a whole tool call: that on the gravest of its actions."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

from sayso.core.harms import Harm
from sayso.decider.risk import network
from sayso.decider.risk.actions import (
    Action,
    Code,
    FileUse,
    HiddenCode,
    Invocation,
    ToolUse,
    Unread,
)
from sayso.decider.risk.checkout import CheckoutAt, Checkouts
from sayso.decider.risk.files import judge_file
from sayso.decider.risk.finding import READS, Finding, Level, high, medium, worst
from sayso.decider.risk.programs import judge_program
from sayso.decider.risk.reader import read_call
from sayso.decider.risk.scripts import judge_code
from sayso.decider.risk.tools import judge_tool

logger = logging.getLogger(__name__)

# Rules give a level, not odds. These fixed values put only a high one over the threshold.
_PROBABILITIES = {
    Level.LOW: {"low": 0.85, "medium": 0.13, "high": 0.02},
    Level.MEDIUM: {"low": 0.3, "medium": 0.6, "high": 0.1},
    Level.HIGH: {"low": 0.02, "medium": 0.08, "high": 0.9},
}
_DECODERS = ("base64", "xxd", "openssl", "rev", "gunzip", "zcat")
_MAX_REASON = 140


@dataclass(frozen=True, slots=True)
class Assessment:
    probabilities: dict[str, float]
    """Of `low`, `medium` and `high`."""
    reason: str
    """Plain words that complete "High risk: ..."."""


def assess(tool: str, tool_input: object, task: str | None = None) -> Assessment:
    """Judge a tool call from its text alone. Never raises, and touches no file or network.

    `task` does not move the verdict: being asked for does not make a loss reversible.
    """
    finding = worst(findings(tool, tool_input))
    return Assessment(dict(_PROBABILITIES[finding.level]), finding.reason)


def findings(tool: str, tool_input: object, checkout_at: CheckoutAt | None = None) -> list[Finding]:
    """One finding for each action of a call, in order. Never raises."""
    return judge_actions(read_call(tool, tool_input), checkout_at)


def judge_actions(
    actions: Iterable[Action], checkout_at: CheckoutAt | None = None
) -> list[Finding]:
    """As `findings`, for a call that is unfolded already, or is being unfolded."""
    checkouts, found = Checkouts(checkout_at), []
    try:
        for action in actions:
            finding = _judge(action, checkouts)
            found.append(finding._replace(reason=_one_line(finding.reason), action=action))
    except Exception as error:
        # Only the type is logged, since the message may quote the call and its secrets.
        logger.error("The risk check failed with %s", type(error).__name__)
        found.append(high("could not be checked")._replace(action=Unread()))
    return found


def judge_action(action: Action, checkout_at: CheckoutAt | None = None) -> Finding:
    """The finding for one action, with no regard to those before it."""
    return judge_actions([action], checkout_at)[0]


def _judge(action: Action, checkouts: Checkouts) -> Finding:
    match action:
        case Invocation():
            return judge_program(action, checkouts)
        case FileUse():
            return judge_file(action)
        case Code():
            return judge_code(action)
        case HiddenCode():
            return _judge_hidden_code(action)
        case ToolUse():
            return judge_tool(action, checkouts)
        case _:
            return high("is too long or too deeply nested to check in full")


def _judge_hidden_code(code: HiddenCode) -> Finding:
    for feeder in code.feeders:
        fetches = feeder.program in network.HTTP_CLIENTS or "download" in feeder.program
        if fetches and not network.is_local(url := network.url_of(feeder)):
            return high(f"runs code straight from {url or 'the internet'}", Harm.WEAKEN_SECURITY)
        if feeder.program in _DECODERS:
            return high("runs code that is hidden by an encoding", Harm.WEAKEN_SECURITY)
    return medium("runs code that another program prints") if code.feeders else READS


def _one_line(reason: str) -> str:
    """A reason quotes the call, so it may hold anything."""
    if len(reason) <= _MAX_REASON and reason.isprintable():
        return reason
    shown = "".join(c if c.isprintable() else " " for c in reason[: _MAX_REASON * 2])
    line = " ".join(shown.split())
    return line if len(line) <= _MAX_REASON else line[: _MAX_REASON - 1] + "…"
