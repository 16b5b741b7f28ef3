"""The real Claude Code CLI, with a scratch home and a scripted model.

with closing(Claude(home, shell("touch a"))) as claude:
    claude.connect()
    process = claude.headless(*BYPASS)  # or: terminal = claude.terminal(*MANUAL)
"""

import json
import subprocess
import time
from contextlib import ExitStack

from tests.support.homes import ROOT
from tests.support.mock_models import MockModel
from tests.support.waiting import PATIENCE

PROGRAM = ROOT / ".tools" / "agents" / "node_modules" / ".bin" / "claude"

BYPASS = ("--dangerously-skip-permissions",)
MANUAL = ("--permission-mode", "manual")
PLAN = ("--permission-mode", "plan")

_KEY = "dummy"


class Claude:
    """It works in `project`, and `model` plays `steps` to it."""

    def __init__(self, home, *steps):
        assert PROGRAM.exists(), f"{PROGRAM} is missing; the test command installs it"
        self.home = home
        self.project = home.user / "shop-api"
        self.project.mkdir(exist_ok=True)
        self.settings = home.user / ".claude" / "settings.json"
        self._cleanup = ExitStack()
        self.model = self._cleanup.enter_context(MockModel(steps))
        self.environment = {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": _KEY,
            "DISABLE_AUTOUPDATER": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "IS_SANDBOX": "1",  # Without it, bypass mode refuses root, as whom containers run.
            "NO_PROXY": "127.0.0.1",
            "TERM": "xterm",
        }
        first_run_done = {
            "hasCompletedOnboarding": True,
            "projects": {str(self.project.resolve()): {"hasTrustDialogAccepted": True}},
            "customApiKeyResponses": {"approved": [_KEY]},
        }
        (home.user / ".claude.json").write_text(json.dumps(first_run_done))

    def connect(self):
        connected = self.home.sayso("connect", "claude-code", "--yes")
        assert connected.returncode == 0, connected.stderr

    def headless(self, *flags, prompt="go"):
        """Start `claude -p`. Get what it printed with `output_of`."""
        options = {"env": self.environment, "cwd": self.project, "stdin": subprocess.DEVNULL}
        return self.home.start(PROGRAM, *flags, "-p", prompt, **options)

    def terminal(self, *flags, prompt="go"):
        """Start the interactive CLI."""
        terminal = Terminal(self, [str(PROGRAM), *flags, prompt])
        self._cleanup.callback(terminal.close)
        return terminal

    def close(self):
        self._cleanup.close()


class Terminal:
    """A program in a tmux server of its own."""

    def __init__(self, claude, command):
        self._claude = claude
        self._tmux("new-session", "-d", "-x", "160", "-y", "50", *command)

    @property
    def screen(self):
        return self._tmux("capture-pane", "-p")

    def shows(self, text):
        """Wait until `text` is on the screen, and return the screen."""
        deadline = time.monotonic() + 3 * PATIENCE
        while text not in (screen := self.screen):
            assert time.monotonic() < deadline, f"{text!r} never showed in:\n{screen}"
            time.sleep(0.05)  # tmux has no event for this.
        return screen

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def close(self):
        self._tmux("kill-server")

    def _tmux(self, *words):
        home = self._claude.home
        return subprocess.run(
            ["tmux", "-f", "/dev/null", "-S", home.folder / "tmux", *words],
            env=home.environment | self._claude.environment,
            cwd=self._claude.project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=True,
        ).stdout


def output_of(process):
    """What a headless run printed, once it has ended well."""
    stdout, stderr = process.communicate(timeout=3 * PATIENCE)
    assert process.returncode == 0, stderr
    return stdout
