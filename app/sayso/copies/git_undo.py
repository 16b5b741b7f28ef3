"""Putting back branches, stashes and staged changes. Nothing is ever pushed."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from sayso.copies.contents import Contents
from sayso.copies.git_keeping import read_index
from sayso.copies.manifest import Ref, Repository, Staged
from sayso.core.copies import GitLoss, UndoAction, UndoStep
from sayso.core.text import one_line, plural, storable
from sayso.system.git import Git, GitFailed

_REASON = "sayso undo"


@dataclass(frozen=True)
class GitStep:
    shown: UndoStep
    take: Callable[[], object] = lambda: None
    loss: GitLoss | None = None  # What it overwrites.


class GitUndo:
    """The plan for one repository."""

    def __init__(self, kept: Repository, contents: Contents, deadline: float) -> None:
        self.moves_checkout = False  # Whether the branch that is checked out goes back.
        self._kept = kept
        self._contents = contents
        self._git = Git(Path(kept.path), deadline)
        try:
            self._check_usable()
            # Stashes are kept newest first. The refs go last: until a branch has moved, an undo
            # that is run again still knows that its files must follow.
            refs = [step for ref in reversed(kept.refs) if (step := self._ref_step(ref))]
            self.steps = [*self._index_steps(), *refs]
        except GitFailed as error:
            self.moves_checkout = False
            self.steps = [GitStep(_step(UndoAction.SKIP, f"git in {kept.path}", str(error)))]

    @property
    def path(self) -> str:
        return self._kept.path

    def add_objects(self) -> None:
        """Give the repository the kept objects, which changes nothing that a person sees."""
        if all(step.shown.action is UndoAction.SKIP for step in self.steps):
            return
        for pack in self._kept.packs:
            with self._contents.path(pack).open("rb") as file:
                self._git.run("unpack-objects", "-q", stdin=file)

    def restore(self, *, has_failed: bool) -> Iterator[UndoStep]:
        """Take the steps, and yield a skip for each one that fails."""
        for step in self.steps:
            try:
                if has_failed and step.loss:  # A branch must not move without its files and index.
                    raise GitFailed("an earlier step failed")
                step.take()
            except GitFailed as error:
                has_failed = True
                yield _step(UndoAction.SKIP, step.shown.target, str(error))

    def _check_usable(self) -> None:
        path = self._kept.path
        top = self._git.answer("rev-parse", "--show-toplevel")
        if not top or Path(top) != Path(path) or os.path.realpath(path) != path:
            raise GitFailed("the repository is no longer there")
        if not all(map(self._contents.is_intact, self._kept.packs)):
            raise GitFailed("its copy is damaged")

    def _ref_step(self, ref: Ref) -> GitStep | None:
        if ref.kind == "stash":
            return self._stash_step(ref)
        if ref.kind == "remote-branch":
            # As last fetched, it may look unchanged though the remote has lost the commits.
            note = f"the commits that {ref.name} had; nothing is pushed"
            return self._new_branch(ref, note)
        if ref.name in ("", "HEAD"):
            return self._new_branch(ref, "the commits that were on no branch")
        name = f"refs/heads/{ref.name}"
        tip = self._tip(name)
        if tip == ref.commit:
            return None
        if tip is None and self._is_free(name):
            shown = _step(UndoAction.CREATE, f"branch {ref.name}", f"at {ref.commit[:7]}")
            return GitStep(shown, partial(self._set, name, ref.commit, ""))
        worktrees = self._git.run("worktree", "list", "--porcelain").split("\n")
        is_here = self._git.answer("symbolic-ref", "-q", "HEAD") == name
        can_move = ref.is_checked_out if is_here else f"branch {name}" not in worktrees
        if tip != ref.new_commit or not can_move:
            return self._new_branch(ref, f"{ref.name} has changed since, and stays as it is")
        self.moves_checkout |= is_here
        note = f"from {tip[:7]} back to {ref.commit[:7]}"
        return GitStep(
            _step(UndoAction.OVERWRITE, f"branch {ref.name}", note),
            partial(self._set, name, ref.commit, tip),
            GitLoss(self._git.repository, "branch", ref.name, tip, ref.commit),
        )

    def _stash_step(self, ref: Ref) -> GitStep | None:
        stashes = self._git.answer("rev-list", "--walk-reflogs", "refs/stash", "--") or ""
        if ref.commit in stashes.split():
            return None
        shown = _step(UndoAction.CREATE, f"stash {ref.name or ref.commit[:7]}")
        return GitStep(shown, partial(self._set, "refs/stash", ref.commit, reason=ref.name))

    def _new_branch(self, ref: Ref, note: str) -> GitStep | None:
        base = f"restored-{(ref.name or 'HEAD').replace('/', '-')}"
        for name in (base if number == 1 else f"{base}-{number}" for number in count(1)):
            if (tip := self._tip(f"refs/heads/{name}")) in (None, ref.commit):
                break
        create = partial(self._set, f"refs/heads/{name}", ref.commit, "")
        return None if tip else GitStep(_step(UndoAction.CREATE, f"branch {name}", note), create)

    def _index_steps(self) -> list[GitStep]:
        wanted = [each for each in self._kept.staged if self.moves_checkout or not each.with_branch]
        index = read_index(self._git, {each.path for each in wanted}) if wanted else {}
        if not (changed := [each for each in wanted if index[each.path] != each.versions]):
            return []
        shown = _step(UndoAction.OVERWRITE, "git's index", plural(len(changed), "file"))
        loss = GitLoss(self._git.repository, "index", paths=tuple(each.path for each in changed))
        return [GitStep(shown, partial(self._stage, changed), loss)]

    def _stage(self, changed: list[Staged]) -> None:
        no_object = "0" * len(self._git.run("hash-object", "--stdin").strip())
        # Mode 0 takes a path out, with every side of a conflict.
        lines = [f"0 {no_object} 0\t{each.path}\0" for each in changed]
        lines += [f"{version}\t{each.path}\0" for each in changed for version in each.versions]
        self._git.run("update-index", "-z", "--index-info", stdin="".join(lines))

    def _set(self, name: str, commit: str, *expected: str, reason: str = "") -> None:
        # The pack leaves out what other branches held, and those may have gone since.
        self._git.run("rev-list", "--objects", "--quiet", commit, "--not", "--all", "--")
        options = ("--no-deref", "--create-reflog", "-m", reason or _REASON)
        self._git.run("update-ref", *options, name, commit, *expected)

    def _is_free(self, name: str) -> bool:
        """Git cannot have both a branch `a` and a branch `a/b`."""
        others = self._git.run("for-each-ref", "--format=%(refname)/", "refs/heads/").split()
        return not any(each.startswith(f"{name}/") or name.startswith(each) for each in others)

    def _tip(self, name: str) -> str | None:
        return self._git.answer("rev-parse", "-q", "--verify", name)


def _step(action: UndoAction, target: str, note: str = "") -> UndoStep:
    return UndoStep(action=action, target=one_line(storable(target), 300), note=storable(note))
