"""An installed Sayso with a scratch home, used from outside, on Linux or under Wine."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests.platforms.screen import DESKTOP, MAX_WAIT_SECONDS, until

IS_WINDOWS = DESKTOP == "wine"
DRIVE_C = Path(os.environ.get("WINEPREFIX", "/")) / "drive_c"
PROGRAMS = DRIVE_C / "sayso/Scripts" if IS_WINDOWS else Path(sys.executable).parent
FORCE_PUSH = {
    "hook_event_name": "PreToolUse",
    "session_id": "story",
    "cwd": "/nowhere/billing",
    "permission_mode": "bypassPermissions",
    "tool_name": "Bash",
    "tool_input": {"command": "git push --force origin main"},  # Only ever read.
}


def native(path):
    """A path as Sayso's programs write it."""
    return "C:\\" + "\\".join(path.relative_to(DRIVE_C).parts) if IS_WINDOWS else str(path)


def program(name):
    return ["wine", native(PROGRAMS / f"{name}.exe")] if IS_WINDOWS else [PROGRAMS / name]


class Machine:
    def __init__(self):
        self._scratch = tempfile.TemporaryDirectory(
            prefix="Jörg Müller ", dir=DRIVE_C / "users" if IS_WINDOWS else None
        )
        self.user = Path(self._scratch.name)
        self.home = self.user / "sayso"
        self.home.mkdir()
        (self.home / "tray.ini").write_text("[General]\nwelcomed=1\n")
        self.environment = os.environ | {"SAYSO_HOME": native(self.home), "HF_HUB_OFFLINE": "1"}
        self.tray = None
        self._processes = []

    def configure(self, **general):
        lines = (f"{name} = {json.dumps(value)}" for name, value in general.items())
        (self.home / "settings.toml").write_text("\n".join(["[general]", *lines]))

    def start(self, *command, **variables):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = self.environment | variables
        self._processes.append(subprocess.Popen(command, env=environment, cwd=self.user, **pipes))
        return self._processes[-1]

    def run(self, *command, input=b"", **variables):
        """What it printed, as bytes."""
        return printed_by(self.start(*command, **variables), input)

    def sayso(self, *words, **options):
        return self.run(*program("sayso"), *words, **options)

    def start_sayso(self, *words):
        """The tray, or with `serve` the hub alone. Then `person` calls the hub as an approver."""
        self.token = self.sayso("token", "create", "ann", "--role", "approver").decode().strip()
        self.tray = self.start(*program("sayso"), *words)
        until((self.home / "hub.address").exists, "the hub")
        url = (self.home / "hub.address").read_text().split()[0]
        headers = {"Authorization": f"Bearer {self.token}"}
        self.person = httpx.Client(base_url=url, headers=headers, timeout=MAX_WAIT_SECONDS)

    def waiting(self):
        return self.person.get("/v1/requests").json()

    def hold_force_push(self, *command, call="call-1", **variables):
        """Returns the waiting hook, which `command` runs if it is given."""
        hook = self.start(*(command or [*program("sayso-hook"), "claude-code"]), **variables)
        send_force_push(hook, call)
        until(self.waiting, "the call to be held")
        return hook

    def close(self):
        if self.tray and not IS_WINDOWS:  # Killed, it would leave its alerts to the next test.
            self.tray.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.tray.wait(MAX_WAIT_SECONDS)
        # Wine's programs are no children of whoever started them, but all have this home.
        mine = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("SAYSO_HOME") == self.environment["SAYSO_HOME"]:
                    process.kill()
                    mine.append(process)
        psutil.wait_procs(mine, timeout=5)
        for log in self.home.glob("logs/*"):
            print(log.name, log.read_text())  # pytest shows it after a failure.
        self._scratch.cleanup()


def send_force_push(hook, call="call-1"):
    with hook.stdin:
        hook.stdin.write(json.dumps(FORCE_PUSH | {"tool_use_id": call}).encode())


def printed_by(process, input=None):
    printed, complaints = process.communicate(input, timeout=MAX_WAIT_SECONDS)
    assert process.returncode == 0, complaints.decode(errors="replace")
    return printed


def decision_of(hook):
    hook.wait(MAX_WAIT_SECONDS)
    return json.loads(hook.stdout.read())["hookSpecificOutput"]["permissionDecision"]
