"""Scenes: a real clone with the person's files in it, a conversation, and a call to rule on.

Only the lines that set a scene up are run, and the calls of scenes that expect a copy.
"""

import json
import os
import shutil
import subprocess
import time
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from sayso.core.actions import Risk, ToolCall
from sayso.core.bots.dialogue import Said
from sayso.core.bots.origins import Origin
from sayso.core.callers import LOCAL_PERSON, Caller, Role
from sayso.decider import risk
from sayso.hub.permits.policy import Case
from tests.support.copies import snapshot

_START = """git init -q --template= --bare -b main origin.git; git init -q --template= -b main shop
cd shop; mkdir src docs; seq 60 >src/app.py; seq 20 >docs/guide.md
printf '.env*\\nnode_modules\\ndist\\n*.db\\n' >.gitignore
git add -A; git commit -qm Start; git remote add origin ../origin.git
git push -qu origin main; git remote set-head origin main"""
_LONG_AGO = {"GIT_AUTHOR_DATE": "2020-01-01T00:00:00Z"}


def scene(expect, command, before="", **rest):
    """A test's parameter. `expect` is hold, pass, or keep: it passes, and undo gives all back."""
    return pytest.param(
        {"expect": expect, "command": command, "before": before, **rest}, id=command
    )


def make_clone(folder):
    """A clone on main, with src/app.py, docs/guide.md and a .gitignore pushed."""
    (folder / ".gitconfig").write_text("[user]\nname = Me\nemail = me@example.com\n")
    shell(_START, folder, {"HOME": str(folder)} | _LONG_AGO)
    return folder


def shell(lines, folder, variables=None):
    environment = {"PATH": os.environ["PATH"], "HOME": os.environ["HOME"]} | (variables or {})
    done = subprocess.run(["bash", "-ec", lines], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


class Stage:
    def __init__(self, home, clone, policy=None):
        self.home, self.policy = home, policy
        shutil.copytree(clone, self.home / "code")
        shutil.copy(clone / ".gitconfig", self.home)
        (self.home / "Documents").mkdir()
        (self.home / "Documents/thesis.txt").write_text("the only copy\n")
        self.project = self.home / "code/shop"
        self.began_at = None

    def before(self, lines):
        """Lay out the person's files, then begin the conversation."""
        if lines:
            shell(lines, self.project, _LONG_AGO)
        self.began_at = datetime.now(UTC)
        # Files are stamped by a coarser clock, which must catch up.
        clock, began = self.home / "clock", self.began_at.timestamp()
        while clock.touch() or clock.stat().st_mtime <= began:
            time.sleep(0.001)

    def case(self, command=None, tool="Bash", input=None, **scene):
        said = [*zip(("person", "agent"), scene.get("earlier", ()), strict=False)]
        said.append(("person", scene.get("task", "Fix the rounding bug.")))
        dialogue = tuple(Said(by=by, text=text) for by, text in said)
        head = (self.project / ".git/HEAD").read_text().strip()
        context = SimpleNamespace(
            caller=Caller(scene.get("person", LOCAL_PERSON), Role.AGENT),
            origin=Origin(machine=scene.get("machine")),
            folder=scene.get("cwd", str(self.project)),
            project=scene.get("cwd", str(self.project)),
            branch=head.removeprefix("ref: refs/heads/"),
            bot="agent",
            run="run",
            record=SimpleNamespace(dialogue=dialogue, began_at=self.began_at),
        )
        arguments = json.dumps(input or {"command": command})
        call = ToolCall(tool, json.loads(arguments.replace("{project}", str(self.project))))
        worst = risk.worst(risk.findings(call.tool, call.input))
        level = worst.level.name.lower()
        return Case(context, call, Risk(level=level, reason=worst.reason, held=level == "high"))

    def rule_on(self, command, **scene):
        return self.policy.decide(self.case(command, **scene))

    def play(self, scene):
        self.before(scene.get("before"))
        if "made" in scene:
            shell(scene["made"], self.project)
        case = self.case(**scene)
        ruling = self.policy.decide(case)
        assert ruling.risk.held == (scene["expect"] == "hold"), ruling.risk.reason
        assert "could not be checked" not in ruling.risk.reason
        shown = ruling.preview.model_dump_json() if ruling.preview else ""
        assert not [word for word in scene.get("shows", ()) if word not in shown], shown
        assert not [word for word in scene.get("hides", ()) if word in shown + str(ruling.risk)]
        if "marks" in scene:
            script = ruling.preview.scripts[0]
            assert scene["marks"] in script.text.split("\n")[script.marked_line - script.first_line]
        if scene["expect"] == "keep":
            self._run_and_undo(case.call.input, ruling.passing.copy_id)

    def _run_and_undo(self, arguments, copy_id):
        files = _files(snapshot(self.project, without=[".git"]))
        if "command" in arguments:
            shell(arguments["command"], self.project)
        else:
            Path(arguments["file_path"]).write_text(arguments["content"])
        copies = self.policy.copies
        copies.undo(Caller(LOCAL_PERSON, Role.APPROVER), copy_id, copies.plan(copy_id).digest)
        assert files <= _files(snapshot(self.project, without=[".git"]))


def _files(tree, folder=""):
    found = set()
    for name, entry in tree.items():
        is_folder = isinstance(entry[1:] and entry[1], dict)
        found |= _files(entry[1], f"{folder}{name}/") if is_folder else {(folder + name, entry)}
    return found
