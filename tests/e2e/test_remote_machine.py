"""An agent on a machine with only Python reaches the hub through `ssh -R`."""

import os
import shutil
import venv
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.agents import Claude, OpenCode, output_of
from tests.support.homes import SCRIPTS, Home, payload, reply_of
from tests.support.mock_models import shell, text
from tests.support.repositories import Diverged
from tests.support.tunnels import Tunnel

PUSH = "git push --force origin main"


@pytest.fixture
def tunnel(home, hub):
    with closing(Tunnel(home, hub)) as tunnel:
        yield tunnel


@pytest.fixture
def far(home, tunnel):
    """Its Python has no packages, and it knows nothing of the hub's folder."""
    (folder := home.folder / "far").mkdir()
    venv.create(folder / "python", symlinks=True)
    with closing(Home(folder)) as far:
        others = (each for each in os.get_exec_path() if Path(each) != SCRIPTS)
        del far.environment["SAYSO_HOME"]
        far.environment |= {
            "PATH": os.pathsep.join([str(folder / "python" / "bin"), *others]),
            "SAYSO_URL": tunnel.url,
            "SAYSO_TOKEN": home.token("agent"),
            "SAYSO_MACHINE": "gpu-box",
        }
        assert "No module named 'sayso'" in far.run("python3", "-c", "import sayso").stderr
        yield far


def connect(home, far, name):
    """In a copy of its home folder, which is then copied back."""
    copy = shutil.copytree(far.user, home.folder / "copy")
    done = home.sayso("connect", name, "--remote", copy, "--yes")
    assert (done.returncode, "SAYSO_URL" in done.stdout) == (0, True), done.stderr
    shutil.copytree(copy, far.user, dirs_exist_ok=True)
    shutil.rmtree(copy)


# A shell finds the hook for one, as for Codex and Gemini CLI, and a plugin for the other.
@pytest.mark.parametrize("kind", [Claude, OpenCode], ids=lambda kind: kind.name)
def test_its_risky_call_is_held_and_the_request_names_the_machine(home, hub, far, kind):
    with closing(kind(far, shell(PUSH), text("That was all."))) as agent:
        connect(home, far, agent.name)
        origin = Diverged(far, agent.project, "main")
        process = agent.headless(*agent.UNASKED)
        assert agent.has_asked_model()
        request = hub.opened()
        assert (request["machine"], request["action"]["text"]) == ("gpu-box", PUSH)
        hub.answer(request, "no", note="Not from there")
        output_of(process)
        assert agent.model.saw("Not from there")
        assert origin.heads() == ["original"]
        assert hub.posted()["body"] == "That was all."
    (heard,) = hub.person.get("/v1/agents").json()
    assert (heard["agent"], heard["machine"]) == (kind.name, "gpu-box")


def test_a_held_call_does_not_run_when_the_tunnel_breaks(home, hub, far, tunnel):
    connect(home, far, "claude-code")
    far.environment["PATH"] = f"{far.user}/.local/bin{os.pathsep}{far.environment['PATH']}"
    hook = far.hook(payload("PreToolUse", tool_input={"command": PUSH}))
    request = hub.opened()
    tunnel.close()
    assert hub.ended(request)["status"] == "withdrawn"
    tunnel.open()
    assert reply_of(hook)["hookSpecificOutput"]["permissionDecision"] == "deny"
