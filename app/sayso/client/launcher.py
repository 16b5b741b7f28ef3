"""Running any program as a run, with a token that is good for that run alone."""

import asyncio
import os
import re
import secrets
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from sayso.client.bot_session import RESTART_WAIT_SECONDS
from sayso.client.connection import Connection
from sayso.core.bots.runs import Exit, Launch, Launched
from sayso.core.credentials import mask_text
from sayso.core.errors import HubUnreachable, SaysoError
from sayso.core.teams import TEAM_VARIABLE
from sayso.core.text import storable
from sayso.system.launching import runnable
from sayso.system.threads import in_daemon_thread, start_daemon

_KEPT_BYTES = 16_000
_DRAIN_SECONDS = 1.0  # A grandchild may keep the pipes open for ever.
_REPORT_RETRY_SECONDS = 10.0  # Enough for a restart; a hub that was quit must not hold the job up.
_CANNOT_RUN = 127
_STDOUT, _STDERR = 1, 2
_TERMINAL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")


async def launch(command: Sequence[str], run: Launch, warn: Callable[[str], None]) -> int:
    """Returns the program's exit status. Trouble with Sayso is a warning: the job still runs."""
    hub = Connection()
    hub.has_reached_hub = bool(run.claim)  # The hub itself started this, so it is waited for.
    try:
        try:
            # The hub may have consumed the wake and died before it could say so.
            keyed = run.to_json() | {"key": secrets.token_hex(12)}
            retry_for = RESTART_WAIT_SECONDS if run.claim else 0
            response = await hub.send("POST", "/v1/runs", json=keyed, retry_for=retry_for)
        except SaysoError as error:
            if run.claim:
                raise  # The wake is not this run's, and its command must not run twice.
            warn(f"{error}; running the command without Sayso")
            return (await _run(command, {}, warn)).code
        launched = Launched.model_validate(response.json())
        holding = asyncio.create_task(_hold(hub, launched.id))
        variables = {"SAYSO_TOKEN": launched.token} | (
            {TEAM_VARIABLE: run.team} if run.team else {}
        )
        ending = await _run(command, variables, warn)
        try:
            path = f"/v1/runs/{launched.id}/exit"
            await hub.send("POST", path, json=ending.to_json(), retry_for=_REPORT_RETRY_SECONDS)
        except SaysoError as error:
            warn(f"the run's end was not reported: {error}")
        holding.cancel()
        await asyncio.wait([holding])
        return ending.code
    finally:
        await hub.close()


async def _hold(hub: Connection, run_id: str) -> None:
    """Stay connected, so that the hub notices if this process is killed."""
    while True:
        try:
            async with hub.stream("GET", f"/v1/runs/{run_id}/hold", timeout=None) as response:
                await response.aread()
        except HubUnreachable:
            pass
        except SaysoError:
            return
        await asyncio.sleep(1)


async def _run(command: Sequence[str], extra: dict[str, str], warn: Callable[[str], None]) -> Exit:
    try:
        process = await asyncio.to_thread(
            subprocess.Popen,
            runnable(command),
            env=os.environ | extra,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except OSError as error:
        warn(message := f"cannot run {command[0]}: {error.strerror}")
        return Exit(code=_CANNOT_RUN, output=storable(message))
    assert process.stdout
    assert process.stderr
    tail = bytearray()
    with _signals_passed_to(process):
        pumps = [_Pump(process.stdout, _STDOUT, tail), _Pump(process.stderr, _STDERR, tail)]
        code = await in_daemon_thread(process.wait)
    await asyncio.gather(*(pump.drain() for pump in pumps))
    return Exit(code=code, output=mask_text(_as_shown(bytes(tail))))


@contextmanager
def _signals_passed_to(process: "subprocess.Popen[bytes]") -> Iterator[None]:
    def forward(number: int, _frame: object) -> None:
        # A terminal sends Ctrl+C to the program as well, and it must not arrive twice.
        if not (number == signal.SIGINT and sys.stdin and sys.stdin.isatty()):
            process.send_signal(number)

    numbers = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    usual = {number: signal.signal(number, forward) for number in numbers}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


class _Pump:
    """Passes one of the program's streams on, and keeps its end in `tail`."""

    def __init__(self, source: IO[bytes], target: int, tail: bytearray) -> None:
        self._is_writing = False
        self._done = asyncio.wrap_future(start_daemon(self._pump, source, target, tail))

    async def drain(self) -> None:
        """A slow reader, such as a pager, is waited for."""
        await asyncio.wait([self._done], timeout=_DRAIN_SECONDS)
        while self._is_writing and not self._done.done():
            await asyncio.wait([self._done], timeout=_DRAIN_SECONDS)

    def _pump(self, source: IO[bytes], target: int, tail: bytearray) -> None:
        # Once the reader has gone, closing the source tells the program, as a pipe would.
        with source, suppress(OSError):
            while chunk := os.read(source.fileno(), 65_536):
                tail += chunk
                del tail[:-_KEPT_BYTES]
                self._is_writing = True
                while chunk:
                    chunk = chunk[os.write(target, chunk) :]
                self._is_writing = False


def _as_shown(output: bytes) -> str:
    """What a terminal would show: no colour codes, and only the last state of a progress bar."""
    lines = _TERMINAL_CODES.sub("", output.decode(errors="replace")).split("\n")
    return storable("\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines))
