"""Reading the commits and staged changes that a call would lose. The repository is not changed."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from sayso.copies.contents import NewContents
from sayso.copies.manifest import Ref, Repository, Staged
from sayso.core.copies import GitLoss
from sayso.system.git import Git

_SUBMODULE = "160000"
_REF_FOLDERS = {"branch": "refs/heads/", "remote-branch": "refs/remotes/"}


class GitLosses:
    """Those of one repository."""

    def __init__(self, git: Git, losses: Sequence[GitLoss]) -> None:
        self._git = git
        head = git.answer("symbolic-ref", "-q", "HEAD")
        self._refs = [
            Ref(
                loss.kind,
                loss.name,
                self._commit(loss.commit),
                loss.new_commit and self._commit(loss.new_commit),
                is_checked_out=loss.kind == "branch" and head == f"refs/heads/{loss.name}",
            )
            for loss in losses
            if loss.kind != "index"
        ]
        self._moving = {
            path
            for ref in self._refs
            if ref.is_checked_out and ref.new_commit
            for path in self._changed("diff-tree", "-r", ref.commit, ref.new_commit)
        }
        self._staged = self._read_index([loss for loss in losses if loss.kind == "index"])
        self._revisions = self._lost_revisions() if self._refs else ""
        self._blobs = _lines({blob for each in self._staged for blob in _blobs(each)})

    def working_files(self) -> Iterator[tuple[Path, bool]]:
        """The files to keep besides, each with whether it only changes with the branch.

        They are kept as they are on disk, since a checkout would run the repository's filters.
        """
        for each in self._staged:
            path = self._git.repository / each.path
            if each.path in self._moving:
                yield path, True
            elif not each.versions and not os.path.lexists(path):
                yield path, False  # Its deletion is staged.

    def size(self) -> int:
        """About how many bytes the objects take."""
        wanted = self._revisions + self._blobs
        usage = ("rev-list", "--objects", "--disk-usage", "--stdin")
        return int(self._git.run(*usage, stdin=wanted)) if wanted else 0

    def keep(self, contents: NewContents) -> Repository:
        packs = []
        for wanted, options in ((self._revisions, ["--revs"]), (self._blobs, [])):
            if wanted:
                with open(pack := contents.folder / "pack", "wb") as file:
                    self._git.run(
                        "pack-objects", "-q", "--stdout", *options, stdin=wanted, stdout=file
                    )
                packs.append(contents.add(pack)[0])
        return Repository(str(self._git.repository), self._refs, self._staged, packs)

    def _commit(self, name: str) -> str:
        words = ("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
        return self._git.run(*words).strip()

    def _read_index(self, losses: list[GitLoss]) -> list[Staged]:
        staged = {path for loss in losses for path in loss.paths}
        if losses:
            base = self._git.answer("rev-parse", "-q", "--verify", "HEAD") or self._empty_tree()
            staged |= self._changed("diff-index", "--cached", "--ita-invisible-in-index", base)
        if not (paths := staged | self._moving):
            return []
        index = read_index(self._git, paths)
        return [Staged(path, index[path], with_branch=path not in staged) for path in sorted(paths)]

    def _changed(self, command: str, *words: str) -> set[str]:
        listed = self._git.run(command, "-z", "--name-only", "--no-renames", *words, "--")
        return set(filter(None, listed.split("\0")))

    def _empty_tree(self) -> str:
        return self._git.run("hash-object", "-t", "tree", "--stdin").strip()

    def _lost_revisions(self) -> str:
        """The lost tips, less what the branches and tags that remain will still reach."""
        lost = {_REF_FOLDERS[ref.kind] + ref.name for ref in self._refs if ref.kind != "stash"}
        form = "--format=%(objectname) %(refname) %(symref)"
        listed = self._git.run("for-each-ref", form, *_REF_FOLDERS.values(), "refs/tags/")
        remaining = {ref.new_commit for ref in self._refs if ref.new_commit}
        for line in filter(None, listed.split("\n")):
            tip, name, points_to = line.split(" ")
            if name not in lost and not points_to:
                remaining.add(tip)
        return _lines({ref.commit for ref in self._refs} | {f"^{tip}" for tip in remaining})


def read_index(git: Git, paths: Collection[str]) -> defaultdict[str, list[str]]:
    """The versions that the index has of each of the paths."""
    versions = defaultdict(list)
    for line in git.run("ls-files", "-z", "--stage").split("\0"):
        version, _, path = line.partition("\t")
        if path in paths:
            versions[path].append(version)
    return versions


def _blobs(staged: Staged) -> list[str]:
    return [each.split()[1] for each in staged.versions if not each.startswith(_SUBMODULE)]


def _lines(words: Collection[str]) -> str:
    return "".join(f"{word}\n" for word in sorted(words))
