"""Settings → General."""

from PySide6.QtCore import QTime
from PySide6.QtWidgets import QCheckBox, QSpinBox, QTimeEdit, QWidget

from sayso.core.errors import SaysoError
from sayso.desktop.alerts.native import NativeAlerts
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.controls import Switch, explained, section
from sayso.desktop.widgets import Label, Paragraph, column, named, row
from sayso.system.autostart import autostart

_NATIVE_ON = "The system shows Sayso's alerts."
_NATIVE_OFF = "Sayso shows its own cards in the corner of the screen."
_NATIVE_DROPPED = (
    "The system is not showing Sayso's notifications, so it uses its own cards. "
    "Allow them in the system's settings, or start a notification server."
)


class GeneralPage(QWidget):
    def __init__(self, native: NativeAlerts, preferences: Preferences) -> None:
        super().__init__()
        self._native = native
        self._preferences = preferences
        self._is_delivering = False

        self.at_login = QCheckBox("Start Sayso at login")
        self.at_login.setChecked(autostart().is_on())
        self.at_login.clicked.connect(self._on_login_clicked)
        self.native = QCheckBox("Use the system's notifications")
        self.native.clicked.connect(self._on_native_clicked)
        self.native_note = Label(tone="muted", wrap=True)
        sounds = Switch(
            "Play sounds", preferences, ("general", "sounds"), lambda s: s.general.sounds
        )
        self.quiet = QCheckBox("Quiet hours, from")
        self.quiet.clicked.connect(self._save_quiet_hours)
        self.quiet_from = named("Quiet from", QTimeEdit(QTime(22, 0)))
        self.quiet_to = named("Quiet until", QTimeEdit(QTime(7, 0)))
        for edit in (self.quiet_from, self.quiet_to):
            edit.setDisplayFormat("HH:mm")
            edit.editingFinished.connect(self._save_quiet_hours)
        self.wait = named("Waiting time", QSpinBox(minimum=1, maximum=720, suffix=" min"))
        self.wait.editingFinished.connect(self._save_wait)
        self.keep = named("Retention", QSpinBox(minimum=1, maximum=36_500, suffix=" days"))
        self.keep.editingFinished.connect(
            lambda: preferences.set(("general", "keep_evidence_days"), self.keep.value())
        )

        quiet_row = row(self.quiet, self.quiet_from, Label("to"), self.quiet_to, None)
        self.setLayout(
            column(
                self.at_login,
                section("Alerts"),
                explained(self.native, self.native_note),
                sounds,
                explained(quiet_row, Label("Alerts wait until the hours end.", "muted")),
                section("Requests"),
                row(Label("A coding agent waits for you for"), self.wait, None),
                row(Label("Keep the files of ended requests for"), self.keep, None),
                None,
                Paragraph(f"You can also edit {preferences.paths.settings}", "muted"),
                spacing=10,
                margin=18,
            )
        )
        preferences.changed.connect(self._follow)
        self._follow()

    def check_notifications(self, *, ask_permission: bool = False) -> None:
        self._native.check(self._on_checked, may_ask=ask_permission)

    def _on_checked(self, problem: str | None) -> None:
        self._is_delivering = not problem
        self._follow_native()

    def _on_native_clicked(self, checked: bool) -> None:
        self._preferences.set(("general", "native_notifications"), checked)
        self._follow_native()
        if checked:
            self.check_notifications(ask_permission=True)

    def _on_login_clicked(self, checked: bool) -> None:
        try:
            autostart().set(checked)
        except SaysoError as error:
            self._preferences.refused.emit(str(error))
        self.at_login.setChecked(autostart().is_on())

    def _save_quiet_hours(self) -> None:
        hours = "-".join(edit.time().toString("HH:mm") for edit in (self.quiet_from, self.quiet_to))
        self._preferences.set(("general", "quiet_hours"), hours if self.quiet.isChecked() else None)

    def _save_wait(self) -> None:
        if self.wait.value() != self._minutes_to_wait():
            self._preferences.set(("general", "agent_timeout"), f"{self.wait.value()}m")

    def _minutes_to_wait(self) -> int:
        return max(1, round(self._preferences.current.general.agent_timeout / 60))

    def _follow(self) -> None:
        general = self._preferences.current.general
        self.quiet.setChecked(general.quiet_span is not None)
        for edit, at in zip(
            (self.quiet_from, self.quiet_to), general.quiet_span or (), strict=False
        ):
            edit.setTime(QTime(at.hour, at.minute))
        self.wait.setValue(self._minutes_to_wait())
        self.keep.setValue(general.keep_evidence_days)
        self._follow_native()

    def _follow_native(self) -> None:
        """It shows what is true, which may be less than what is wished."""
        is_wished = self._preferences.current.general.native_notifications
        self.native.setChecked(is_wished and self._is_delivering)
        if is_wished and not self._is_delivering:
            self.native_note.say(_NATIVE_DROPPED, "warning")
        else:
            self.native_note.say(_NATIVE_ON if is_wished else _NATIVE_OFF, "muted")
