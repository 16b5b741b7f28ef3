"""Telling a prompt that the person typed from one that an agent gave to another, or to itself."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from sayso.agents import AGENTS
from sayso.core.bots.record import RunRecord
from sayso.core.bots.steps import gist_of
from sayso.hub.runs.liveness import is_alive
from sayso.system.processes import ancestors_of

MAX_HANDOVER = timedelta(minutes=2)
_COMPARED_CHARS = 40

# A command that starts an agent, or types into a terminal.
_CAN_PROMPT = re.compile(
    r"(?<![\w.-])(?:{}|send-keys|send-text|stuff|xdotool|keystroke)(?![\w/-])".format(
        "|".join(name.partition("-")[0] for name in AGENTS)
    )
)


def is_from_an_agent(
    prompt: str, pid: int | None, known: Sequence[RunRecord], now: datetime
) -> bool:
    """Whether one of the `known` runs started the process `pid`, or has just spelt out the prompt.

    Only runs that the hub knows count as parents: a terminal or an editor may itself have been
    started from an agent's shell, long ago, and the person types in it all the same.
    """
    above = set(ancestors_of(pid)) if pid else set()
    if any(run.process and run.process.pid in above and is_alive(run.process) for run in known):
        return True
    # A detached process has no parent to show, and neither has one on another machine.
    words = gist_of(prompt.strip('" \n'))[:_COMPARED_CHARS]
    recent = (step.gist for run in known for step in run.steps if now - step.at < MAX_HANDOVER)
    starts = (gist[found.end() :] for gist in recent if (found := _CAN_PROMPT.search(gist)))
    return any(re.search(rf"[\"'] ?{re.escape(words)}", arguments) for arguments in starts)
