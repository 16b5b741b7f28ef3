"""Making a state fit to leave the machine: small enough, and without obvious credentials."""

import json
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from sayso.core.credentials import mask
from sayso.core.text import clip_middle, storable
from sayso.decider.wire import MAX_STATE_BYTES

_DEEPEST = 12
_MIN_TEXT_CHARS = 32
_MAX_ENTRIES = 512
_OPTIONS_BYTES = 32_000  # With the keys and a whole state, that fits the body.


def encode(data: object) -> bytes:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace")


def outgoing(state: dict[str, Any], size: int = MAX_STATE_BYTES) -> dict[str, Any]:
    # The first, generous cut bounds the masking's work. A credential that it cuts in two
    # lies in the middle of its text, which the second cut removes.
    return fit(mask(fit(state, 4 * size)), size)


def is_clipped(state: dict[str, Any]) -> bool:
    """Whether a hosted backend would see less than all of it."""
    return fit(state, MAX_STATE_BYTES) != state


def outgoing_entries(entries: list[Any], size: int) -> list[Any]:
    """Each keeps its index. Only if short texts still do not fit are the last left out."""
    fitted: list[Any] = outgoing({"entries": entries}, size)["entries"]
    return fitted


def outgoing_options(options: Mapping[str, str]) -> dict[str, str]:
    """The keys stay as they are, since the answer names one."""
    texts = outgoing_entries(list(options.values()), _OPTIONS_BYTES)
    return dict(zip_longest(options, texts, fillvalue=""))


def fit(state: dict[str, Any], size: int) -> dict[str, Any]:
    """Shorten the longest texts, and as a last resort the lists, until the JSON fits `size`."""
    length, entries = size, _MAX_ENTRIES
    while True:
        fitted = {key: _cut(value, length, entries, _DEEPEST) for key, value in state.items()}
        excess = len(encode(fitted)) / size
        if excess <= 1:
            return fitted
        if length > _MIN_TEXT_CHARS:
            length = max(_MIN_TEXT_CHARS, int(length * max(0.25, min(0.9, 1 / excess))))
        else:
            entries //= 2


def _cut(data: object, length: int, entries: int, depth: int) -> object:
    if isinstance(data, str):
        return storable(clip_middle(data, length))
    if isinstance(data, list | dict) and not depth:
        return "…"
    if isinstance(data, list):
        return [_cut(entry, length, entries, depth - 1) for entry in data[:entries]]
    if isinstance(data, dict):
        return {
            clip_middle(key, length): _cut(value, length, entries, depth - 1)
            for key, value in list(data.items())[:entries]
        }
    return data
