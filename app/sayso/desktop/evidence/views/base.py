"""What the frame expects of a view."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QTextEdit, QVBoxLayout, QWidget

from sayso.desktop.evidence.files import File
from sayso.desktop.evidence.tasks import Runner, Steps


class View(QWidget):
    """Makes its widgets when constructed, and fills them in `load`."""

    changed = Signal()  # is_loading, summary or notices
    failed = Signal(Exception)

    def __init__(self, file: File) -> None:
        super().__init__()
        self.file = file
        self.text_box: QTextEdit | QPlainTextEdit | None = None  # If it shows nothing but text.
        self.summary = ""
        self.notices: list[str] = []

        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)

        self.tools = QWidget()  # the frame puts these in its bar
        self.tool_row = QHBoxLayout(self.tools)
        self.tool_row.setContentsMargins(0, 0, 0, 0)
        self.tool_row.setSpacing(2)

        self._runner = Runner(self)
        self._runner.finished.connect(self.changed)
        self._runner.failed.connect(self.failed)

    @property
    def is_loading(self) -> bool:
        return self._runner.is_running

    def load(self) -> Steps[None]:
        """Raise Unreadable to have the file shown in a plainer way."""
        yield from ()

    def start(self) -> None:
        self.run(self.load())

    def run(self, steps: Steps[None]) -> None:
        """Do `steps` in place of whatever is under way."""
        self._runner.run(steps)
        if self.is_loading:
            self.changed.emit()

    def stop(self) -> None:
        self._runner.stop()

    def note(self, notice: str) -> None:
        if notice and notice not in self.notices:
            self.notices.append(notice)
            self.changed.emit()
