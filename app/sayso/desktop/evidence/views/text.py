"""Plain text, code and diffs, a page at a time."""

from contextlib import suppress

from PySide6.QtWidgets import QHBoxLayout, QLabel, QSpinBox, QWidget

from sayso.core.formats.decoding import decode_text
from sayso.core.text import one_line, plural
from sayso.desktop.evidence.controls import button
from sayso.desktop.evidence.files import File, Kind
from sayso.desktop.evidence.readers import Unreadable, lines
from sayso.desktop.evidence.readers.colouring import Role, code_spans
from sayso.desktop.evidence.readers.diffs import DiffLine, diff_spans, read_diff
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
        self._files: list[str] = []  # For each row of a diff, the file whose code it is.
        self._listing = self.text_box = Listing(f"Text of {one_line(file.name)}")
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
        if self.file.kind not in (Kind.TEXT, Kind.TABLE) and not self._is_fallback:
            yield from self._colour()

    def _on_page_chosen(self, number: int) -> None:
        self.run(self._show(self._pages[number - 1]))

    def _show(self, page: lines.Page) -> Steps[None]:
        shown = self._lines_of(page)
        self._listing.reset(max((line.number or 0 for line in shown), default=0))
        self._files = []
        batch: list[Row] = []
        size = 0
        for line in shown:
            for piece, text in enumerate(lines.rows(line.text)):
                if piece == 1:
                    self.note("Very long lines are broken into pieces.")
                if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_ROWS:
                    self._listing.extend(batch)
                    batch, size = [], 0
                    yield None
                batch.append(Row(text, None if piece else line.number, line.role))
                self._files.append("" if piece else line.file)
                size += len(text)
        self._listing.extend(batch)

    def _lines_of(self, page: lines.Page) -> list[DiffLine]:
        file = self.file
        is_log = file.kind in (Kind.TEXT, Kind.TABLE)
        texts = lines.page_lines(self._text[page.start : page.end], is_log=is_log)
        if file.kind is Kind.DIFF:
            return read_diff(texts, file.folder)
        return [
            DiffLine(text, Role.REMOVED if number == file.marked_line else None, number)
            for number, text in enumerate(texts, page.first_line + file.first_line - 1)
        ]

    def _colour(self) -> Steps[None]:
        if len(self._pages) > 1 or self._listing.document().characterCount() > _COLOURED_CHARACTERS:
            if self.file.kind is Kind.CODE:
                self.note("This file is too big to colour.")
            return
        with suppress(Unreadable):  # the text is all there, with or without colour
            text = self._listing.toPlainText()
            if self.file.kind is not Kind.DIFF:
                self._listing.colour((yield from compute(code_spans, self.file.base_name, text)))
            elif any(self._files):
                rows = list(zip(self._files, text.split("\n"), strict=False))
                self._listing.colour((yield from compute(diff_spans, rows)))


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
