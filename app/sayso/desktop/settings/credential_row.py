"""A write-only field for a key or token. What is saved is never shown again."""

from collections.abc import Callable, Coroutine
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from sayso.desktop.widgets import named, row

Work = Coroutine[Any, Any, None]


class CredentialRow(QWidget):
    work_wanted = Signal(object, str)  # What to run, and what to say if it succeeds.

    def __init__(self, name: str, save: Callable[[str], Work], remove: Callable[[], Work]) -> None:
        super().__init__()
        self._save = save
        self.field = named(name, QLineEdit(echoMode=QLineEdit.EchoMode.Password))
        self.save = named(f"Save the {name}", QPushButton("Save"))
        self.save.setEnabled(False)
        self.remove = named(f"Remove the {name}", QPushButton("Remove"))
        self.field.textChanged.connect(lambda text: self.save.setEnabled(bool(text.strip())))
        self.field.returnPressed.connect(self.save.click)
        self.save.clicked.connect(self._on_save)
        self.remove.clicked.connect(lambda: self.work_wanted.emit(remove(), "Removed."))
        self.setLayout(row(self.field, self.save, self.remove))
        self.setFocusProxy(self.field)
        self.show_saved(False)

    def show_saved(self, is_saved: bool, variable: str | None = None) -> None:
        """`variable` is set in the hub's environment, and outranks whatever could be saved here."""
        status = "Saved; paste another to replace it" if is_saved else "Not set"
        self.field.setPlaceholderText(f"Set by {variable}" if variable else status)
        self.field.setReadOnly(bool(variable))
        self.remove.setEnabled(is_saved and not variable)

    def _on_save(self) -> None:
        secret = self.field.text()
        self.field.setText("")  # Unlike `clear`, this leaves nothing to undo.
        self.work_wanted.emit(self._save(secret), "It works, and is saved in the keyring.")
