"""Knowing an image by its first bytes, and decoding it as nothing else."""

import base64
import re
from typing import TYPE_CHECKING

import filetype

from sayso.desktop.evidence.readers import Unreadable

if TYPE_CHECKING:
    from PySide6.QtGui import QImage

MAX_PIXELS = 64_000_000

_FORMATS = {"png", "jpeg", "gif", "webp", "bmp", "tiff"}
_DATA_ADDRESS = re.compile(r"\s*data:image/[\w.+-]+;base64,", re.IGNORECASE)


def image_format(data: bytes) -> str | None:
    """Qt's name for the image's format, or None for anything else."""
    name = str(filetype.guess_mime(data)).removeprefix("image/").replace("apng", "png")
    is_text = name == "bmp" and data[6:10] != bytes(4)  # Text may start with BM too.
    return name if name in _FORMATS and not is_text else None


def embedded_bytes(address: str) -> bytes | None:
    """What a `data:image/...;base64` address holds; None for any other address."""
    if not (prefix := _DATA_ADDRESS.match(address)):
        return None
    try:
        return base64.b64decode(address[prefix.end() :] + "==")
    except ValueError:
        return None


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
