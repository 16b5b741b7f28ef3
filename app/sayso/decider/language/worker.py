"""The hub's handle on one child process that runs the model."""

import itertools
import queue
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress

from sayso.decider.language.errors import ModelError
from sayso.decider.language.files import ModelFiles, Source
from sayso.decider.language.pipes import MAX_CALLS_AT_ONCE, decode, encode, spawn

Answer = Future[dict[str, float]]

HUNG_SECONDS = 60.0


class ChildEnded(ModelError):
    """The child went idle or crashed before it answered; another can take the question."""

    def __init__(self, status: int) -> None:
        super().__init__("model-failed", f"The model's process ended with status {status}.")


class Worker:
    """Two threads work the pipes, so that no caller ever blocks on them.

    The child gets a few questions at a time. One whose answer is cancelled while it waits for
    its turn is never sent, so a slow spell leaves no backlog.
    """

    def __init__(self, source: Source, files: ModelFiles, idle_seconds: float) -> None:
        paths = str(files.graph), str(files.tokenizer)
        self._process = spawn("child", source.name, *paths, str(idle_seconds))
        self._lock = threading.Lock()
        self._ids = itertools.count()
        self._waiting: dict[int, Answer] = {}
        self._outbox: queue.SimpleQueue[tuple[Answer, bytes] | None] = queue.SimpleQueue()
        self._room = threading.Semaphore(MAX_CALLS_AT_ONCE)
        self._sent_at: dict[Answer, float] = {}
        self._killed = False
        self._ending: ModelError | None = None
        self._threads = [
            threading.Thread(target=work, name="sayso-model", daemon=True)
            for work in (self._write, self._read)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def is_usable(self) -> bool:
        since = min(self._sent_at.copy().values(), default=None)
        hung = since is not None and time.monotonic() - since > HUNG_SECONDS
        return not hung and self._ending is None and self._process.poll() is None

    def ask(self, job: str | None, state: Mapping[str, object]) -> Answer:
        """Queue a question. Without a job, the answer only shows that the child is ready."""
        answer = Answer()
        with self._lock:
            if self._ending:
                raise self._ending
            number = next(self._ids)
            line = encode({"id": number, "job": job, "state": dict(state)})
            self._waiting[number] = answer
            self._outbox.put((answer, line))
        answer.add_done_callback(lambda _: self._waiting.pop(number))
        return answer

    def kill(self) -> None:
        self._killed = True
        self._process.kill()

    def join(self) -> None:
        for thread in self._threads:
            thread.join()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as stdin:
            for answer, line in iter(self._outbox.get, None):
                self._room.acquire()
                with self._lock:
                    if self._ending or not answer.set_running_or_notify_cancel():
                        self._room.release()
                        continue
                    self._sent_at[answer] = time.monotonic()
                    answer.add_done_callback(self._on_settled)
                stdin.write(line)
                stdin.flush()

    def _on_settled(self, answer: Answer) -> None:
        del self._sent_at[answer]
        self._room.release()

    def _read(self) -> None:
        assert self._process.stdout
        ending: ModelError | None = None
        with self._process.stdout as stdout:
            for message in decode(stdout):
                if "fatal" in message:
                    ending = ModelError("model-failed", message["fatal"])
                elif answer := self._waiting.get(message.get("id", -1)):
                    if "error" in message:
                        answer.set_exception(ModelError(message["reason"], message["error"]))
                    else:
                        answer.set_result(message["probabilities"])
        status = self._process.wait()
        if self._killed:
            ending = ModelError("model-failed", "The model's process was stopped.")
        self._end(ending or ChildEnded(status))

    def _end(self, ending: ModelError) -> None:
        with self._lock:
            self._ending = ending
            for answer in list(self._waiting.values()):
                if answer.running() or answer.set_running_or_notify_cancel():
                    answer.set_exception(ending)
        self._outbox.put(None)
