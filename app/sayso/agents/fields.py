"""Reading a payload's fields. One that is missing or of another type is empty, not an error."""

from collections.abc import Mapping
from typing import Any

from sayso.core.text import one_line, storable


def text_in(source: Mapping[str, Any], key: str) -> str:
    value = source.get(key)
    return storable(value) if isinstance(value, str) else ""


def name_in(source: Mapping[str, Any], key: str) -> str | None:
    return one_line(text_in(source, key), 200) or None


def number_in(source: Mapping[str, Any], key: str) -> int | None:
    value = source.get(key)
    return value if type(value) is int else None


def object_in(source: Mapping[str, Any], key: str) -> dict[str, Any]:
    value = source.get(key)
    return value if isinstance(value, dict) else {}


def objects_in(source: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    value = source.get(key)
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
