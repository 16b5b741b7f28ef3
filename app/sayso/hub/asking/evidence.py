"""Evidence files: taken in, tied to their request, served, and at last pruned."""

import base64
import hashlib
from collections.abc import Mapping
from typing import Any

from sayso.core.errors import InvalidInput, NotFound
from sayso.core.requests import Request
from sayso.hub.ledger import Change, Ledger
from sayso.store import files


class EvidenceFiles:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def upload(self, person: str, data: bytes) -> str:
        """Keep a file for a request that is about to name it by the hash returned."""
        sha256 = hashlib.sha256(data).hexdigest()
        with self._ledger.change() as change:
            files.add(change.db, sha256, data, person, change.now)
        return sha256

    def read(self, request: Request, sha256: str) -> bytes:
        with self._ledger.read() as db:
            data = files.read(db, request.id, sha256)
        if data is not None:
            return data
        if any(file.sha256 == sha256 for file in request.evidence.files):
            raise NotFound("this file was pruned, being older than evidence is kept")
        raise NotFound(f"request {request.id} has no such file")


def attach_files(change: Change, request: Request, uploads: Mapping[str, bytes]) -> None:
    for sha256, data in uploads.items():
        files.add(change.db, sha256, data, request.person, change.now)
    for file in request.evidence.files:
        if files.size_of(change.db, file.sha256, request.person) != file.size:
            raise InvalidInput(
                f"evidence: no file with the hash and size of {file.name} was uploaded"
            )
    files.attach(change.db, request.id, (file.sha256 for file in request.evidence.files))


def take_inline_files(ask: dict[str, Any]) -> dict[str, bytes]:
    """Replace each file given as `text` or `base64` by its hash and size; return the contents."""
    evidence = ask.get("evidence")
    listed = evidence.get("files") if isinstance(evidence, dict) else None
    uploads = {}
    for position, file in enumerate(listed if isinstance(listed, list) else ()):
        if isinstance(file, dict) and file.keys() & {"text", "base64"}:
            try:
                data = _content(file)
            except (ValueError, TypeError):
                why = "give `text` as valid Unicode, or `base64` as Base64"
                raise InvalidInput(f"evidence.files.{position}: {why}") from None
            file |= {"sha256": hashlib.sha256(data).hexdigest(), "size": len(data)}
            uploads[file["sha256"]] = data
    return uploads


def _content(file: dict[str, Any]) -> bytes:
    if "text" in file:
        return str.encode(file.pop("text"))
    return base64.b64decode(file.pop("base64"), validate=True)
