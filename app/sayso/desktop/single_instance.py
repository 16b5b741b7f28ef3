"""One tray for each Sayso home. A second start asks the first to show its inbox."""

import hashlib
import os

from PySide6.QtCore import QCoreApplication, QLockFile, QObject, QThread, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from sayso.desktop.activation import hand_over, use_token
from sayso.system.paths import Paths

_TRIES = 30
_PAUSE_MS = 100
_MAX_WAIT_MS = 500


class SingleInstance(QObject):
    summoned = Signal()

    def __init__(self, paths: Paths) -> None:
        super().__init__()
        # A hash, since a socket's whole path has to stay short.
        self._name = "sayso-" + hashlib.sha256(os.fsencode(paths.data.resolve())).hexdigest()[:16]
        self._lock = QLockFile(str(paths.data / "tray.lock"))
        self._lock.setStaleLockTime(0)  # Stale once its process is gone, and never by age.
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._on_connection)

    def claim(self) -> bool:
        """Become the one tray; or else summon it, and return False."""
        for _ in range(_TRIES):  # The other may be just starting, or just ending.
            if self._lock.tryLock(0):
                QLocalServer.removeServer(self._name)
                self._server.listen(self._name)
                return True
            if self.summon():
                break
            QThread.msleep(_PAUSE_MS)
        return False

    def summon(self) -> bool:
        """Ask the running tray to show its inbox. Returns whether there is one."""
        tray = QLocalSocket()
        tray.connectToServer(self._name)
        if not tray.waitForConnected(_PAUSE_MS):
            return False
        tray.write(f"{hand_over()}\n".encode())
        tray.waitForBytesWritten(_MAX_WAIT_MS)
        return True

    def is_claimed(self) -> bool:
        is_free = self._lock.tryLock(0)
        self._lock.unlock()
        return not is_free and self._lock.error() == QLockFile.LockError.LockFailedError

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _on_connection(self) -> None:
        caller = self._server.nextPendingConnection()
        caller.waitForReadyRead(_MAX_WAIT_MS)
        use_token(bytes(caller.readLine().data()).decode(errors="replace").strip("\0\n"))
        caller.deleteLater()
        self.summoned.emit()


def summon_tray(paths: Paths) -> bool:
    """`SingleInstance.summon`, for a program that has no Qt application."""
    app = QCoreApplication([])
    is_running = SingleInstance(paths).summon()
    app.shutdown()
    return is_running
