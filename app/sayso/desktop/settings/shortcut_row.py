"""The row in which the person sets the global shortcut."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit, QLineEdit, QWidget

from sayso.core.shortcuts import DEFAULT_SHORTCUT, Shortcut
from sayso.core.text import capitalised
from sayso.desktop.buttons import Switch
from sayso.desktop.panels import setting_row
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.page import sized
from sayso.desktop.shortcut import GlobalShortcut
from sayso.desktop.widgets import Label

_KEYS = ("general", "shortcut")
_ABOUT = "Opens the inbox on the gravest request, from any program."
_WAY_OUT = "You can bind the command “sayso open” in your desktop's settings instead."


class ShortcutRow(QWidget):
    def __init__(self, shortcut: GlobalShortcut, preferences: Preferences) -> None:
        super().__init__()
        self._shortcut = shortcut
        self._preferences = preferences
        self.note = Label(tone="muted", wrap=True)
        self.keys = QKeySequenceEdit(maximumSequenceLength=1)
        self.keys.setAccessibleName("Keys of the shortcut")
        for line in self.keys.findChildren(QLineEdit):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.keys.editingFinished.connect(self._on_recorded)
        self.switch = Switch("Global shortcut")
        self.switch.clicked.connect(self._on_switched)
        self.setLayout(setting_row("Global shortcut", self.note, sized(self.keys, 9), self.switch))
        for changed in (shortcut.changed, preferences.changed):
            changed.connect(self._follow)
        self._follow()

    def _on_recorded(self) -> None:
        try:
            recorded = str(Shortcut.parse(_swap_on_macos(self.keys.keySequence().toString())))
        except ValueError as error:
            is_cancelled = self.keys.keySequence().toString() in ("", "Esc")
            self._follow()
            if not is_cancelled:
                self.note.say(f"{capitalised(str(error))}.", "warning")
        else:
            if recorded != self._preferences.current.general.shortcut:
                self._preferences.set(_KEYS, recorded)

    def _on_switched(self, is_on: bool) -> None:
        self._preferences.set(_KEYS, DEFAULT_SHORTCUT if is_on else "")
        self._shortcut.follow_settings()  # Saving the default changes no value, yet is consent.
        self._follow()

    def _follow(self) -> None:
        wanted, shortcut = self._preferences.current.general.shortcut, self._shortcut
        self.switch.setChecked(bool(wanted) and not shortcut.awaits_consent)
        self.keys.setVisible(self.switch.isChecked())
        self.keys.setKeySequence(QKeySequence(_swap_on_macos(wanted.replace("Super", "Meta"))))
        if shortcut.problem:
            self.note.say(f"Not in use: {shortcut.problem}. {_WAY_OUT}", "warning")
        elif shortcut.keys not in ("", wanted):
            self.note.say(f"{_ABOUT} Your desktop has it as: {shortcut.keys}", "muted")
        else:
            self.note.say(_ABOUT, "muted")


def _swap_on_macos(keys: str) -> str:
    """There, Qt calls the Command key Ctrl, and the Control key Meta."""
    swapped = {"Ctrl": "Meta", "Meta": "Ctrl"} if sys.platform == "darwin" else {}
    return "+".join(swapped.get(name, name) for name in keys.split("+"))
