"""A tmux pane, and the terminals that could show it."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_MAX_WAIT_SECONDS = 3


class Client(NamedTuple):
    is_on_session: bool
    used_at: int
    pid: int
    name: str


class Pane:
    """The variables are a bot's words. Raises ValueError unless they name a pane of this user's."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._socket = Path(variables.get("TMUX", "").rsplit(",", 2)[0])
        self._id = variables.get("TMUX_PANE", "")
        owner = self._socket.stat().st_uid if self._socket.is_socket() else None
        is_ours = sys.platform != "win32" and owner == os.getuid()
        if not (is_ours and re.fullmatch("%[0-9]+", self._id)):
            raise ValueError("its tmux pane is gone")

    def clients(self) -> list[Client]:
        """Those on its session first, and of those the one used last."""
        session = self._tmux("list-panes", "-t", self._id, "-F", "#{session_id}").split("\n")[0]
        facts = "#{session_id} #{client_activity} #{client_pid} #{client_name}"
        lines = (
            line.split(" ", 3) for line in self._tmux("list-clients", "-F", facts).splitlines()
        )
        found = [Client(on == session, int(at), int(pid), name) for on, at, pid, name in lines]
        return sorted(found, reverse=True)

    def show_in(self, client: Client) -> None:
        # Given a pane, this changes the client's session, window and pane alike.
        self._tmux("switch-client", "-c", client.name, "-t", self._id)

    def is_active_in(self, client: Client) -> bool:
        state = self._tmux(
            "display-message", "-p", "-t", self._id, "#{window_active}#{pane_active}"
        )
        return client.is_on_session and state.strip() == "11"

    def _tmux(self, *words: str) -> str:
        return subprocess.run(
            ["tmux", "-S", self._socket, *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_MAX_WAIT_SECONDS,
            check=True,
        ).stdout
