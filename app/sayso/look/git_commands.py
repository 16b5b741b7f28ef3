"""What a reset, checkout, restore, clean or the removal of a branch, stash or worktree loses."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from sayso.core.copies import GitLoss
from sayso.decider.risk.actions import Invocation
from sayso.decider.risk.git import subcommand_of
from sayso.look import commits
from sayso.look.file_commands import stake_of_transfer
from sayso.look.files import add_files, file_loss
from sayso.look.listings import filtered
from sayso.look.repository import Repository
from sayso.look.stakes import NOT_IN_GIT, UNCOMMITTED, Stake, Worth
from sayso.look.survey import Survey, real

_NEW_BRANCH = ("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")
_RESET_BRANCH = ("-B", "-C", "--force-create")
_UNKNOWN = re.compile(r"[$`]|\{\}")


class GitCommand:
    """One git subcommand, in the repository that it would run in."""

    def __init__(
        self, survey: Survey, repository: Repository, folder: Path, run: Invocation
    ) -> None:
        self._survey = survey
        self._repository = repository
        self._earlier = repository.earlier
        self._folder = folder
        self._run = run
        self._is_forced = run.has_letter("f") or run.has("--force", "--discard-changes")

    def stake(self) -> Stake | None:
        """None if it is of a kind that loses nothing, or what it loses is not known."""
        run = self._run
        first = run.operands[0] if run.operands else ""
        match run.program:
            case "reset" | "checkout" | "restore" | "clean" if self._earlier.is_unsettled:
                return None
            case "reset" if run.has("--hard"):
                return self._reset(first or "HEAD")
            case "read-tree" if run.has("--reset") and run.has("-u"):
                return self._discard(self._changes())
            case "checkout" | "switch":
                return self._checkout()
            case "restore" if run.has("--worktree") or run.has_letter("W") or not self._is_staged():
                source = run.values("-s", "--source")
                paths = [word for word in run.operands if word not in source]
                return self._restore(paths, from_index=not source and not self._is_staged())
            case "checkout-index" if self._is_forced:
                return self._restore(run.operands or ["."], from_index=True)
            case "rm" if self._is_forced and not run.has("--cached"):
                return self._remove(run.operands)
            case "clean":
                return self._clean()
            case "merge" | "rebase" | "cherry-pick" | "revert" if run.has("--abort", "--skip"):
                return self._discard(self._changes()).at_most(Worth.SLIGHT)
            case "stash" if first in ("drop", "clear"):
                return self._drop_stashes(first)
            case "update-ref" if run.has("-d") and first.startswith("refs/heads/"):
                names = [first.removeprefix("refs/heads/")]
                return Stake(
                    "delete", commits=commits.of_branches(self._survey, self._repository, names)
                )
            case "mv" if self._is_forced:
                return stake_of_transfer(self._survey, run)
            case "tag" if first and not run.options:
                self._note_created(first, [*run.operands, "HEAD"][1])
            case "branch":
                return self._branch()
            case "worktree" if first == "remove":
                return self._remove_worktree(run.operands[-1])
            case "submodule" if first == "deinit" and self._is_forced:
                named = (self._survey.paths(word, run.place) or () for word in run.operands[1:])
                return add_files(self._survey, Stake("delete"), list(chain(*named)))
        self._earlier.note(run)
        return None

    def _note_created(self, name: str, revision: str) -> None:
        if commit := self._repository.commit(revision):
            self._earlier.tips[name] = commit

    def _is_staged(self) -> bool:
        return self._run.has("--staged") or self._run.has_letter("S")

    def _changes(self, pathspecs: Sequence[str] = ()) -> dict[str, str]:
        return self._repository.changes(self._folder, pathspecs)

    def _discard(self, changes: dict[str, str], untracked: Iterable[str] = ()) -> Stake:
        stake, root = Stake("discard"), self._repository.root
        notes = dict.fromkeys(untracked, NOT_IN_GIT) | dict.fromkeys(changes, UNCOMMITTED)
        for name, note in notes.items():
            if loss := file_loss(self._survey, root / name, note):
                stake.files.append(loss)
                stake.targets.append(loss.path)
        if stake.files and any(status[0] not in " U" for status in changes.values()):
            stake.index = GitLoss(root, "index")
        return stake.at_most(Worth.SLIGHT) if self._earlier.has_saved_changes else stake

    def _remove(self, pathspecs: Sequence[str]) -> Stake | None:
        """Unchanged files lose nothing, but an undo of the rest should bring them back too."""
        if (stake := self._restore(pathspecs, from_index=False)) and stake.files:
            root, names = self._repository.root, self._repository.indexed(self._folder, pathspecs)
            stake.index = GitLoss(root, "index", paths=tuple(names))
            stake.targets += [root / name for name in names]
        return stake

    def _in_the_way(self, commit: str | None) -> list[str]:
        """The untracked files that checking out a commit by force would replace."""
        head = self._repository.commit("HEAD")
        if not commit or not head or commit == head:
            return []
        added = self._repository.differing(head, commit, "--diff-filter=A")
        return [name for name in added if os.path.lexists(self._repository.root / name)]

    def _reset(self, revision: str) -> Stake:
        repository = self._repository
        if revision == "HEAD":
            return self._discard(self._changes(), self._added())
        commit = repository.commit(revision)
        in_the_way = self._in_the_way(commit) if self._earlier.head == "HEAD" else []
        stake = self._discard(self._changes(), [*in_the_way, *self._added()])
        stake.commits += commits.of_branches(self._survey, repository, [repository.branch], commit)
        if commit and repository.branch:
            self._earlier.tips[repository.branch] = commit
        return stake

    def _added(self) -> list[str]:
        """The untracked files that the call has staged by now."""
        return self._untracked() if self._earlier.has_added_all else []

    def _untracked(self) -> list[str]:
        return self._repository.untracked(self._repository.root, ["--exclude-standard"], ())

    def _checkout(self) -> Stake | None:
        run, repository = self._run, self._repository
        created = run.values(*_NEW_BRANCH)
        dashes = run.args.index("--") if "--" in run.args else len(run.args)
        words = [w for w in run.args[:dashes] if not w.startswith("-") and w not in created]
        paths = list(run.args[dashes + 1 :])
        if "-" in run.args and (previous := repository.previous_branch()):
            words = [previous]
        if words and _UNKNOWN.search(words[0]) and not self._is_forced:
            return None
        commit = repository.commit(words[0]) if words else None
        is_revision = bool(commit or created or paths or run.program == "switch")
        if paths := [*words[is_revision:], *paths]:
            return self._restore(paths, from_index=not (words and is_revision), source=commit)
        stake = Stake("discard")
        if self._is_forced:
            stake = self._discard(self._changes(), self._in_the_way(commit))
        if run.has(*_RESET_BRANCH) and created:
            start = commit or (None if words else repository.commit("HEAD"))
            stake.commits += commits.of_branches(self._survey, repository, created[:1], start)
        if created and not run.has("--orphan"):
            self._note_created(created[0], words[0] if words else "HEAD")
        if created or commit:
            self._earlier.head = [*created, *words][0]
        return stake

    def _restore(
        self, pathspecs: Sequence[str], *, from_index: bool, source: str | None = None
    ) -> Stake | None:
        if any(map(_UNKNOWN.search, pathspecs)):
            feeders = (subcommand_of(each) for each in self._run.feeders)
            if not any(each and each.program in ("diff", "status", "ls-files") for each in feeders):
                return None
            pathspecs = [":/"]  # As in `git checkout -- $(git diff --name-only)`.
        changes = self._changes(pathspecs) if pathspecs else {}
        if from_index and not self._earlier.has_unstaged:
            changes = {
                name: f" {status[1]}" for name, status in changes.items() if status[1] != " "
            }
        in_the_way = set(self._in_the_way(source))
        named = self._repository.untracked(self._folder, (), pathspecs) if in_the_way else []
        return self._discard(changes, in_the_way.intersection(named))

    def _clean(self) -> Stake | None:
        run, repository = self._run, self._repository
        if not self._is_forced and repository.settings.get("clean.requireforce") != "false":
            return None
        excluded = run.values("-e", "--exclude")
        paths = [word for word in run.operands if word not in excluded]
        if any(map(_UNKNOWN.search, paths)):
            return None
        letters = "".join(arg for arg in run.args if re.fullmatch(r"-[dfqxXi]+", arg))
        options = [f"--exclude={pattern}" for pattern in excluded]
        options += ["--exclude-standard"] * ("x" not in letters) + ["--ignored"] * ("X" in letters)
        names = repository.untracked(self._folder, [*options, "--directory"], paths)
        folders = [name for name in names if name.endswith("/")]
        names = [name for name in names if not name.endswith("/")]
        is_inside = any(self._folder.is_relative_to(repository.root / name) for name in folders)
        if folders and ("d" in letters or paths or is_inside):
            if ("x" in letters or "X" in letters) and not (excluded or paths or is_inside):
                names += folders
            else:  # Some of the files in them stay.
                names = repository.untracked(self._folder, options, paths)
        targets = [repository.root / name for name in names]
        if letters.count("f") + run.args.count("--force") < 2:
            targets = [path for path in targets if not os.path.lexists(path / ".git")]
        stake = add_files(self._survey, Stake("delete"), targets)
        is_saved = self._earlier.has_saved_untracked and "x" not in letters.lower()
        return stake.at_most(Worth.SLIGHT) if is_saved else stake

    def _drop_stashes(self, verb: str) -> Stake | None:
        repository = self._repository
        named = re.fullmatch(r"(?:stash@\{)?(\d{1,6})\}?", [*self._run.operands, "0"][1])
        if named is None:
            return None
        index, is_just_made = int(named[1]), self._earlier.has_stashed
        stake = Stake("discard")
        if is_just_made and (verb == "clear" or index == 0):
            untracked = self._untracked() if self._earlier.has_saved_untracked else []
            self._earlier.forget_stash()
            stake = self._discard(self._changes(), untracked)
        index -= is_just_made
        gone = self._earlier.dropped_stashes
        stashes = [stash for stash in repository.stashes() if stash not in gone]
        dropped = stashes if verb == "clear" else stashes[index : index + 1] if index >= 0 else []
        gone += dropped
        commits.add_stashes(self._survey, repository, stake, dropped)
        return stake

    def _branch(self) -> Stake | None:
        run, repository = self._run, self._repository
        deletes = run.has_letter("d") or run.has("--delete")
        if run.has_letter("r") or run.has("--remotes"):
            return None
        if run.has_letter("D") or (deletes and self._is_forced):
            if (names := self._named_branches()) is None:
                return None
            return Stake("delete", commits=commits.of_branches(self._survey, repository, names))
        if run.operands and not run.options:
            self._note_created(run.operands[0], [*run.operands, "HEAD"][1])
        if not run.operands or not (self._is_forced or run.has_letter("M")):
            return None
        if run.has_letter("mM"):
            name, revision = run.operands[-1], ["HEAD", *run.operands][-2]
        else:
            name, revision = run.operands[0], [*run.operands, "HEAD"][1]
        lost = commits.of_branches(self._survey, repository, [name], repository.commit(revision))
        return Stake("discard", commits=lost)

    def _named_branches(self) -> list[str] | None:
        run = self._run
        if not any(map(_UNKNOWN.search, run.operands)):
            return run.operands
        lister = subcommand_of(run.feeders[-1]) if run.feeders else None
        if lister is None or lister.program not in ("branch", "for-each-ref"):
            return None
        if lister.has("--merged"):
            return []
        names = [name for name in self._repository.branches() if name != self._repository.branch]
        for each in run.feeders if not lister.has_letter("v") else ():
            names = filtered(names, each)
        return names

    def _remove_worktree(self, word: str) -> Stake | None:
        if (paths := self._survey.paths(word, self._run.place)) is None:
            return None
        known = list(map(real, self._repository.worktrees()[1:]))
        matching = [path for path in known if path in map(real, paths)]
        matching = matching or [path for path in known if path.name == word]
        stake = add_files(self._survey, Stake("delete"), matching)
        worktree = self._survey.repository_at(matching[0]) if matching else None
        if worktree and stake.files and not self._is_forced:
            # Git refuses if anything is changed or untracked, but it deletes what is ignored.
            unclean = worktree.untracked(worktree.root, ["--exclude-standard", "--directory"], ())
            if unclean or worktree.changes(worktree.root):
                return Stake("delete")
        if worktree and worktree.branch is None:
            stake.commits += commits.of_branches(self._survey, worktree, [None])
        return stake
