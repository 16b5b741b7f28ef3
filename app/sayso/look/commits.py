"""The commits that would be lost with a branch or a stash, or erased by a push."""

from collections.abc import Sequence
from dataclasses import replace

from sayso.core.copies import GitLoss
from sayso.core.harms import Harm
from sayso.core.previews import BranchChange, Commit
from sayso.core.text import one_line, plural
from sayso.decider.risk import Finding, Level
from sayso.decider.risk.actions import Invocation
from sayso.decider.risk.git import is_shared
from sayso.decider.risk.paths import is_confidential
from sayso.look.repository import Repository
from sayso.look.stakes import CommitLoss, Stake, Step, Worth
from sayso.look.survey import Survey

MAX_LISTED_COMMITS = 20
_MAX_COMPARED_FILES = 200


def of_branches(
    survey: Survey, repository: Repository, names: Sequence[str | None], moved_to: str | None = None
) -> list[CommitLoss]:
    """What only these branches hold, if they go or move. None stands for a detached HEAD."""
    excluded = [f"--exclude={name}" for name in names if name]
    others = [*excluded, "--branches", "--remotes", "--tags", *filter(None, [moved_to])]
    made = repository.created.items()
    others += [commit for name, commit in made if name not in names]
    losses = []
    for name in names:
        tip = repository.commit(f"refs/heads/{name}" if name else "HEAD")
        if not tip or not (lost := repository.commits(tip, "--not", *others)):
            continue
        gained = repository.commits(moved_to, "--not", tip) if moved_to else []
        is_merged = _is_squashed_into(repository, tip, moved_to or "HEAD")
        worth = Worth.SLIGHT if is_merged else _worth_of(survey, lost)
        kept = GitLoss(repository.root, "branch", name or "HEAD", tip, moved_to or "")
        losses.append(CommitLoss(_change(name or "HEAD", lost, gained), worth, kept))
    return losses


def add_stashes(survey: Survey, repository: Repository, stake: Stake, ids: Sequence[str]) -> None:
    for stash in ids:
        lost = repository.commits("--no-walk", stash)
        names = repository.differing(f"{stash}^", stash)[: _MAX_COMPARED_FILES + 1]
        is_comparable = 0 < len(names) <= _MAX_COMPARED_FILES and not repository.commit(
            f"{stash}^3"
        )
        is_applied = is_comparable and not repository.differing_from_files(stash, names)
        worth = Worth.SLIGHT if is_applied else _worth_of(survey, lost)
        kept = GitLoss(repository.root, "stash", lost[0].subject, stash)
        stake.commits.append(CommitLoss(_change("stash", lost, []), worth, kept))
        shown = [name for name in names if not is_confidential(name)]
        if shown and not stake.diff:
            stake.diff = repository.diff(shown, [f"{stash}^", stash])


def look_at_push(survey: Survey, repository: Repository, run: Invocation, text: Finding) -> Step:
    """Where a push really goes, and what it adds and erases there as last fetched."""
    values = run.values("-o", "--push-option")
    remote, *refs = [word for word in run.operands if word not in values] or [repository.remote]
    if run.has("--all", "--mirror", "--branches"):
        refs = list(repository.branches())
    elif not refs and repository.branch and not run.has("--tags"):
        refs = [repository.branch]
    checkout, stake, finding = repository.checkout(), Stake("push"), text
    forces = any(option.startswith("--force") for option in run.options) or run.has_letter("f")
    is_all_own = bool(refs) and not run.has("--mirror", "--prune", "--tags")
    for ref in refs:
        source, colon, branch = ref.lstrip("+").partition(":")
        if source in ("HEAD", "@") and not colon:
            branch = repository.branch or source
        branch = (branch or repository.destination(remote, source)).removeprefix("refs/heads/")
        deletes = run.has("--delete", "-d") or not source
        erases = forces or deletes or ref.startswith("+") or run.has("--mirror")
        name = f"{remote}/{branch}"
        old = repository.commit(f"refs/remotes/{name}")
        new = None if deletes else repository.commit(source)
        is_own = old is not None and not is_shared(branch, checkout) and bool(new or deletes)
        if is_shared(branch, checkout) and finding.level is not Level.HIGH:
            harm, verb = (
                (Harm.OVERWRITE_HISTORY, "overwrites history on")
                if erases
                else (Harm.PUSH, "pushes straight to")
            )
            finding = Finding(Level.HIGH, f"{verb} {name}", harm, branch, text.action)
        if not (new or (old and deletes)):
            is_all_own = False
            continue
        gained = repository.commits(new, "--not", old or "--remotes") if new else []
        rest = [new] if new else [f"--exclude={name}", "--remotes"]
        lost = repository.commits(old, "--not", *rest) if old and erases else []
        author = repository.settings.get("user.name")
        if any(commit.author != author for commit in lost) and finding.level is not Level.HIGH:
            reason = f"erases {plural(len(lost), 'commit')} on {name}, with other people's work"
            finding = Finding(Level.HIGH, reason, Harm.OVERWRITE_HISTORY, branch, text.action)
        # A commit that is amended or rebased keeps its author and its date.
        rewritten = {(commit.author, commit.at) for commit in gained}
        gone = [commit for commit in lost if (commit.author, commit.at) not in rewritten]
        is_mine = all(commit.author == author for commit in lost)
        is_all_own &= is_own and is_mine and _worth_of(survey, gone) is not Worth.ASK
        change = _change(name, lost, gained)
        if lost and old:
            change = change.model_copy(update={"fetched_at": repository.fetched_at(name)})
            kept = GitLoss(repository.root, "remote-branch", name, old, new or "")
            stake.commits.append(CommitLoss(change, Worth.COPY, kept))
        elif gained:
            stake.commits.append(CommitLoss(change, Worth.NOTHING))
    if is_all_own and text.harm in (Harm.OVERWRITE_HISTORY, Harm.DESTROY_REMOTE_DATA):
        finding = text._replace(level=Level.MEDIUM)
    elif finding.level is not Level.HIGH:  # A copy is welcome, but the push does not wait on one.
        stake.commits = [replace(c, worth=min(c.worth, Worth.SLIGHT)) for c in stake.commits]
    return Step(finding, stake, is_from_disk=True)


def _worth_of(survey: Survey, lost: Sequence[Commit]) -> Worth:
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


def _change(name: str, lost: Sequence[Commit], gained: Sequence[Commit]) -> BranchChange:
    return BranchChange(
        name=one_line(name) or "a branch",
        lost=tuple(lost[:MAX_LISTED_COMMITS]),
        gained=tuple(gained[:MAX_LISTED_COMMITS]),
        lost_count=len(lost),
        gained_count=len(gained),
    )
