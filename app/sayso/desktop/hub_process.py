"""The hub as the tray's child: started with it, restarted if it dies, ended with it."""

import time

from PySide6.QtCore import QObject, QProcess, QTimer, Signal

from sayso.core.callers import new_token
from sayso.system.programs import ANOTHER_HUB_RUNS, sayso_command

_FIRST_RETRY_MS = 100
_SLOWEST_RETRY_MS = 30_000
_HEALTHY_SECONDS = 10
_PARTING_MS = 6_000


class HubProcess(QObject):
    ready = Signal()
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        # It lives only in memory, so the tray needs no keyring to answer.
        self.token = new_token()
        self.is_guest = False  # Of a hub that somebody else started.
        self._last_words = ""
        self._started_at = 0.0
        self._retry_ms = _FIRST_RETRY_MS
        self._retry = QTimer(self, singleShot=True)
        self._retry.timeout.connect(self.start)
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._on_output)
        self._process.readyReadStandardError.connect(self._on_error_output)
        self._process.finished.connect(self._on_finished)

    def start(self) -> None:
        self.is_guest, self._last_words, self._started_at = False, "", time.monotonic()
        program, *arguments = sayso_command()
        self._process.start(program, [*arguments, "serve", "--for-tray"])
        self._process.write(f"{self.token}\n".encode())

    def take_over(self) -> None:
        """The hub of which the tray was a guest does not answer."""
        if self.is_guest and not self._retry.isActive():
            self._start_later()

    def stop(self) -> None:
        self._retry.stop()
        self._process.finished.disconnect(self._on_finished)
        self._process.closeWriteChannel()
        running = self._process.state() != QProcess.ProcessState.NotRunning
        if running and not self._process.waitForFinished(_PARTING_MS):
            self._process.kill()
            self._process.waitForFinished()

    def _on_output(self) -> None:
        self._process.readAllStandardOutput()
        self.ready.emit()

    def _on_error_output(self) -> None:
        said = bytes(self._process.readAllStandardError().data()).decode(errors="replace")
        if lines := said.strip().splitlines():
            self._last_words = lines[-1].removeprefix("sayso: ")

    def _on_finished(self, code: int, status: QProcess.ExitStatus) -> None:
        exited = status == QProcess.ExitStatus.NormalExit
        if exited and code == ANOTHER_HUB_RUNS:
            self.is_guest = True
            self.ready.emit()
            return
        if exited and code and self._last_words:
            self.failed.emit(self._last_words)
        self._start_later()

    def _start_later(self) -> None:
        if time.monotonic() - self._started_at > _HEALTHY_SECONDS:
            self._retry_ms = _FIRST_RETRY_MS
        self._retry.start(self._retry_ms)
        self._retry_ms = min(2 * self._retry_ms, _SLOWEST_RETRY_MS)
