"""The switch that starts Sayso at login."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from sayso.core.errors import SaysoError
from sayso.desktop.buttons import Switch
from sayso.system.autostart import autostart


class LoginSwitch(Switch):
    """It shows what the system has on record, which is no part of the settings file."""

    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__("Start at login")
        self.clicked.connect(self._on_clicked)

    def showEvent(self, event: QShowEvent) -> None:
        self.setChecked(autostart().is_on())

    def _on_clicked(self, checked: bool) -> None:
        try:
            autostart().set(checked)
        except SaysoError as error:
            self.failed.emit(str(error))
        self.setChecked(autostart().is_on())
