"""The button that opens a page, with its scripts, in a child process's own window."""

from importlib.util import find_spec

from PySide6.QtCore import QProcess, Qt, Signal
from PySide6.QtWidgets import QToolButton

from sayso.core.text import one_line
from sayso.desktop.evidence.files import File
from sayso.desktop.evidence.tasks import Runner, Steps, child_process

HOW_TO_INSTALL = "They need Sayso’s “html” extra."


def is_installed() -> bool:
    return find_spec("PySide6.QtWebEngineWidgets") is not None


class PageLauncher(QToolButton):
    """Stays down while the window is open. Pressing it again, or deleting it, closes that."""

    opened = Signal()
    failed = Signal(str)

    def __init__(self, file: File) -> None:
        super().__init__(autoRaise=True)
        self._file = file
        self._runner = Runner(self)
        self._runner.finished.connect(self._on_window_closed)
        self._runner.failed.connect(self._on_window_failed)
        self.setText("Run scripts")
        self.setAccessibleName("Run scripts")
        self.setToolTip("Open the whole page in a window that can load nothing")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCheckable(True)
        self.toggled.connect(self._on_toggled)
        if not is_installed():
            self.hide()

    def _on_toggled(self, is_down: bool) -> None:
        if is_down:
            self._runner.run(self._keep_window())
        else:
            self._runner.stop()

    def _keep_window(self) -> Steps[None]:
        data = self._file.data
        with child_process("sayso.desktop.evidence.scripted.window") as process:
            process.readyReadStandardOutput.connect(self.opened)
            process.write(f"{one_line(self._file.name)}\n{len(data)}\n".encode() + data)
            yield process.finished
            if process.exitCode() or process.exitStatus() != QProcess.ExitStatus.NormalExit:
                raise OSError(f"QtWebEngine stopped with status {process.exitCode()}")

    def _on_window_closed(self) -> None:
        self.setChecked(False)

    def _on_window_failed(self, error: Exception) -> None:
        self.setChecked(False)
        self.failed.emit(f"The page’s scripts could not run: {error}.")
