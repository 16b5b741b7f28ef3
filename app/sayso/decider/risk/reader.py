"""Unfold a tool call into every action that it would take."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from sayso.core import shell
from sayso.decider.risk.actions import (
    Action,
    Code,
    FileUse,
    HiddenCode,
    Invocation,
    Location,
    ScriptLine,
    Shell,
    Touch,
    Unread,
    program_name,
)
from sayso.decider.risk.calls import opening_actions
from sayso.decider.risk.file_programs import files_used
from sayso.decider.risk.network import downloaded_names
from sayso.decider.risk.paths import resolve
from sayso.decider.risk.scripts import actions_in
from sayso.decider.risk.variables import MAX_VALUE_CHARS, Variables
from sayso.decider.risk.wrappers import carried, unwrap, with_hints

# CPU time, so that a busy machine does not turn a short command into an unread one.
_MAX_CPU_SECONDS = 0.45
_MAX_FEEDERS = 8
_STOPS_AT_ERRORS = re.compile(r"\bset -[a-z]{0,5}e|errexit|^#!\S++ -e")
_BRACES = re.compile(r"([^{}\s]*+)\{([^{}\s,]*+(?:,[^{}\s,]*+)++)\}([^{}\s]*+)")
_ONE_VARIABLE = re.compile(r"\$\w++|\$\{[^}]++\}")
_CMDLET = re.compile(r"[A-Z][a-z]++-[A-Z]\w++")
_PARSERS = {"bash": shell.parse, "powershell": shell.parse_powershell, "cmd": shell.parse_cmd}
_CHANGE_FOLDER = ("cd", "pushd", "popd", "set-location", "chdir")


class Disk(Protocol):
    """What only the machine that runs a call can tell about it."""

    def scripts_behind(self, run: Invocation) -> list[Action]:
        """What a script, a package's script or a task runner's target stands for."""

    def with_input(self, run: Invocation) -> Invocation:
        """The same, with the text of a file of commands or statements that it is fed."""

    def lacks_folder(self, place: Location) -> bool:
        """Whether a `cd` to it is sure to fail."""


def read_call(
    tool: str, tool_input: object, disk: Disk | None = None, *, with_wrappers: bool = False
) -> Iterator[Action]:
    """The call's actions in order, ending with `Unread` if time runs out.

    The time that the caller spends on each action counts too. A program that only runs another,
    such as `sudo`, is left out unless `with_wrappers` is set.
    """
    deadline = time.thread_time() + _MAX_CPU_SECONDS
    reader = _Reader(disk)
    # A stack of iterators in place of recursion, which a deep command would exhaust.
    pending = [opening_actions(tool, tool_input)]
    while pending:
        if time.thread_time() > deadline:
            yield Unread()
            return
        action = next(pending[-1], None)
        if disk and isinstance(action, Invocation):
            action = disk.with_input(action)
        match action:
            case None:
                pending.pop()
            case Shell():
                pending.append(reader.commands(action))
            case Invocation() if (inner := reader.behind(action)) is not None:
                if with_wrappers:
                    yield action
                pending.append(iter(inner))
            case Invocation():
                yield action
                scripts = disk.scripts_behind(action) if disk else []
                pending += [iter([*carried(action), *scripts]), _files_used(action)]
            case Code():
                yield action
                pending.append(actions_in(action))
            case _:
                reader.remember(action)
                yield action


class _Function(NamedTuple):
    commands: list[shell.Command]
    defined_in: ScriptLine | None


class _Reader:
    """Follows what earlier commands leave for later ones: variables, functions and files."""

    def __init__(self, disk: Disk | None) -> None:
        self._disk = disk
        self._variables = Variables()
        self._prefix: dict[str, str] = {}  # What is set for the latest command alone.
        self._functions: dict[str, _Function] = {}
        self._listings: dict[str, list[Invocation]] = {}  # By the variable that `read` fills.
        self._written: dict[str, str] = {}
        self._downloads: dict[str, Invocation] = {}

    def remember(self, action: Action) -> None:
        if isinstance(action, FileUse) and action.added and action.touch is not Touch.PERMIT:
            self._written[program_name(action.path)] = action.added

    def behind(self, run: Invocation) -> list[Action] | None:
        if run.program in self._downloads:
            return [HiddenCode([self._downloads[run.program]])]
        self._downloads.update(dict.fromkeys(downloaded_names(run), run))
        return unwrap(run, self._written)

    def commands(self, line: Shell) -> Iterator[Action]:
        if not line.source:
            return
        script = _PARSERS[line.language](line.source)
        if line.arguments is None:
            yield from self._in_order(script.commands, line)
        else:
            yield from self._script(script.commands, line)
        if not script.complete:
            yield Unread()

    def _script(self, commands: Sequence[shell.Command], line: Shell) -> Iterator[Action]:
        """A script from the disk, of which only what would run counts."""
        defined: dict[str, _Function] = {}
        for command in commands:
            if name := command.nesting.function:
                defined.setdefault(name, _Function([], line.place.source)).commands.append(command)
        self._functions |= defined
        main = [command for command in commands if not command.nesting.function]
        source = line.place.source
        is_sourced = source is not None and source.caller.interpreter in ("source", ".")
        yield from self._with_arguments(main, line, shares_variables=is_sourced)

    def _with_arguments(
        self, commands: Sequence[shell.Command], line: Shell, *, shares_variables: bool
    ) -> Iterator[Action]:
        outer = self._variables
        inner = self._variables = Variables(line.arguments, outer.values | self._prefix)
        inner.shifts = any(command.words[:1] == ["shift"] for command in commands)
        # A trap runs at the end, with the variables and in the folder of that time.
        in_order = sorted(commands, key=lambda command: command.words[:1] == ["trap"])
        yield from self._in_order(in_order, line)
        self._variables = outer
        for name, value in inner.values.items() if shares_variables else ():
            outer.assign(name, value)

    def _in_order(self, commands: Sequence[shell.Command], line: Shell) -> Iterator[Action]:
        is_script = line.arguments is not None
        stops_at_errors = bool(self._disk and _STOPS_AT_ERRORS.search(line.source))
        # A `cd` in a subshell ends with it. Each has its places so far, the present one last.
        places: dict[tuple[int, ...], list[Location]] = {(): [line.place]}
        for command in commands:
            if is_script and not all(map(self._variables.may_hold, command.nesting.conditions)):
                continue
            visited = _places_in(command.nesting.subshells, places)
            place = visited[-1]
            if is_script and (source := line.place.source):
                number = source.number + command.line - 1
                place = replace(place, source=replace(source, number=number))
            for name, value in self._variables.rounds(command) or [("", "")]:
                if name:
                    self._variables.values[name] = value
                run = self._run(command, place, line.stdin)
                if not run.program or run.program in ("export", "local", "declare", "readonly"):
                    visited[-1] = self._assign(command, place)
                elif run.program in _CHANGE_FOLDER:
                    is_checked = stops_at_errors or not command.failure_is_ignored
                    self._change_folder(run, visited, is_checked)
                elif run.program == "invoke-command" and (hosts := run.values("-ComputerName")):
                    # Its block follows.
                    visited[-1] = with_hints(replace(place, host=hosts[0]), hosts[0])
                elif run.word in self._functions:
                    yield from self._call(run)
                else:
                    self._note(command, run)
                    yield run
                yield from self._redirected(command, run)

    def _call(self, run: Invocation) -> Iterator[Action]:
        function = self._functions.pop(run.word)  # So that one that calls itself ends.
        source = function.defined_in and replace(function.defined_in, number=1)
        script = (self._variables.arguments or [run.word])[0]
        body = Shell("", replace(run.place, source=source), arguments=[script, *run.args])
        yield from self._with_arguments(function.commands, body, shares_variables=True)
        self._functions[run.word] = function

    def _change_folder(self, run: Invocation, visited: list[Location], is_checked: bool) -> None:
        if run.program == "popd" or run.args[:1] == ["-"]:
            if len(visited) > 1:
                visited.pop()
            return
        place = visited[-1]
        moved = replace(place, folder=resolve((run.operands or ["~"])[0], place.folder))
        # After a `cd` that fails, the next command runs where the last one did.
        if is_checked or not self._disk or not self._disk.lacks_folder(moved):
            visited.append(moved)

    def _note(self, command: shell.Command, run: Invocation) -> None:
        expand = self._variables.expand
        self._prefix = {name: expand(value) for name, value in command.assignments.items()}
        for name in run.operands if run.program in ("read", "getopts") else ():
            self._variables.forget(name)
            self._listings[name] = list(run.feeders)

    def _assign(self, command: shell.Command, place: Location) -> Location:
        for name, value in command.assignments.items():
            is_temporary = any(inner.words[:1] == ["mktemp"] for inner in command.substitutions)
            known = "/tmp/mktemp" if is_temporary else self._variables.expand(value)
            self._variables.assign(name, known)
            if command.loop_values is not None:
                self._variables.loop(name, command.loop_values)
            if command.substitutions and known.startswith(("$(", "`")):
                self._listings[name] = [self._bare(each, place) for each in _feeders(command)]
        return with_hints(place, *_settings(command)) if command.words else place

    def _redirected(self, command: shell.Command, run: Invocation) -> Iterator[FileUse]:
        for redirect in command.redirects:
            if redirect.writes:
                touch = Touch.EDIT if redirect.appends else Touch.REPLACE
                added = _printed(run) if run.program not in ("", ":", "true") else ""
                removed = "" if redirect.appends else None
                path = self._variables.expand(redirect.target)
                yield FileUse(touch, path, run.place, added=added, removed=removed)

    def _run(self, command: shell.Command, place: Location, stdin: str | None) -> Invocation:
        run = self._bare(command, with_hints(place, *_settings(command)))
        feeders = [self._bare(feeder, place) for feeder in _feeders(command)]
        if not feeders:
            run = self._with_listing(command, run) if self._listings and command.expands else run
            return replace(run, stdin=stdin) if stdin and run.stdin is None else run
        piped = _printed(feeders[0]) if command.upstream else None
        if command.substitutions and feeders[0].program == "cat":
            piped = feeders[0].stdin
        return replace(run, feeders=feeders, stdin=run.stdin or piped)

    def _with_listing(self, command: shell.Command, run: Invocation) -> Invocation:
        """`rm "$file"` in a loop over a program's output, as if `xargs` ran it."""
        for name, feeders in self._listings.items():
            if feeders and {f"${name}", f"${{{name}}}"}.intersection(command.words[1:]):
                item = self._variables.expand(f"${name}")
                args = ["{}" if arg in (item, f"${{{name}}}") else arg for arg in run.args]
                return replace(run, args=args, feeders=feeders)
        return run

    def _bare(self, command: shell.Command, place: Location | None = None) -> Invocation:
        words = command.words
        if command.expands and words:
            expanded = self._variables.words(words, command.unquoted)
            is_split = expanded and _ONE_VARIABLE.fullmatch(words[0])
            words = [*expanded[0].split(), *expanded[1:]] if is_split else expanded
        words = [each for word in words for each in _alternatives(word)]
        expand = self._variables.expand
        inputs = [expand(each.target) for each in command.redirects if each.operator == "<"]
        word = words[0] if words else ""
        spelling = word if _CMDLET.fullmatch(word) else ""
        place = place or Location()
        return Invocation(
            program_name(word), words[1:], place, command.stdin, (), inputs, spelling, word
        )


def _places_in(
    subshells: tuple[int, ...], places: dict[tuple[int, ...], list[Location]]
) -> list[Location]:
    if subshells not in places:
        places[subshells] = _places_in(subshells[:-1], places)[-1:]
    return places[subshells]


def _files_used(run: Invocation) -> Iterator[Action]:
    return (replace(use, by=run) for use in files_used(run))


def _settings(command: shell.Command) -> list[str]:
    return [f"{name}={value[:MAX_VALUE_CHARS]}" for name, value in command.assignments.items()]


def _alternatives(word: str) -> list[str]:
    """`a/{b,c}` as `a/b` and `a/c`."""
    braces = _BRACES.fullmatch(word) if "{" in word and len(word) < MAX_VALUE_CHARS else None
    if braces is None or "/" not in braces[1] or ":" in braces[2]:
        return [word]
    return [braces[1] + choice + braces[3] for choice in braces[2].split(",")]


def _feeders(command: shell.Command) -> list[shell.Command]:
    found = [command]
    for each in found:
        if len(found) > _MAX_FEEDERS:
            break
        found += [each.upstream] if each.upstream else []
        found += each.substitutions[:_MAX_FEEDERS]
    return found[1:]


def _printed(run: Invocation) -> str | None:
    """A program's output, when the command line spells it out."""
    if run.program in ("echo", "printf", "write-output"):
        return " ".join(run.after_options()).replace("\\n", "\n")
    return run.stdin if run.program == "cat" else None
