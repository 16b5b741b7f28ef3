import base64

import pytest
from PySide6.QtCore import Qt

from sayso.desktop.evidence.views import picture
from tests.bench.evidence import blank_png, nested_svg
from tests.desktop.evidence.looking import press, shows_colour, words


@pytest.mark.parametrize("kind", ["png", "bmp"])
def test_an_image_is_shown(show, magenta, kind):
    frame = show("chart", magenta(kind))
    assert shows_colour(frame, "magenta")
    assert "60 × 40" in words(frame)


def test_an_image_fits_and_zooms(qtbot, show, magenta):
    frame = show("a.jpg", magenta("jpeg", 2000, 1000))
    canvas = frame.findChild(picture.Canvas)
    fitted = canvas.zoom
    assert 2000 * fitted <= canvas.width()
    press(frame, "Zoom in")
    assert canvas.zoom > fitted
    qtbot.keyClick(canvas, Qt.Key.Key_1)
    assert canvas.zoom == 1
    qtbot.keyClick(canvas, Qt.Key.Key_0)
    assert canvas.zoom == fitted


def test_an_svg_keeps_its_own_shapes_and_embedded_images(show, magenta):
    frame = show(
        "a.svg",
        f"""<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"
            width="200" height="50"><style>defs > rect {{ fill: lime }}</style>
        <defs><rect id="a" x="100" width="50" height="50"/></defs><use x:href="#a"/>
        <image width="60" height="40"
            x:href="data:image/png;base64,{base64.b64encode(magenta()).decode()}"/></svg>""",
    )
    assert shows_colour(frame, "lime")
    assert shows_colour(frame, "magenta")


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("bomb.png", blank_png(9000), "At 9,000 × 9,000 pixels, this image is too big"),
        ("cut.png", blank_png(100)[:50], "This image is damaged."),
        ("a.svg", b"<svg><g></svg>", "This is not valid SVG"),
    ],
    ids=["bomb", "cut", "broken"],
)
def test_what_cannot_be_drawn_says_why(show, name, data, reason):
    assert reason in words(show(name, data))


def test_an_svg_that_takes_too_long_is_shown_as_text(show, monkeypatch):
    monkeypatch.setattr(picture, "SVG_SECONDS", 0.5)
    shown = words(show("a.svg", nested_svg()))
    assert "more than 0.5 seconds" in shown
    assert "<use" in shown
