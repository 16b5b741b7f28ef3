"""Waiting for something only as long as its client stays."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


async def unless(
    interruption: Coroutine[Any, Any, object], work: Coroutine[Any, Any, T]
) -> T | None:
    """The result of `work`, or None if `interruption` ends first."""
    interrupting, working = asyncio.create_task(interruption), asyncio.create_task(work)
    try:
        await asyncio.wait((interrupting, working), return_when=asyncio.FIRST_COMPLETED)
        return working.result() if working.done() else None
    finally:
        interrupting.cancel()
        working.cancel()
