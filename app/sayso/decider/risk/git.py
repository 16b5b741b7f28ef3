"""Judge git, whose danger lies in options more than in verbs."""

import re
from dataclasses import replace

from sayso.core.harms import Harm
from sayso.decider.risk.actions import Invocation
from sayso.decider.risk.checkout import Checkout, Checkouts
from sayso.decider.risk.finding import READS, REHEARSES, Finding, Level, high, medium
from sayso.decider.risk.paths import is_confidential, resolve
from sayso.decider.risk.vocabulary import PRODUCTION, terms, words_of

_GLOBAL_OPTIONS = terms("-C -c --git-dir --work-tree --namespace")
_PUSH_OPTIONS = ("-o", "--push-option", "--repo", "--receive-pack", "--exec")
_READING = terms("""status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list
    describe shortlog cat-file fetch merge-base show-ref for-each-ref help version fsck""")
_SHARED_BRANCHES = terms("main master trunk develop release stable") | PRODUCTION
_VERSION = re.compile(
    r"(?:\S+@|[\w-]+-v)\d+\.\d+\.\d|v?\d+(?:\.\d+)+(?:$|[-.+]?(?:a|b|rc|alpha|beta|pre|dev|\d))|v\d+$|refs/tags/"
)
_EVERYTHING = terms(". :/ * ./")
_CHANGES_REPOSITORY = medium("changes the local repository")


def subcommand_of(git: Invocation) -> Invocation | None:
    """`git -C app push origin` as the program `push`, run in `app`."""
    if git.program.startswith("git-"):
        return replace(git, program=git.program.removeprefix("git-"))
    words = git.after_options(_GLOBAL_OPTIONS) if git.program == "git" else ()
    if not words:
        return None
    folder = git.place.folder
    for moved in replace(git, args=git.args[: -len(words)]).values("-C"):
        folder = resolve(moved, folder)
    return replace(git, program=words[0], args=words[1:], place=replace(git.place, folder=folder))


def judge_git(git: Invocation, checkouts: Checkouts) -> Finding:
    run = subcommand_of(git)
    if run is None or run.program in _READING:
        return READS
    if run.has("--dry-run", "--help") or (run.program in ("push", "clean") and run.has_letter("n")):
        return REHEARSES
    if run.program == "push":
        return _push(run, checkouts.at(run.place))
    if branch := _switches_to(run):
        checkouts.switch(run.place, branch)
    return _loss(run) or _CHANGES_REPOSITORY


def _switches_to(run: Invocation) -> str | None:
    """The branch that a checkout or a switch leaves current, where that is no file's name."""
    if run.program not in ("checkout", "switch") or "--" in run.args:
        return None
    created = run.values("-b", "-B", "-c", "-C", "--create", "--orphan")
    named = created or run.operands
    is_branch = len(named) == 1 and (created or not re.search(r"\.[A-Za-z]+$|^\.|/$", named[0]))
    return named[0] if is_branch else None


def _push(run: Invocation, checkout: Checkout) -> Finding:
    values = run.values(*_PUSH_OPTIONS)
    usual_remote, _, usual_branch = (checkout.pushes_to or "").partition("/")
    remote, *refs = [arg for arg in run.operands if arg not in values] or [usual_remote]
    branches = [_destination(ref, checkout) for ref in refs]
    if run.has("--all", "--branches"):
        branches = [checkout.default_branch or "main"]
    elif not refs and not run.has("--tags"):
        branches = list(filter(None, [usual_branch or checkout.branch]))
    shared = [name for name in branches if is_shared(name, checkout) and not _VERSION.match(name)]
    tags = [name for name in branches if _VERSION.match(name) and name != checkout.branch]
    branch = next(iter(shared or tags or branches), "")
    where = "/".join(filter(None, (remote, branch))) or "the remote"

    is_forced = run.has("--force", "--mirror") or run.has_letter("f")
    is_forced = is_forced or any(ref.startswith("+") for ref in refs)
    if is_forced or (run.has("--force-with-lease") and (shared or tags)):
        return high(f"overwrites history on {where}", Harm.OVERWRITE_HISTORY, branch)
    if run.has("--delete", "-d", "--prune") or any(ref.startswith(":") for ref in refs):
        return high(f"deletes {where}", Harm.DESTROY_REMOTE_DATA, branch)
    if remote in ("heroku", "dokku") or not PRODUCTION.isdisjoint([*words_of(remote), *branches]):
        return high(f"deploys by pushing to {where}", Harm.DEPLOY, where)
    if tags or run.has("--tags", "--follow-tags"):
        reason = f"publishes a release tag to {remote or 'the remote'}"
        return high(reason, Harm.RELEASE, next(iter(tags), ""))
    if shared:
        is_usual = remote in ("", "origin", usual_remote)
        target = " and ".join(shared) if is_usual else where
        return high(f"pushes straight to {where}", Harm.PUSH, target)
    return medium(f"pushes commits to {where}")


def _destination(ref: str, checkout: Checkout) -> str:
    name = ref.rpartition(":")[2].lstrip("+").removeprefix("refs/heads/")
    is_current = name in ("HEAD", "@") or "--show-current" in name or "--abbrev-ref" in name
    return checkout.branch or name if is_current else name


def is_shared(branch: str, checkout: Checkout | None = None) -> bool:
    """Whether others build on the branch, going by its name and the remote's default."""
    name = branch.removeprefix("refs/heads/")
    is_default = checkout is not None and name == checkout.default_branch
    # `release/2.x` is a line that others build on; `release/v2.1.3` proposes one release.
    is_proposal = "/" in name and re.search(r"\d\.\d+\.\d", name)
    return is_default or (name.partition("/")[0] in _SHARED_BRANCHES and not is_proposal)


def _loss(run: Invocation) -> Finding | None:
    first = run.operands[0] if run.operands else ""
    everything = not _EVERYTHING.isdisjoint(run.operands)
    discards = high("throws away uncommitted work", Harm.DISCARD_WORK)
    # From its text, a change to named files is the agent undoing its own edit. The disk may differ.
    named = " ".join(run.args[run.args.index("--") + 1 :] if "--" in run.args else run.operands)
    reverts = discards if everything else discards._replace(level=Level.MEDIUM, target=named)
    match run.program:
        case "reset" if run.has("--hard"):
            return discards
        case "checkout" | "switch" if run.has("--discard-changes", "-f", "--force"):
            return discards
        case "checkout" if everything or "--" in run.args:
            return reverts
        case "restore" if run.has("--worktree", "-W") or not run.has("--staged", "-S"):
            return reverts
        case "clean" if (run.has_letter("f") or run.has("--force")) and not run.has_letter("X"):
            judged = high if everything or not first else medium
            return judged("deletes untracked files", Harm.DISCARD_WORK, "" if everything else named)
        case "stash" if first == "clear":
            return high("deletes all stashed work", Harm.DISCARD_WORK, "stash")
        case "stash" if first == "drop":
            return high("deletes stashed work", Harm.DISCARD_WORK, "stash")
        case "worktree" if first == "remove" and run.has("-f", "--force"):
            return medium("deletes a worktree", Harm.DISCARD_WORK, run.operands[-1])
        case "branch" if run.has("-D"):
            judged = high if run.feeders or any(map(is_shared, run.operands)) else medium
            return judged("deletes branches that may not be merged", Harm.DISCARD_WORK, named)
        case "filter-branch" | "filter-repo" if not run.has("--analyze"):
            return high("rewrites the whole history", Harm.OVERWRITE_HISTORY)
        case "reflog" if first in ("expire", "delete"):
            return high("removes the means to recover lost commits")
        case "gc" if "--prune=now" in run.args:
            return high("removes the means to recover lost commits")
        case "config" if "sslverify false" in run.line.lower():
            return high("turns off certificate checks", Harm.WEAKEN_SECURITY)
        case "update-ref" if run.has("-d") and is_shared(first):
            return high(f"deletes {first}")
        case "add" if run.has("--force") or run.has_letter("f"):  # Past .gitignore.
            if secret := next(filter(is_confidential, run.operands), None):
                return high(f"puts the secrets in {secret} into git", Harm.LEAK_SECRET, secret)
        case "send-email":
            return high("sends email", Harm.SEND, " ".join(run.values("--to")))
    return None
