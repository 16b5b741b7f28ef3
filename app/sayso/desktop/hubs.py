"""The tray's own hub and, where the settings name one, a team's: one inbox for both."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from sayso.client.approver import Approver
from sayso.client.connection import Connection
from sayso.client.team_hub import TeamHubLogin
from sayso.core.events import Item
from sayso.desktop.background import Background
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences
from sayso.desktop.queue import Listed, Section, listed, queue_of

_TEAM = "team"
# With no token at all, a connection would offer this machine's own.
_NOT_SIGNED_IN = "none"


class Hubs(QObject):
    changed = Signal()
    runs_changed = Signal()
    updated = Signal(object)  # A Listed.
    joined = Signal(object, object)  # A team's HubLink, yet to be started, and its Membership.
    left = Signal(object)  # That HubLink, stopped.

    def __init__(self, own: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self.own = self._listened_to(own)
        self.team: HubLink | None = None
        self._preferences = preferences
        preferences.changed.connect(self._on_settings_changed)

    @property
    def links(self) -> list[HubLink]:
        return [self.own] if self.team is None else [self.own, self.team]

    @property
    def queue(self) -> list[Listed]:
        """It changes with `changed`, with `runs_changed` and with the settings."""
        return queue_of(self.links, self._preferences.current)

    @property
    def needs_you(self) -> list[Listed]:
        return [each for each in self.queue if each.state.section is Section.NEEDS_YOU]

    @property
    def count(self) -> int:
        return len(self.needs_you)

    def locate(self, key: str) -> tuple[HubLink, str]:
        name, _, item_id = key.rpartition("/")
        return (self.team if name and self.team else self.own), item_id

    def join_team(self) -> None:
        """Connect afresh to the team hub that the settings name, or to none."""
        if gone := self.team:
            self.team = None
            gone.stop()
            self.left.emit(gone)
        if url := self._preferences.current.team_hub.url:
            approver = Approver(Connection(url, _NOT_SIGNED_IN, self._preferences.paths))
            self.team = self._listened_to(HubLink(approver, Background(), _TEAM))
            self.joined.emit(self.team, TeamHubLogin(self._preferences.paths, url))
        self.changed.emit()

    def close(self) -> None:
        self._preferences.changed.disconnect(self._on_settings_changed)
        if self.team:
            self.team.stop()

    def _listened_to(self, link: HubLink) -> HubLink:
        link.changed.connect(self.changed)
        link.runs.changed.connect(self.runs_changed)
        link.updated.connect(partial(self._on_updated, link))
        return link

    def _on_updated(self, link: HubLink, item: Item) -> None:
        self.updated.emit(listed(link, item))

    def _on_settings_changed(self) -> None:
        in_use = self.team.approver.hub.url if self.team else ""
        if self._preferences.current.team_hub.url != in_use:
            self.join_team()
