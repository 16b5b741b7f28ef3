"""Bytes to text, in the encodings that people save text in."""

import re
from collections.abc import AsyncIterable, AsyncIterator

_SAMPLE_BYTES = 8192
# With more to choose from, short Western text is taken for other code pages.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp932 gb18030"
_MIN_CONFIDENCE = 0.02  # Below it are ties, as for "café" alone.

# Controls and undecodable bytes, except what terminals write: bell, backspace, spacing, escape.
_NOISE = re.compile(r"[\x00-\x06\x0e-\x1a\x1c-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")


def decode_text(data: bytes) -> str:
    """Decode UTF-8, UTF-16, UTF-32, Windows-1252, Windows-1251, Shift-JIS or GBK.

    Never raises: bytes that make no sense become U+FFFD. Line endings stay as they are.
    """
    text = data.decode("utf-8-sig", "replace")
    non_ascii = len(text) - len(text.encode("ascii", "ignore"))
    # chardet takes 28 MiB to load, and rules UTF-8 out for one stray byte in a log.
    if "\0" not in text and 3 * text.count("\ufffd") <= non_ascii:
        return text
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS.split(), max_bytes=len(data))
    encoding = found["encoding"] if found["confidence"] >= _MIN_CONFIDENCE else "cp1252"
    return data.decode(encoding, "replace") if encoding else text


def is_text(data: bytes) -> bool:
    """Whether the start of `data` reads as text. An empty file does."""
    text = decode_text(data[:_SAMPLE_BYTES]).removesuffix("\ufffd")  # It may end in a cut one.
    noise = len(_NOISE.findall(text))
    return noise <= max(len(text) / 50, min(len(text) / 8, 4))  # A short text may hold a few.


async def split_lines(chunks: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """Yield each complete line of a stream."""
    # WORKAROUND: httpx's aiter_lines also breaks at U+2028, which a bot's text may hold.
    # https://github.com/florimondmanca/httpx-sse/issues/34
    pending = b""
    async for chunk in chunks:
        *lines, pending = (pending + chunk).split(b"\n")
        for line in lines:
            yield line
