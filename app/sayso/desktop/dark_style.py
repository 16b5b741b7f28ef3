"""Following a Linux desktop's dark style, through the portal.

https://flatpak.github.io/xdg-desktop-portal/docs/doc-org.freedesktop.portal.Settings.html
"""

import asyncio
from contextlib import closing
from functools import partial

from dbus_fast import Message, Variant
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from sayso.desktop.background import Background
from sayso.desktop.session_bus import PORTAL, Interface, SessionBus
from sayso.desktop.theme import theme

_SETTINGS = Interface(*PORTAL, "org.freedesktop.portal.Settings")
_SETTING = ["org.freedesktop.appearance", "color-scheme"]
_SCHEMES: dict[object, Qt.ColorScheme] = {1: Qt.ColorScheme.Dark, 2: Qt.ColorScheme.Light}


class DarkStyle:
    """Follows the style for as long as it is kept."""

    def __init__(self, background: Background) -> None:
        # WORKAROUND: Qt goes by the GTK theme's name, which GNOME's dark style does not change.
        # https://github.com/qt/qtbase/blob/6.10/src/plugins/platformthemes/gtk3/qgtk3theme.cpp
        # On KDE, Qt reads the colours only as it starts.
        self._watching = background.run(_watch(background))


async def _watch(background: Background) -> None:
    def on_signal(signal: Message) -> None:
        if signal.member == "SettingChanged" and signal.body[:2] == _SETTING:
            background.post(partial(_apply, signal.body[2]))

    with closing(await SessionBus.connect()) as bus:
        await bus.listen(_SETTINGS, on_signal)
        (value,) = (await bus.call(_SETTINGS, "Read", "ss", *_SETTING)).body
        background.post(partial(_apply, value))
        await asyncio.Event().wait()


def _apply(value: object) -> None:
    while isinstance(value, Variant):  # `Read` wraps it twice.
        value = value.value
    scheme = _SCHEMES.get(value, Qt.ColorScheme.Unknown)
    QApplication.styleHints().setColorScheme(scheme)
    QApplication.setPalette(QPalette())  # The desktop's own again.
    is_dark = scheme == Qt.ColorScheme.Dark
    # Qt can take the scheme and keep the other one's colours. On sway it takes no scheme.
    if value in _SCHEMES and theme().is_dark != is_dark:
        QApplication.setPalette(_plain_palette(is_dark))


def _plain_palette(is_dark: bool) -> QPalette:
    """Light or dark greys, with the accent that is in use."""
    ground, paper = ("#323232", "#242424") if is_dark else ("#efefef", "#ffffff")
    palette = QPalette(QColor(ground))  # It works out the text's colours.
    palette.setColor(QPalette.ColorRole.Base, QColor(paper))
    for role in (QPalette.ColorRole.Accent, QPalette.ColorRole.Highlight):
        palette.setColor(role, QApplication.palette().color(role))
    return palette
