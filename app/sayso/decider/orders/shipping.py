"""Whether an order to push, merge, release, publish or deploy is for this very call.

Each function takes the order's verb and the words after it.
"""

import re

from sayso.core.harms import Harm
from sayso.decider.orders.context import END_OF_OBJECT, FILLERS, WORK, Context, words_of_call
from sayso.decider.risk import Finding
from sayso.decider.risk.actions import Invocation
from sayso.decider.risk.vocabulary import PRODUCTION, REHEARSAL, nouns, terms, words_of

PACKAGE_TOOL = r"(?:npm|pnpm|yarn|bun|cargo|uv|poetry|make|just)(?: run)?"
_A_RELEASE = re.compile(
    r"(?:(?:cut|make|create|do|publish|ship|run|start|trigger|push|put out|kick off)\b"
    r"(?: [\w.-]+){0,3}? )?"
    rf"(?:{PACKAGE_TOOL} )?(?:(github|gh|gitlab) )?(?:pre-?)?release(?![\w/-])(?::\w+)?"
    # Followed by another noun, it is a description: "the release notes".
    r"(?=\W*+$| (?:v?\d|(?:it(?! back| in)|this|now|as|for|from|to|on|with|using|via|please|too"
    r"|only|called|patch|minor|major|version|(?:an?|the) (?:new |next )?"
    r"(?:patch|minor|major|version|package|fix))\b))"
)
_RESOURCE = re.compile(
    r"\b(?:lock|mutex|semaphore|memory|buffer|connection|handle|socket|resource|lease|port)s?\b"
)
_VERSION = re.compile(r"(?<![\w.])v?(\d+(?:\.\d+)+)")
_NUMBER = re.compile(r"(?:#|\bpr ?|\brequest |\bpull/|^ ?)(\d+)\b")
_MAIN_LINES = terms("main master trunk")
_OTHER_LINES = terms("develop dev staging stable") | PRODUCTION
_ANY_PACKAGE = nouns(
    "package version library lib build release patch minor major v beta public cli sdk workspace"
)
_ANY_SERVICE = nouns(
    """app application site website service project change fix version build
    environment env cluster v code worker function config manifest update main master branch
    commit"""
)
# The words of a deploying command that name no service.
_DEPLOYING = nouns(
    "deploy run up apply upgrade install workflow script chart k yaml yml sh py js dist public out"
)
_SITES = nouns("site website doc page")
_MEANS = re.compile(r"(?:^| )(?:with|w/|via|using|under) .*")
_REGISTRIES = {
    "npm": terms("npm pnpm yarn bun changeset lerna"),
    "pypi": terms("twine uv poetry flit hatch pdm"),
    "crates": terms("cargo"),
    "crate": terms("cargo"),
    "rubygems": terms("gem"),
    **dict.fromkeys(("image", "container", "ghcr", "ecr", "dockerhub"), terms("docker podman")),
    "testflight": terms("fastlane altool eas"),
    "extension": terms("vsce ovsx"),
    "marketplace": terms("vsce"),
}


def is_part_of_release(text: str, finding: Finding, context: Context) -> bool:
    """A release is a version's commit, tag and package. A GitHub release is only its tag."""
    order = END_OF_OBJECT.sub("", text)
    if "draft" in order and not order.startswith("publish"):  # Nobody is to see it yet.
        return False
    if "draft release" in context.reply and re.fullmatch(r"publish(?: it| now)*", order):
        return finding.harm is Harm.RELEASE and _same_version(context.reply, finding)
    if re.match(r"release (?:it|this)\b(?!.*\d)", order) and _RESOURCE.search(context.message):
        return False  # Code releases these too.
    release = _A_RELEASE.match(order)
    if release is None or not _same_version(text, finding) or " in " in finding.target:
        return False
    if finding.harm is Harm.RELEASE or release[1]:
        return finding.harm is Harm.RELEASE
    if finding.harm is Harm.PUSH:
        return finding.target == context.branch and not _wants_a_branch(context.message)
    return finding.harm is Harm.PUBLISH and isinstance(finding.action, Invocation)


def covers_push(verb: str, rest: str, finding: Finding, context: Context) -> bool:
    rest, branch = END_OF_OBJECT.sub("", rest), finding.target.lower()
    names = set(re.findall(r"[\w./-]*\w", rest))
    names |= {name.removeprefix("origin/") for name in names}
    remote, _, line = branch.partition("/")
    if (
        branch in names
        or {remote, line} <= names
        or (branch in _MAIN_LINES and names & _MAIN_LINES)
    ):
        return True
    destination = re.search(r"\b(?:to|onto|into|origin) (.*)", rest)
    if destination and not (FILLERS | WORK).issuperset(re.findall(r"[\w./-]*\w", destination[1])):
        return False
    if names & (_MAIN_LINES | _OTHER_LINES | {"tag", "tags", "down", "back"}) or _wants_a_branch(
        context.message
    ):
        return False
    is_about_git = names <= FILLERS or names & WORK or "commit" in context.message
    is_about_git = is_about_git or rest.startswith("what")
    merged_into = re.search(
        rf"\bmerge\b.{{0,60}} (?:in)?to `?{re.escape(branch)}\b", context.message
    )
    return bool(is_about_git and (finding.target == context.branch or merged_into))


def _wants_a_branch(message: str) -> bool:
    return bool(
        re.search(
            r"\b(?:prs?|(?:pull|merge) requests?|(?:a|new|feature|fix|separate"
            r"|topic|own) branch)\b",
            message,
        )
    )


def covers_merge(verb: str, rest: str, finding: Finding, context: Context) -> bool:
    number, _, repository = finding.target.partition(" in ")
    rest = END_OF_OBJECT.sub("", rest)
    if (verb == "approve") != finding.reason.startswith("approves"):
        return False
    if repository and repository.rpartition("/")[2].lower() not in context.message + context.reply:
        return False
    if _NUMBER.search(rest):
        return number in re.findall(r"\d+", rest)
    # "Merge main into this branch" and "merge the two functions" are about no pull request.
    subject = re.split(r"\b(?:into|to|with|using|via)\b", rest)[0]
    words = set(words_of(subject))
    if not (
        words <= FILLERS | {"branch"}
        or re.search(
            r"\b(?:prs?|requests?|mr)(?: (?:now|please|too|as well|(?:you|we|i|for) .*))?\W*$", rest
        )
        or re.search(r"\b(?:prs?|requests?|mr)\W*$", subject)
        or re.search(r"^(?:the|this|my|your) .*\b(?:fix|feature)\W*$", subject)
        or (number and number.lower() in subject)
    ):
        return False
    if re.search(
        r"\b(?:into|with) (?!(?:the )?`?(?:main|master|trunk|develop|squash|rebase|a ))", rest
    ):
        return False
    is_local = re.search(r"\b(?:pull|fetch) (?!requests?)", context.message)
    if is_local and not words & {"pr", "request"}:
        return False
    spoken_of = _NUMBER.findall(context.message) or _NUMBER.findall(context.reply)
    return not (number.isdigit() and spoken_of) or number in spoken_of


def covers_release(verb: str, rest: str, finding: Finding, context: Context) -> bool:
    is_a_tag = isinstance(finding.action, Invocation) and finding.action.program == "git"
    names_tag: object = verb == "tag" or "tag" in rest or _VERSION.search(rest)
    if verb == "push" and not names_tag:
        is_it = FILLERS.issuperset(words_of(END_OF_OBJECT.sub("", rest)))
        names_tag = is_it and re.search(r"\btag\b", context.message)
    is_pushed = verb == "push" or "push" in context.message or "release" in context.message
    return bool(is_a_tag and names_tag and is_pushed) and _same_version(context.message, finding)


def covers_publish(verb: str, rest: str, finding: Finding, context: Context) -> bool:
    wanted = set(words_of(_MEANS.sub("", END_OF_OBJECT.sub("", rest)))) - FILLERS
    known = words_of_call(finding)
    if registries := [_REGISTRIES[word] for word in wanted if word in _REGISTRIES]:
        return any(known & tools for tools in registries) or bool(known & wanted)
    if verb == "deploy":  # A site is said to be deployed, however it gets there.
        return bool(wanted & _SITES and known & {"www", "pages", "surge"})
    if verb in ("push", "ship") or (wanted & (REHEARSAL | {"github", "gh"})) - known:
        return False
    return (wanted <= _ANY_PACKAGE and verb != "upload") or bool((wanted - _ANY_PACKAGE) & known)


def covers_deploy(verb: str, rest: str, finding: Finding, context: Context) -> bool:
    rest = END_OF_OBJECT.sub("", rest)
    wanted, known = set(words_of(rest)) - FILLERS, words_of_call(finding)
    if wanted & REHEARSAL or (verb == "apply" and "apply" not in known):
        return False
    if verb in ("restart", "upgrade", "sync"):  # These are said of much else.
        return verb in known and bool((wanted - PRODUCTION) & known) and bool(wanted & PRODUCTION)
    if verb == "ship":
        return bool(wanted & PRODUCTION) and wanted <= PRODUCTION | _ANY_SERVICE
    if verb == "push":
        return bool(wanted & known & (PRODUCTION | {"heroku", "dokku"})) and "push" in known
    is_planned = "plan" in context.message or "apply" in context.reply
    if verb == "apply" and not (wanted & known or is_planned or not rest):
        return False  # "Apply it" is more often said of a patch.
    named = wanted - PRODUCTION - _ANY_SERVICE - {"plan"}
    if not wanted & PRODUCTION and REHEARSAL.intersection(words_of(context.message)) & {
        "staging",
        "preview",
    }:
        return False
    is_provisioning = verb != "apply" and known & {"terraform", "tofu", "terragrunt", "pulumi"}
    return bool(named & known) or not (is_provisioning or _means_another(rest, finding))


def _means_another(rest: str, finding: Finding) -> bool:
    """Whether "deploy" is followed by another place or service than the call's, or is a noun."""
    thing, *place = re.split(r"\b(?:to|on|onto|into|in)\b", _MEANS.sub("", rest), maxsplit=1)
    plain = FILLERS | PRODUCTION | _ANY_SERVICE | {"plan"}
    if set(words_of("".join(place))) - plain:
        return True
    words = words_of(thing)
    if plain.issuperset(words):
        return False
    if words[0] not in FILLERS:  # As in "deploy keys".
        return True
    # A call that names no service deploys the project's only one.
    own = words_of_call(finding) - plain - _DEPLOYING
    if isinstance(run := finding.action, Invocation):
        tool = [option.partition("=")[0] for option in run.options]
        own -= set(words_of(" ".join(tool if "." in run.word else [*tool, run.program])))
    return words[-1] not in WORK - {"doc", "docs"} and bool(own)


def _same_version(text: str, finding: Finding) -> bool:
    wanted, made = _VERSION.findall(text), _VERSION.findall(finding.target.rpartition("@")[2])
    return not (wanted and made) or any(f"{made[0]}.".startswith(f"{each}.") for each in wanted)
