"""Settings → Team hub."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from sayso.client.team_hub import TeamHubLogin
from sayso.core.errors import SaysoError
from sayso.desktop.buttons import Button
from sayso.desktop.hubs import Hubs
from sayso.desktop.panels import Card, setting_row
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.page import Page, sized
from sayso.desktop.widgets import Banner, Label, named

_EXPLANATION = (
    "Bots on your team's servers ask through a hub that the team runs. Connect to it, and their "
    "requests arrive in the same inbox as those from this computer."
)
_ABOUT_TOKENS = (
    "Whoever runs the hub makes your token with “sayso token create YOUR-NAME --role approver”."
)
_URL = ("team_hub", "url")


class HubPage(Page):
    title = "Team hub"

    def __init__(self, hubs: Hubs, preferences: Preferences) -> None:
        super().__init__()
        self._hubs = hubs
        self._preferences = preferences
        self._is_busy = False
        self.url = named("Address", QLineEdit(preferences.current.team_hub.url))
        self.url.setPlaceholderText("https://sayso.example.com")
        self.token = named("Token", QLineEdit(echoMode=QLineEdit.EchoMode.Password))
        self.join, self.leave = Button("Connect", "primary"), Button("Disconnect")
        self.status = Label(wrap=True)
        self.banner = Banner()
        card = Card(
            setting_row("Address", "", sized(self.url)),
            setting_row("Token", "Kept in the keyring.", sized(self.token)),
            setting_row("Status", self.status, self.leave, self.join),
        )
        self.lay_out(_EXPLANATION, card, self.banner, Label(_ABOUT_TOKENS, "muted", wrap=True))
        for field in (self.url, self.token):
            field.textChanged.connect(self._refresh)
            field.returnPressed.connect(self.join.click)
        self.join.clicked.connect(self._join)
        self.leave.clicked.connect(self._leave)
        hubs.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        team = self._hubs.team
        is_filled = bool(self.url.text().strip() and self.token.text().strip())
        self.join.setEnabled(is_filled and not self._is_busy)
        self.leave.setEnabled(not self._is_busy)
        self.leave.setVisible(team is not None)
        self.token.setPlaceholderText("Paste another to replace it" if team else "")
        if team is None:
            self.status.say("Not connected.", "muted")
        elif team.trouble:
            self.status.say(f"Offline, and trying again: {team.trouble}", "danger")
        elif team.is_online:
            self.status.say(f"Connected to {team.approver.hub.url}", "good")
        else:
            self.status.say("Connecting…", "muted")

    def _join(self) -> None:
        membership = TeamHubLogin(self._preferences.paths, self.url.text().strip())
        self._set_busy(True)
        joining = membership.begin(self.token.text().strip())
        joined = partial(self._on_joined, membership.url)
        self._hubs.own.background.run(joining, joined, self._on_failed, owner=self)

    def _on_joined(self, url: str, _: None) -> None:
        self.token.setText("")  # Unlike `clear`, this leaves nothing to undo.
        self._set_busy(False)
        if url == self._preferences.current.team_hub.url:
            self._hubs.join_team()  # With the new token.
        else:
            self._preferences.set(_URL, url)

    def _leave(self) -> None:
        membership = TeamHubLogin(self._preferences.paths, self._preferences.current.team_hub.url)
        self._preferences.set(_URL, None)
        self._set_busy(True)  # Else a slow keyring could remove the next token too.
        self._hubs.own.background.run(
            membership.end(), lambda _: self._set_busy(False), self._on_failed, owner=self
        )

    def _on_failed(self, error: SaysoError) -> None:
        self._set_busy(False)
        self.banner.say(str(error), "danger")

    def _set_busy(self, is_busy: bool) -> None:
        self._is_busy = is_busy
        self.banner.say(None)
        self._refresh()
