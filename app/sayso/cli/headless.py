"""Sayso with no display: the hub, and a terminal that shows what waits and takes answers."""

import asyncio
import shlex
import signal
import sys
from contextlib import suppress

import typer

from sayso.cli import forms, views
from sayso.cli.exits import warn
from sayso.cli.output import say
from sayso.cli.probe import probe_at
from sayso.client.approver import Approver
from sayso.client.connection import Connection
from sayso.core.callers import new_token
from sayso.core.errors import InvalidInput, SaysoError
from sayso.core.events import EventKind
from sayso.core.notices import Notice
from sayso.core.replies import parse_reply
from sayso.core.requests import Answer, Request
from sayso.hub.serving.server import AlreadyRunning, Options, serve
from sayso.system.address import Address
from sayso.system.logs import start_logging
from sayso.system.paths import Paths
from sayso.system.threads import in_daemon_thread, start_daemon

_HOW = (
    "Answer with `ID yes`, `ID no [NOTE]`, `always yes ID`, `yes all` or `ID QUESTION=VALUE...`. "
    "Ctrl+C quits."
)


def run_headless(paths: Paths, why: str) -> None:
    # Checked first, since `serve` would replace the token of the front end that runs that hub.
    if (running := Address.published(paths)) and probe_at(running).is_running:
        raise AlreadyRunning(f"Sayso already runs at {running.url}; see `sayso list`")
    token = new_token()

    def on_ready(address: Address) -> None:
        say(f"{why}, so Sayso runs in this terminal. Its hub is at {address.url}.\n{_HOW}")
        start_daemon(asyncio.run, _attend(Approver(Connection(address.url, token))))

    if sys.platform != "win32":
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # Else `sayso &` would stop, hub and all.
    start_logging(paths, "hub")
    serve(paths, Options(session_token=token), on_ready)


async def _attend(approver: Approver) -> None:
    with suppress(SaysoError):  # The hub is stopping.
        await asyncio.gather(_show_arrivals(approver), _take_answers(approver))


async def _show_arrivals(approver: Approver) -> None:
    inbox = await approver.inbox()
    for request in inbox.requests:
        await _show(approver, request)
    async for event in approver.events(inbox.seq):
        match event.kind, event.item:
            case EventKind.REQUEST_OPENED, Request(is_open=True) as request:
                await _show(approver, request)
            case EventKind.REQUEST_ENDED, Request() as request:
                say(f"{request.id}: {request.outcome}")
            case EventKind.NOTICE_POSTED, Notice() as notice:
                say(views.notice_line(notice))


async def _show(approver: Approver, request: Request) -> None:
    await approver.mark_shown([request.id], unprompted=True)
    say()
    views.show_request(request)


async def _take_answers(approver: Approver) -> None:
    with suppress(OSError):  # In the background, the terminal cannot be read.
        while line := await in_daemon_thread(forms.read_line):
            try:
                if _is_reply(line):
                    say(str(await approver.reply(line)))
                elif words := _words(line):
                    request = await approver.request(words[0])
                    await approver.answer(request, await _answer(request, words[1:]))
            except SaysoError as error:
                warn(f"{error}\n{_HOW}")
            except (typer.Abort, EOFError):  # Ctrl+D at a prompt.
                warn("left unanswered")


def _is_reply(line: str) -> bool:
    """A bare `ID yes` is left to the form, which knows a question's own options too."""
    try:
        first, *others = parse_reply(line)
    except InvalidInput:
        return False
    return bool(others) or first.always or line.lower().split()[0] != first.request


def _words(line: str) -> list[str]:
    words = line.split(maxsplit=2)
    if len(words) > 1 and words[1].lower() in forms.PLAIN:
        return [word.strip() for word in words]  # The rest is a note, apostrophes and all.
    try:
        return shlex.split(line)
    except ValueError as error:
        raise InvalidInput(str(error)) from None


async def _answer(request: Request, words: list[str]) -> Answer:
    is_plain = bool(words) and words[0].lower() in forms.PLAIN
    values, note = (words[:1], " ".join(words[1:])) if is_plain else (words, "")
    return await in_daemon_thread(forms.answer_from, request, values, note)
