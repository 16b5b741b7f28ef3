"""Unfold a tool call into every action that it would take."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace

from sayso.core import shell
from sayso.decider.risk.actions import (
    Action,
    Code,
    FileUse,
    HiddenCode,
    Invocation,
    Location,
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
from sayso.decider.risk.wrappers import carried, unwrap, with_hints

# CPU time, so that a busy machine does not turn a short command into an unread one.
_MAX_CPU_SECONDS = 0.45
_MAX_FEEDERS = 8
_MAX_VALUE_LENGTH = 500
_MAX_EXPANDED_WORD = 10_000
_VARIABLE = re.compile(r"\$(?:(\w++)|\{(\w++)(?::?\?[^}$]*+)?\})")
_BRACES = re.compile(r"([^{}\s]*+)\{([^{}\s,]*+(?:,[^{}\s,]*+)++)\}([^{}\s]*+)")
_CMDLET = re.compile(r"[A-Z][a-z]++-[A-Z]\w++")
_CHANGE_FOLDER = ("cd", "pushd", "set-location", "chdir")


def read_call(tool: str, tool_input: object, *, with_wrappers: bool = False) -> Iterator[Action]:
    """The call's actions in order, ending with `Unread` if time runs out.

    The time that the caller spends on each action counts too. A program that only runs another,
    such as `sudo`, is left out unless `with_wrappers` is set.
    """
    deadline = time.thread_time() + _MAX_CPU_SECONDS
    reader = _Reader()
    # A stack of iterators in place of recursion, which a deep command would exhaust.
    pending = [opening_actions(tool, tool_input)]
    while pending:
        if time.thread_time() > deadline:
            yield Unread()
            return
        match action := next(pending[-1], None):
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
                pending += [iter(carried(action)), files_used(action)]
            case Code():
                yield action
                pending.append(actions_in(action))
            case _:
                reader.remember(action)
                yield action


class _Reader:
    """Follows what earlier commands leave for later ones: variables and files."""

    def __init__(self) -> None:
        self._variables: dict[str, str] = {}
        self._written: dict[str, str] = {}
        self._downloads: dict[str, Invocation] = {}

    def remember(self, action: Action) -> None:
        if isinstance(action, FileUse) and action.added:
            self._written[program_name(action.path)] = action.added

    def behind(self, run: Invocation) -> list[Action] | None:
        if run.program in self._downloads:
            return [HiddenCode([self._downloads[run.program]])]
        self._downloads.update(dict.fromkeys(downloaded_names(run), run))
        return unwrap(run, self._written)

    def commands(self, line: Shell) -> Iterator[Action]:
        if not line.source:
            return
        script = shell.skim_windows(line.source) if line.windows else shell.parse(line.source)
        place = line.place
        for index, command in enumerate(script.commands):
            if line.windows and command.words[1:2] == ["="]:
                command = self._assigned_in_powershell(command)
            run = self._run(command, place)
            if line.windows and run.program in ("iex", "invoke-expression") and not run.args:
                # Its argument is in brackets, which skimming has split off.
                following = script.commands[index + 1 : index + 4]
                run = replace(run, feeders=[*run.feeders, *(self._bare(c) for c in following)])
            if not run.program or run.program in ("export", "local", "declare", "readonly"):
                place = self._assign(command, place)
            elif run.program in _CHANGE_FOLDER:
                place = replace(place, folder=resolve((run.operands or ["~"])[0], place.folder))
            elif run.program == "invoke-command" and (hosts := run.values("-ComputerName")):
                place = with_hints(replace(place, host=hosts[0]), hosts[0])  # its block follows
            else:
                yield run
            yield from self._redirected(command, run)
        if not script.complete:
            yield Unread()

    def _assigned_in_powershell(self, command: shell.Command) -> shell.Command:
        """Note `$name = value`, and give the command on its right if that is one."""
        name, _, *value = command.words
        if len(value) == 1 and not _CMDLET.fullmatch(value[0]):
            return shell.Command(assignments={name.lstrip("$"): value[0]})
        return replace(command, words=value)

    def _assign(self, command: shell.Command, place: Location) -> Location:
        for name, value in command.assignments.items():
            is_temporary = any(inner.words[:1] == ["mktemp"] for inner in command.substitutions)
            known = "/tmp/mktemp" if is_temporary else self._expand(value)
            self._variables[name] = known[:_MAX_VALUE_LENGTH]
        return with_hints(place, *_settings(command)) if command.words else place

    def _redirected(self, command: shell.Command, run: Invocation) -> Iterator[FileUse]:
        for redirect in command.redirects:
            if redirect.writes:
                touch = Touch.EDIT if redirect.appends else Touch.REPLACE
                added = _printed(run) if run.program else ""
                removed = "" if redirect.appends else None
                path = self._expand(redirect.target)
                yield FileUse(touch, path, run.place, added=added, removed=removed)

    def _run(self, command: shell.Command, place: Location) -> Invocation:
        run = self._bare(command, with_hints(place, *_settings(command)))
        feeders = [self._bare(feeder) for feeder in _feeders(command)]
        if not feeders:
            return run
        piped = _printed(feeders[0]) if command.upstream else None
        if command.substitutions and feeders[0].program == "cat":
            piped = feeders[0].stdin
        return replace(run, feeders=feeders, stdin=run.stdin or piped)

    def _bare(self, command: shell.Command, place: Location | None = None) -> Invocation:
        words = command.words
        if command.expands and self._variables and words:
            first, *rest = map(self._expand, words)
            words = [*(first.split() if words[0].startswith("$") else [first]), *rest]
        words = [each for word in words for each in _alternatives(word)]
        inputs = [r.target for r in command.redirects if r.operator == "<"]
        program = program_name(words[0]) if words else ""
        spelling = words[0] if words and _CMDLET.fullmatch(words[0]) else ""
        return Invocation(
            program, words[1:], place or Location(), command.stdin, (), inputs, spelling
        )

    def _expand(self, word: str) -> str:
        if "$" not in word or len(word) > _MAX_EXPANDED_WORD:
            return word
        return _VARIABLE.sub(lambda m: self._variables.get(m[1] or m[2], m[0]), word)


def _settings(command: shell.Command) -> list[str]:
    return [f"{name}={value[:_MAX_VALUE_LENGTH]}" for name, value in command.assignments.items()]


def _alternatives(word: str) -> list[str]:
    """`a/{b,c}` as `a/b` and `a/c`."""
    braces = _BRACES.fullmatch(word) if "{" in word and len(word) < _MAX_VALUE_LENGTH else None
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
