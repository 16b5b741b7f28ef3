"""One tray for each Sayso home. A second start asks the first to show its inbox."""

import hashlib
import os

from PySide6.QtCore import QLockFile, QObject, QThread, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from sayso.system.paths import Paths

_TRIES = 30
_PAUSE_MS = 100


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
            other = QLocalSocket()
            other.connectToServer(self._name)
            if other.waitForConnected(_PAUSE_MS):
                break
            QThread.msleep(_PAUSE_MS)
        return False

    def is_claimed(self) -> bool:
        is_free = self._lock.tryLock(0)
        self._lock.unlock()
        return not is_free and self._lock.error() == QLockFile.LockError.LockFailedError

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _on_connection(self) -> None:
        self._server.nextPendingConnection().deleteLater()
        self.summoned.emit()
