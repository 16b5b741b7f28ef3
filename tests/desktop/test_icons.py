"""The icon at its smallest, on a light panel and on a dark one."""

from itertools import combinations

import pytest
from PySide6.QtGui import QColor, QIcon

from sayso.desktop.icons import State, icon
from sayso.desktop.theme import contrast
from sayso.system.resources import resource

pytestmark = pytest.mark.usefixtures("qapp")


def pixels(drawn):
    image = drawn.pixmap(16).toImage()
    return {(x, y): image.pixelColor(x, y) for x in range(16) for y in range(16)}


def sign(drawn):
    """Where it is white."""
    return {at for at, c in pixels(drawn).items() if c.alpha() == 255 and c.lightness() > 215}


@pytest.mark.parametrize("state", State)
@pytest.mark.parametrize("panel", ["#ffffff", "#ebebeb", "#303030", "#000000"])
def test_it_has_the_contrast_that_wcag_asks_of_graphics(state, panel):
    assert contrast(pixels(icon(state, 3))[2, 10], QColor(panel)) >= 3


def test_the_states_differ_in_shape():
    signs = [sign(icon(state, 3 * (state is State.WAITING))) for state in State]
    assert min(map(len, signs)) >= 12
    assert min(len(one ^ other) for one, other in combinations(signs, 2)) >= 12


@pytest.mark.parametrize("name", ["sayso.svg", "sayso.png"])
def test_the_files_show_the_same_drawing(name):
    file = QIcon(str(resource("icons") / name))
    assert len(sign(file) ^ sign(icon())) <= 4
    assert pixels(file)[2, 10] == pixels(icon())[2, 10]
