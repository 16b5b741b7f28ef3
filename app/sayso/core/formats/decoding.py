"""Bytes to text, in the encodings that people save text in."""

import codecs
import re

_SAMPLE_BYTES = 8192

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

# Python's codec refuses five bytes that Windows reads as the code points of the same number.
_WINDOWS_1252 = "".join(
    bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)
)

# Controls and undecodable bytes, except what terminals write: bell, backspace, spacing, escape.
_NOISE = re.compile(r"[\x00-\x06\x0e-\x1a\x1c-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")


def decode_text(data: bytes) -> str:
    """Read UTF-8 or UTF-16 (with a byte order mark or without), UTF-32 (with) or Windows-1252.

    Never raises: bytes that make no sense become U+FFFD. Line endings stay as they are.
    """
    if encoding := _marked_encoding(data) or _unmarked_utf16(data[:_SAMPLE_BYTES]):
        return data.decode(encoding, "replace")
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        if _is_damaged_utf8(data, error.start):
            return data.decode(errors="replace")
        return codecs.charmap_decode(data, "strict", _WINDOWS_1252)[0]


def is_text(data: bytes) -> bool:
    """Whether the start of `data` reads as text. An empty file does."""
    return _reads_well(decode_text(data[:_SAMPLE_BYTES]))


def _marked_encoding(data: bytes) -> str | None:
    return next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)


def _unmarked_utf16(sample: bytes) -> str | None:
    """Spot UTF-16 by the zero byte of each space, digit and line break, which any script has."""
    zeros = sample.count(0)
    if not zeros:
        return None
    rest = sample.replace(b"\0", b"").decode(errors="replace")
    if zeros < len(sample) / 4 and not _NOISE.search(rest[:-1]):
        return None  # UTF-8 with stray zeros; its last character may be cut
    encoding = "utf-16-le" if sample[1::2].count(0) >= sample[::2].count(0) else "utf-16-be"
    return encoding if _reads_well(sample.decode(encoding, "replace")) else None


def _is_damaged_utf8(data: bytes, first_error: int) -> bool:
    """A log that was cut inside a character is still UTF-8: its sound characters say so."""
    end = first_error + _SAMPLE_BYTES
    text = data[:end].decode(errors="replace")
    broken = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    return sound >= broken


def _reads_well(text: str) -> bool:
    # The last character is let off, as a sample may end in the middle of one.
    noise = len(_NOISE.findall(text.removesuffix("\ufffd")))
    return noise <= max(len(text) / 50, min(len(text) / 8, 4))  # a short text may hold a few
