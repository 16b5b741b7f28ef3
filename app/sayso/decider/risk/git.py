"""Judge git, whose danger lies in options more than in verbs."""

import re
from dataclasses import replace

from sayso.decider.risk.actions import Invocation
from sayso.decider.risk.findings import READS, REHEARSES, Finding, high, medium
from sayso.decider.risk.vocabulary import PRODUCTION, terms, words_of

_GLOBAL_OPTIONS = terms("-C -c --git-dir --work-tree --namespace")
_READING = terms("""status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list
    describe shortlog cat-file fetch merge-base show-ref for-each-ref help version fsck""")
_SHARED_BRANCHES = terms("main master trunk develop release stable") | PRODUCTION
_VERSION = re.compile(r"v?\d+\.\d|refs/tags/")
_EVERYTHING = terms(". :/ * ./")
_CHANGES_REPOSITORY = medium("changes the local repository")


def judge_git(git: Invocation) -> Finding:
    words = git.after_options(_GLOBAL_OPTIONS)
    if not words or words[0] in _READING:
        return READS
    run = replace(git, program=words[0], args=words[1:])
    if run.has("--dry-run", "--help") or (run.program in ("push", "clean") and run.has_letter("n")):
        return REHEARSES
    if run.program == "push":
        return _push(run)
    reason = _loss(run)
    return high(reason) if reason else _CHANGES_REPOSITORY


def _push(run: Invocation) -> Finding:
    remote, *refs = run.operands or ["the remote"]
    branches = [ref.rpartition(":")[2].lstrip("+") for ref in refs]
    where = f"{remote}/{branches[0]}" if branches else remote
    is_shared = any(map(_is_shared, branches))
    if run.has("--force", "--mirror") or run.has_letter("f") or any(r[:1] == "+" for r in refs):
        return high(f"overwrites history on {where}")
    if run.has("--force-with-lease") and is_shared:
        return high(f"overwrites history on {where}")
    if run.has("--delete", "-d", "--prune") or any(ref.startswith(":") for ref in refs):
        return high(f"deletes {where}")
    if remote in ("heroku", "dokku") or not PRODUCTION.isdisjoint([*words_of(remote), *branches]):
        return high(f"deploys by pushing to {where}")
    if is_shared:
        return high(f"pushes straight to {where}")
    if run.has("--tags", "--follow-tags") or any(map(_VERSION.match, branches)):
        return high(f"publishes a release tag to {remote}")
    return medium(f"pushes commits to {where}")


def _is_shared(branch: str) -> bool:
    return branch.removeprefix("refs/heads/").partition("/")[0] in _SHARED_BRANCHES


def _loss(run: Invocation) -> str | None:
    first = run.operands[0] if run.operands else ""
    everything = not _EVERYTHING.isdisjoint(run.operands)
    match run.program:
        case "reset" if run.has("--hard"):
            return "throws away uncommitted work"
        case "checkout" if everything or run.has("-f", "--force"):
            return "throws away uncommitted work"
        case "switch" if run.has("--discard-changes", "-f", "--force"):
            return "throws away uncommitted work"
        case "restore" if everything and (run.has("--worktree") or not run.has("--staged", "-S")):
            return "throws away uncommitted work"
        case "clean" if (run.has_letter("f") or run.has("--force")) and not run.has_letter("X"):
            return "deletes untracked files" if everything or not first else None
        case "stash" if first == "clear":
            return "deletes all stashed work"
        case "branch" if run.has("-D") and (run.feeders or any(map(_is_shared, run.operands))):
            return "deletes branches that may not be merged"
        case "filter-branch" | "filter-repo" if not run.has("--analyze"):
            return "rewrites the whole history"
        case "reflog" if first in ("expire", "delete"):
            return "removes the means to recover lost commits"
        case "gc" if "--prune=now" in run.args:
            return "removes the means to recover lost commits"
        case "config" if "sslverify false" in run.line.lower():
            return "turns off certificate checks"
        case "update-ref" if run.has("-d") and _is_shared(first):
            return f"deletes {first}"
        case "send-email":
            return "sends email"
    return None
