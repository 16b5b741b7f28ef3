"""The real coding agents, each with a scratch home and a scripted model.

with closing(Codex(home, shell("touch a"))) as codex:
    codex.connect()
    process = codex.headless(*codex.UNASKED)  # or: terminal = codex.terminal(*codex.ASKING)
"""

import json
import os
import subprocess
import time
from contextlib import ExitStack, suppress

import psutil

from tests.support.homes import ROOT
from tests.support.mock_models import MockModel, tool
from tests.support.waiting import PATIENCE, eventually

PROGRAMS = ROOT / ".tools" / "agents" / "node_modules" / ".bin"
NODE = ROOT / ".tools" / "conda" / "bin"  # Three of the agents need Node 22.

_KEY = "dummy"


class CodingAgent:
    """It works in `project`, and `model` plays `steps` to it."""

    UNASKED = ()  # The flags with which it runs every call without a prompt,
    ASKING = ()  # and those with which it asks.

    def __init__(self, home, *steps, project="shop-api"):
        self.path = PROGRAMS / self.program
        assert self.path.exists(), f"{self.path} is missing; the test command installs it"
        self.home = home
        self.project = home.user / project
        self.tmux_socket = home.folder / f"tmux-{project}"
        self.project.mkdir(exist_ok=True)
        self._cleanup = ExitStack()
        self.model = self._cleanup.enter_context(MockModel(steps))
        self._cleanup.callback(self.end_leftovers)
        self.environment = {"NO_PROXY": "127.0.0.1", "TERM": "xterm", "MOCK_URL": self.model.url}
        self.environment["PATH"] = os.pathsep.join([str(NODE), home.environment["PATH"]])
        self.environment |= self._set_up()

    def connect(self):
        connected = self.home.sayso("connect", self.name, "--yes")
        assert connected.returncode == 0, connected.stderr

    def start(self, *words):
        """Start the CLI with no terminal. Get what it printed with `output_of`."""
        options = {"env": self.environment, "cwd": self.project, "stdin": subprocess.DEVNULL}
        return self.home.start(self.path, *words, **options)

    def headless(self, *flags, prompt="go"):
        return self.start(*self._headless(flags, prompt))

    def terminal(self, *flags, prompt="go"):
        """Start the interactive CLI."""
        terminal = Terminal(self, [str(self.path), *self._interactive(flags, prompt)])
        self._cleanup.callback(terminal.close)
        return terminal

    def own_tool(self, name, arguments):
        """The steps with which its model calls one of Sayso's MCP tools."""
        return [tool(name, arguments)]

    def has_asked_model(self, times=1):
        """Wait for that. On a loaded machine, a CLI's start alone can outlast other waits."""
        return eventually(lambda: len(self.model.turns) >= times, "the agent", 4 * PATIENCE)

    def lend_environment(self, monkeypatch):
        """A hub in this process starts agents with the environment of this process."""
        scratch = self.home.environment | self.environment
        scratch["PATH"] = os.pathsep.join([str(PROGRAMS), scratch["PATH"]])
        for name in os.environ.keys() - scratch.keys() - {"PYTEST_CURRENT_TEST"}:
            monkeypatch.delenv(name)
        for name, value in scratch.items():
            monkeypatch.setenv(name, value)

    def close(self):
        self._cleanup.close()

    def _headless(self, flags, prompt):
        return [*flags, "-p", prompt]

    def _interactive(self, flags, prompt):
        return [*flags, prompt]

    def _write(self, name, content):
        (path := self.home.user / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        return path

    def end_leftovers(self):
        """Such as Codex's daemon. Only what this agent started has its model's address."""
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("MOCK_URL") == self.model.url:
                    process.kill()


class Claude(CodingAgent):
    name, title, program = "claude-code", "Claude Code", "claude"
    UNASKED = ("--dangerously-skip-permissions",)
    ASKING = ("--permission-mode", "manual")

    def own_tool(self, name, arguments):
        return [tool(f"mcp__sayso__{name}", arguments)]

    def _set_up(self):
        self.settings = self.home.user / ".claude" / "settings.json"
        first_run_done = {
            "hasCompletedOnboarding": True,
            "projects": {str(self.project.resolve()): {"hasTrustDialogAccepted": True}},
            "customApiKeyResponses": {"approved": [_KEY]},
        }
        self._write(".claude.json", first_run_done)
        return {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": _KEY,
            "DISABLE_AUTOUPDATER": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "IS_SANDBOX": "1",  # Without it, bypass mode refuses root, as whom containers run.
        }


class Codex(CodingAgent):
    name, title, program = "codex", "Codex", "codex"
    UNASKED = ("--dangerously-bypass-hook-trust", "--dangerously-bypass-approvals-and-sandbox")
    ASKING = ()  # It then opens on its review of the hooks.

    def _set_up(self):
        config = f"""\
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
approval_policy = "on-request"
sandbox_mode = "read-only"
analytics.enabled = false
features.plugins = false

[model_providers.mock]
name = "mock"
base_url = "{self.model.url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"

[projects."{self.project.resolve()}"]
trust_level = "trusted"
"""
        self.settings = self._write(".codex/config.toml", config)
        return {"MOCK_KEY": _KEY}

    def _headless(self, flags, prompt):
        return ["exec", "--skip-git-repo-check", *flags, prompt]


class Gemini(CodingAgent):
    name, title, program = "gemini-cli", "Gemini CLI", "gemini"
    UNASKED = ("--yolo",)

    def _set_up(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-pro"},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        commented = "// The person's own.\n" + json.dumps(settings, indent=2)
        self.settings = self._write(".gemini/settings.json", commented)
        return {
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_API_KEY": _KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def _interactive(self, flags, prompt):
        return [*flags, "-i", prompt]


class OpenCode(CodingAgent):
    name, title, program = "opencode", "OpenCode", "opencode"

    def _set_up(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "models": {"m": {}},
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": _KEY},
        }
        settings = {
            "$schema": "https://opencode.ai/config.json",
            "model": "mock/m",
            "small_model": "mock/m",
            "share": "disabled",
            "provider": {"mock": provider},
            "permission": {"bash": {"*": "allow", "touch asked*": "ask"}},
        }
        self.settings = self._write(".config/opencode/opencode.json", settings)
        return {
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "npm_config_offline": "true",
        }

    def _headless(self, flags, prompt):
        return ["run", *flags, prompt]

    def _interactive(self, flags, prompt):
        return [*flags, "--prompt", prompt]


class Copilot(CodingAgent):
    name, title, program = "copilot", "Copilot CLI", "copilot"
    UNASKED = ("--allow-all",)

    def _set_up(self):
        self._write(".copilot/config.json", {"trustedFolders": [str(self.project.resolve())]})
        return {
            "COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1",
            "COPILOT_MODEL": "mock",
            "COPILOT_OFFLINE": "true",
            "XDG_CACHE_HOME": str(ROOT / ".tools" / "cache"),  # It unpacks itself there, slowly.
        }

    def _interactive(self, flags, prompt):
        return [*flags, "-i", prompt]


class Droid(CodingAgent):
    name, title, program = "droid", "Droid", "droid"
    UNASKED = ("--skip-permissions-unsafe",)

    def own_tool(self, name, arguments):
        return [tool("ToolSearch", {"query": f"select:sayso___{name}"}), tool(name, arguments)]

    def _set_up(self):
        model = {"model": "mock", "id": "custom:mock-0", "displayName": "mock", "apiKey": _KEY}
        model |= {"baseUrl": f"{self.model.url}/v1", "provider": "generic-chat-completion-api"}
        settings = {"customModels": [model], "sessionDefaultSettings": {"model": model["id"]}}
        self.settings = self._write(".factory/settings.json", settings | {"blockOnMcpLoad": True})
        return {"FACTORY_AIRGAP_ENABLED": "true", "FACTORY_MCP_BLOCKING_LOAD_TIMEOUT_MS": "60000"}

    def _headless(self, flags, prompt):
        return ["exec", "-m", "custom:mock-0", *flags, prompt]


class Kimi(CodingAgent):
    name, title, program = "kimi", "Kimi Code", "kimi"

    def _set_up(self):
        return {
            "KIMI_MODEL_NAME": "mock",
            "KIMI_MODEL_API_KEY": _KEY,
            "KIMI_MODEL_BASE_URL": f"{self.model.url}/v1",
            "KIMI_MODEL_PROVIDER_TYPE": "openai",
            "KIMI_DISABLE_TELEMETRY": "1",
            "KIMI_CODE_NO_AUTO_UPDATE": "1",
        }


class Pi(CodingAgent):
    name = title = program = "pi"

    def _set_up(self):
        provider = {"baseUrl": f"{self.model.url}/v1", "api": "openai-completions"}
        provider |= {"apiKey": _KEY, "models": [{"id": "mock"}]}
        self._write(".pi/agent/models.json", {"providers": {"mock": provider}})
        self._write(".pi/agent/settings.json", {"defaultProvider": "mock", "defaultModel": "mock"})
        return {"PI_OFFLINE": "1"}


class Qwen(CodingAgent):
    name, title, program = "qwen", "Qwen Code", "qwen"
    UNASKED = ("--yolo",)
    ASKING = ("--approval-mode", "default")

    def _set_up(self):
        settings = {
            "security": {"auth": {"selectedType": "openai"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
            "tools": {"approvalMode": "yolo"},  # Else it has no shell when it is resumed.
            "memory": {"enableManagedAutoMemory": False},  # Its requests would take the steps.
        }
        self.settings = self._write(".qwen/settings.json", settings)
        return {
            "OPENAI_BASE_URL": f"{self.model.url}/v1",
            "OPENAI_API_KEY": _KEY,
            "OPENAI_MODEL": "mock",
        }

    def _interactive(self, flags, prompt):
        return [*flags, "-i", prompt]


ALL = (Claude, Codex, Gemini, OpenCode, Copilot, Droid, Kimi, Pi, Qwen)


class Terminal:
    """A program in a tmux server of its own."""

    def __init__(self, agent, command):
        self._agent, self._is_open = agent, True
        self._tmux("new-session", "-d", "-x", "160", "-y", "50", *command)

    @property
    def screen(self):
        return self._tmux("capture-pane", "-p")

    def shows(self, text, seconds=3 * PATIENCE):
        """Wait until `text` is on the screen, and return the screen."""
        deadline = time.monotonic() + seconds
        while text not in (screen := self.screen):
            assert time.monotonic() < deadline, f"{text!r} never showed in:\n{screen}"
            time.sleep(0.05)  # tmux has no event for this.
        return screen

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def choose(self, key, entry):
        """Select a menu's entry and confirm it. A menu that has just appeared may drop a key."""
        for _ in range(3):
            self.press(key)
            with suppress(AssertionError):
                self.shows(entry, seconds=PATIENCE / 3)
                break
        self.shows(entry)
        self.press("Enter")

    def close(self):
        if self._is_open:
            self._is_open = False
            self._tmux("kill-server")

    def _tmux(self, *words):
        home = self._agent.home
        return subprocess.run(
            ["tmux", "-f", "/dev/null", "-S", self._agent.tmux_socket, *words],
            env=home.environment | self._agent.environment,
            cwd=self._agent.project,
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
