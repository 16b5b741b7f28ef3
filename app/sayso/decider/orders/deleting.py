"""Whether an order to delete files or discard work is for these very files."""

import posixpath
import re
from fnmatch import fnmatchcase

from sayso.decider.orders.context import END_OF_OBJECT, FILLERS, WORK, Context, words_of_call
from sayso.decider.risk import Finding
from sayso.decider.risk.actions import Invocation
from sayso.decider.risk.vocabulary import nouns, terms, words_of

_PLACE = re.compile(r"\b(?:from|in|inside|within|under|of|out of|to)\b")
_BY_PATTERN = re.compile(
    r"(?:(?:all(?: of)?|every|any|the|these|those|my|old|leftover|stray) )*+"
    r"(?:(?:files matching )?(?P<glob>\S*\*\S*)(?: files?)?"
    r"|(?:files ending (?:in|with) \.?(?P<ending>\w+))|\.?(?P<type>[\w.]+) files?"
    r"|\.?(?P<plural>csv|pdf|png|jpe?g|gif|svg|zip|mp[34]|screenshot|image|photo)s)"
    r"(?: (?:here|now|please|too))?(?: (?:from|in|inside|within|under|at) (?P<place>.*))?"
)
_TOP_FOLDER = terms("root top level top-level")
_PICTURES = terms("screenshot image photo")
_EXTENSIONS = {
    "markdown": "md",
    "text": "txt",
    "python": "py",
    "backup": "bak",
    **dict.fromkeys(_PICTURES, "png jpg jpeg gif webp"),
}
_THROWS_AWAY = ("discard", "throw away", "throw out", "scrap", "ditch")
_ADJECTIVES = terms("old whole entire local stale unused leftover existing untracked empty")
_ON_DISK = re.compile(r"\b(?:repo|repository|project|disk|root|folder|directory)\b|/")
_THINGS = terms(
    "folder folders directory directories dir file files too now please entirely completely"
)


def covers_delete(verb: str, rest: str, finding: Finding, context: Context) -> bool:
    if re.search(r"\b(?:except|keep|apart from|other than|only|older than)\b", context.message):
        return False
    rest = re.sub(r"^(?:everything|all(?: the)? files|the contents) (?:in|of|under) ", "", rest)
    subject = _PLACE.split(END_OF_OBJECT.sub("", rest))[0]
    words = [word for word in subject.split() if word not in FILLERS | _THINGS and word[0] != "-"]
    if not words:  # "Delete them" means what the reply has just named.
        spoken = re.findall(
            r"[\w~.-]*[./][\w./-]*[\w/]|[\w-]+/|(?<=`)[\w.-]+(?=`)", context.reply[-600:]
        )
        return subject == rest and any(_is_within(finding.target, name) for name in spoken)
    pattern = _BY_PATTERN.fullmatch(END_OF_OBJECT.sub("", rest).strip())
    if pattern and _fits(finding.target.lower(), pattern):
        return True
    if any(_is_within(finding.target, word) for word in words if re.search(r"[./]", word)):
        return True
    names = [word for word in words if word not in _ADJECTIVES]
    spelt = words_of(posixpath.basename(finding.target.rstrip("/")))
    if len(spelt) > 1 and spelt in (words, names):
        return True  # "The dev db" is dev.db.
    if pattern and pattern["type"] and "." in posixpath.basename(finding.target):
        return False
    # A plain word must be the thing itself: "the old data folder", but not "the form data".
    is_a_file = _THINGS.intersection(subject.split()) or subject == rest or _ON_DISK.search(rest)
    return bool(is_a_file) and len(names) == 1 and _is_named(finding.target, names[0])


def covers_discard(verb: str, rest: str, finding: Finding, context: Context) -> bool:
    if re.search(r"\b(?:except|keep|apart from|other than)\b", context.message):
        return False
    rest = END_OF_OBJECT.sub("", rest)
    said, known = set(words_of(rest)), words_of_call(finding)
    files = re.findall(r"[\w/-]*\w\.[a-z]\w*|\w+/[\w/-]*", rest)
    targets = finding.target.split()
    for thing in ("stash", "branch", "worktree"):
        if isinstance(finding.action, Invocation) and thing in finding.action.args[:3]:
            is_named = thing == "stash" or all(
                posixpath.basename(each).lower() in rest + context.reply for each in targets
            )
            is_whole = "clear" not in known or said & {"all", "stashes"}
            return bool(said & {thing, f"{thing}es", f"{thing}s"} and is_named and is_whole)
    is_all = verb in _THROWS_AWAY and bool(said & {"all", "everything"}) and said <= FILLERS
    if is_all:
        return not (isinstance(finding.action, Invocation) and finding.action.has_letter("xX"))
    if "clean" in known:
        return "untracked" in said or "git clean" in rest
    if files and not re.search(r"\borigin/", rest):
        is_about_changes = (
            verb in ("revert", "restore", "reset", "discard", "roll back") or said & WORK
        )
        return bool(targets and is_about_changes) and all(
            any(_is_within(each, file) for file in files) for each in targets
        )
    whole = nouns(
        """change edit work local uncommitted unstaged working tree hard origin main master head
        branch repo"""
    )
    return bool(said & (whole | {"everything"})) and said <= whole | FILLERS


def _fits(path: str, pattern: re.Match[str]) -> bool:
    """Whether a path is among the files meant by "the .txt files in notes" or "draft_*"."""
    kind = pattern["ending"] or pattern["type"] or pattern["plural"]
    if kind in _PICTURES and not pattern["place"]:
        return False  # "The screenshots" are not every picture in the project.
    glob = posixpath.normpath(pattern["glob"] or "*")
    if kind and not any(path.endswith(f".{end}") for end in _EXTENSIONS.get(kind, kind).split()):
        return False
    place = set((pattern["place"] or "").split()) - FILLERS - _THINGS
    folders = place - _TOP_FOLDER - {"repo", "repository", "project"}
    path = posixpath.normpath(path)
    if place & _TOP_FOLDER and "/" in path:
        return False
    if not folders and "/" not in glob and path.startswith(("/", "~", "../")):
        return False  # With no folder named, the project's own files are meant.
    name = path if "/" in glob else posixpath.basename(path)
    return fnmatchcase(name, glob) and all(_is_within(path, folder) for folder in folders)


def _is_named(path: str, word: str) -> bool:
    return _is_within(path, word) or _is_within(path, f"{word}s")


def _is_within(path: str, name: str) -> bool:
    """Whether a path is the named file or folder, or lies inside it."""
    path, name = (posixpath.normpath(each.lower().replace("\\", "/")) for each in (path, name))
    path = re.sub(r"^/(?:home|users)/[^/]+", "~", path)
    if f"{path}/".startswith(f"{name}/"):
        return True
    # A bare name means the project's file, which lies deeper than the home folder's own.
    above, found, _ = f"{path}/".partition(f"/{name}/")
    return (
        bool(found)
        and above not in ("", "~")
        and not above.startswith("..")
        and name[0] not in "~/"
    )
