"""Colours and fonts that follow the system's, and stay readable on them."""

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette

from sayso.desktop.evidence.readers.colouring import Role

AA_CONTRAST = 4.5

_HUES = {
    Role.KEYWORD: "#8a3fc7",
    Role.NAME: "#1f62c4",
    Role.STRING: "#17803d",
    Role.NUMBER: "#b45309",
    Role.ADDED: "#22a04a",
    Role.REMOVED: "#e5484d",
    Role.HEADING: "#3b82f6",
    Role.MARK: "#e8a100",
}


class Theme:
    """What one palette gives."""

    def __init__(self, palette: QPalette) -> None:
        group = QPalette.ColorGroup.Active
        self.paper = palette.color(group, QPalette.ColorRole.Base)
        self.text = palette.color(group, QPalette.ColorRole.Text)
        self.shade = _blend(self.paper, self.text, 0.06)
        self.rule = _blend(self.paper, self.text, 0.2)
        self.muted = self._readable(_blend(self.paper, self.text, 0.55))
        self.link = self._readable(palette.color(group, QPalette.ColorRole.Link))

    def ink(self, role: Role) -> QColor:
        """A colour for text on `paper` or `shade`."""
        return self._readable(QColor(_HUES[role])) if role in _HUES else self.muted

    def wash(self, role: Role) -> QColor:
        """A colour to put behind `text`."""
        return _blend(self.paper, QColor(_HUES[role]), 0.18)

    def _readable(self, colour: QColor) -> QColor:
        # Thin coloured strokes fade on a dark ground, so they get more than the minimum there.
        wanted = AA_CONTRAST * (1.3 if self.paper.lightnessF() < 0.5 else 1)
        shades = (_blend(colour, self.text, step / 20) for step in range(20))
        return next((each for each in shades if contrast(each, self.shade) >= wanted), self.text)


def contrast(one: QColor, other: QColor) -> float:
    """The WCAG contrast ratio, from 1 to 21."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def fixed_font() -> QFont:
    """The system's fixed-width family. Its size is left unset, to be inherited."""
    font = QFont()
    font.setFamilies(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).families())
    font.setStyleHint(QFont.StyleHint.Monospace)
    return font


def _channels(colour: QColor) -> tuple[float, float, float]:
    return colour.redF(), colour.greenF(), colour.blueF()


def _luminance(colour: QColor) -> float:
    red, green, blue = (
        value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4
        for value in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _blend(start: QColor, end: QColor, share: float) -> QColor:
    pairs = zip(_channels(start), _channels(end), strict=True)
    red, green, blue = (round(255 * (a + (b - a) * share)) for a, b in pairs)
    return QColor(red, green, blue)
