"""A scratch Sayso home, and the real programs run against it."""

import json
import os
import subprocess
import sysconfig
from contextlib import closing
from pathlib import Path

from sayso.core.callers import Role
from sayso.hub.access.tokens import Tokens
from sayso.hub.ledger import Ledger
from sayso.store.database import Database
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile
from tests.support.waiting import PATIENCE

ROOT = Path(__file__).parents[2]
SCRIPTS = Path(sysconfig.get_path("scripts"))
PAYLOADS = ROOT / "tests" / "payloads"

# What a download of the model needs. Nothing else of the real environment gets through.
_PASSED_ON = ("HF_", "SSL_", "HTTPS_PROXY", "https_proxy", "REQUESTS_CA_BUNDLE")


def payload(name, agent="claude-code", **changes):
    """A recorded hook payload."""
    return json.loads((PAYLOADS / agent / f"{name}.json").read_text()) | changes


class Home:
    """The welcome page and the language model's jobs are left to their own tests."""

    def __init__(self, folder):
        self.folder = folder
        self.user = folder / "user"
        self.user.mkdir()
        self.paths = Paths.under(folder / "sayso")
        self.paths.create()
        (self.paths.data / "tray.ini").write_text("[General]\nwelcomed=1\n")
        self.database = self.paths.database
        self.environment = {
            **{name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON)},
            "PATH": os.pathsep.join([str(SCRIPTS), os.environ["PATH"]]),
            "HOME": str(self.user),
            "LANG": "C.UTF-8",
            "SAYSO_HOME": str(self.paths.data),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/no-bus",
        }
        self._processes = []
        for job in ("taskOutcome", "notifyUrgency"):
            self.switch(job, False)

    def set(self, keys, value):
        SettingsFile(self.paths.settings).set(keys.split("."), value)

    def switch(self, job, on):
        self.set(f"decision_model.jobs.{job}", on)

    def token(self, role, name="ann"):
        with closing(Database(self.database)) as database:
            return Tokens(Ledger(database)).create(name, Role(role))

    def start(self, *command, env=None, **options):
        """Start a program with pipes. It is killed at the end of the test, if it still runs."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [str(word) for word in command],
            env=self.environment | (env or {}),
            **({"cwd": self.user, "text": True} | pipes | options),
        )
        self._processes.append(process)
        return process

    def run(self, *command, input="", **options):
        process = self.start(*command, **options)
        stdout, stderr = process.communicate(input, timeout=3 * PATIENCE)
        return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)

    def sayso(self, *words, **options):
        return self.run("sayso", *words, **options)

    def hook(self, sent, agent="claude-code", **options):
        """Start the real hook on a payload. Get what it prints with `reply_of`."""
        process = self.start("sayso-hook", agent, **options)
        process.stdin.write(sent if isinstance(sent, str) else json.dumps(sent))
        process.stdin.close()
        return process

    def close(self):
        for process in reversed(self._processes):
            process.terminate()
            try:
                process.wait(PATIENCE)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
            for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
                pipe.close()


def reply_of(hook):
    """What a hook printed, once it has ended cleanly; None if that was nothing."""
    printed = hook.stdout.read()
    assert hook.wait(PATIENCE) == 0
    assert hook.stderr.read() == ""
    return json.loads(printed) if printed else None
