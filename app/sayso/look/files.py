"""Sort the files that would go: committed, rebuilt by a tool, recent, or older work."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sayso.core.text import plural
from sayso.look import rebuilt
from sayso.look.repository import Repository
from sayso.look.stakes import NOT_IN_GIT, UNCOMMITTED, FileLoss, Stake, Worth
from sayso.look.survey import Survey
from sayso.system.git import GitFailed

MAX_COUNTED_FILES = 20_000
_MAX_SNIFFED_FILES = 100
_MAX_OUTPUT_ENTRIES = 500
_OUTPUT_DEPTH = 2


@dataclass(frozen=True)
class _Tree:
    """What git says of the files in one working tree."""

    repository: Repository | None
    tracked: dict[str, bool]

    def name_of(self, path: Path | str) -> str:
        return self.repository.name_of(path) if self.repository else ""

    def tracks_any_in(self, folder: Path) -> bool:
        start = f"{self.name_of(folder)}/"
        return any(name.startswith(start) for name in self.tracked)


def add_files(survey: Survey, stake: Stake, targets: Sequence[Path]) -> Stake:
    """Add to `stake` what has no other copy, at and under these paths."""
    present = [path for path in targets if os.path.lexists(path)]
    stake.targets += present
    try:
        _Sorter(survey, stake).add(present)
    except TimeoutError:
        stake.is_complete = False
    return stake


def file_loss(survey: Survey, path: Path, note: str) -> FileLoss | None:
    """For a file that is known to have no other copy. None if it is gone, or a tool's."""
    try:
        status = path.lstat()
    except OSError:
        return None
    if note == NOT_IN_GIT and rebuilt.is_tool_name(path.name):
        return None
    if rebuilt.is_leftover(path.name) or not stat.S_ISREG(status.st_mode):
        is_link = stat.S_ISLNK(status.st_mode)
        if not is_link and not stat.S_ISREG(status.st_mode):
            return None
        return FileLoss(path, status.st_size, Worth.SLIGHT, "a link" if is_link else note)
    if survey.is_recent(path, status) or any(
        path.is_relative_to(each) for each in survey.duplicated
    ):
        return FileLoss(path, status.st_size, Worth.COPY, note)
    return FileLoss(path, status.st_size, Worth.ASK, note)


class _Sorter:
    def __init__(self, survey: Survey, stake: Stake) -> None:
        self._survey = survey
        self._stake = stake

    def add(self, targets: Sequence[Path]) -> None:
        by_repository: dict[Repository | None, list[Path]] = {}
        for path in targets:
            self._survey.spend()
            if not any(map(rebuilt.is_tool_folder, self._folders_above(path))):
                repository = self._survey.repository_at(path.parent)
                by_repository.setdefault(repository, []).append(path)
        for repository, paths in by_repository.items():
            paths = [
                path for path in paths if not _is_folder(path) or not rebuilt.is_tool_folder(path)
            ]
            outputs = {path: self._output_above(path) for path in paths}
            tree = _tree_of(repository, [outputs[path] or path for path in paths])
            for path, output in outputs.items():
                if (
                    output
                    and not tree.tracks_any_in(output)
                    and self._add_output(tree, output, path)
                ):
                    continue
                if _is_folder(path):
                    self._add_folder(tree, path)
                else:
                    self._add_file(tree, path)

    def _folders_above(self, path: Path) -> list[Path]:
        """Outermost first, leaving out those that hold the project or the home folder."""
        own = (self._survey.project, self._survey.home)
        return [up for up in path.parents if not any(o.is_relative_to(up) for o in own)][::-1]

    def _output_above(self, path: Path) -> Path | None:
        repository = self._survey.repository_at(path.parent)
        above = self._folders_above(path)
        inside = (up for up in above if not repository or repository.root in up.parents)
        return next((up for up in inside if rebuilt.is_output_name_if_ignored(up.name)), None)

    def _add_folder(self, tree: _Tree, top: Path) -> None:
        pending = [(tree, top)]
        while pending:
            tree, folder = pending.pop()
            if folder.name == ".git":
                self._add_history(folder)
                continue
            may_be_output = rebuilt.is_output_name_if_ignored(folder.name)
            if os.path.lexists(folder / ".git"):
                tree = _tree_of(self._survey.repository_at(folder), [folder])
            elif rebuilt.is_tool_folder(folder) or (
                may_be_output
                and not self._survey.project.is_relative_to(folder)
                and not tree.tracks_any_in(folder)
                and self._add_output(tree, folder, folder)
            ):
                continue
            if not os.access(folder, os.R_OK | os.X_OK):  # As a container's data is, but for sudo.
                self._stake.files.append(FileLoss(folder, 0, Worth.ASK, "cannot be read"))
            for entry in self._survey.entries(folder):
                if entry.is_dir(follow_symlinks=False):
                    pending.append((tree, Path(entry.path)))
                elif entry.name != ".git" and not tree.tracked.get(tree.name_of(entry.path)):
                    self._add_file(tree, Path(entry.path))

    def _add_output(self, tree: _Tree, output: Path, target: Path) -> bool:
        """Add what seems a person's own in a folder of build output. False if it is not one."""
        is_ignored = False
        with suppress(GitFailed):
            if tree.repository and tree.repository.root != self._survey.home:
                is_ignored = tree.repository.is_ignored(output)
        is_among_code = tree.repository or self._survey.is_in_project(output)
        if not is_ignored and not (is_among_code and rebuilt.is_output_name(output.name)):
            return False
        is_certain = is_ignored and rebuilt.is_output_name(output.name)
        for path in self._near_the_top(output, target):
            is_on_top = path.parent == output and not is_certain
            if rebuilt.is_never_output(path.name) or (
                is_on_top and rebuilt.is_seldom_output(path.name)
            ):
                self._add_file(tree, path)
        if not is_certain:
            self._stake.files.append(FileLoss(target, 0, Worth.SLIGHT, "build output"))
        return True

    def _near_the_top(self, output: Path, target: Path) -> Iterator[Path]:
        """The files of `target` that are in the folder of output, or one level below."""
        pending = [target]
        for path in pending:
            depth = len(path.parts) - len(output.parts)
            if not _is_folder(path):
                yield from [path] if depth <= _OUTPUT_DEPTH else []
            elif depth < _OUTPUT_DEPTH and len(pending) < _MAX_OUTPUT_ENTRIES:
                pending += [Path(entry.path) for entry in self._survey.entries(path)]

    def _add_file(self, tree: _Tree, path: Path) -> None:
        is_committed = tree.tracked.get(tree.name_of(path))
        note = NOT_IN_GIT if is_committed is None else UNCOMMITTED
        if is_committed or not (loss := file_loss(self._survey, path, note)):
            return
        files = self._stake.files
        if len(files) >= MAX_COUNTED_FILES:
            raise TimeoutError("there are too many files to count")
        may_be_generated = loss.worth is Worth.ASK and len(files) < _MAX_SNIFFED_FILES
        if may_be_generated and note == NOT_IN_GIT and rebuilt.is_generated(path):
            loss = replace(loss, worth=Worth.SLIGHT)
        files.append(loss)

    def _add_history(self, folder: Path) -> None:
        """A `.git` folder. That of the project counts even if every commit is pushed."""
        survey, repository = self._survey, self._survey.repository_at(folder.parent)
        assert repository
        is_own = survey.project.is_relative_to(folder.parent)
        try:
            unpushed = repository.commits("--all", "--not", "--remotes")
        except GitFailed:
            unpushed, is_own = [], True
        if not unpushed and not is_own:
            return
        is_older = any(commit.at.timestamp() < int(survey.began) for commit in unpushed)
        was_there = (folder / "HEAD").exists() and not survey.is_recent(folder, _oldest(folder))
        note = f"{plural(len(unpushed), 'commit')} on no remote" if unpushed else "the repository"
        worth = Worth.ASK if is_older or (is_own and was_there) else Worth.COPY
        self._stake.files.append(FileLoss(folder, size_of(survey, folder)[1], worth, note))


def size_of(survey: Survey, top: Path, max_entries: int = MAX_COUNTED_FILES) -> tuple[int, int]:
    """The entries and bytes at and under a path. It stops counting once past `max_entries`."""
    count, size, pending = 1, 0, [top]
    if not _is_folder(top):
        return count, top.lstat().st_size
    while pending and count <= max_entries:
        for entry in survey.entries(pending.pop()):
            count += 1
            if entry.is_dir(follow_symlinks=False):
                pending.append(Path(entry.path))
            elif count <= max_entries:
                size += entry.stat(follow_symlinks=False).st_size
    return count, size


def _tree_of(repository: Repository | None, paths: Sequence[Path]) -> _Tree:
    """Where git cannot answer, no file counts as committed."""
    with suppress(GitFailed):
        if repository and paths:
            return _Tree(repository, repository.tracked(paths))
    return _Tree(None, {})


def _oldest(folder: Path) -> os.stat_result:
    return min((each.lstat() for each in folder.iterdir()), key=lambda status: status.st_mtime)


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)
