"""Each process's log, as JSON lines. Logs hold neither secrets nor what bots and people wrote."""

import json
import logging
import time
import traceback
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler

from sayso.system.paths import Paths

# The logger of one line for each call to the hub.
CALLS = "sayso.calls"

_REPEAT_SECONDS = 60


def start_logging(paths: Paths, process: str, *, as_service: bool = False) -> None:
    """Log to the process's file, and warnings to standard error as well.

    A service logs everything, each call included, to standard error alone.
    """
    terminal = logging.StreamHandler()
    if as_service:
        terminal.setFormatter(_JsonLines())
        handlers: list[logging.Handler] = [terminal]
        logging.getLogger(CALLS).setLevel(logging.DEBUG)
    else:
        terminal.setFormatter(_Plain())
        terminal.setLevel(logging.WARNING)
        file = RotatingFileHandler(
            paths.logs / f"{process}.log", maxBytes=2**20, backupCount=2, encoding="utf-8"
        )
        file.setFormatter(_JsonLines())
        handlers = [file, terminal]
    logging.raiseExceptions = False  # On a full disk, a log that cannot be written is no news.
    logging.basicConfig(level=logging.WARNING, handlers=handlers)
    logging.getLogger("sayso").setLevel(logging.INFO)


class Complaints:
    """Logs a trouble that lasts once a minute, however often it is met."""

    def __init__(self, logger: logging.Logger, level: int) -> None:
        self._logger = logger
        self._level = level
        self._last = ("", 0.0)

    def log(self, trouble: str) -> None:
        said, said_at = self._last
        if trouble != said or time.monotonic() - said_at > _REPEAT_SECONDS:
            self._last = (trouble, time.monotonic())
            self._logger.log(self._level, "%s", trouble)


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": _message(record),
        }
        return json.dumps(line | getattr(record, "facts", {}) | _failure(record))


class _Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        error = _failure(record).get("error")
        return f"sayso: {_message(record)}" + (f" ({error}; the log says where)" if error else "")


def _message(record: logging.LogRecord) -> str:
    message = record.getMessage().strip()
    # After its first line, asyncio prints the failed task with its exception's text.
    return message.partition("\n")[0] if record.name == "asyncio" else message


def _failure(record: logging.LogRecord) -> dict[str, object]:
    """An exception's type and place. Its text is left out, since it may quote anything."""
    if not (record.exc_info and (error := record.exc_info[1])):
        return {}
    frames = traceback.walk_tb(error.__traceback__)
    stack = [f"{frame.f_code.co_filename}:{line} {frame.f_code.co_name}" for frame, line in frames]
    return {"error": type(error).__name__, "stack": stack}
