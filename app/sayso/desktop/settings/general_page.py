"""Settings → General."""

from PySide6.QtCore import QTime
from PySide6.QtGui import QShowEvent

from sayso.desktop.alerts.native import NativeAlerts
from sayso.desktop.buttons import Switch
from sayso.desktop.panels import Card, setting_row
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.controls import Number, TimeOfDay, Toggle
from sayso.desktop.settings.login_switch import LoginSwitch
from sayso.desktop.settings.page import Page, section
from sayso.desktop.settings.shortcut_row import ShortcutRow
from sayso.desktop.shortcut import GlobalShortcut
from sayso.desktop.widgets import Label, Paragraph, holding, row

_NATIVE_ON = "The system shows Sayso's alerts."
_NATIVE_OFF = "Sayso shows its own cards in the corner of the screen."


class GeneralPage(Page):
    title = "General"

    def __init__(
        self, native: NativeAlerts, shortcut: GlobalShortcut, preferences: Preferences
    ) -> None:
        super().__init__()
        self._native = native
        self._preferences = preferences
        self._problem: str | None = None

        self.at_login = LoginSwitch()
        self.at_login.failed.connect(preferences.refused)
        self.shortcut = ShortcutRow(shortcut, preferences)
        self.native = Switch("System notifications")
        self.native.clicked.connect(self._on_native_clicked)
        self.native_note = Label(tone="muted", wrap=True)
        sounds = Toggle("Sounds", preferences, ("general", "sounds"))
        self.quiet = Switch("Quiet hours")
        self.quiet.clicked.connect(self._save_quiet_hours)
        self._times = TimeOfDay("Quiet from", 22), TimeOfDay("Quiet until", 7)
        for edit in self._times:
            edit.editingFinished.connect(self._save_quiet_hours)
        self._hours = holding(row(self._times[0], Label("to", "muted"), self._times[1]))
        keep = Number(
            "Keep evidence", preferences, ("general", "keep_evidence_days"), "days", (1, 36_500)
        )
        login = setting_row("Start at login", "Sayso guards only while it runs.", self.at_login)
        alerts = Card(
            setting_row("System notifications", self.native_note, self.native),
            setting_row("Sounds", "Routine news comes with no sound either way.", sounds),
            setting_row("Quiet hours", "Alerts wait until they end.", self._hours, self.quiet),
        )
        storage = Card(
            setting_row("Keep evidence", "The files that came with ended requests.", keep),
            setting_row("Settings file", Paragraph(str(preferences.paths.settings), "muted")),
        )
        self.lay_out(
            "Each change is saved at once.",
            Card(login, self.shortcut),
            section("Alerts", alerts),
            section("Storage", storage),
        )
        preferences.changed.connect(self._follow)
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        self.check_notifications()

    def check_notifications(self, *, may_ask: bool = False) -> None:
        self._native.check(self._on_checked, may_ask=may_ask)

    def _on_checked(self, problem: str | None) -> None:
        self._problem = problem
        self._follow_native()

    def _on_native_clicked(self, checked: bool) -> None:
        self._preferences.set(("general", "native_notifications"), checked)
        self._follow_native()
        if checked:
            self.check_notifications(may_ask=True)

    def _save_quiet_hours(self) -> None:
        hours = "-".join(edit.time().toString("HH:mm") for edit in self._times)
        self._preferences.set(("general", "quiet_hours"), hours if self.quiet.isChecked() else None)

    def _follow(self) -> None:
        span = self._preferences.current.general.quiet_span
        self.quiet.setChecked(span is not None)
        self._hours.setVisible(span is not None)
        for edit, at in zip(self._times, span or (), strict=False):
            edit.setTime(QTime(at.hour, at.minute))
        self._follow_native()

    def _follow_native(self) -> None:
        """The switch shows what is true, which may be less than what is wished."""
        is_wished = self._preferences.current.general.native_notifications
        self.native.setChecked(is_wished and not self._problem)
        if is_wished and self._problem:
            self.native_note.say(f"Sayso shows its own cards: {self._problem}.", "warning")
        else:
            self.native_note.say(_NATIVE_ON if is_wished else _NATIVE_OFF, "muted")
