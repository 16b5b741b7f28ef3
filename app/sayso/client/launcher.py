"""Running any program as a run, with a token that is good for that run alone."""

import asyncio
import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO

from sayso.client.asking import RESTART_PATIENCE
from sayso.client.connection import Connection
from sayso.core.credentials import mask_text
from sayso.core.errors import HubUnreachable, SaysoError
from sayso.core.runs import Exit, Launch, Launched
from sayso.core.text import storable
from sayso.system.threads import in_daemon_thread, start_daemon

_KEPT_BYTES = 16_000
_DRAIN_SECONDS = 1.0  # A grandchild may keep the pipes open for ever.
_CANNOT_RUN = 127
_TERMINAL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")


async def launch(command: Sequence[str], run: Launch, warn: Callable[[str], None]) -> int:
    """Returns the program's exit status. Trouble with Sayso is a warning: the job still runs."""
    hub = Connection()
    try:
        try:
            response = await hub.send("POST", "/v1/runs", json=run.to_json())
        except SaysoError as error:
            warn(f"{error}; running the command without Sayso")
            return (await _run(command, {}, warn)).code
        launched = Launched.model_validate(response.json())
        holding = asyncio.create_task(_hold(hub, launched.id))
        ending = await _run(command, {"SAYSO_TOKEN": launched.token}, warn)
        try:
            path = f"/v1/runs/{launched.id}/exit"
            await hub.send("POST", path, json=ending.to_json(), patience=RESTART_PATIENCE)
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
            command,
            env=os.environ | extra,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except OSError as error:
        warn(message := f"cannot run {command[0]}: {error.strerror}")
        return Exit(code=_CANNOT_RUN, output=storable(message))
    assert process.stdout
    assert process.stderr

    def forward(number: int, _frame: object) -> None:
        process.send_signal(number)

    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), forward)
    # A terminal sends Ctrl+C to the program as well, and it must not arrive twice.
    in_terminal = bool(sys.stdin and sys.stdin.isatty())
    signal.signal(signal.SIGINT, signal.SIG_IGN if in_terminal else forward)
    tail = bytearray()
    pairs = ((process.stdout, sys.stdout), (process.stderr, sys.stderr))
    pumps = [asyncio.wrap_future(start_daemon(_pump, a.fileno(), b.buffer, tail)) for a, b in pairs]
    code = await in_daemon_thread(process.wait)
    await asyncio.wait(pumps, timeout=_DRAIN_SECONDS)
    return Exit(code=code, output=mask_text(_as_shown(bytes(tail))))


def _pump(source: int, target: IO[bytes], tail: bytearray) -> None:
    while chunk := os.read(source, 65_536):
        tail += chunk
        del tail[:-_KEPT_BYTES]
        with suppress(OSError):
            target.write(chunk)
            target.flush()


def _as_shown(output: bytes) -> str:
    """What a terminal would show: no colour codes, and only the last state of a progress bar."""
    lines = _TERMINAL_CODES.sub("", output.decode(errors="replace")).split("\n")
    return storable("\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines))
