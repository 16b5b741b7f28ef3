"""Both ends of the line between the hub and a child: one JSON object a line, on stdio."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from sayso.decider.language.errors import ModelError
from sayso.system.launching import NO_WINDOW

Message = dict[str, Any]

# A child works on this many questions at once, so that a slow one holds up no other.
MAX_CALLS_AT_ONCE = 6

_telling = threading.Lock()

_CHILD_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}


def spawn(module: str, *arguments: str) -> subprocess.Popen[bytes]:
    """Run one of this package's modules as a child."""
    try:
        return subprocess.Popen(
            # -P keeps the working directory, which may be anyone's project, off the import path.
            [sys.executable, "-P", "-m", f"{__package__}.{module}", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _CHILD_ENVIRONMENT,
            creationflags=NO_WINDOW,
        )
    except OSError as error:
        raise ModelError("model-failed", f"The model's process did not start: {error}") from error


def encode(message: Mapping[str, object]) -> bytes:
    return json.dumps(message).encode() + b"\n"


def decode(lines: Iterable[bytes]) -> Iterator[Message]:
    """The messages in a stream, less what a library printed or a crash cut short."""
    for line in lines:
        try:
            message = json.loads(line)
        except ValueError:
            continue
        if isinstance(message, dict):
            yield message


def tell_parent(**message: object) -> None:
    with _telling:
        sys.stdout.buffer.write(encode(message))
        sys.stdout.buffer.flush()


def follow_parent(on_message: Callable[[Message], None] = lambda _: None) -> None:
    """Hand on the parent's messages, and end this process once the parent is gone."""

    def listen() -> None:
        # Not sys.stdin: a thread that holds its lock makes the interpreter abort on exit.
        with open(sys.stdin.fileno(), "rb", closefd=False) as stdin:
            for message in decode(stdin):
                on_message(message)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
