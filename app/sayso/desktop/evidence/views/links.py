"""The question that stands between a click on a link and the browser."""

from PySide6.QtCore import Qt, QUrl, QUrlQuery, Signal
from PySide6.QtGui import QDesktopServices, QKeyEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from sayso.core.text import clip
from sayso.desktop.evidence.controls import Excerpt, Label

_MAX_ADDRESS = 2000
_MAIL_FIELDS = {"subject", "body", "cc", "bcc"}  # some mail programs obey `attach=/any/file`


class LinkPrompt(QWidget):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._url = QUrl()
        self._question = Label()
        self._address = Excerpt("Address of the link")
        self._cancel = QPushButton("Cancel", autoDefault=True)
        self._open = QPushButton("Open link", autoDefault=True)
        self._cancel.clicked.connect(self._on_dismissed)
        self._open.clicked.connect(self._on_open_clicked)

        grid = QGridLayout(self)
        grid.setContentsMargins(4, 6, 4, 2)
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(0, 1)
        self._question.setIndent(4)
        grid.addWidget(self._question, 0, 0)
        grid.addWidget(self._cancel, 0, 1)
        grid.addWidget(self._open, 0, 2)
        grid.addWidget(self._address, 1, 0, 1, 3)
        self.hide()

    def ask(self, url: QUrl) -> None:
        self._url = url
        # Encoded, a look-alike host shows as punycode and nothing in the address is invisible.
        address = bytes(url.toEncoded().data()).decode()
        allowed = _may_open(url) and len(address) <= _MAX_ADDRESS
        host = url.host(QUrl.ComponentFormattingOption.FullyEncoded)
        question = f"Open this link to {host}?" if host else "Write to this address?"
        refusal = "Sayso opens only ordinary web and mail addresses."
        self._question.setText(question if allowed else refusal)
        self._address.say(clip(address, _MAX_ADDRESS))
        self._open.setVisible(allowed)
        self.show()
        self._cancel.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._on_dismissed()
        else:
            super().keyPressEvent(event)

    def _on_open_clicked(self) -> None:
        if _may_open(self._url):
            QDesktopServices.openUrl(self._url)
        self._on_dismissed()

    def _on_dismissed(self) -> None:
        self.closed.emit()
        self.hide()


def _may_open(url: QUrl) -> bool:
    if url.scheme() == "mailto":
        fields = {key.lower() for key, _ in QUrlQuery(url).queryItems()}
        return fields <= _MAIL_FIELDS and not url.host()
    return url.isValid() and url.scheme() in ("http", "https") and bool(url.host())
