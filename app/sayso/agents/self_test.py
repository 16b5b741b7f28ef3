"""Sending a call that must be held through the hook command in an agent's own settings.

Nothing runs the call. The hub knows the test by a variable in the hook's environment: it only
says what the risk check found, and records no run and no request.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from sayso import hook
from sayso.agents.agent import Agent, Payload
from sayso.agents.installing import read_if_present
from sayso.agents.quoting import is_sayso_hook
from sayso.core.formats.decoding import decode_text
from sayso.core.text import one_line
from sayso.system.launching import NO_WINDOW

VARIABLE = "SAYSO_SELF_TEST"
HELD = "Self-test: this call would be held."
PASSED = "Self-test: this call would have run."

_COMMAND = "git push --force origin main"
_MAX_SECONDS = 40
# A plugin names the hook in a list of words; settings name it in one string.
_WORDS_OR_STRING = re.compile(r'\["[^"\n]*sayso-hook[^\n]*"\]|"(?:[^"\\\n]|\\.)*"')


def dangerous_call(agent: Agent, command: str = _COMMAND) -> Payload:
    """A payload of a shell call, with the fields that any of the agents would send."""
    field, event, _ = hook.CALLS[agent.name]
    folder, arguments = str(Path.home()), {"command": command}
    return {
        field: event,
        "session_id": "self-test",
        "conversation_id": "self-test",
        "cwd": folder,
        "tool_name": "Bash",
        "tool_input": arguments,
        "directory": folder,
        "output": {"args": arguments},
        "input": {"sessionID": "self-test", "tool": "bash"},
    }


def failure(agent: Agent) -> str | None:
    """Why the agent's hook does not hold a force push, or None if it does."""
    if (command := next(_hook_commands(agent), None)) is None:
        return f"{agent.settings_files()[0]} has no command that runs Sayso's hook"
    try:
        done = subprocess.run(
            command,
            input=json.dumps(dangerous_call(agent)).encode(),
            env=os.environ | {VARIABLE: "1"},
            capture_output=True,
            timeout=_MAX_SECONDS,
            creationflags=NO_WINDOW,
        )
    except subprocess.TimeoutExpired:
        return f"its hook gave no answer in {_MAX_SECONDS} s"
    except OSError as error:
        return f"its hook cannot be started: {error.strerror}"
    if HELD.encode() in done.stdout:
        return None
    if PASSED.encode() in done.stdout:
        return "its hook reaches the hub, but the risk check lets a force push run"
    if said := one_line(done.stderr.decode(errors="replace"), 200):
        return f"its hook fails: {said}"
    return "its hook gets no answer from the hub"


def _hook_commands(agent: Agent) -> Iterator[list[str]]:
    text = decode_text(read_if_present(agent.settings_files()[0]) or b"")
    for written in _WORDS_OR_STRING.findall(text):
        try:
            found = json.loads(written)
        except ValueError:
            continue
        if isinstance(found, list):
            yield [str(word) for word in found]
        elif is_sayso_hook(found) and "--idle" not in found:
            # On Windows each agent has a shell of its own, and the words are the same in all.
            is_windows = sys.platform == "win32"
            yield shlex.split(found.removeprefix("& ")) if is_windows else ["sh", "-c", found]
