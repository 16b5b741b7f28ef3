"""A write-only field for a key or token. What is saved is never shown again."""

from collections.abc import Callable, Coroutine
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from sayso.desktop.buttons import Button
from sayso.desktop.widgets import named, row

Work = Coroutine[Any, Any, None]

SAVED = "It works, and is saved in the keyring."


class CredentialRow(QWidget):
    work_wanted = Signal(object, str)  # What to run, and what to say if it succeeds.

    def __init__(self, name: str, save: Callable[[str], Work], remove: Callable[[], Work]) -> None:
        super().__init__()
        self._save = save
        self._is_removable = False
        self.field = named(name, QLineEdit(echoMode=QLineEdit.EchoMode.Password))
        self.save = named(f"Save the {name}", Button("Save"))
        self.remove = named(f"Remove the {name}", Button("Remove"))
        self.setLayout(row(self.field, self.save, self.remove))
        self.field.textChanged.connect(self._show_buttons)
        self.field.returnPressed.connect(self.save.click)
        self.save.clicked.connect(self._on_save)
        self.remove.clicked.connect(lambda: self.work_wanted.emit(remove(), "Removed."))
        self.show_saved(False)

    def show_saved(self, is_saved: bool, variable: str | None = None) -> None:
        """`variable` is set in the hub's environment, and outranks whatever could be saved here."""
        status = "Saved" if is_saved else "Not set"
        self.field.setPlaceholderText(f"Set by {variable}" if variable else status)
        self.field.setReadOnly(bool(variable))
        self._is_removable = is_saved and not variable
        self._show_buttons()

    def _show_buttons(self) -> None:
        is_filled = bool(self.field.text().strip())
        self.save.setEnabled(is_filled)
        self.save.setVisible(is_filled or not (self._is_removable or self.field.isReadOnly()))
        self.remove.setEnabled(self._is_removable)
        self.remove.setVisible(self._is_removable and not is_filled)

    def _on_save(self) -> None:
        secret = self.field.text()
        self.field.setText("")  # Unlike `clear`, this leaves nothing to undo.
        self.work_wanted.emit(self._save(secret), SAVED)
