"""Turning `sayso ask`'s flags and request file into the SDK's options."""

import csv
import re
import sys
from pathlib import Path
from typing import Any

from sayso.client.drafts import File, check_option_names
from sayso.core.errors import InvalidInput, TooLarge
from sayso.core.formats.decoding import decode_text
from sayso.core.values import MAX_BODY_BYTES, read_json

_SPEND = re.compile(r"(.+)= *(\d+(?:\.\d+)?) */ *(\d+(?:\.\d+)?) *([^\d.,].*)?")
_EVIDENCE = ("files", "outputs", "spend")


def read_text(path: Path) -> str:
    """A file as a person saved it; `-` is standard input."""
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            data = file.read(MAX_BODY_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_BODY_BYTES:
        raise TooLarge(f"{path} is over the limit of {MAX_BODY_BYTES // 2**20} MB")
    return decode_text(data)


def read_request(path: Path) -> dict[str, Any]:
    """The body of `POST /v1/requests`, except that a file may also be a path."""
    text = read_text(path)
    try:
        request = read_json(text)
    except InvalidInput as error:
        raise InvalidInput(f"{path} is {error}") from None
    if not isinstance(request, dict):
        raise InvalidInput(f"{path} must hold a JSON object")
    evidence = request.pop("evidence", None) or {}
    if not isinstance(evidence, dict) or evidence.keys() - set(_EVIDENCE):
        raise InvalidInput(f"{path}: evidence is an object with {', '.join(_EVIDENCE)}")
    request |= evidence
    check_option_names(request.keys() - {"title"})
    for name in (*_EVIDENCE, "questions"):
        if not isinstance(request.get(name) or [], list):
            raise InvalidInput(f"{path}: {name} must be a list")
    request["files"] = [_file(file, path.parent) for file in request.get("files") or []]
    return request


def question(kind: str, flag: str, **traits: bool) -> dict[str, Any]:
    """From `ID=a,b,c`, or `ID=@FILE` with one option a line."""
    name, equals, listed = flag.partition("=")
    if not equals:
        raise InvalidInput(f"write {flag[:40]!r} as ID=OPTION,OPTION or ID=@FILE")
    if listed.startswith("@"):
        options = read_text(Path(listed[1:])).splitlines()
    else:
        options = next(csv.reader([listed.replace("\n", " ")], skipinitialspace=True), [])
    values = [option.strip() for option in options if option.strip()]
    return {"id": name, "type": kind, "options": values, **traits}


def text_question(flag: str) -> dict[str, Any]:
    name, _, prompt = flag.partition("=")
    return {"id": name, "type": "text", "prompt": prompt or None}


def output(flag: str) -> dict[str, Any]:
    name, _, value = flag.partition("=")
    return {"name": name, "value": value}


def spend(flag: str) -> dict[str, Any]:
    if not (found := _SPEND.fullmatch(flag.strip())):
        raise InvalidInput(f"write {flag[:40]!r} as NAME=AMOUNT/CEILING, like 'GPUs=310.5/400 USD'")
    name, amount, ceiling, unit = found.groups()
    return {"name": name, "amount": float(amount), "ceiling": float(ceiling), "unit": unit}


def _file(given: object, folder: Path) -> File | Path:
    match given:
        case str(path) | {"path": str(path)}:
            return folder / path
        case {"name": str(name), "text": str(text)}:
            return File(name, text)
    raise InvalidInput('files: each is a path, or an object with "name" and "text"')
