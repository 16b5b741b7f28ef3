import pytest
from PySide6.QtGui import QColor, QPalette

from sayso.desktop.theme import Theme

BREEZE_BLUE = QColor("#3daee9")


@pytest.mark.parametrize(
    ("accent", "hue"), [("black", BREEZE_BLUE.hue()), ("white", BREEZE_BLUE.hue()), ("green", 120)]
)
def test_an_accent_that_the_desktop_left_unset_gives_way_to_its_highlight(qapp, accent, hue):
    palette = QPalette(QColor("white"))
    palette.setColor(QPalette.ColorRole.Highlight, BREEZE_BLUE)
    palette.setColor(QPalette.ColorRole.Accent, QColor(accent))
    assert Theme(palette).accent.hue() == pytest.approx(hue, abs=2)
