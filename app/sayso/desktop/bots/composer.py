"""A line in which the person writes to bots."""

from collections.abc import Callable, Coroutine
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from sayso.core.errors import SaysoError
from sayso.core.text import storable
from sayso.desktop.buttons import Button
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Banner, column, row


class Composer(QWidget):
    """What was typed stays until the hub has taken it."""

    sent = Signal(object)  # What `send` returned.

    def __init__(self, link: HubLink, send: Callable[[str], Coroutine[Any, Any, object]]) -> None:
        super().__init__()
        self._link = link
        self._send = send
        self.banner = Banner()
        self.line = QLineEdit()
        self.button = Button("Send", "primary")
        self.setLayout(column(self.banner, row(self.line, self.button)))
        self.line.textChanged.connect(self._update_button)
        self.line.returnPressed.connect(self.button.click)
        self.button.clicked.connect(self._on_clicked)
        self._update_button()

    @property
    def is_in_use(self) -> bool:
        return self.line.hasFocus() or bool(self.line.text())

    def invite(self, name: str) -> None:
        self.line.setAccessibleName(name)
        self.line.setPlaceholderText(f"{name}…")

    def _update_button(self) -> None:
        self.button.setEnabled(bool(self.line.text().strip()) and not self.line.isReadOnly())

    def _set_sending(self, is_sending: bool) -> None:
        self.line.setReadOnly(is_sending)
        self._update_button()

    def _on_clicked(self) -> None:
        self.line.setFocus()  # Or it would pass to the next button, as this one is disabled.
        self._set_sending(True)
        sending = self._send(storable(self.line.text().strip()))
        self._link.background.run(sending, self._on_sent, self._on_refused, owner=self)

    def _on_sent(self, result: object) -> None:
        self.line.clear()
        self._set_sending(False)
        self.banner.say(None)
        self.sent.emit(result)

    def _on_refused(self, error: SaysoError) -> None:
        self._set_sending(False)
        self.banner.say(f"Not sent: {error}")
