"""Controls that are tied to one setting: they save at once, and follow the file."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit, QWidget

from sayso.core.settings import Settings
from sayso.desktop.preferences import Preferences
from sayso.desktop.widgets import Label, column, emphasised, literal, row

_INDENT = 24


class Switch(QCheckBox):
    def __init__(
        self,
        label: str,
        preferences: Preferences,
        keys: Sequence[str],
        read: Callable[[Settings], bool],
    ) -> None:
        super().__init__(literal(label))
        self._preferences = preferences
        self._keys = keys
        self._read = read
        self.clicked.connect(self._on_clicked)
        preferences.changed.connect(self._follow)
        self._follow()

    def _on_clicked(self, checked: bool) -> None:
        self._preferences.set(self._keys, checked)

    def _follow(self) -> None:
        self.setChecked(self._read(self._preferences.current))


class Entry(QLineEdit):
    """`keys` is a function, since which setting an entry stands for can itself be a setting."""

    def __init__(
        self,
        preferences: Preferences,
        keys: Callable[[], Sequence[str]],
        read: Callable[[Settings], str],
        placeholder: str = "",
    ) -> None:
        super().__init__(placeholderText=placeholder)
        self._preferences = preferences
        self._keys = keys
        self._read = read
        self.editingFinished.connect(self.save)
        preferences.changed.connect(self._follow)
        self._follow()

    def save(self) -> None:
        if (text := self.text().strip()) != self._read(self._preferences.current):
            self._preferences.set(self._keys(), text or None)

    def _follow(self) -> None:
        self.setText(self._read(self._preferences.current))


def section(title: str) -> Label:
    label = Label(title)
    label.setFont(emphasised(label.font()))
    label.setContentsMargins(0, 8, 0, 0)
    return label


def explained(control: QWidget | QLayout, explanation: QWidget) -> QLayout:
    indented = row(explanation)
    indented.setContentsMargins(_INDENT, 0, 0, 0)
    return column(control, indented, spacing=1)
