"""How each coding agent stands on this machine, and the cure if it is not connected."""

import shutil
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from sayso.agents import AGENTS
from sayso.agents.agent import Agent
from sayso.agents.installing import Installation
from sayso.core.agents import Heard
from sayso.core.errors import SaysoError
from sayso.system.paths import Paths

_MAX_MACHINES = 5  # Each container has a name of its own.


class State(StrEnum):
    NOT_FOUND = "not found"
    NOT_SET_UP = "not set up"
    FAULTY = "faulty"
    UNHEARD = "unheard"  # Set up, but that proves nothing: an agent may skip hooks in silence.
    CONNECTED = "connected"


@dataclass(frozen=True)
class ConnectionStatus:
    agent: Agent
    state: State
    text: str


def statuses(paths: Paths, heard: Sequence[Heard] | None) -> list[ConnectionStatus]:
    """`heard` is what the hub says, or None if no hub answers."""
    found = []
    for agent in AGENTS.values():
        try:
            state, text = _status(agent, paths, heard)
        except SaysoError as error:
            state, text = State.FAULTY, str(error)
        elsewhere = [
            f"{each.machine} ({_when(each.at)})"
            for each in heard or ()
            if each.agent == agent.name and not _is_here(each)
        ]
        if elsewhere:
            text += f"; heard from on {', '.join(elsewhere[:_MAX_MACHINES])}"
        found.append(ConnectionStatus(agent, state, text))
    return found


def connect(agent: Agent, paths: Paths) -> ConnectionStatus:
    """Do as `sayso connect --yes` does. A file that must be left alone makes it FAULTY."""
    try:
        paths.create()
        for change in agent.connect(Installation.here(paths)):
            change.apply()
        return ConnectionStatus(agent, *_status(agent, paths, heard=()))
    except SaysoError as error:
        return ConnectionStatus(agent, State.FAULTY, str(error))


def disconnect(agent: Agent, paths: Paths) -> ConnectionStatus:
    """Do as `sayso disconnect` does. Raises SaysoError."""
    for change in agent.disconnect(Installation.here(paths)):
        change.apply()
    return ConnectionStatus(agent, *_status(agent, paths, heard=()))


def _status(agent: Agent, paths: Paths, heard: Sequence[Heard] | None) -> tuple[State, str]:
    cure = f"run `sayso connect {agent.name}`"
    if not agent.is_installed():
        # Started from the Dock or at login, Sayso has a short PATH.
        folders = {file.parent for file in agent.settings_files()} - {Path.home()}
        if shutil.which(agent.program) or any(map(Path.is_dir, folders)):
            return State.NOT_SET_UP, f"not set up; {cure}"
        return State.NOT_FOUND, "not found on this machine"
    if obstacle := agent.obstacle():
        return State.FAULTY, obstacle
    installation = Installation.here(paths)
    if any(not (each.is_optional or each.is_ours) for each in agent.connect(installation)):
        return State.FAULTY, f"Sayso's entries are incomplete or out of date; {cure}"
    if heard is None:
        return State.UNHEARD, "set up; only a running hub can tell whether it has been heard from"
    times = [each.at for each in heard if each.agent == agent.name and _is_here(each)]
    set_up_at = installation.receipt(agent.settings_files()[0]).set_up_at
    if not times or (set_up_at and max(times) < set_up_at):
        return State.UNHEARD, f"set up, but not heard from yet; {agent.first_step}"
    return State.CONNECTED, f"connected; last heard from {_when(max(times))}"


def _is_here(heard: Heard) -> bool:
    return heard.machine in (None, socket.gethostname())


def _when(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"
