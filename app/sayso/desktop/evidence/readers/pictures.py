"""Images and SVG to pixels. Decoders and the renderer only ever run in a child process."""

import base64
import math
import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from sayso.desktop.evidence.readers import Unreadable

if TYPE_CHECKING:
    from PySide6.QtGui import QGuiApplication, QImage

MAX_PIXELS = 64_000_000
SHOWN_PIXELS = 9_000_000

_MAX_SIDE = 30_000  # QPainter's coordinates end at 32,767
_SIGNATURES = {
    "png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "jpeg": re.compile(rb"\xff\xd8\xff"),
    "gif": re.compile(rb"GIF8[79]a"),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "bmp": re.compile(rb"BM....\0\0\0\0", re.DOTALL),
    "tiff": re.compile(rb"II\*\0|MM\0\*"),
}
_DATA_ADDRESS = re.compile(r"\s*data:image/[\w.+-]+;base64,", re.IGNORECASE)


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


def image_format(data: bytes) -> str | None:
    return next((name for name, sign in _SIGNATURES.items() if sign.match(data)), None)


def embedded_bytes(address: str) -> bytes | None:
    """What a `data:image/...;base64` address holds; None for any other address."""
    if not (prefix := _DATA_ADDRESS.match(address)):
        return None
    try:
        return base64.b64decode(address[prefix.end() :] + "==")
    except ValueError:
        return None


def read_picture(data: bytes, max_pixels: int = SHOWN_PIXELS) -> Picture:
    _application()
    return (_read_image if image_format(data) else _read_svg)(data, max_pixels)


def decode_image(data: bytes) -> "QImage":
    from PySide6.QtCore import QBuffer
    from PySide6.QtGui import QImageReader

    # Left to guess the format, Qt would take SVG too, and load the files that it names.
    if not (name := image_format(data)):
        raise Unreadable("This is no image.")
    buffer = QBuffer()
    buffer.setData(data)
    reader = QImageReader(buffer, name.encode())
    reader.setAutoDetectImageFormat(False)
    reader.setAutoTransform(True)
    width, height = reader.size().width(), reader.size().height()
    if width * height > MAX_PIXELS:
        raise Unreadable(f"At {width:,} × {height:,} pixels, this image is too big to show.")
    if (image := reader.read()).isNull():
        raise Unreadable("This image is damaged.")
    return image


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
    scale = min(max_scale, math.sqrt(max_pixels / width / height), _MAX_SIDE / max(width, height))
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
