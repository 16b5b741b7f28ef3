"""A local picture is magenta: if that colour reaches the screen, the file was read."""

import base64
import urllib.request

import pytest
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QTextBrowser

from sayso.desktop.evidence.views.document import SealedBrowser
from tests.desktop.evidence.looking import shows_colour

SVG = """{prolog}<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
    width="60" height="40">{body}</svg>"""
HTML_WAYS = {
    "image": '<img src="{picture}">',
    "background": '<table background="{picture}" width="200"><tr><td>a</td></tr></table>',
    "style": '<p style="background-image: url({picture})">a</p>',
    "style sheet": '<head><link rel="stylesheet" type="text/css" href="{sheet}"/></head><p>a</p>',
    "import": "<style>@import url({sheet});</style><p>a</p>",
}


def svg_ways(picture, sheet):
    image = SVG.format(prolog="", body=f'<image width="60" height="40" xlink:href="{picture}"/>')
    nested = "data:image/png;base64," + base64.b64encode(image.encode()).decode()
    return {
        "image": image,
        "nested": image.replace(str(picture), nested),
        "style sheet": SVG.format(
            prolog=f'<?xml-stylesheet type="text/css" href="{sheet}"?>',
            body='<rect width="60" height="40"/>',
        ),
    }


@pytest.fixture
def local_sheet(tmp_path):
    path = tmp_path / "private.css"
    path.write_text("p { background-color: magenta } rect { fill: magenta }")
    return path


@pytest.mark.parametrize("way", HTML_WAYS)
def test_html_reads_no_file_where_qt_would(qtbot, show, local_picture, local_sheet, way):
    html = HTML_WAYS[way].format(picture=local_picture, sheet=local_sheet)
    control, sealed = QTextBrowser(), SealedBrowser("even without the rewriting")
    for browser in (control, sealed):
        qtbot.addWidget(browser)
        browser.setHtml(html)
    assert shows_colour(control, "magenta")
    assert not shows_colour(sealed, "magenta")
    assert not shows_colour(show("a.html", html), "magenta")


def test_markdown_reads_no_file_where_qt_would(qtbot, show, local_picture):
    markdown = f"![a]({local_picture}) ![b]({local_picture.as_uri()})"
    qtbot.addWidget(control := QTextBrowser())
    control.setMarkdown(markdown)
    assert shows_colour(control, "magenta")
    assert not shows_colour(show("a.md", markdown), "magenta")


@pytest.mark.parametrize("way", ["image", "nested", "style sheet"])
def test_svg_reads_no_file_where_qt_would(show, local_picture, local_sheet, way):
    svg = svg_ways(local_picture, local_sheet)[way]
    control = QImage(60, 40, QImage.Format.Format_RGB32)
    control.fill(0)
    with QPainter(control) as painter:
        QSvgRenderer(svg.encode()).render(painter)
    assert control.pixelColor(30, 20) == QColor("magenta")
    frame = show("a.svg", svg)
    assert frame.view.summary == "60 × 40"
    assert not shows_colour(frame, "magenta")


def test_an_svg_in_disguise_reads_no_file(show, local_picture, local_sheet):
    ways = svg_ways(local_picture, local_sheet)
    embedded = base64.b64encode(ways["image"].encode()).decode()
    html = f'{ways["image"]}<img src="data:image/png;base64,{embedded}">'
    assert not shows_colour(show("a.html", html), "magenta")
    assert not shows_colour(show("a.png", ways["image"]), "magenta")


def test_nothing_static_reaches_the_network(show, listener):
    address = f"http://{listener.tcp}/a"
    html = "".join(HTML_WAYS.values()).format(picture=address, sheet=address)
    html += f'<script src="{address}"></script><iframe src="{address}"></iframe>'
    files = [("a.html", html), ("a.md", f"![a]({address})")]
    files += [("a.svg", svg) for svg in svg_ways(address, address).values()]
    for name, content in files:
        show(name, content).grab()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    direct.open(f"http://{listener.tcp}/control").close()
    assert listener.heard == ["a connection", "/control"]
