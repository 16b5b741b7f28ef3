"""The settings file as windows use it, and what the tray remembers between starts."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, QFileSystemWatcher, QObject, QSettings, Signal

from sayso.core.errors import SaysoError
from sayso.core.settings import Settings
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile


class Preferences(QObject):
    changed = Signal()  # Through a window, or in an editor.
    refused = Signal(str)

    def __init__(self, paths: Paths) -> None:
        super().__init__()
        self.paths = paths
        self._file = SettingsFile(paths.settings)
        self._seen = (self.current, self.problem)
        # The folder too, because an editor saves by replacing the file.
        self._watcher = QFileSystemWatcher([str(paths.config)], self)
        self._watcher.directoryChanged.connect(self._on_touched)
        self._watcher.fileChanged.connect(self._on_touched)
        self._on_touched()

    @property
    def current(self) -> Settings:
        return self._file.current

    @property
    def problem(self) -> str | None:
        return self._file.problem

    def set(self, keys: Sequence[str], value: object) -> None:
        try:
            self._file.set(keys, value)
        except SaysoError as error:
            self.changed.emit()  # So that the control goes back to what is in force.
            self.refused.emit(str(error))
        self._on_touched()

    def _on_touched(self) -> None:
        if self._file.path.exists() and not self._watcher.files():
            self._watcher.addPath(str(self._file.path))
        if (now := (self.current, self.problem)) != self._seen:
            self._seen = now
            self.changed.emit()


class TrayState:
    """Small facts that are no settings: window sizes, a pause, the last event announced."""

    def __init__(self, paths: Paths) -> None:
        self._store = QSettings(str(paths.data / "tray.ini"), QSettings.Format.IniFormat)

    def number(self, name: str) -> float:
        try:
            return float(str(self._store.value(name, 0)))
        except ValueError:
            return 0.0

    def blob(self, name: str) -> QByteArray:
        value = self._store.value(name)
        return value if isinstance(value, QByteArray) else QByteArray()

    def keep(self, name: str, value: float | QByteArray) -> None:
        self._store.setValue(name, value if isinstance(value, QByteArray) else str(value))
        self._store.sync()
