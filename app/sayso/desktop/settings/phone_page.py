"""Settings → Phone."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSpinBox, QWidget

from sayso.core.events import Event, EventKind
from sayso.core.phone import Channel, ChannelStatus
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.channel_panel import ChannelPanel
from sayso.desktop.widgets import Banner, Label, column, named, row, scrolling

_WHAT_IS_SENT = (
    "The channel's server can read what is sent: the bot's name, its question and its command, "
    "with credentials masked. Secrets, diffs and evidence stay here. "
    "Pause and quiet hours hold on the phone too."
)


class PhonePage(QWidget):
    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self._link = link
        self._preferences = preferences
        self._refreshes = 0
        self.delay = named("Delay", QSpinBox(minimum=0, maximum=1_440, suffix=" min"))
        self.delay.editingFinished.connect(self._save_delay)
        self.trouble = Banner()
        self.panels = {channel: ChannelPanel(channel, link, preferences) for channel in Channel}
        intro = column(
            row(Label("Send a request to your phone once it has waited for"), self.delay, None),
            Label(_WHAT_IS_SENT, "muted", wrap=True),
            self.trouble,
        )
        body = column(intro, *self.panels.values(), None, spacing=16, margin=18)
        self.setLayout(column(scrolling(body)))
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
        if not self.delay.hasFocus():
            self.delay.setValue(self._minutes())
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

    def _minutes(self) -> int:
        return min(round(self._preferences.current.phone.delay / 60), self.delay.maximum())

    def _save_delay(self) -> None:
        if self.delay.value() != self._minutes():
            self._preferences.set(("phone", "delay"), f"{self.delay.value()}m")
