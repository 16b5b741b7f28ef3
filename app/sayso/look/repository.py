"""The questions that a look puts to git."""

import os
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from sayso.core.credentials import mask_text
from sayso.core.previews import Commit
from sayso.core.text import one_line
from sayso.decider.risk import Checkout
from sayso.look.earlier import EarlierCommands
from sayso.system.git import Git

MAX_COMMITS = 1_000
# Past these, one query of the whole repository is quicker than many narrow ones.
_MAX_PATHSPECS = 50
_MAX_QUERIES = 3
_LATEST_SECOND = 2**35  # A commit may claim any date.

_PATTERNS = "--no-literal-pathspecs"
_STATUS = ("status", "--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules=all")
_PATCH = ("-p", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=all")
_OWNER_AND_NAME = re.compile(r"([^/:]+/[^/:]+?)(?:\.git)?/?$")


class Repository:
    """A working tree. Its methods raise GitFailed and TimeoutError."""

    def __init__(self, root: Path, deadline: float) -> None:
        self.root = root
        self.earlier = EarlierCommands()
        self._git = Git(root, deadline)
        self._queries = 0

    def name_of(self, path: Path | str) -> str:
        return os.fspath(path)[len(os.path.join(self.root, "")) :].replace(os.sep, "/")

    def tracked(self, paths: Sequence[Path]) -> dict[str, bool]:
        """The tracked files at or under these paths, each with whether it is as committed."""
        self._queries += 1
        names = [self.name_of(path) or "." for path in paths]
        if self._queries > _MAX_QUERIES or len(names) > _MAX_PATHSPECS or "." in names:
            return self._all_tracked
        return self._tracked(names)

    def changes(self, folder: Path, pathspecs: Sequence[str] = ()) -> dict[str, str]:
        """Each changed file, with its two status letters: for the index, and the working tree."""
        listed = self._list("-C", str(folder), _PATTERNS, *_STATUS, "--", *pathspecs)
        return {entry[3:]: entry[:2] for entry in listed}

    def indexed(self, folder: Path, pathspecs: Sequence[str]) -> list[str]:
        """The files in the index that match."""
        words = ("ls-files", "-z", "--full-name", "--", *pathspecs)
        return self._list("-C", str(folder), _PATTERNS, *words)

    def untracked(
        self, folder: Path, options: Sequence[str], pathspecs: Sequence[str]
    ) -> list[str]:
        """A folder in the list ends with a slash."""
        query = ("ls-files", "-z", "--others", "--full-name", *options, "--", *pathspecs)
        return self._list("-C", str(folder), _PATTERNS, *query)

    def is_ignored(self, path: Path | str) -> bool:
        query = ("check-ignore", "-q", "--no-index", "--", f"./{self.name_of(path)}")
        return self._git.answer(_PATTERNS, *query) is not None

    def differing(self, old: str, new: str, *options: str) -> list[str]:
        return self._list("diff-tree", "-r", "-z", "--name-only", *options, old, new, "--")

    def differing_from_files(self, commit: str, names: Sequence[str]) -> list[str]:
        """Those of the working files whose content is not as in the commit."""
        options = ("--numstat", "-z", *_PATCH[1:])
        listed = self._list("diff-index", *options, commit, "--", *names)
        return [entry.split("\t", 2)[2] for entry in listed]

    def diff(self, names: Sequence[str], commits: Sequence[str] = ()) -> str:
        """Of the working files against HEAD, or between two commits."""
        query = ("diff-tree", "-r", *commits) if commits else ("diff-index", "HEAD")
        return self._git.answer(query[0], *_PATCH, *query[1:], "--", *names) or ""

    def commit(self, revision: str) -> str | None:
        tips, head = self.earlier.tips, self.earlier.head
        if tips and self.branch in tips:
            head = tips[self.branch] if "@{" not in revision else head
        revision = re.sub(r"^(?:HEAD|@)(?=[~^@]|$)", lambda _: head, revision)
        revision = re.sub(r"^[^~^]+", lambda name: tips.get(name[0], name[0]), revision)
        query = ("rev-parse", "-q", "--verify", "--end-of-options")
        return self._git.answer(*query, f"{revision}^{{commit}}")

    def previous_branch(self) -> str | None:
        return self._git.answer("rev-parse", "--abbrev-ref", "@{-1}")

    def merge_base(self, one: str, other: str) -> str | None:
        return self._git.answer("merge-base", one, other)

    def commits(self, *selection: str) -> list[Commit]:
        """Newest first, and at most MAX_COMMITS. `at` is when each was first written."""
        shape = "--format=%x00%h%x00%at%x00%an%x00%s%x00"
        fields = self._git.run("rev-list", f"-{MAX_COMMITS}", shape, *selection, "--").split("\0")
        return [
            Commit(
                id=short_id,
                at=datetime.fromtimestamp(min(int(at or 0), _LATEST_SECOND), UTC),
                author=one_line(author),
                subject=mask_text(one_line(subject)),
            )
            for short_id, at, author, subject in zip(
                *(fields[n::5] for n in (1, 2, 3, 4)), strict=True
            )
        ]

    def branches(self) -> dict[str, str]:
        """The tip of each local branch."""
        listed = self._git.run(
            "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"
        )
        return dict(line.split(" ") for line in listed.splitlines())

    def stashes(self) -> list[str]:
        """Newest first."""
        return (self._git.answer("rev-list", "--walk-reflogs", "refs/stash", "--") or "").split()

    def worktrees(self) -> list[Path]:
        listed = self._git.run("worktree", "list", "--porcelain").splitlines()
        return [Path(line[9:]) for line in listed if line.startswith("worktree ")]

    def fetched_at(self, remote_branch: str) -> datetime | None:
        """When this repository last heard how a remote branch stands."""
        names = ("FETCH_HEAD", f"logs/refs/remotes/{remote_branch}")
        query = [word for name in names for word in ("--git-path", name)]
        files = (self.root / each for each in self._git.run("rev-parse", *query).splitlines())
        times = [file.stat().st_mtime for file in files if file.exists()]
        return datetime.fromtimestamp(max(times), UTC) if times else None

    @property
    def branch(self) -> str | None:
        return self._checked_out if self.earlier.head == "HEAD" else self.earlier.head

    @cached_property
    def settings(self) -> dict[str, str]:
        entries = (entry.partition("\n") for entry in self._list("config", "-z", "--list"))
        return {key: value for key, _, value in entries}

    @property
    def remote(self) -> str:
        """The one that a plain push goes to."""
        own = f"branch.{self.branch}"
        keys = (f"{own}.pushremote", "remote.pushdefault", f"{own}.remote")
        return next(filter(None, map(self.settings.get, keys)), "origin")

    def destination(self, remote: str, branch: str) -> str:
        """The remote's branch that a push of `branch` changes, if the command names none."""
        source, _, destination = self.settings.get(f"remote.{remote}.push", "").partition(":")
        if destination and source.lstrip("+").removeprefix("refs/heads/") in ("HEAD", branch):
            return destination.removeprefix("refs/heads/")
        if self.settings.get("push.default") in ("upstream", "tracking"):
            return self.settings.get(f"branch.{branch}.merge", branch).removeprefix("refs/heads/")
        return branch

    def checkout(self) -> Checkout:
        remote, branch = self.remote, self.branch
        default = self._git.answer("symbolic-ref", "-q", f"refs/remotes/{remote}/HEAD")
        urls = (url for key, url in self.settings.items() if re.fullmatch(r"remote\..+\.url", key))
        named = tuple(
            found[1] for url in urls if ":" in url and (found := _OWNER_AND_NAME.search(url))
        )
        return Checkout(
            branch=branch,
            pushes_to=branch and f"{remote}/{self.destination(remote, branch)}",
            default_branch=default and default.removeprefix(f"refs/remotes/{remote}/"),
            # With no remote on a server, the folder is taken to bear the repository's name.
            repositories=named or (self.root.name,),
        )

    @cached_property
    def _checked_out(self) -> str | None:
        reference = self._git.answer("symbolic-ref", "-q", "HEAD")
        return reference and reference.removeprefix("refs/heads/")

    @cached_property
    def _all_tracked(self) -> dict[str, bool]:
        return self._tracked([])

    def _tracked(self, names: Sequence[str]) -> dict[str, bool]:
        # Any other letter marks a file whose changes git was told to overlook.
        listed = self._list("ls-files", "-z", "-v", "--", *names)
        tracked = {entry[2:]: entry[0] == "H" for entry in listed}
        changed = self._list(*_STATUS, "--", *names) if tracked else []
        return tracked | {entry[3:]: False for entry in changed}

    def _list(self, *words: str) -> list[str]:
        return self._git.run(*words).split("\0")[:-1]
