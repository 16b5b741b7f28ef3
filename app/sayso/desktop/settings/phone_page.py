"""Settings → Phone."""

from functools import partial

from PySide6.QtGui import QShowEvent

from sayso.core.events import Event, EventKind
from sayso.core.phone import Channel, ChannelStatus
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card, setting_row
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.channel_panel import ChannelPanel
from sayso.desktop.settings.controls import Number
from sayso.desktop.settings.page import Page
from sayso.desktop.widgets import Banner

_WHAT_IS_SENT = (
    "The channel's server can read what is sent: the bot's name, its question and its command, "
    "with credentials masked. Secrets, diffs and evidence stay here."
)
_DELAY = "A request goes to your phone once it has waited this long. Pause and quiet hours apply."


class PhonePage(Page):
    title = "Phone"

    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self._link = link
        self._refreshes = 0
        self.delay = Number("Delay", preferences, ("phone", "delay"), "min", (0, 1_440))
        self.trouble = Banner()
        self.panels = {channel: ChannelPanel(channel, link, preferences) for channel in Channel}
        delay = Card(setting_row("Delay", _DELAY, self.delay))
        self.lay_out(_WHAT_IS_SENT, self.trouble, delay, *self.panels.values())
        preferences.changed.connect(self._refresh)
        link.caught_up.connect(self._refresh)
        link.event_seen.connect(self._on_event)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _on_event(self, event: Event) -> None:
        if event.kind is EventKind.CHANNELS_CHANGED:
            self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self._refreshes += 1
        self._link.background.run(
            self._link.approver.channels(),
            partial(self._show, self._refreshes),
            lambda error: self.trouble.say(str(error)),
            owner=self,
        )

    def _show(self, refresh: int, statuses: list[ChannelStatus]) -> None:
        if refresh < self._refreshes:  # A later answer is on its way, or has overtaken this one.
            return
        self.trouble.say(None)
        for status in statuses:
            self.panels[status.channel].show_status(status)
