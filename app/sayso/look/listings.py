"""The paths that `find`, `ls` and the like would print, worked out without running them."""

import math
import os
import re
import stat
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from sayso.decider.risk.actions import Invocation
from sayso.decider.risk.git import subcommand_of
from sayso.decider.risk.paths import is_confidential
from sayso.decider.risk.vocabulary import terms
from sayso.look import rebuilt
from sayso.look.powershell_items import items_of
from sayso.look.reading import text_of
from sayso.look.survey import Survey, real

_MAX_EXPRESSION_WORDS = 200
_RUNS = terms("-exec -execdir -ok -okdir")
_PRINTS = terms("-print -print0")
_TAKES_NO_VALUE = terms("""-depth -d -xdev -mount -follow -daystart -true -ls -quit -readable
    -writable -executable -nouser -nogroup -noleaf""")
_TYPES = {"f": stat.S_ISREG, "d": stat.S_ISDIR, "l": stat.S_ISLNK}
_SIZE_UNITS = {"c": 1, "w": 2, "b": 512, "k": 2**10, "M": 2**20, "G": 2**30}
_NUMBER = re.compile(r"([+-]?)(\d{1,15})([cwbkMG]?)")
_PLAIN_PATTERN = re.compile(r"(?:[\w /|^$.-]|\\\.){1,200}")  # Nothing that can backtrack.
_KEEP_LINES = terms("grep egrep fgrep sort uniq head tail cat tr awk cut") | terms(
    "where-object select-object sort-object"
)


def listed_by(survey: Survey, feeders: Sequence[Invocation]) -> list[Path] | None:
    """What a pipeline prints, given its programs from last to first. None if it is not known.

    A filter that is not understood is taken to let everything through.
    """
    sources = (index for index, each in enumerate(feeders) if each.program not in _KEEP_LINES)
    start = next(sources, len(feeders) - 1)
    if (folder := survey.folder_of(feeders[start].place)) is None:
        return None
    if (names := _printed(survey, feeders[start], folder)) is None:
        return None
    for each in feeders[:start]:
        names = filtered(names, each)
    return [real((folder / name).parent) / Path(name).name for name in names]


def filtered(lines: list[str], run: Invocation) -> list[str]:
    """The lines that a simple `grep` lets through."""
    pattern = run.operands[0].replace("\\|", "|").replace("\\*", "[*]") if run.operands else ""
    is_simple = len(run.operands) == 1 and _PLAIN_PATTERN.fullmatch(pattern.replace("[*]", ""))
    if not run.program.endswith("grep") or not is_simple:
        return lines
    matches = re.compile(pattern, re.IGNORECASE if run.has_letter("i") else 0).search
    return [line for line in lines if bool(matches(line)) != run.has_letter("v")]


def _printed(survey: Survey, run: Invocation, folder: Path) -> list[str] | None:
    if run.program == "find":
        return found_by(survey, run)
    if run.program in ("get-childitem", "get-item"):
        items = items_of(survey, run)
        return None if items is None else [str(path) for path in items]
    if run.program in ("ls", "echo", "printf"):
        words = run.operands[run.program == "printf" :]
        if not words:
            names = (entry.name for entry in survey.entries(folder))
            return [name for name in names if run.has_letter("aA") or name[0] != "."]
        named = [survey.paths(word, run.place) for word in words]
        return None if None in named else [str(path) for each in named for path in each or ()]
    if run.program == "cat":
        files = [path for word in run.operands for path in survey.paths(word, run.place) or ()]
        texts = [text_of(path) for path in files if not is_confidential(path.name)]
        return None if None in texts or not texts else "\n".join(filter(None, texts)).split()
    if run.program == "fd":
        return found_by(survey, _as_find(run))
    if run.program in ("grep", "rg") and run.has_letter("l") and run.operands:
        return _containing(survey, run, folder)
    git, repository = subcommand_of(run), survey.repository_at(folder)
    if git and repository and git.program == "status":
        untracked = repository.untracked(folder, ["--exclude-standard"], ())
        return [str(repository.root / name) for name in (*repository.changes(folder), *untracked)]
    if git and repository and git.program == "ls-files" and git.has("-o", "--others"):
        options = [each for each in ("--exclude-standard", "--ignored") if git.has(each)]
        untracked = repository.untracked(folder, options, git.operands)
        return [os.path.relpath(repository.root / name, folder) for name in untracked]
    return None


def _as_find(fd: Invocation) -> Invocation:
    values = fd.values("-e", "--extension", "-t", "--type", "-d", "--max-depth", "-E", "--exclude")
    pattern, *roots = [word for word in fd.operands if word not in values] or [""]
    tests = ["-mindepth", "1", "-iname", pattern if fd.has("-g", "--glob") else _as_glob(pattern)]
    tests += [
        word for each in fd.values("-e", "--extension")[:1] for word in ("-name", f"*.{each}")
    ]
    tests += [word for each in fd.values("-t", "--type")[:1] for word in ("-type", each[:1])]
    hidden = [] if fd.has("--hidden") or fd.has_letter("Hu") else ["-name", ".?*", "-prune", "-o"]
    return replace(fd, args=[*(roots or ["."]), *hidden, *tests, "-print"])


def _as_glob(expression: str) -> str:
    """A pattern that matches at least what a regular expression does."""
    if not re.fullmatch(r"\^?(?:[\w-]|\\\.)*\$?", expression):
        return "*"
    start, end = "*" * (expression[:1] != "^"), "*" * (expression[-1:] != "$")
    return start + expression.strip("^$").replace("\\", "") + end


def _containing(survey: Survey, grep: Invocation, folder: Path) -> list[str] | None:
    """The files that `grep -l` names. One that is too long to read counts."""
    names = found_by(survey, replace(grep, args=[*(grep.operands[1:] or ["."]), "-type", "f"]))
    if names is None:
        return None
    search, found = replace(grep, program="grep", args=grep.operands[:1]), []
    for name in (name for name in names if ".git" not in Path(name).parts):
        survey.spend()
        if (text := text_of(folder / name)) is None or filtered(text.split("\n"), search):
            found.append(name)
    return found


def found_by(survey: Survey, find: Invocation) -> list[str] | None:
    """The paths on which `find` acts, as it would print them."""
    args = [arg for arg in find.args if arg not in ("-H", "-L", "-P", "-E")]
    count = next((i for i, arg in enumerate(args) if arg[:1] in ("-", "(", "!")), len(args))
    folder = survey.folder_of(find.place)
    if folder is None or len(args) - count > _MAX_EXPRESSION_WORDS:
        return None
    search = _Search(survey, args[count:], folder, follows_links=find.has("-L", "-follow"))
    for word in args[:count] or ["."]:
        if (roots := survey.paths(word, find.place)) is None:
            return None
        for root in roots:
            is_literal = len(roots) == 1 and os.path.lexists(folder / word)
            search.walk(word if is_literal else os.path.relpath(root, folder))
    return search.found


@dataclass
class _Entry:
    shown: str
    name: str
    path: str
    is_folder: bool
    is_pruned: bool = False


_Test = Callable[[_Entry], bool]


class _Search:
    """A `find` expression, read by recursive descent into one test."""

    def __init__(self, survey: Survey, words: list[str], folder: Path, follows_links: bool) -> None:
        self.found: list[str] = []
        self._survey, self._folder, self._follows_links = survey, folder, follows_links
        self._min_depth, self._max_depth = 0, 200
        has_action = not (_RUNS | _PRINTS | {"-delete"}).isdisjoint(words)
        self._words = (words if has_action else ["(", *words, ")", "-print"])[::-1]
        self._finds_only_rebuilt = _names_only_rebuilt(words)
        self._test = self._either(is_negated=False)

    def walk(self, root: str) -> None:
        path = os.path.join(self._folder, root)
        if self._finds_only_rebuilt or not os.path.lexists(path):
            return
        is_folder = os.path.isdir(path) and (self._follows_links or not os.path.islink(path))
        pending = [(_Entry(root, os.path.basename(root.rstrip("/")), path, is_folder), 0)]
        while pending:
            entry, depth = pending.pop()
            if depth >= self._min_depth:
                self._test(entry)
            is_skipped = entry.is_pruned or (depth and rebuilt.is_tool_name(entry.name))
            if not entry.is_folder or depth >= self._max_depth or is_skipped:
                continue
            for each in self._survey.entries(entry.path):
                is_folder = each.is_dir(follow_symlinks=self._follows_links)
                shown = f"{entry.shown.rstrip('/')}/{each.name}"
                pending.append((_Entry(shown, each.name, each.path, is_folder), depth + 1))

    def _either(self, is_negated: bool) -> _Test:
        choices = [self._all(is_negated)]
        while self._words and self._words[-1] in ("-o", "-or"):
            self._words.pop()
            choices.append(self._all(is_negated))
        return choices[0] if len(choices) == 1 else lambda entry: any(t(entry) for t in choices)

    def _all(self, is_negated: bool) -> _Test:
        tests = []
        while self._words and self._words[-1] not in ("-o", "-or", ")"):
            tests.append(self._one(is_negated))
        return lambda entry: all(test(entry) for test in tests)

    def _one(self, is_negated: bool) -> _Test:
        word = self._next()
        if word in ("!", "-not"):
            inner = self._one(not is_negated)
            return lambda entry: not inner(entry)
        if word == "(":
            group = self._either(is_negated)
            self._next()
            return group
        if word in _RUNS:
            program = self._next()
            while self._next() not in (";", "\\;", "+", ""):
                pass
            return (lambda _: True) if program in ("grep", "test") else self._take
        if word in _PRINTS:
            return self._take
        if word == "-delete":  # It removes no folder that has anything left in it.
            return lambda entry: entry.is_folder or self._take(entry)
        if word == "-prune":
            return _prune
        if word == "-empty":
            return _is_empty
        if word in ("-a", "-and") or word in _TAKES_NO_VALUE:
            return lambda _: True
        # What is not understood counts in whichever way finds more.
        return self._compare(word, self._next()) or (lambda _: not is_negated)

    def _compare(self, word: str, value: str) -> _Test | None:
        number = _NUMBER.fullmatch(value)
        match word:
            case _ if "$" in value.removesuffix("$"):
                return None
            case "-name":
                return lambda entry: fnmatchcase(entry.name, value)
            case "-iname":
                return lambda entry: fnmatchcase(entry.name.lower(), value.lower())
            case "-path" | "-wholename":
                return lambda entry: fnmatchcase(entry.shown, value)
            case "-ipath":
                return lambda entry: fnmatchcase(entry.shown.lower(), value.lower())
            case "-type" if value in _TYPES:
                return lambda entry: _TYPES[value](os.lstat(entry.path).st_mode)
            case "-xtype" if value == "l":
                return lambda entry: not os.path.exists(entry.path)
            case "-maxdepth" if number:
                self._max_depth = int(number[2])
            case "-mindepth" if number:
                self._min_depth = int(number[2])
            case "-mtime" | "-mmin" if number:
                unit, now = 86_400 if word == "-mtime" else 60, time.time()
                return lambda entry: _fits((now - os.lstat(entry.path).st_mtime) // unit, number)
            case "-size" if number:
                unit = _SIZE_UNITS[number[3] or "b"]
                return lambda entry: _fits(math.ceil(os.lstat(entry.path).st_size / unit), number)
            case "-newer" if os.path.exists(self._folder / value):
                since = os.stat(self._folder / value).st_mtime
                return lambda entry: os.lstat(entry.path).st_mtime > since
        return None

    def _next(self) -> str:
        return self._words.pop() if self._words else ""

    def _take(self, entry: _Entry) -> bool:
        self.found.append(entry.shown)
        return True


def _names_only_rebuilt(words: list[str]) -> bool:
    """Whether every way through the expression asks for a name that only tools use."""
    if not {"!", "-not"}.isdisjoint(words):
        return False
    choices = re.split(r"\0-or?\0", "\0".join(words))
    tests = (re.split(r"-(?:delete|exec|print)", choice)[0] for choice in choices)
    names = [re.findall(r"(?:^|\0)-name\0([^\0]+)", each) for each in tests]
    return all(any(map(rebuilt.is_tool_name, each)) for each in names)


def _prune(entry: _Entry) -> bool:
    entry.is_pruned = True
    return True


def _is_empty(entry: _Entry) -> bool:
    return not os.listdir(entry.path) if entry.is_folder else os.lstat(entry.path).st_size == 0


def _fits(amount: float, number: re.Match[str]) -> bool:
    limit = int(number[2])
    return {"+": amount > limit, "-": amount < limit, "": amount == limit}[number[1]]
