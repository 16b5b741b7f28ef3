"""Colours and fonts that follow the system's, and stay readable on them."""

from functools import lru_cache

from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette

from sayso.desktop.evidence.readers.colouring import Role

AA_CONTRAST = 4.5
AA_CONTROL_CONTRAST = 3
CONTROL_RADIUS = 6
CARD_RADIUS = 8
PAGE_MARGIN = 22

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
    """The colours that one palette gives."""

    def __init__(self, palette: QPalette) -> None:
        group = QPalette.ColorGroup.Active
        self.paper = palette.color(group, QPalette.ColorRole.Base)
        self.text = palette.color(group, QPalette.ColorRole.Text)
        self.is_dark = self.paper.lightnessF() < 0.5
        accent = palette.color(group, QPalette.ColorRole.Accent)
        if accent.lightness() in (0, 255):  # Qt's KDE theme leaves the accent black or white.
            accent = palette.color(group, QPalette.ColorRole.Highlight)
        self.on_accent = QColor("white")
        self.accent = _until_readable(accent, QColor("black"), [self.on_accent], AA_CONTRAST)

        self.shade = blend(self.paper, self.text, 0.045)  # Behind code and quotations.
        self.sidebar = blend(self.paper, QColor("black"), 0.24) if self.is_dark else self.shade
        self.hover = blend(self.sidebar, self.text, 0.055)
        self.selection = blend(self.paper, accent, 0.24 if self.is_dark else 0.16)
        self.hairline = blend(self.paper, self.text, 0.11)  # Between rows and panes.
        self.rule = blend(self.paper, self.text, 0.2)  # Around controls that have a label.
        faint = blend(self.paper, self.text, 0.5)
        # Around controls that have none.
        self.outline = _until_readable(faint, self.text, [self.paper], AA_CONTROL_CONTRAST)

        self.muted = self._readable(blend(self.paper, self.text, 0.55))
        self.link = self._readable(accent)
        self._inks = {role: self._readable(QColor(hue)) for role, hue in _HUES.items()}

    def ink(self, role: Role) -> QColor:
        """A colour for text, on any of the theme's backgrounds."""
        return QColor(self._inks.get(role, self.muted))

    def wash(self, role: Role) -> QColor:
        """A colour to put behind text."""
        return blend(self.paper, QColor(_HUES[role]), 0.12)

    def _readable(self, colour: QColor) -> QColor:
        grounds = [self.shade, self.hover, self.selection, *map(self.wash, _HUES)]
        # Thin coloured strokes fade on a dark ground, so they get more than the minimum there.
        wanted = AA_CONTRAST * (1.1 if self.is_dark else 1)
        return _until_readable(colour, self.text, grounds, wanted)


def theme() -> Theme:
    """The theme of the application's palette as it is now."""
    return _theme_for(QGuiApplication.palette().cacheKey())


@lru_cache(maxsize=1)
def _theme_for(_palette_key: int) -> Theme:
    return Theme(QGuiApplication.palette())


def _until_readable(colour: QColor, end: QColor, grounds: list[QColor], wanted: float) -> QColor:
    """Move `colour` towards `end` until it has the wanted contrast with every ground."""
    shades = (blend(colour, end, step / 20) for step in range(20))
    readable = (each for each in shades if all(contrast(each, on) >= wanted for on in grounds))
    return next(readable, end)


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


def blend(start: QColor, end: QColor, share: float) -> QColor:
    pairs = zip(_channels(start), _channels(end), strict=True)
    red, green, blue = (round(255 * (a + (b - a) * share)) for a, b in pairs)
    return QColor(red, green, blue)
