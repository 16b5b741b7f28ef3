"""A key combination for the whole desktop, as the settings file writes it."""

import re
from dataclasses import dataclass
from typing import Self

DEFAULT_SHORTCUT = "Ctrl+Alt+Y"
MODIFIERS = ("Ctrl", "Alt", "Shift", "Super")

_OTHER_NAMES = {"Control": "Ctrl", "Option": "Alt"} | dict.fromkeys(
    ("Meta", "Win", "Cmd", "Command"), "Super"
)
_KEY = re.compile(r"[A-Z0-9]|F[1-9]|F1[0-2]|Space")


@dataclass(frozen=True)
class Shortcut:
    modifiers: tuple[str, ...]
    key: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read one such as `Ctrl+Alt+Y`. Raises ValueError."""
        *held, key = (part.strip().capitalize() for part in text.split("+"))
        names = {_OTHER_NAMES.get(name, name) for name in held}
        if not (_KEY.fullmatch(key) and names <= set(MODIFIERS) and names - {"Shift"}):
            raise ValueError(
                "a shortcut is Ctrl, Alt or Super with a letter, a digit, Space or F1 to F12, "
                f'like "{DEFAULT_SHORTCUT}"'
            )
        return cls(tuple(name for name in MODIFIERS if name in names), key)

    @property
    def function_number(self) -> int | None:
        return int(self.key[1:]) if self.key[1:].isdigit() else None

    def mask(self, bits: dict[str, int]) -> int:
        """Its modifiers as a system's flags."""
        return sum(bits[name] for name in self.modifiers)

    def __str__(self) -> str:
        return "+".join((*self.modifiers, self.key))
