"""Find on the disk what the names in a call stand for, as the risk check reads it."""

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from sayso.core import shell
from sayso.decider.risk.actions import (
    Action,
    Code,
    Invocation,
    Language,
    Location,
    ScriptLine,
    Shell,
    Unread,
)
from sayso.decider.risk.git import subcommand_of
from sayso.decider.risk.paths import is_confidential
from sayso.decider.risk.vocabulary import terms
from sayso.look import programs, rebuilt, recipes, taskfiles
from sayso.look.reading import text_of
from sayso.look.survey import Survey, real
from sayso.system.git import GitFailed

MAX_SCRIPTS = 60

_SHELLS = terms("sh bash zsh dash ksh ash source .")
_DATABASES = terms("psql mysql mariadb sqlite3 duckdb sqlcmd mongo mongosh clickhouse-client cqlsh")
_PACKAGE_RUNNERS = terms("npm pnpm yarn bun composer")
_PACKAGE_FOLDER = ("--prefix", "-C", "--dir", "--cwd", "--working-dir")
_PACKAGE_FILTER = ("-w", "--workspace", "--filter", "-F")
_PACKAGE_VERBS = terms("add remove update publish version pack link audit outdated list why init")
_NPM_STEPS = {verb: [verb] for verb in ("test", "start", "stop", "restart", "version", "pack")}
_NPM_STEPS |= {"t": ["test"], "publish": ["prepublishOnly", "pack", "publish"]}
_MAKE_OPTIONS = terms("-C -f --directory --file --makefile -I -o -W -d --justfile")
_SET_UP = re.compile(r"(?:~|\$\{?HOME\}?)/\.")
_SHEBANG = re.compile(r"#! ?\S*?(?:/env (?:-S )?)?([\w.-]+)(?:\s|$)")
_READ_COMMAND = re.compile(r"(?:\.read|source|\\ir?|\\\.) ([^\s;]+);?")
_WINDOWS_SCRIPTS: dict[str, Language] = {".ps1": "powershell", ".bat": "cmd", ".cmd": "cmd"}
_CODE_SUFFIXES = terms(".py .js .mjs .cjs .ts .rb .pl .php")
_GIT_VERBS = terms("""add blame branch checkout clean clone commit config diff fetch grep init log
    ls-files merge mv pull push rebase remote reset restore rev-parse rm show stash status switch
    tag worktree""")


class Names:
    """The reader's `Disk`."""

    def __init__(self, survey: Survey) -> None:
        self.unfolded: list[tuple[Invocation, bool]] = []
        """Each command that was looked up, with whether its text tells all that it does."""
        self._survey = survey
        self._words: list[str] = []

    def lacks_folder(self, place: Location) -> bool:
        folder = self._survey.folder_of(place)
        if folder is None or os.path.isdir(folder):
            return False
        return not any(folder.name in line for line in self._words)  # The call may make it.

    def with_input(self, run: Invocation) -> Invocation:
        self._words.append(run.line[:1_000])
        takes_commands = run.program in _SHELLS or run.program == "ssh"
        is_client = run.program in _DATABASES or not _DATABASES.isdisjoint(run.args)
        if run.stdin or not (takes_commands or is_client):
            return run
        for name in _input_files(run):
            if (path := self._file(name, run.place)) and (text := text_of(path)):
                source = ScriptLine(self._survey.shown(path), text, 0, run)
                return replace(run, stdin=text, place=replace(run.place, source=source))
        return run

    def scripts_behind(self, run: Invocation) -> list[Action]:
        try:
            actions, is_whole = self._behind(run)
        except GitFailed:
            return []
        if not actions or _calls_itself(run):
            return []
        self.unfolded.append((run, is_whole))
        return actions if len(self.unfolded) <= MAX_SCRIPTS else [Unread()]

    def _behind(self, run: Invocation) -> tuple[list[Action], bool]:
        is_path = "/" in run.word.replace("\\", "/")
        if run.interpreter or is_path or run.word.endswith(".py"):  # As after `uv run`.
            return self._script(run)
        if run.program in _PACKAGE_RUNNERS or run.program in ("run-s", "run-p", "npm-run-all"):
            return self._shells(run, self._package_scripts(run)), True
        if run.program in ("make", "gmake", "just"):
            return self._shells(run, *self._targets(run)), True
        if run.program in ("task", "go-task"):
            return self._shells(run, self._tasks(run)), True
        if run.program == "git":
            return self._git_alias(run), True
        return [], False

    def _file(self, word: str, place: Location) -> Path | None:
        """A file of secrets is never read, even if the call would run it."""
        paths = [real(path) for path in self._survey.paths(word, place) or ()]
        is_secret = is_confidential(word) or any(is_confidential(path.name) for path in paths)
        return paths[0] if paths and not is_secret else None

    def _script(self, run: Invocation) -> tuple[list[Action], bool]:
        path = self._file(run.word, run.place)
        if run.interpreter == "python -m":
            stem = run.word.replace(".", "/")
            files = (self._file(stem + end, run.place) for end in (".py", "/__main__.py"))
            path = next((file for file in files if file and os.path.isfile(file)), None)
        # The person's own shell set-up, such as ~/.bashrc, is no part of the call.
        is_set_up = run.interpreter in ("source", ".") and _SET_UP.match(run.word)
        if path is None or is_set_up or self._is_installed(path) or not (text := text_of(path)):
            return [], False
        shebang = _SHEBANG.match(text)
        language = run.interpreter or (shebang[1] if shebang else "")
        source = ScriptLine(self._survey.shown(path), text, 1, run)
        place, arguments = replace(run.place, source=source), [str(path), *run.args]
        if path.suffix.lower() in _WINDOWS_SCRIPTS:
            return [Shell(text, place, _WINDOWS_SCRIPTS[path.suffix.lower()], arguments)], True
        if language in _SHELLS or (not language and path.suffix not in _CODE_SUFFIXES):
            if text.count("\n") > programs.MAX_SMALL_LINES and not shell.parse(text).clean:
                return [], False  # Without its structure, what it contains is not what it does.
            return [Shell(text, place, arguments=arguments)], True
        place = replace(place, source=replace(source, number=0))
        running = programs.reached(text, run.args)
        code: list[Action] = [Code(running, place)]
        for module in programs.own_modules(path, text):
            if not is_confidential(module.name) and (inner := text_of(module)):
                imported = ScriptLine(self._survey.shown(module), inner, 0, run)
                code.append(
                    Code(programs.reached(inner, (), running), replace(place, source=imported))
                )
        return code, programs.is_self_contained(text)

    def _is_installed(self, path: Path) -> bool:
        """A program that a package manager put there is known by its name."""
        survey = self._survey
        is_wrapper = path.stem in ("gradlew", "mvnw", "configure", "activate", "nvm")
        is_packaged = any(map(rebuilt.is_tool_name, path.parts))
        return is_wrapper or is_packaged or not (survey.is_own(path) or survey.is_temporary(path))

    def _shells(
        self, run: Invocation, found: Iterable[recipes.Recipe], folder: Path | None = None
    ) -> list[Action]:
        actions: list[Action] = []
        for recipe in found:
            name = ": ".join(filter(None, [self._survey.shown(recipe.file), recipe.entry]))
            source = ScriptLine(name, recipe.text, recipe.line, run)
            place = replace(run.place, source=source)
            start = folder or recipe.file.parent
            if start != self._survey.folder_of(run.place):
                place = replace(place, folder=start.as_posix())
            actions.append(Shell(recipe.commands, place, arguments=["sh"]))
        return actions

    def _package_scripts(self, run: Invocation) -> list[recipes.Recipe]:
        dashes = run.args.index("--") if "--" in run.args else len(run.args)
        own = replace(run, args=run.args[:dashes])
        skipped = own.values(*_PACKAGE_FOLDER, *_PACKAGE_FILTER)
        words = [word for word in own.operands if word not in skipped]
        folders = self._survey.paths([".", *own.values(*_PACKAGE_FOLDER)][-1], run.place)
        manifest = "composer.json" if run.program == "composer" else "package.json"
        if not folders or not (file := _nearest(folders[0], [manifest])):
            return []
        if workspaces := own.values(*_PACKAGE_FILTER):
            name = workspaces[0].rpartition("/")[2]
            places = (workspaces[0], f"packages/{name}", f"apps/{name}")
            files = (file.parent / each / manifest for each in places)
            if not (file := next(filter(os.path.isfile, files), None)):
                return []
        verb = words[0] if words else "install"
        if run.program not in _PACKAGE_RUNNERS:
            listed = re.findall(r'"([^"\n]+)"\s*:', text_of(file) or "")
            names = [name for word in words for name in listed if fnmatchcase(name, word)]
        elif verb in ("run", "run-script"):
            names = words[1:2]
        elif verb in ("install", "i", "ci"):
            steps = ["preinstall", "install", "postinstall", "prepare"]
            names = [] if words[1:] or run.has("--ignore-scripts") else steps
        elif run.program == "npm":
            names = _NPM_STEPS.get(verb, [])
        else:
            names = [] if verb in _PACKAGE_VERBS else [verb]
        rest = run.args[run.args.index(names[0]) + 1 :] if names and names[0] in words else []
        passed = run.args[dashes + 1 :] if run.program not in ("yarn", "pnpm", "bun") else rest
        return recipes.package_scripts(file, names, [word for word in passed if word != "--"])

    def _targets(self, run: Invocation) -> tuple[list[recipes.Recipe], Path | None]:
        values = run.values(*_MAKE_OPTIONS)
        words = [word for word in run.operands if word not in values]
        folders = self._survey.paths([".", *run.values("-C", "--directory")][-1], run.place)
        if not folders or run.has("-n", "--dry-run", "--just-print", "--list", "--show", "--help"):
            return [], None
        named = run.values("-f", "--file", "--makefile", "--justfile")
        if run.program == "just":
            file = _nearest(folders[0], named or ["justfile", "Justfile", ".justfile"])
            return (recipes.just_recipes(file, words) if file else []), None
        files = (folders[0] / name for name in named or ["GNUmakefile", "makefile", "Makefile"])
        if not (file := next(filter(os.path.isfile, files), None)) or is_confidential(file.name):
            return [], None
        given = dict(word.split("=", 1) for word in words if "=" in word)
        goals = [word for word in words if "=" not in word and not word.isdigit()]
        return recipes.make_recipes(file, goals, given), folders[0]

    def _tasks(self, run: Invocation) -> list[recipes.Recipe]:
        own = replace(run, args=run.args[: [*run.args, "--"].index("--")])
        folders = self._survey.paths([".", *own.values("-d", "--dir")][-1], run.place)
        if not folders or own.has("-n", "--dry", "-l", "--list", "-a", "--list-all", "--summary"):
            return []
        file = _nearest(folders[0], own.values("-t", "--taskfile") or taskfiles.NAMES)
        if file is None or is_confidential(file.name):
            return []
        values = own.values("-d", "--dir", "-t", "--taskfile")
        words = [word for word in own.operands if word not in values]
        return taskfiles.recipes(file, words, run.args[len(own.args) + 1 :])

    def _git_alias(self, git: Invocation) -> list[Action]:
        run = subcommand_of(git)
        if run is None or run.program in _GIT_VERBS:
            return []
        folder = self._survey.folder_of(run.place)
        repository = self._survey.repository_at(folder) if folder else None
        if not (text := repository and repository.settings.get(f"alias.{run.program}")):
            return []
        line = text[1:] if text.startswith("!") else f"git {text}"
        place = replace(run.place, source=ScriptLine(f"git alias {run.program}", text, 1, git))
        return [Shell(f"{line} {shlex.join(run.args)}", place, arguments=["git", *run.args])]


def callers_of(place: Location) -> list[Invocation]:
    """The commands through which a line of a script is reached, innermost first."""
    callers = []
    while place.source:
        callers.append(place.source.caller)
        place = place.source.caller.place
    return callers


def _calls_itself(run: Invocation) -> bool:
    same = (run.program, run.args, run.place.folder)
    return any(
        (each.program, each.args, each.place.folder) == same for each in callers_of(run.place)
    )


def _input_files(run: Invocation) -> list[str]:
    names = list(run.input_files)
    if run.feeders and run.feeders[0].program == "cat":
        names += run.feeders[0].operands
    if run.program in _DATABASES:
        names += run.values("-f", "--file", "-i", "-init")
        names += [found[1] for word in run.args if (found := _READ_COMMAND.fullmatch(word))]
        names += [word for word in run.operands if word.endswith(".js")]
    return names


def _nearest(folder: Path, names: Sequence[str]) -> Path | None:
    files = (up / name for up in (folder, *folder.parents) for name in names)
    return next(filter(os.path.isfile, files), None)
