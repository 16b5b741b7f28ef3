"""Evidence files, stored once each by their content."""

from collections.abc import Iterable
from datetime import datetime

import sqlalchemy as sa

from sayso.store.schema.requests import files, request_files, requests, uploads


def add(db: sa.Connection, sha256: str, data: bytes, person: str, now: datetime) -> None:
    if not db.execute(
        sa.update(files).where(files.c.sha256 == sha256), {"stored_at": now}
    ).rowcount:
        row = {"sha256": sha256, "size": len(data), "stored_at": now, "data": data}
        db.execute(sa.insert(files), row)
    if size_of(db, sha256, person) is None:
        db.execute(sa.insert(uploads), {"sha256": sha256, "person": person})


def size_of(db: sa.Connection, sha256: str, person: str) -> int | None:
    """None unless that person's bots have uploaded it."""
    query = sa.select(files.c.size).join(uploads).where(uploads.c.person == person)
    size: int | None = db.scalar(query.where(files.c.sha256 == sha256))
    return size


def attach(db: sa.Connection, request_id: str, hashes: Iterable[str]) -> None:
    if rows := [{"request_id": request_id, "sha256": sha256} for sha256 in set(hashes)]:
        db.execute(sa.insert(request_files), rows)


def read(db: sa.Connection, request_id: str, sha256: str) -> bytes | None:
    query = sa.select(files.c.data).join(request_files)
    chosen = (request_files.c.request_id == request_id) & (files.c.sha256 == sha256)
    data: bytes | None = db.scalar(query.where(chosen))
    return data


def prune(db: sa.Connection, ended_before: datetime, stored_before: datetime) -> None:
    """Drop the files of requests that ended long ago, and uploads that no request took up."""
    ended = sa.select(requests.c.id).where(
        requests.c.id == request_files.c.request_id, requests.c.ended_at < ended_before
    )
    db.execute(sa.delete(request_files).where(ended.exists()))
    unused = files.c.sha256.not_in(sa.select(request_files.c.sha256))
    stale = (unused, files.c.stored_at < stored_before)
    db.execute(
        sa.delete(uploads).where(uploads.c.sha256.in_(sa.select(files.c.sha256).where(*stale)))
    )
    db.execute(sa.delete(files).where(*stale))
