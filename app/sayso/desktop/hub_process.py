"""The hub as the tray's child: started with it, restarted if it dies, ended with it."""

import time

from PySide6.QtCore import QObject, QProcess, QTimer, Signal

from sayso.core.callers import new_token
from sayso.core.durations import backoff
from sayso.system.programs import ANOTHER_HUB_RUNS, sayso_command

_RESTART_SECONDS = 0.1, 30
_HEALTHY_SECONDS = 10
_MAX_EXIT_MS = 6_000


class HubProcess(QObject):
    ready = Signal()
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        # It lives only in memory, so the tray needs no keyring to answer.
        self.token = new_token()
        self.is_guest = False  # Of a hub that somebody else started.
        self._last_error = ""
        self._started_at = 0.0
        self._delays = backoff(*_RESTART_SECONDS)
        self._retry = QTimer(self, singleShot=True)
        self._retry.timeout.connect(self.start)
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._on_output)
        self._process.readyReadStandardError.connect(self._on_error_output)
        self._process.errorOccurred.connect(self._on_error)
        self._process.finished.connect(self._on_finished)

    def start(self) -> None:
        self.is_guest, self._last_error, self._started_at = False, "", time.monotonic()
        program, *arguments = sayso_command()
        self._process.start(program, [*arguments, "serve", "--for-tray"])
        if self._process.isOpen():
            self._process.write(f"{self.token}\n".encode())

    def take_over(self) -> None:
        """The hub of which the tray was a guest does not answer."""
        if self.is_guest and not self._retry.isActive():
            self._start_later()

    def stop(self) -> None:
        self._retry.stop()
        self._process.errorOccurred.disconnect(self._on_error)
        self._process.finished.disconnect(self._on_finished)
        self._process.closeWriteChannel()
        running = self._process.state() != QProcess.ProcessState.NotRunning
        if running and not self._process.waitForFinished(_MAX_EXIT_MS):
            self._process.kill()
            self._process.waitForFinished()

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:  # After any other, `finished` follows.
            self.failed.emit(f"cannot run {self._process.program()}: {self._process.errorString()}")
            self._start_later()

    def _on_output(self) -> None:
        self._process.readAllStandardOutput()
        self.ready.emit()

    def _on_error_output(self) -> None:
        said = bytes(self._process.readAllStandardError().data()).decode(errors="replace")
        if lines := said.strip().splitlines():
            self._last_error = lines[-1].removeprefix("sayso: ")

    def _on_finished(self, code: int, status: QProcess.ExitStatus) -> None:
        exited = status == QProcess.ExitStatus.NormalExit
        if exited and code == ANOTHER_HUB_RUNS:
            self.is_guest = True
            self.ready.emit()
            return
        if exited and code and self._last_error:
            self.failed.emit(self._last_error)
        self._start_later()

    def _start_later(self) -> None:
        if time.monotonic() - self._started_at > _HEALTHY_SECONDS:
            self._delays = backoff(*_RESTART_SECONDS)
        self._retry.start(round(1_000 * next(self._delays)))
