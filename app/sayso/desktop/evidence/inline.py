"""A file that is part of a page: as tall as its text, so that the page scrolls and it does not."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit, QVBoxLayout

from sayso.desktop.evidence.files import File
from sayso.desktop.evidence.frame import FileFrame

_MAX_HEIGHT_PIXELS = 4_000  # A longer text scrolls by itself, since only then is it quick to draw.
_USUAL_HEIGHT_PIXELS = 120


class InlineFile(QFrame):
    """`name` chooses the view. The other arguments are those of a File."""

    def __init__(
        self,
        name: str,
        text: str,
        folder: str = "",
        first_line: int = 1,
        marked_line: int | None = None,
    ) -> None:
        super().__init__()
        self._box: QTextEdit | QPlainTextEdit | None = None
        self.frame = FileFrame(
            File(name, text.encode(), folder, first_line, marked_line), savable=False
        )
        self.frame.loaded.connect(self._follow_view)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.frame)
        self._follow_view()

    def _follow_view(self) -> None:
        box = self.frame.view.text_box
        if box is None:
            self.frame.setMinimumHeight(_USUAL_HEIGHT_PIXELS)
        elif box is not self._box:
            box.viewport().setAutoFillBackground(False)
            box.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._box = box
        self._fit()

    def _fit(self) -> None:
        if (box := self._box) is None:
            return
        height = box.document().documentLayout().documentSize().height()
        if isinstance(box, QPlainTextEdit):  # It counts in lines.
            first = box.document().firstBlock().layout()
            line = first.lineAt(0).height() if first.lineCount() else box.fontMetrics().height()
            height = height * math.ceil(line) + 2 * box.document().documentMargin() + 2
        is_whole = height <= _MAX_HEIGHT_PIXELS
        policy = Qt.ScrollBarPolicy
        box.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOff if is_whole else policy.ScrollBarAlwaysOn
        )
        box.setFixedHeight(min(math.ceil(height), _MAX_HEIGHT_PIXELS))
