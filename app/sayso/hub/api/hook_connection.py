"""The hub's end of the line to one hook. `sayso/hook.py` describes what is sent on it."""

import asyncio
import json
import secrets
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sayso.agents.agent import Reply
from sayso.hub.api.hook_origin import from_header, origin_of
from sayso.hub.api.routing import RequestContext
from sayso.hub.api.streaming import Write
from sayso.hub.bus import run_until
from sayso.system.processes import start_of

# Until a call is answered or held. It leaves the gate's own limit room to end the check first.
MAX_VERDICT_SECONDS = 30.0
# Older hooks do not know `wait`, but any line restarts the 4 s that they wait for the next.
_WAIT_LINE_SECONDS = 1.0
_AGENT_CHECK_SECONDS = 2.0
# Elsewhere the hook's parent may be a shell or a launcher, which outlives the agent.
_HOOK_SEES_AGENT_END = sys.platform == "linux"


class Connection:
    def __init__(self, context: RequestContext, write: Write) -> None:
        headers = context.http.headers
        self.key = headers.get("sayso-key", "")[:64].strip() or secrets.token_hex(12)
        self.is_resumed = headers.get("sayso-resume") == "1"
        self.is_idle = headers.get("sayso-idle") == "1"
        variables = map(from_header, headers.getlist("sayso-env"))
        self.environment = dict(each.partition("=")[::2] for each in variables)
        self.origin = origin_of(context.caller, headers, self.environment)
        self.git_root = from_header(headers.get("sayso-root", ""))
        self.git_branch = from_header(headers.get("sayso-branch", ""))
        self.is_held = False
        self._context = context
        self._write = write
        self._has_replied = False
        self._limit: asyncio.Timeout | None = None

    @property
    def is_deciding(self) -> bool:
        return self._limit is not None

    @asynccontextmanager
    async def deciding(self) -> AsyncIterator[None]:
        """Keep the hook waiting meanwhile. Raises TimeoutError if that takes too long unheld."""
        headers = self._context.http.headers
        if headers.get("sayso-waits") == "1":
            await self.wait(MAX_VERDICT_SECONDS)
        reminding = asyncio.create_task(self._keep_waiting()) if "sayso-key" in headers else None
        try:
            async with asyncio.timeout(MAX_VERDICT_SECONDS) as self._limit:
                yield
        finally:
            self._limit = None
            if reminding:
                reminding.cancel()

    async def hold(self, seconds: float, reconnect_for: float, fallback: Reply) -> None:
        self.is_held = True
        if self._limit and not self._limit.expired():
            self._limit.reschedule(None)
        await self._write(f"hold {seconds:.3f} {reconnect_for:.3f} {_printed(fallback)}\n".encode())

    async def wait(self, seconds: float) -> None:
        await self._write(f"wait {seconds:g}\n".encode())

    async def wake(self, text: str) -> None:
        await self._write(f"wake {text.encode(errors='replace').hex()}\n".encode())

    async def dropped(self) -> None:
        if _HOOK_SEES_AGENT_END or self.origin.machine or not self.origin.pid:
            await self._context.dropped()
        else:
            await run_until(_ending_of(self.origin.pid), self._context.dropped())

    async def reply(self, reply: Reply) -> bool:
        if self._has_replied or not await self._context.is_connected():
            return False
        self._has_replied = True
        await self._write(f"reply {_printed(reply)}\n".encode())
        return True

    async def _keep_waiting(self) -> None:
        await asyncio.sleep(_WAIT_LINE_SECONDS)
        while not self.is_held:
            await self.wait(MAX_VERDICT_SECONDS)
            await asyncio.sleep(_WAIT_LINE_SECONDS)


async def _ending_of(pid: int) -> None:
    started = start_of(pid)
    if started is None:  # A pid that was never seen, as from a sandbox, says nothing.
        await asyncio.Event().wait()
    while start_of(pid) == started:  # noqa: ASYNC110
        await asyncio.sleep(_AGENT_CHECK_SECONDS)


def _printed(reply: Reply) -> str:
    return "" if reply is None else json.dumps(reply)
