"""What surrounds every view: a notice above, a bar below, and a way down when the view fails."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from sayso.core.text import one_line
from sayso.desktop.evidence.controls import Label, Notice, button, keep_tab_order
from sayso.desktop.evidence.files import File, Kind
from sayso.desktop.evidence.readers import Unreadable
from sayso.desktop.evidence.scripted.launcher import PageLauncher
from sayso.desktop.evidence.views.base import View
from sayso.desktop.evidence.views.card import CardView
from sayso.desktop.evidence.views.document import HtmlView, MarkdownView
from sayso.desktop.evidence.views.outline import JsonView
from sayso.desktop.evidence.views.picture import PictureView
from sayso.desktop.evidence.views.table import TableView
from sayso.desktop.evidence.views.text import TextView
from sayso.system.threads import start_daemon

VIEWS: dict[Kind, type[View]] = {
    Kind.MARKDOWN: MarkdownView,
    Kind.HTML: HtmlView,
    Kind.TABLE: TableView,
    Kind.JSON: JsonView,
    Kind.SVG: PictureView,
    Kind.IMAGE: PictureView,
    Kind.DIFF: TextView,
    Kind.CODE: TextView,
    Kind.TEXT: TextView,
    Kind.OTHER: CardView,
}
_WITH_SOURCE = {Kind.MARKDOWN, Kind.HTML, Kind.TABLE, Kind.JSON, Kind.SVG}


class FileFrame(QWidget):
    """Shows one file. Small text files are shown on return; for the rest, `loaded` follows."""

    loaded = Signal()
    _saved = Signal(str, object)

    def __init__(self, file: File, *, savable: bool) -> None:
        super().__init__()
        self.setAccessibleName(one_line(file.name))
        self._file = file
        self._saved.connect(self._on_saved, Qt.ConnectionType.QueuedConnection)
        self._notice = Notice()
        self._views = QStackedWidget()  # the file's own view, then its source once asked for
        self._summary = Label(wraps=False)
        self._tools = QStackedWidget()
        self._source = button("Source", self._on_source_clicked)
        self._source.setCheckable(True)

        bar = QWidget()
        row = QHBoxLayout(bar)
        row.setContentsMargins(8, 3, 3, 3)
        row.setSpacing(2)
        row.addWidget(self._summary, 1)
        row.addWidget(self._tools)
        if file.kind is Kind.HTML:
            launcher = PageLauncher(file)
            launcher.failed.connect(self._notice.say)
            row.addWidget(launcher)
        row.addWidget(self._source)
        row.addWidget(button("Save as…", self._on_save_clicked))

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self._notice)
        column.addWidget(self._views, 1)
        column.addWidget(bar)
        bar.setVisible(savable)

        try:
            self._source.setVisible(file.kind in _WITH_SOURCE)
            self._add(VIEWS[file.kind](file))
        except Exception as error:
            self._on_view_failed(error)

    @property
    def view(self) -> View:
        """The view that is showing."""
        view = self._views.currentWidget()
        assert isinstance(view, View)
        return view

    @property
    def is_loading(self) -> bool:
        return self.view.is_loading

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        keep_tab_order(self)

    def _add(self, view: View) -> None:
        self._tools.addWidget(view.tools)
        self._views.addWidget(view)
        self._views.setCurrentWidget(view)
        view.changed.connect(self._on_view_changed)
        view.failed.connect(self._on_view_failed)
        view.start()
        keep_tab_order(self)

    def _on_view_changed(self) -> None:
        view = self.view
        summary = "Loading…" if view.is_loading else view.summary
        size = "" if isinstance(view, CardView) else self._file.size  # the card says it itself
        self._summary.setText(" · ".join(filter(None, [summary, size])))
        self._notice.say(" ".join(view.notices))
        self._tools.setCurrentWidget(view.tools)
        if not view.is_loading:
            self.loaded.emit()

    def _on_view_failed(self, error: Exception) -> None:
        for stack in (self._views, self._tools):
            while (widget := stack.widget(0)) is not None:
                if isinstance(widget, View):
                    widget.stop()
                stack.removeWidget(widget)
                widget.deleteLater()
        self._source.hide()
        if not isinstance(error, Unreadable):
            reason = one_line(f"{type(error).__name__}: {error}", 300)
            self._add(CardView(self._file, f"This file could not be shown.\n{reason}"))
        elif self._file.kind in _WITH_SOURCE:
            self._add(TextView(self._file, f"{error} It is shown as plain text."))
        else:
            self._add(CardView(self._file, str(error)))

    def _on_source_clicked(self) -> None:
        if self._views.count() == 1:
            self._add(TextView(self._file))
        else:
            self._views.setCurrentIndex(int(self._source.isChecked()))
            self._on_view_changed()

    def _on_save_clicked(self) -> None:
        downloads = QStandardPaths.StandardLocation.DownloadLocation
        dialog = QFileDialog(self, "Save as", QStandardPaths.writableLocation(downloads))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(one_line(self._file.base_name, 200).lstrip(".~") or "evidence")
        dialog.fileSelected.connect(self._on_destination_chosen)
        dialog.open()

    def _on_destination_chosen(self, path: str) -> None:
        # On a thread, since a network folder can take long to answer.
        saving = start_daemon(Path(path).write_bytes, self._file.data)
        saving.add_done_callback(lambda done: self._report_saved(path, done.exception()))

    def _report_saved(self, path: str, error: BaseException | None) -> None:
        with suppress(RuntimeError):  # The frame has been deleted meanwhile.
            self._saved.emit(path, error)

    def _on_saved(self, path: str, error: OSError | None) -> None:
        if error:
            self._notice.say(f"Could not save to {path}: {error.strerror}.")
        else:
            self._on_view_changed()
            self._summary.setText(f"Saved as {Path(path).name}")
