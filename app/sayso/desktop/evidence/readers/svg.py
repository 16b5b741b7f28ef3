"""SVG, rewritten so that it names nothing outside itself. Qt's renderer would load any path."""

import base64
import re
from html import escape
from xml.parsers import expat

from PySide6.QtCore import QBuffer

from sayso.core.formats.decoding import decode_text
from sayso.desktop.evidence.readers import Unreadable
from sayso.desktop.evidence.readers.images import decode_image, embedded_bytes

_LEFT_OUT = {"feimage", "script", "foreignobject"}
_IMPORT = re.compile(r"@import[^;]*;?", re.IGNORECASE)


class SealedSvg:
    """Keeps elements, attributes and text; the doctype and `<?xml-stylesheet?>` are not copied."""

    def __init__(self, data: bytes) -> None:
        self.is_partial = False
        self._parts: list[str] = []
        self._skipped_depth = 0
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._on_start
        parser.EndElementHandler = self._on_end
        parser.CharacterDataHandler = self._on_text
        try:
            parser.Parse(decode_text(data).lstrip(), True)
        except expat.ExpatError as error:
            raise Unreadable(f"This is not valid SVG ({error}).") from None
        self.data = "".join(self._parts).encode()

    def _on_start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._skipped_depth:
            self._skipped_depth += 1
            return
        name = _local(tag)
        address = next((value for key, value in attributes.items() if _local(key) == "href"), "")
        if name.lower() == "image":
            address = _as_embedded_png(address)
        elif not address.startswith("#"):
            address = ""
        if name.lower() in _LEFT_OUT or (name.lower() == "image" and not address):
            self._skipped_depth = 1
            self.is_partial = True
            return
        kept = {key: value for key, value in attributes.items() if _local(key) != "href"}
        if address:
            kept["xlink:href"] = address
        written = "".join(f' {key}="{escape(value)}"' for key, value in kept.items())
        self._parts.append(f"<{name}{written}>")

    def _on_end(self, tag: str) -> None:
        if self._skipped_depth:
            self._skipped_depth -= 1
        else:
            self._parts.append(f"</{_local(tag)}>")

    def _on_text(self, text: str) -> None:
        if not self._skipped_depth:
            self._parts.append(escape(_IMPORT.sub("", text)))


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _as_embedded_png(address: str) -> str:
    """Encode an embedded image anew, so that Qt cannot take it for anything else."""
    try:
        image = decode_image(embedded_bytes(address) or b"")
    except Unreadable:
        return ""
    buffer = QBuffer()
    image.save(buffer, "png")  # type: ignore[call-overload]  # the stubs ask for bytes
    return "data:image/png;base64," + base64.b64encode(buffer.data().data()).decode()
