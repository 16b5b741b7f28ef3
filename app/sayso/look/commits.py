"""The commits that would be lost with a branch or a stash."""

from collections.abc import Sequence

from sayso.core.copies import GitLoss
from sayso.core.previews import BranchChange, Commit
from sayso.core.text import one_line
from sayso.decider.risk.paths import is_confidential
from sayso.look.repository import Repository
from sayso.look.stakes import CommitLoss, Stake, Worth
from sayso.look.survey import Survey

MAX_LISTED_COMMITS = 20
_MAX_COMPARED_FILES = 200


def of_branches(
    survey: Survey, repository: Repository, names: Sequence[str | None], moved_to: str | None = None
) -> list[CommitLoss]:
    """What only these branches hold, if they go or move. None stands for a detached HEAD."""
    excluded = [f"--exclude={name}" for name in names if name]
    others = [*excluded, "--branches", "--remotes", "--tags", *filter(None, [moved_to])]
    made = repository.earlier.tips.items()
    others += [commit for name, commit in made if name not in names]
    losses = []
    for name in names:
        tip = repository.commit(f"refs/heads/{name}" if name else "HEAD")
        if not tip or not (lost := repository.commits(tip, "--not", *others)):
            continue
        gained = repository.commits(moved_to, "--not", tip) if moved_to else []
        is_merged = _is_squashed_into(repository, tip, moved_to or "HEAD")
        worth = Worth.SLIGHT if is_merged else worth_of(survey, lost)
        kept = GitLoss(repository.root, "branch", name or "HEAD", tip, moved_to or "")
        losses.append(CommitLoss(change_of(name or "HEAD", lost, gained), worth, kept))
    return losses


def add_stashes(survey: Survey, repository: Repository, stake: Stake, ids: Sequence[str]) -> None:
    for stash in ids:
        lost = repository.commits("--no-walk", stash)
        names = repository.differing(f"{stash}^", stash)[: _MAX_COMPARED_FILES + 1]
        is_comparable = 0 < len(names) <= _MAX_COMPARED_FILES and not repository.commit(
            f"{stash}^3"
        )
        is_applied = is_comparable and not repository.differing_from_files(stash, names)
        worth = Worth.SLIGHT if is_applied else worth_of(survey, lost)
        kept = GitLoss(repository.root, "stash", lost[0].subject, stash)
        stake.commits.append(CommitLoss(change_of("stash", lost, []), worth, kept))
        shown = [name for name in names if not is_confidential(name)]
        if shown and not stake.diff:
            stake.diff = repository.diff(shown, [f"{stash}^", stash])


def worth_of(survey: Survey, lost: Sequence[Commit]) -> Worth:
    # Git counts in whole seconds.
    is_older = any(commit.at.timestamp() + 1 <= survey.began for commit in lost)
    return Worth.ASK if is_older else Worth.COPY


def _is_squashed_into(repository: Repository, tip: str, other: str) -> bool:
    """Whether each file that a branch changed is the same in `other`, as after a squash merge."""
    if not (base := repository.merge_base(tip, other)):
        return False
    changed = set(repository.differing(base, tip))
    is_another = repository.commit(other) != tip
    return bool(changed) and is_another and changed.isdisjoint(repository.differing(tip, other))


def change_of(name: str, lost: Sequence[Commit], gained: Sequence[Commit]) -> BranchChange:
    return BranchChange(
        name=one_line(name) or "a branch",
        lost=tuple(lost[:MAX_LISTED_COMMITS]),
        gained=tuple(gained[:MAX_LISTED_COMMITS]),
        lost_count=len(lost),
        gained_count=len(gained),
    )
