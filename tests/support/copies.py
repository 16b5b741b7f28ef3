"""A scratch project whose files and commits are kept, destroyed and put back."""

import os
import stat
import subprocess
from pathlib import Path

from sayso.copies.keeping import Keeper, Limits
from sayso.copies.store import CopyStore
from sayso.copies.undo import Undo
from sayso.core.copies import CallSource, GitLoss, Losses
from tests.support.hubs import Clock

ROOMY = Limits(10**9, 10**9)


def snapshot(folder, without=()):
    """Every path's kind, mode and content."""
    found = {}
    for path in Path(folder).iterdir():
        mode = path.lstat().st_mode
        if stat.S_ISLNK(mode):
            found[path.name] = os.readlink(path)
        elif path.name not in without:
            found[path.name] = mode, snapshot(path) if stat.S_ISDIR(mode) else path.read_bytes()
    return found


class Project:
    def __init__(self, folder):
        self.root = folder / "project"
        self.root.mkdir()
        self.clock = Clock()
        self.store = CopyStore(folder / "copies", self.clock)
        self.source = CallSource(str(self.root), "bot", "run", "rm -rf things")

    def write(self, name, content="text"):
        (path := self.root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def sh(self, script):
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.root.parent)} | {
            f"GIT_{role}_{what}": "test"
            for role in ("AUTHOR", "COMMITTER")
            for what in ("NAME", "EMAIL")
        }
        done = subprocess.run(
            ["sh", "-ec", script], cwd=self.root, env=environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return os.fsdecode(done.stdout).strip()

    def loss(self, kind, name="", commit=None, new_commit=None):
        ids = [self.sh(f"git rev-parse {each}") if each else "" for each in (commit, new_commit)]
        return GitLoss(self.root, kind, name, *ids)

    def losses(self, *lost):
        paths = tuple(self.root / each for each in lost if not isinstance(each, GitLoss))
        return Losses(paths, tuple(each for each in lost if isinstance(each, GitLoss)))

    def keep(self, *lost, limits=ROOMY, seconds=100):
        return Keeper(self.store, limits, seconds).keep(self.losses(*lost), self.source)

    def plan(self, copy):
        return Undo(self.store, copy).plan()

    def steps(self, copy):
        return [(step.action, step.target) for step in self.plan(copy).steps]

    def undo(self, copy):
        undo = Undo(self.store, copy)
        return undo.carry_out(undo.plan().digest)
