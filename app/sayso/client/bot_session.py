"""A bot's session with the hub: its connection, its name and its team."""

import os
import socket
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sayso.client.connection import Connection
from sayso.core.teams import team_fields
from sayso.core.text import storable
from sayso.core.values import Value, parse
from sayso.system.paths import project_of

RESTART_WAIT_SECONDS = 30.0


@dataclass(frozen=True)
class Surroundings:
    """A bot's environment and folder: this process's, unless it acts for another."""

    environment: Mapping[str, str] = field(default_factory=lambda: os.environ, repr=False)
    fixed_folder: Path | None = None

    @property
    def folder(self) -> Path:
        return self.fixed_folder or Path.cwd()


class BotSession:
    def __init__(
        self, hub: Connection, bot: str | None, team: str | None, surroundings: Surroundings
    ) -> None:
        self.hub = hub
        self.surroundings = surroundings
        # A token of the bot's own names it, so the program's name is only for the shared one.
        self.bot = bot or (None if hub.token else _program_name())
        self._team_fields = team_fields(surroundings.environment) | ({"team": team} if team else {})

    def place(self, folder: Path | None = None) -> dict[str, str | None]:
        """The project that this program works in, and its machine if that is not the hub's."""
        machine = socket.gethostname() if self.hub.url else None
        return {
            "project": storable(str(project_of(folder or self.surroundings.folder))),
            "machine": machine or None,
        }

    def checked(self, kind: type[Value], fields: Mapping[str, Any]) -> dict[str, Any]:
        """Refuse here what the hub would refuse, and make the rest plain JSON."""
        given = {name: value for name, value in fields.items() if value is not None}
        if "to_team" in kind.model_fields:
            given = self._team_fields | given
        bot = given.get("bot", self.bot)
        value = parse(kind, given | {"bot": "unnamed" if bot is None else bot})
        return value.model_dump(mode="json", exclude_unset=True) | {"bot": bot}

    async def post(self, path: str, keyed: Mapping[str, Any]) -> Any:
        """Only for what is safe to send twice: it is retried while the hub restarts."""
        return (
            await self.hub.send("POST", path, json=keyed, retry_for=RESTART_WAIT_SECONDS)
        ).json()


def _program_name() -> str:
    program = Path(sys.argv[0] if sys.argv else "")
    name = program.parent.name if program.stem == "__main__" else program.stem
    return name if name and not name.startswith("-") else "Python"
