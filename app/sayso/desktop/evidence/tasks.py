"""Long work that leaves the window responsive, and ends with the widget it is for.

Work is written as a generator. A bare `yield` lets the event loop turn; `yield signal` sleeps until
that signal. There are no threads: a C call such as `json.loads` would hold the GIL in one anyway.
"""

import atexit
import pickle
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import TypeAlias, TypeVar, cast
from weakref import WeakSet

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, QTimer, Signal, SignalInstance

from sayso.desktop.evidence.readers import Unreadable

T = TypeVar("T")
Steps: TypeAlias = Generator[SignalInstance | None, None, T]

_SLICE_SECONDS = 0.015
_started: WeakSet[Steps[None]] = WeakSet()


class Runner(QObject):
    """Runs one generator at a time, and closes it when replaced or when `owner` is deleted."""

    finished = Signal()
    failed = Signal(Exception)

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self._running: list[Steps[None]] = []
        self._next_turn = QTimer(self, singleShot=True, interval=0)
        self._next_turn.timeout.connect(self._advance)
        # Qt calls no method of an object that is being deleted, so this must not need `self`.
        running = self._running
        owner.destroyed.connect(lambda: _close(running))

    @property
    def is_running(self) -> bool:
        return bool(self._running)

    def run(self, steps: Steps[None]) -> None:
        """Start at once, so that quick work is done before anything is painted."""
        self.stop()
        self._running.append(steps)
        _started.add(steps)
        self._advance()

    def stop(self) -> None:
        _close(self._running)
        self._next_turn.stop()

    def _advance(self) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        try:
            while (awaited := next(self._running[0])) is None:
                if time.monotonic() > deadline:
                    self._next_turn.start()
                    return
            awaited.connect(self._on_awaited)
        except StopIteration:
            self.stop()
            self.finished.emit()
        except Exception as error:
            self.stop()
            self.failed.emit(error)

    def _on_awaited(self) -> None:
        self._next_turn.start()


def _close(running: list[Steps[None]]) -> None:
    while running:
        running.pop().close()


@atexit.register
def _close_all() -> None:
    """PySide's own exit handler, which comes later, would delete processes that still run."""
    _close(list(_started))


@contextmanager
def child_process(module: str, *arguments: str) -> Iterator[QProcess]:
    """Run `python -m module` for as long as the block lasts."""
    environment = QProcessEnvironment.systemEnvironment()
    environment.insert("PYTHONSAFEPATH", "1")  # the current folder may be a bot's
    process = QProcess()
    process.setProcessEnvironment(environment)
    process.setStandardErrorFile(QProcess.nullDevice())
    process.start(sys.executable, ["-m", module, *arguments])
    try:
        if not process.waitForStarted():
            raise OSError(process.errorString())
        yield process
    finally:
        process.blockSignals(True)
        process.kill()
        process.waitForFinished()


def compute(
    function: Callable[..., T], *arguments: object, quick: bool = False, seconds: float = 10
) -> Steps[T]:
    """Call `function` in a child process that gets `seconds`, or right here if it is `quick`."""
    if quick:
        return function(*arguments)
    started = time.monotonic()
    with child_process("sayso.desktop.evidence.worker", str(seconds)) as process:
        process.write(pickle.dumps((function, arguments)))
        process.closeWriteChannel()
        yield process.finished
        if process.exitCode() or process.exitStatus() != QProcess.ExitStatus.NormalExit:
            if time.monotonic() - started >= seconds:
                raise Unreadable(f"This file took more than {seconds:g} seconds to read.")
            raise Unreadable("This file could not be read.")
        reply = process.readAllStandardOutput()
    yield None
    result = pickle.loads(reply.data())
    if isinstance(result, Exception):
        raise result
    return cast(T, result)
