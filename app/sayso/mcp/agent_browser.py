"""The page that a bot has open in `agent-browser`."""

import asyncio
import json
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from subprocess import DEVNULL, PIPE
from typing import Any

from sayso.core.errors import InvalidInput, Unavailable
from sayso.core.text import one_line
from sayso.mcp.snapshots import Control, read_controls

_PROGRAM = "agent-browser"
_TIMEOUT_SECONDS = 40.0  # Its own commands give up sooner, and say why.

# `visit` names the document, and `inputs` counts the real presses and keys since the first look.
_WATCH = """(() => {
  const key = Symbol.for("sayso");
  if (!window[key]) {
    const seen = window[key] = {visit: String(Math.random()), inputs: 0};
    for (const type of ["pointerdown", "keydown", "wheel"])
      addEventListener(type, event => { seen.inputs += event.isTrusted }, {capture: true});
  }
  return {...window[key], url: location.href, title: document.title};
})()"""


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    visit: str
    inputs: int
    controls: dict[str, Control]


class Browser:
    def __init__(self, session: str | None) -> None:
        if (program := shutil.which(_PROGRAM)) is None:
            raise Unavailable(f"{_PROGRAM} is not on the PATH; install it with npm")
        self._program = program
        self._environment = os.environ | ({"AGENT_BROWSER_SESSION": session} if session else {})

    async def require_open(self) -> None:
        """Any other command would start a browser, on an empty page."""
        match await self._run("session", "info"):
            case {"data": {"active": True}}:
                return
            case {"error": str(error)}:
                raise InvalidInput(f"{_PROGRAM}: {one_line(error, 400)}")
        raise Unavailable(f"this session has no page; open one with `{_PROGRAM} open URL`")

    async def look(self) -> Page:
        snapshot, seen = await self._batch(["snapshot"], ["eval", _WATCH])
        controls = read_controls(snapshot["snapshot"], snapshot.get("refs") or {})
        return Page(**seen["result"], controls=controls)

    async def click(self, ref: str, control: Control) -> None:
        if control.dropdown:  # The browser draws such a list itself, where no click reaches.
            await self._batch(["select", f"@{control.dropdown}", control.label])
        else:
            await self._batch(["click", f"@{ref}"])

    async def _batch(self, *commands: list[str]) -> list[Any]:
        """On standard input, where a page's text cannot pass for an option."""
        replies = await self._run("batch", "--bail", sent=json.dumps(commands).encode())
        for reply in replies if isinstance(replies, list) else [replies]:
            if not reply.get("success"):
                raise Unavailable(f"{_PROGRAM}: {one_line(str(reply.get('error')), 400)}")
            if reply["result"].get("confirmation_required"):
                raise Unavailable(f"{_PROGRAM} is set to have this confirmed; use it directly")
        return [reply["result"] for reply in replies]

    async def _run(self, *words: str, sent: bytes | None = None) -> Any:
        process = await asyncio.create_subprocess_exec(
            self._program,
            *words,
            "--json",
            stdin=PIPE if sent else DEVNULL,
            stdout=PIPE,
            stderr=PIPE,
            env=self._environment,
        )
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                printed, complaint = await process.communicate(sent)
        except TimeoutError:
            raise Unavailable(f"{_PROGRAM} did not answer within {_TIMEOUT_SECONDS:g} s") from None
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
        try:
            return json.loads(printed)
        except ValueError:
            said = one_line((complaint or printed).decode(errors="replace"), 400)
            raise Unavailable(f"{_PROGRAM} failed: {said}") from None
