"""`sayso-client` and the server's list of packages, each installed far from the checkout."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.homes import ROOT, payload, reply_of
from tests.support.installs import PINS, build, switch_to, tool
from tests.support.mcp_agents import McpAgent

pytestmark = pytest.mark.timeout(600)

MAX_CLIENT_BYTES = 60_000_000
BOT = """
import pkgutil, importlib, sayso, sayso.client
for module in pkgutil.iter_modules(sayso.client.__path__, "sayso.client."):
    importlib.import_module(module.name)
[getattr(sayso, name) for name in sayso.__all__]
print(sayso.ask("Deploy?", files=[sayso.File("plan.md", "# Plan")]).note)
"""


class Environment:
    def __init__(self, folder):
        self.folder, self.programs = folder, folder / "bin"
        build(tool("uv"), "venv", "--python", sys.executable, folder, cwd=folder.parent)

    def pip(self, *words):
        build(tool("uv"), "pip", *words, "--python", self.folder, cwd=self.folder)

    def install(self, *words):
        self.pip("install", "--constraints", PINS, *words)


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """The client's wheel, by way of its source archive, and the full one."""
    folder = tmp_path_factory.mktemp("wheels")
    build(tool("uv"), "build", "--out-dir", folder, ROOT / "packaging" / "client", cwd=folder)
    build(tool("uv"), "build", "--wheel", "--out-dir", folder, ROOT, cwd=folder)
    return next(folder.glob("sayso_client-*.whl")), next(folder.glob("sayso-*.whl"))


def test_the_client_alone_is_small_and_takes_a_request_to_its_answer(hub, wheels, tmp_path):
    home, alone = hub.home, Environment(tmp_path / "alone")
    alone.install("--compile-bytecode", wheels[0])  # As pip does.
    size = sum(file.stat().st_size for file in alone.folder.glob("lib/**/*") if file.is_file())
    print(f"sayso-client takes {size / 1e6:.1f} MB")
    assert size <= MAX_CLIENT_BYTES
    switch_to(home, alone.programs)

    bot = home.start(alone.programs / "python", "-c", BOT)
    hub.answer(hub.opened(), note="Go on.")
    assert bot.communicate() == ("Go on.\n", "")
    command = home.start("sayso", "ask", "Again?")
    hub.answer(hub.opened(2))
    assert command.communicate()[0] == "yes\n"
    push = {"command": "git push --force origin main"}  # Only ever read.
    hook = home.hook(payload("PreToolUse", tool_input=push))
    denial = home.sayso(
        "answer", hub.opened(3)["id"], "no", env={"SAYSO_TOKEN": hub.approver_token}
    )
    assert denial.returncode == 0, denial.stderr
    assert reply_of(hook)["hookSpecificOutput"]["permissionDecision"] == "deny"

    for words in (["history"], ["rules"], ["activity"], ["status"], ["connect", "codex", "--yes"]):
        done = home.sayso(*words, env={"SAYSO_TOKEN": hub.approver_token})
        assert done.returncode == 0, done.stderr
    assert home.sayso("--version").stdout.startswith("sayso-client ")
    for words in ([], ["serve"], ["doctor"], ["token", "list"], ["backup", "file"]):
        done = home.sayso(*words)
        assert (done.returncode, done.stderr.count("\n")) == (5, 1), done.stderr
        assert "install `sayso`" in done.stderr
    assert "sayso-client[mcp]" in home.sayso("mcp").stderr
    alone.install(f"{wheels[0]}[mcp]")
    assert not McpAgent(home).call("notify_person", body="Sent over MCP")["isError"]


def test_beside_each_other_the_full_one_wins_and_removing_one_leaves_the_other_s_code(
    home, wheels, tmp_path
):
    both = Environment(tmp_path / "both")

    def imported():
        code = "import sayso.hook; print(sayso.__file__)"
        return Path(home.run(both.programs / "python", "-c", code).stdout).parents[1].name

    both.install("--no-deps", wheels[1])
    both.install("--no-deps", wheels[0])
    assert imported() == "site-packages"
    both.pip("uninstall", "sayso")
    assert imported() == "sayso_client"
    both.install("--no-deps", wheels[1])
    both.pip("uninstall", "sayso-client")
    assert imported() == "site-packages"
    # The two commands' files are the only ones that both own. This is the manual's cure.
    both.install("--no-deps", "--force-reinstall", wheels[1])
    assert shutil.which("sayso-hook", path=both.programs)


def test_the_server_s_packages_run_a_hub_without_qt(home, wheels, tmp_path):
    script, listed = ROOT / "packaging/server/requirements.py", tmp_path / "requirements.txt"
    listed.write_text(home.run(sys.executable, script, ROOT / "pyproject.toml").stdout)
    server = Environment(tmp_path / "server")
    server.install("--requirement", listed)
    server.install("--no-deps", wheels[1])
    assert not list(server.folder.glob("lib/*/site-packages/PySide6*"))
    switch_to(home, server.programs)
    assert home.sayso("token", "create", "ann", "--role", "approver").returncode == 0
    assert home.start("sayso", "serve", "--port", 0).stdout.readline()
    assert home.sayso("status").returncode == 0
    assert home.sayso("notify", "It runs").returncode == 0
