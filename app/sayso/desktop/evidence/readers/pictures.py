"""Images and SVG to pixels. Decoders and the renderer only ever run in a child process."""

import math
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from sayso.desktop.evidence.readers import Unreadable
from sayso.desktop.evidence.readers.images import decode_image, image_format

if TYPE_CHECKING:
    from PySide6.QtGui import QGuiApplication, QImage

SHOWN_PIXELS = 9_000_000

_MAX_SIDE_PX = 30_000  # QPainter's coordinates end at 32,767


@dataclass(frozen=True)
class Picture:
    """Opaque pixels, which may be more or fewer than the size the file states."""

    stated_size: tuple[int, int]
    pixel_size: tuple[int, int]
    pixels: bytes
    notice: str = ""

    def image(self) -> "QImage":
        from PySide6.QtGui import QImage

        return QImage(self.pixels, *self.pixel_size, QImage.Format.Format_RGB32).copy()


def read_picture(data: bytes, max_pixels: int = SHOWN_PIXELS) -> Picture:
    _application()
    return (_read_image if image_format(data) else _read_svg)(data, max_pixels)


def _read_image(data: bytes, max_pixels: int) -> Picture:
    from PySide6.QtCore import Qt

    image = decode_image(data)
    stated = image.width(), image.height()
    width, height = _fitted(*stated, max_pixels, max_scale=1)
    if (width, height) == stated:
        return _flattened(image, stated, "")
    image = image.scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)
    return _flattened(image, stated, f"This image is reduced to {width:,} × {height:,} pixels.")


def _read_svg(data: bytes, max_pixels: int) -> Picture:
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    from sayso.desktop.evidence.readers.svg import SealedSvg

    svg = SealedSvg(data)
    renderer = QSvgRenderer(svg.data)
    if not renderer.isValid() or renderer.defaultSize().isEmpty():
        raise Unreadable("This SVG cannot be drawn.")
    stated = renderer.defaultSize().width(), renderer.defaultSize().height()
    size = _fitted(*stated, max_pixels, max_scale=4)
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        renderer.render(painter)
    notice = "Linked images, scripts and embedded HTML are left out." * svg.is_partial
    return _flattened(image, stated, notice)


def _fitted(width: int, height: int, max_pixels: int, *, max_scale: float) -> tuple[int, int]:
    scale = min(
        max_scale, math.sqrt(max_pixels / width / height), _MAX_SIDE_PX / max(width, height)
    )
    return max(int(width * scale), 1), max(int(height * scale), 1)


def _flattened(image: "QImage", stated: tuple[int, int], notice: str) -> Picture:
    """Put what is transparent on white, or on black if it was drawn for a dark page."""
    from PySide6.QtCore import Qt
    from PySide6.QtGui import QImage, QPainter

    average = image.scaled(1, 1, mode=Qt.TransformationMode.SmoothTransformation).pixelColor(0, 0)
    is_light = average.alpha() > 0 and average.lightnessF() > 0.85
    flat = QImage(image.size(), QImage.Format.Format_RGB32)
    flat.fill(Qt.GlobalColor.black if is_light else Qt.GlobalColor.white)
    with QPainter(flat) as painter:
        painter.drawImage(flat.rect(), image)
    return Picture(stated, (flat.width(), flat.height()), bytes(flat.constBits()), notice)


@cache
def _application() -> "QGuiApplication":
    """Drawing text needs one."""
    from PySide6.QtGui import QGuiApplication

    return QGuiApplication(["sayso", "-platform", "offscreen"])
