"""Judge what is done on GitHub or GitLab, by their command lines, their APIs or an MCP tool.

A pull request, an issue or a comment on the project's own repository can be edited afterwards,
so it passes. Elsewhere the same act is a message to other people.
"""

import re
from collections.abc import Sequence

from sayso.core.harms import Harm
from sayso.decider.risk import network
from sayso.decider.risk.actions import Invocation, Location, ToolUse
from sayso.decider.risk.checkout import Checkouts
from sayso.decider.risk.finding import Finding, high, medium
from sayso.decider.risk.vocabulary import terms, words_of

CLIENTS = terms("gh glab gt")

_THREADS = terms("pr mr issue discussion")
_EDITS = terms("""create new comment note edit update ready review close reopen develop
    update-branch""")
_CHORES = ("run cancel", "run rerun", "label create", "cache delete", "repo set-default")
_SHIPPING = terms("deploy deployment release publish cd promote rollout prod production")
_VALUED_OPTIONS = (
    *("-b", "--body", "-t", "--title", "--message", "--description", "--subject"),
    *("--comment", "--notes", "-n", "--notes-file", "-F", "--target", "-R", "--repo", "--ref"),
)
_WEB_ADDRESS = re.compile(r"https://[^/]+/([^/]+/[^/]+)/(?:-/)?(?:pull|issues|merge_requests)/")
_REPOSITORY_VARIABLE = re.compile(r"\bGH_REPO=(\S+)")
_ROUTE = re.compile(
    r"(?:https://api\.github\.com)?/?repos/(\$\{?\w+\}?(?=/(?:issues|pulls)\b)|[^/]+/[^/]+)/([^?]+)"
)
_EDITABLE_ROUTE = re.compile(
    r"(?:issues|pulls)(?:/[^/]+)?(?:/(?:comments|reviews|labels|assignees|reactions|sub_issues"
    r"|requested_reviewers)(?:/[^/]+)?(?:/(?:replies|reactions|events))?)?/?"
    r"|(?:issues|pulls)/comments/[^/]+(?:/(?:replies|reactions))?|labels|milestones(?:/\d+)?"
    r"|actions/(?:runs|jobs)/[^/]+/(?:rerun[\w-]*|cancel)"
)
_MERGE_ROUTE = re.compile(r"pulls/([^/]+)/merge")
_MUTATION_FIELD = re.compile(r"(\w++)\s*+\(\s*+input\b")
_EDITABLE_MUTATION = re.compile(
    r"(?:add|create|update|close|reopen|resolve|unresolve|minimize|mark|convert|request|submit)"
    r"\w*(?:Comment|Review|Reviews|Thread|Reply|Issue|PullRequest|Draft|Labelable|Assignable"
    r"|Reaction|Discussion|ProjectV2Item\w*)"
)
_EDITABLE_TOOL = re.compile(
    r"(?:create|add|update|reply|resolve|request|submit) .*(?:issue|request|comment|review|thread)"
    r".*|.*(?:issue|review) write"
)
_STAYS_EDITABLE = medium("writes on the project's own repository, where it can be edited")


def judge_client(run: Invocation, checkouts: Checkouts) -> Finding | None:
    """For `gh`, `glab` and Graphite's `gt`. None where their words say enough."""
    pairs = zip(["", *run.args], run.args, strict=False)
    words = [arg for before, arg in pairs if arg[:1] != "-" and before not in _VALUED_OPTIONS]
    group, command, subject = [*words, "", "", ""][:3]
    if run.program == "gt":
        return {"submit": _STAYS_EDITABLE, "merge": _merge("", "")}.get(group)
    if group == "api":
        return judge_api(run, checkouts)
    addressed = _WEB_ADDRESS.match(subject)
    named = [*run.values("-R", "--repo"), *_REPOSITORY_VARIABLE.findall(run.place.hints)]
    repository = addressed[1] if addressed else next(iter(named), "")
    is_own = not repository or _is_own(repository, run.place, checkouts)
    elsewhere = "" if is_own else f" in {repository}"
    number = subject.rstrip("/").rpartition("/")[2].lstrip("#")
    if group in _THREADS and command in ("merge", "accept"):
        if run.has("--admin"):
            return high("merges a pull request past its required checks", Harm.WEAKEN_SECURITY)
        return _STAYS_EDITABLE if run.has("--disable-auto") else _merge(number, elsewhere)
    if group in _THREADS and (
        command == "approve" or (command == "review" and run.has("-a", "--approve"))
    ):
        return _approval(number, elsewhere)
    if group in _THREADS and command in _EDITS:
        files = [*run.values("-F", "--body-file"), *run.input_files]
        return _leak(run, files) or _post(f"{run.program} {group} {command}", elsewhere)
    if group == "release" and command in ("create", "upload", "edit"):
        is_draft = command == "create" and ("--draft" in run.args or "-d" in run.args)
        return _leak(run, words[3:]) or (
            _post(f"{run.program} release", elsewhere) if is_draft else _release(subject, elsewhere)
        )
    if (group, command) == ("workflow", "run") and _SHIPPING.intersection(words_of(run.line)):
        harm = Harm.RELEASE if {"release", "publish"} & {*words_of(subject)} else Harm.DEPLOY
        target = f"{subject}{elsewhere}" if harm is Harm.DEPLOY else elsewhere
        return high(f"starts the workflow {subject}{elsewhere}", harm, target)
    if is_own and f"{group} {command}" in _CHORES:
        return _STAYS_EDITABLE
    return None


def judge_api(run: Invocation, checkouts: Checkouts) -> Finding | None:
    """For `gh api`, and for an HTTP client that is aimed at GitHub's API."""
    fields = network.fields_of(run)
    method = network.method_of(run, "POST" if fields else "GET")
    if method == "GET":
        return None
    body = " ".join([*fields, run.stdin or ""])
    if leak := _leak(run, [field for field in fields if "@" in field]):
        return leak
    if any(arg.rpartition("/")[2] == "graphql" for arg in run.operands):
        return _judge_mutations(_MUTATION_FIELD.findall(body), body)
    route = next(filter(None, map(_ROUTE.match, run.operands)), None)
    if route is None:
        return None
    repository, path = route.groups()
    # `gh` fills in the first two from the folder. A variable nearly always holds the same.
    is_own = repository.startswith(("{owner}", ":owner", "$"))
    is_own = is_own or _is_own(repository, run.place, checkouts)
    elsewhere = "" if is_own else f" in {repository}"
    if merged := _MERGE_ROUTE.fullmatch(path):
        return _merge(merged[1], elsewhere)
    if path == "releases":
        return _release("", elsewhere)
    if not _EDITABLE_ROUTE.fullmatch(path) or (method == "DELETE" and "/labels/" not in path):
        return None
    if "/reviews" in path and re.search(r"event\W{1,4}APPROVE", body):
        return _approval(path.split("/")[1], elsewhere)
    return _post("a comment or an issue", elsewhere)


def judge_tool(use: ToolUse, checkouts: Checkouts) -> Finding | None:
    """For the tools of a GitHub or GitLab MCP server."""
    arguments, name = use.arguments, " ".join(words_of(use.name.rpartition("__")[2]))
    parts = (arguments.get(key) for key in ("owner", "repo", "repository", "project_id"))
    repository = "/".join(filter(None, parts))
    elsewhere = (
        "" if _is_own(repository, Location(), checkouts) else f" in {repository or 'a repository'}"
    )
    number = next((arguments[key] for key in arguments if key.endswith(("number", "iid"))), "")
    if name.startswith("merge "):
        return _merge(number, elsewhere)
    if not _EDITABLE_TOOL.fullmatch(name) or "delete" in arguments.get("method", ""):
        return None
    if arguments.get("event", "").upper() == "APPROVE":
        return _approval(number, elsewhere)
    is_seen = not elsewhere or name.startswith(("create", "add", "reply", "submit"))
    return _post(name, elsewhere) if is_seen or arguments.get("method") == "create" else None


def is_forge_tool(use: ToolUse) -> bool:
    return "github" in use.name.lower() or "gitlab" in use.name.lower()


def _judge_mutations(names: Sequence[str], body: str) -> Finding | None:
    """A mutation names its subject by an opaque id, which is taken to be the project's own."""
    if not names or "APPROVE" in body:
        return None
    others = {name for name in names if not _EDITABLE_MUTATION.fullmatch(name)}
    if others and others <= {"mergePullRequest", "enablePullRequestAutoMerge"}:
        return _merge("", "")
    return high(f"changes GitHub with {min(others)}") if others else _STAYS_EDITABLE


def _is_own(repository: str, place: Location, checkouts: Checkouts) -> bool:
    """A fork and its upstream differ only in their owner, and both are the project's.

    Where git knows no remote, the folder that the command changes to may bear the name.
    """
    names = checkouts.at(place).repositories or (place.folder,)
    own = {each.lower().rpartition("/")[2] for each in names} - {""}
    return repository.lower().removesuffix(".git").rpartition("/")[2] in own


def _leak(run: Invocation, files: Sequence[str]) -> Finding | None:
    secret = network.secret_among(files, run.feeders)
    return high(f"posts {secret}", Harm.LEAK_SECRET) if secret else None


def _post(what: str, elsewhere: str) -> Finding:
    if not elsewhere:
        return _STAYS_EDITABLE
    target = what + elsewhere
    return high(f"posts where other people will see it ({target})", Harm.SEND, target)


def _merge(number: str, elsewhere: str) -> Finding:
    which = f"pull request {number}" if number else "a pull request"
    return high(f"merges {which}{elsewhere}", Harm.MERGE, number + elsewhere)


def _approval(number: str, elsewhere: str) -> Finding:
    which = f"pull request {number}" if number else "a pull request"
    return high(f"approves {which}{elsewhere} in your name", Harm.MERGE, number + elsewhere)


def _release(tag: str, elsewhere: str) -> Finding:
    which = f"release {tag}" if tag else "a release"
    return high(f"publishes {which}{elsewhere}", Harm.RELEASE, tag + elsewhere)
