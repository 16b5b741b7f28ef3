"""Controls that are tied to one setting: they save at once, and follow the file.

None of them takes the mouse wheel, so scrolling a page changes nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter

from PySide6.QtCore import Qt, QTime
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLineEdit, QSpinBox, QTimeEdit

from sayso.core.settings import Settings
from sayso.desktop.buttons import Switch
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.page import sized

Keys = Sequence[str]

_NUMBER_WIDTH_LINES = 6.5
_TIME_WIDTH_LINES = 4


class Toggle(Switch):
    """`read` is needed where the keys are not all attributes of `Settings`."""

    def __init__(
        self,
        name: str,
        preferences: Preferences,
        keys: Keys,
        read: Callable[[Settings], bool] | None = None,
    ) -> None:
        super().__init__(name)
        self._preferences = preferences
        self._keys = keys
        self._read = read or attrgetter(".".join(keys))
        self.clicked.connect(self._on_clicked)
        preferences.changed.connect(self._follow)
        self._follow()

    def _on_clicked(self, checked: bool) -> None:
        self._preferences.set(self._keys, checked)

    def _follow(self) -> None:
        self.setChecked(self._read(self._preferences.current))


class Entry(QLineEdit):
    """`keys` is a function, since which setting an entry stands for can itself be a choice."""

    def __init__(
        self,
        name: str,
        preferences: Preferences,
        keys: Callable[[], Keys],
        read: Callable[[Settings], str],
        placeholder: str = "",
    ) -> None:
        super().__init__(placeholderText=placeholder)
        self.setAccessibleName(name)
        self._preferences = preferences
        self._keys = keys
        self._read = read
        self.editingFinished.connect(self.save)
        preferences.changed.connect(self.follow)
        self.follow()

    def save(self) -> None:
        if (text := self.text().strip()) != self._read(self._preferences.current):
            self._preferences.set(self._keys(), text or None)

    def follow(self) -> None:
        self.setText(self._read(self._preferences.current))
        self.setCursorPosition(0)


class Number(QSpinBox):
    """A whole number of `unit`. With the unit "min", the setting is a duration."""

    def __init__(
        self, name: str, preferences: Preferences, keys: Keys, unit: str, limits: tuple[int, int]
    ) -> None:
        super().__init__(suffix=f" {unit}")
        self.setRange(*limits)
        self.setGroupSeparatorShown(True)
        _set_up(self, name, _NUMBER_WIDTH_LINES)
        self._preferences = preferences
        self._keys = keys
        self._is_duration = unit == "min"
        self.editingFinished.connect(self._save)
        preferences.changed.connect(self._follow)
        self._follow()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _follow(self) -> None:
        saved = attrgetter(".".join(self._keys))(self._preferences.current)
        self.setValue(min(round(saved / 60) if self._is_duration else saved, self.maximum()))
        self._shown = self.value()

    def _save(self) -> None:
        if (value := self.value()) != self._shown:  # Merely passing through must not round it.
            self._preferences.set(self._keys, f"{value}m" if self._is_duration else value)


class TimeOfDay(QTimeEdit):
    def __init__(self, name: str, hour: int) -> None:
        super().__init__(QTime(hour, 0))
        self.setDisplayFormat("HH:mm")
        _set_up(self, name, _TIME_WIDTH_LINES)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Dropdown(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Choice(Dropdown):
    """`labels` gives the words for each of the setting's values."""

    def __init__(
        self, name: str, preferences: Preferences, keys: Keys, labels: Mapping[str, str]
    ) -> None:
        super().__init__(name)
        for value, label in labels.items():
            self.addItem(label, value)
        self._preferences = preferences
        self._keys = keys
        self.activated.connect(self._save)
        preferences.changed.connect(self._follow)
        self._follow()

    def _save(self) -> None:
        self._preferences.set(self._keys, self.currentData())

    def _follow(self) -> None:
        saved = attrgetter(".".join(self._keys))(self._preferences.current)
        self.setCurrentIndex(self.findData(saved))


def _set_up(box: QAbstractSpinBox, name: str, line_heights: float) -> None:
    box.setAccessibleName(name)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
    box.setAlignment(Qt.AlignmentFlag.AlignCenter)
    sized(box, line_heights)
