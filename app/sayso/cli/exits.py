"""How any command ends: its exit status, and the one line that tells of an error."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from sayso.core.errors import HubUnreachable, InvalidInput, NotFound, SaysoError
from sayso.core.text import reveal
from sayso.system.distribution import NEEDS_FULL_INSTALL, is_client_only


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNANSWERED = 3
    NO_HUB = 4
    REFUSED = 5


def warn(text: str) -> None:
    print(f"sayso: {reveal(text)}", file=sys.stderr, flush=True)


@contextmanager
def as_command() -> Iterator[None]:
    """Prepare the process for a command, and end it with the status of any error of Sayso's."""
    # WORKAROUND: importing httpx also loads its own command line, with Rich and Pygments.
    # https://github.com/encode/httpx/pull/3547
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            if sys.platform == "win32" and not stream.isatty():
                # Else a pipe gets the ANSI code page, and an answer's line breaks are changed.
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")  # A terminal may not know UTF-8.
    try:
        yield
    except SaysoError as error:
        warn(str(error))
        sys.exit(_exit_status(error))
    except FileNotFoundError:
        try:
            os.getcwd()
        except FileNotFoundError:
            warn("this shell's folder was deleted; `cd` to one that exists, and try again")
            sys.exit(Exit.BAD_INPUT)
        raise
    except ModuleNotFoundError:
        if not is_client_only():
            raise
        warn(NEEDS_FULL_INSTALL)
        sys.exit(Exit.REFUSED)


def _exit_status(error: SaysoError) -> Exit:
    if isinstance(error, HubUnreachable):
        return Exit.NO_HUB
    return Exit.BAD_INPUT if isinstance(error, InvalidInput | NotFound) else Exit.REFUSED
