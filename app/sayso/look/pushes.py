"""Where a push really goes, and what it adds and erases there as last fetched."""

from dataclasses import dataclass

from sayso.core.copies import GitLoss
from sayso.core.harms import Harm
from sayso.core.previews import Commit
from sayso.decider.risk import Finding, Level
from sayso.decider.risk.actions import Invocation
from sayso.decider.risk.git import is_shared
from sayso.look.commits import change_of, worth_of
from sayso.look.repository import Repository
from sayso.look.stakes import CommitLoss, Stake, Step, Worth
from sayso.look.survey import Survey


@dataclass(frozen=True)
class _Update:
    """What happens to one of the remote's branches."""

    remote: str
    branch: str
    may_erase: bool
    is_known: bool
    """Whether what it erases can be told."""
    old: str | None
    new: str | None
    lost: list[Commit]
    gained: list[Commit]

    @property
    def name(self) -> str:
        return f"{self.remote}/{self.branch}"


def look_at_push(survey: Survey, repository: Repository, run: Invocation, text: Finding) -> Step:
    values = run.values("-o", "--push-option")
    remote, *refs = [word for word in run.operands if word not in values] or [repository.remote]
    updates = [
        _update(repository, run, remote, ref) for ref in _refs(repository, run, remote, refs)
    ]
    checkout, author = repository.checkout(), repository.settings.get("user.name")
    shared = [update for update in updates if is_shared(update.branch, checkout)]
    theirs = [update for update in updates if any(c.author != author for c in update.lost)]

    finding = text
    if text.level is not Level.HIGH and (grave := next(iter(shared or theirs), None)):
        harm = Harm.OVERWRITE_HISTORY if grave.may_erase else Harm.PUSH
        verb = "overwrites history on" if grave.may_erase else "pushes straight to"
        finding = Finding(Level.HIGH, f"{verb} {grave.name}", harm, grave.branch, text.action)
    is_own = updates and not (shared or theirs or run.has("--mirror", "--prune", "--tags"))
    erases = text.harm in (Harm.OVERWRITE_HISTORY, Harm.DESTROY_REMOTE_DATA)
    if is_own and erases and all(_spares_older_work(survey, repository, each) for each in updates):
        finding = text._replace(level=Level.MEDIUM)

    # A push that the text lets pass gets a copy, but does not wait for one.
    worth = Worth.COPY if Level.HIGH in (text.level, finding.level) else Worth.SLIGHT
    losses = [_loss(repository, each, worth) for each in updates if each.lost or each.gained]
    return Step(finding, Stake("push", commits=losses), is_from_disk=True)


def _refs(repository: Repository, run: Invocation, remote: str, named: list[str]) -> list[str]:
    if run.has("--all", "--mirror", "--branches"):
        return list(repository.branches())
    if named or run.has("--tags"):
        return named
    if repository.settings.get("push.default") == "matching":
        tips = repository.branches().items()
        return [n for n, tip in tips if repository.commit(f"{remote}/{n}") not in (None, tip)]
    return [repository.branch] if repository.branch else []


def _update(repository: Repository, run: Invocation, remote: str, ref: str) -> _Update:
    source, colon, branch = ref.lstrip("+").partition(":")
    if source in ("HEAD", "@") and not colon:
        branch = repository.branch or source
    branch = (branch or repository.destination(remote, source)).removeprefix("refs/heads/")
    deletes = run.has("--delete", "-d") or not source
    forces = any(option.startswith(("--force", "--mirror")) for option in run.options)
    may_erase = deletes or forces or run.has_letter("f") or ref.startswith("+")
    old = repository.commit(f"refs/remotes/{remote}/{branch}")
    is_amended = repository.earlier.has_amended and source in ("HEAD", "@", repository.branch)
    new = None if deletes else repository.commit(source + "^" * is_amended)
    gained = repository.commits(new, "--not", old or "--remotes") if new else []
    # A branch that the remote lacked when it was last fetched has nothing there to erase.
    is_first = source in (branch, "HEAD") and f"remote.{remote}.url" in repository.settings
    is_known = bool((old and deletes) or (new and (old or is_first)))
    staying = [new] if new else [f"--exclude={remote}/{branch}", "--remotes"]
    lost = repository.commits(old, "--not", *staying) if old and is_known and may_erase else []
    return _Update(remote, branch, may_erase, is_known, old, new, lost, gained)


def _spares_older_work(survey: Survey, repository: Repository, update: _Update) -> bool:
    # A commit that is amended or rebased keeps its author and its date.
    rewritten = {(commit.author, commit.at) for commit in update.gained}
    if repository.earlier.has_amended:
        rewritten |= {(c.author, c.at) for c in repository.commits("--no-walk", "HEAD")}
    gone = [commit for commit in update.lost if (commit.author, commit.at) not in rewritten]
    return update.is_known and worth_of(survey, gone) is not Worth.ASK


def _loss(repository: Repository, update: _Update, worth: Worth) -> CommitLoss:
    change = change_of(update.name, update.lost, update.gained)
    if not (update.lost and update.old):
        return CommitLoss(change, Worth.NOTHING)
    change = change.model_copy(update={"fetched_at": repository.fetched_at(update.name)})
    kept = GitLoss(repository.root, "remote-branch", update.name, update.old, update.new or "")
    return CommitLoss(change, worth, kept)
