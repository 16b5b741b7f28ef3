"""Running git in a repository that a bot may have configured.

No program of the repository's choosing is started: no hook, file system monitor, filter or pager.
No network is used, and a command that only reads takes no lock.
"""

import os
import subprocess
import time
from functools import cached_property
from pathlib import Path
from typing import IO

from sayso.core.errors import Unavailable
from sayso.core.text import one_line
from sayso.system.launching import NO_WINDOW

_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.alternateRefsCommand": "",
    "log.showSignature": "false",
    "submodule.recurse": "false",
}
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",  # A partial clone would fetch the objects that it lacks.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# These have names of the repository's choosing, so each is found and turned off.
_NAMED_PROGRAMS = {
    "filter": {"clean": "", "smudge": "", "process": "", "required": "false"},
    "hook": {"enabled": "false"},
}


class GitFailed(Unavailable):
    """Git is missing, or ended with an error."""


class Git:
    """Each method raises TimeoutError once `deadline`, a monotonic time, has passed."""

    def __init__(self, repository: Path, deadline: float) -> None:
        self.repository = repository
        self._deadline = deadline

    def run(self, *words: str, stdin: str | IO[bytes] = "", stdout: IO[bytes] | None = None) -> str:
        """What the command prints, unless that goes to `stdout`. Raises GitFailed."""
        done = self._start(words, self._settings, stdin, stdout)
        if done.returncode:
            said = one_line(done.stderr.decode(errors="replace")).removeprefix("fatal: ")
            raise GitFailed(f"git {words[0]} failed: {said or f'status {done.returncode}'}")
        return os.fsdecode(done.stdout or b"")

    def answer(self, *words: str) -> str | None:
        """The line that a query prints, or None if it ends with an error, as for a missing ref."""
        done = self._start(words, self._settings)
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    @cached_property
    def _settings(self) -> dict[str, str]:
        pattern = rf"^({'|'.join(_NAMED_PROGRAMS)})\..*\."
        listed = self._start(("config", "-z", "--name-only", "--get-regexp", pattern), _SETTINGS)
        return _SETTINGS | {
            f"{key.rpartition('.')[0]}.{name}": value
            for key in filter(None, os.fsdecode(listed.stdout).split("\0"))
            for name, value in _NAMED_PROGRAMS[key.partition(".")[0]].items()
        }

    def _start(
        self,
        words: tuple[str, ...],
        settings: dict[str, str],
        stdin: str | IO[bytes] = "",
        stdout: IO[bytes] | None = None,
    ) -> subprocess.CompletedProcess[bytes]:
        inherited = {name: text for name, text in os.environ.items() if not name.startswith("GIT_")}
        environment = inherited | _ENVIRONMENT | {"GIT_CONFIG_COUNT": str(len(settings))}
        for index, (key, value) in enumerate(settings.items()):
            environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        try:
            return subprocess.run(
                ["git", "-C", self.repository, "--no-pager", *words],
                input=os.fsencode(stdin) if isinstance(stdin, str) else None,
                stdin=None if isinstance(stdin, str) else stdin,
                stdout=stdout or subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment,
                timeout=self._deadline - time.monotonic(),
                creationflags=NO_WINDOW,
            )
        except subprocess.TimeoutExpired:
            raise TimeoutError(f"git {words[0]} took too long") from None
        except OSError as error:
            raise GitFailed(f"cannot run git: {error.strerror}") from None
