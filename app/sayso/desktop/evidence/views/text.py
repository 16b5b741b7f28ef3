"""Plain text, code and diffs, a page at a time."""

from contextlib import suppress

from PySide6.QtWidgets import QHBoxLayout, QLabel, QSpinBox, QWidget

from sayso.core.formats.decoding import decode_text
from sayso.core.text import one_line, plural
from sayso.desktop.evidence.controls import button
from sayso.desktop.evidence.files import File, Kind
from sayso.desktop.evidence.readers import Unreadable, lines
from sayso.desktop.evidence.readers.colouring import code_spans, diff_role
from sayso.desktop.evidence.tasks import Steps, compute
from sayso.desktop.evidence.views.base import View
from sayso.desktop.evidence.views.listing import Listing, Row

_COLOURED_CHARACTERS = 300_000
_BATCH_CHARACTERS = 16_000
_BATCH_ROWS = 500


class TextView(View):
    def __init__(self, file: File, notice: str = "") -> None:
        super().__init__(file)
        self.note(notice)
        self._is_fallback = bool(notice)
        self._text = ""
        self._pages: list[lines.Page] = []
        self._listing = Listing(f"Text of {one_line(file.name)}")
        self._pager = _Pager()
        self._pager.number.valueChanged.connect(self._on_page_chosen)
        self.column.addWidget(self._listing, 1)
        self.column.addWidget(self._pager)

    def load(self) -> Steps[None]:
        self._text = decode_text(self.file.data)
        for page in lines.pages(self._text):
            self._pages.append(page)
            yield None
        self.summary = plural(self._text.count("\n") + (not self._text.endswith("\n")), "line")
        self._pager.set_count(len(self._pages))
        if self._pages:
            yield from self._show(self._pages[0])
        if self.file.kind not in (Kind.TEXT, Kind.DIFF, Kind.TABLE) and not self._is_fallback:
            yield from self._colour()

    def _on_page_chosen(self, number: int) -> None:
        self.run(self._show(self._pages[number - 1]))

    def _show(self, page: lines.Page) -> Steps[None]:
        is_diff = self.file.kind is Kind.DIFF
        is_log = self.file.kind in (Kind.TEXT, Kind.TABLE)
        shown = lines.page_lines(self._text[page.start : page.end], is_log=is_log)
        self._listing.reset(None if is_diff else page.first_line + len(shown) - 1)
        batch: list[Row] = []
        size = 0
        for index, line in enumerate(shown):
            role = diff_role(shown, index) if is_diff else None
            for piece, text in enumerate(lines.rows(line)):
                if piece == 1:
                    self.note("Very long lines are broken into pieces.")
                if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_ROWS:
                    self._listing.extend(batch)
                    batch, size = [], 0
                    yield None
                batch.append(Row(text, None if piece else page.first_line + index, role))
                size += len(text)
        self._listing.extend(batch)

    def _colour(self) -> Steps[None]:
        if len(self._pages) > 1 or self._listing.document().characterCount() > _COLOURED_CHARACTERS:
            if self.file.kind is Kind.CODE:
                self.note("This file is too big to colour.")
            return
        with suppress(Unreadable):  # the text is all there, with or without colour
            text = self._listing.toPlainText()
            self._listing.colour((yield from compute(code_spans, self.file.base_name, text)))


class _Pager(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.number = QSpinBox(minimum=1)
        self.number.setKeyboardTracking(False)
        self.number.setAccessibleName("Page")
        self.number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._count = QLabel()
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 3, 8, 0)
        row.addStretch()
        row.addWidget(button("‹", self.number.stepDown, name="Previous page"))
        row.addWidget(QLabel("Page"))
        row.addWidget(self.number)
        row.addWidget(self._count)
        row.addWidget(button("›", self.number.stepUp, name="Next page"))
        row.addWidget(button("»", self._on_last_clicked, name="Last page"))
        row.addStretch()
        self.hide()

    def set_count(self, count: int) -> None:
        self.number.setMaximum(max(count, 1))
        self._count.setText(f"of {count:,}")
        self.setVisible(count > 1)

    def _on_last_clicked(self) -> None:
        self.number.setValue(self.number.maximum())
