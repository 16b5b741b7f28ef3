"""Letting a token in, and ending its open calls once it is revoked or has expired."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple, TypeVar

from sayso.core.callers import Caller, Role, hash_token
from sayso.core.errors import Unauthorized, Unavailable
from sayso.hub.access.fairness import FairThreads
from sayso.hub.access.tokens import TOKENS
from sayso.hub.ledger import Ledger
from sayso.store import tokens
from sayso.store.tokens import Grant

T = TypeVar("T")

# Both matter only if word of a change is lost, as from `sayso token` to another home's SQLite hub.
_TRUSTED_SECONDS = 1.0
_REVIEW_SECONDS = 30.0
_MAX_KNOWN_BOT_WAIT_SECONDS = 0.5
_MAX_REMEMBERED = 10_000


class _Remembered(NamedTuple):
    grant: Grant
    read_at: float


class Admission:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._remembered: dict[str, _Remembered] = {}
        self._threads = FairThreads(2)  # Its own, which no blocked writer can fill.
        self._doubted_at = 0.0
        self._open: dict[asyncio.Timeout, str] = {}  # The hash of each open call's token.
        ledger.bus.subscribe_to_all(self._forget)

    @asynccontextmanager
    async def admit(self, token: str) -> AsyncIterator[Caller]:
        """Raises Unauthorized, at once or at the moment when the token stops being good."""
        token_hash = hash_token(token)
        try:
            async with asyncio.timeout(None) as call:
                # Noted before it is checked, so that no revocation falls between the two.
                self._open[call] = token_hash
                grant = await self._grant(token_hash)
                if grant.caller.run:
                    # A run's end withdraws what it waits for, and its calls should live to say so.
                    del self._open[call]
                self._limit(call, grant)
                yield grant.caller
        except TimeoutError:
            if not call.expired():
                raise
            raise Unauthorized("this token was revoked, or has expired") from None
        finally:
            self._open.pop(call, None)

    async def review(self) -> None:
        """Hold the open calls against the database."""
        self._doubted_at = time.monotonic()
        calls = dict(self._open)
        grants = await self._in_thread(self._read_all, set(calls.values()))
        for call, token_hash in calls.items():
            if call in self._open:
                self._limit(call, grants.get(token_hash))

    async def keep_reviewing(self) -> None:
        bus = self._ledger.bus
        with bus.watch(TOKENS) as watch:
            has_changed = True
            while not bus.is_closed:
                with suppress(Unavailable):  # The bus tells when the database is back.
                    if has_changed or self._open:
                        await self.review()
                    if has_changed:
                        await self._learn_bots()
                has_changed = await watch.wait(_REVIEW_SECONDS)

    async def _learn_bots(self) -> None:
        """Know every bot's token beforehand, in case its first call finds the database gone."""
        for grant in await self._in_thread(self._read_listed):
            if grant.caller.role is Role.AGENT:
                self._remember(grant.caller.token_hash, grant, -math.inf)

    async def _in_thread(self, read: Callable[..., T], *args: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, read, *args)

    async def _grant(self, token_hash: str) -> Grant:
        known, now = self._remembered.get(token_hash), time.monotonic()
        grant = known.grant if known else None
        if not (known and known.read_at > max(self._doubted_at, now - _TRUSTED_SECONDS)):
            # A hook that is turned away lets its call run unchecked, so a known bot gets in.
            is_known_bot = grant is not None and grant.caller.role is Role.AGENT
            try:
                async with asyncio.timeout(_MAX_KNOWN_BOT_WAIT_SECONDS if is_known_bot else None):
                    grant = await self._in_thread(self._read, token_hash)
            except (Unavailable, TimeoutError):
                if not is_known_bot:
                    raise
            else:
                self._remember(token_hash, grant, now)
        if grant is None:
            raise Unauthorized("this hub does not know that token, or it was revoked")
        if (status := grant.status(self._ledger.now())) != "valid":
            how = "was revoked" if status == "revoked" else "has expired"
            raise Unauthorized(f"this token {how}")
        return grant

    def _forget(self, subjects: Collection[str] | None) -> None:
        """A slow database must not let in a token that is known to have ended."""
        for subject in subjects or ():
            self._remembered.pop(subject, None)

    def _remember(self, token_hash: str, grant: Grant | None, read_at: float) -> None:
        self._remembered.pop(token_hash, None)
        if grant:
            # Word of a run's end may come late, so its token is read again whenever it can be.
            trusted_from = -math.inf if grant.caller.run else read_at
            self._remembered[token_hash] = _Remembered(grant, trusted_from)
        if len(self._remembered) > _MAX_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]  # The one longest unused.

    def _limit(self, call: asyncio.Timeout, grant: Grant | None) -> None:
        if grant is None or grant.revoked_at:
            seconds = 0.0
        elif grant.expires_at:
            seconds = (grant.expires_at - self._ledger.now()).total_seconds()
        else:
            return
        if not call.expired():
            call.reschedule(asyncio.get_running_loop().time() + seconds)

    def _read(self, token_hash: str) -> Grant | None:
        with self._ledger.read() as db:
            return tokens.grant_of(db, token_hash)

    def _read_listed(self) -> list[Grant]:
        with self._ledger.read() as db:
            return tokens.listed(db)

    def _read_all(self, hashes: set[str]) -> dict[str, Grant]:
        with self._ledger.read() as db:
            return {grant.caller.token_hash: grant for grant in tokens.grants_of(db, hashes)}
