"""The things that a tool call comes down to, once its wrappers are peeled off."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Literal

Language = Literal["bash", "powershell", "cmd"]

_WINDOWS_SUFFIX = re.compile(r"\.(?:exe|cmd|bat|com)$")


def program_name(word: str) -> str:
    """`rm` from `/bin/rm`, `reg` from `REG.EXE`, `vercel` from `vercel@latest`."""
    name = word[-200:].replace("\\", "/").rpartition("/")[2].lower()
    return _WINDOWS_SUFFIX.sub("", name).partition("@")[0]


@dataclass(frozen=True, slots=True)
class ScriptLine:
    """A place in a file that a name in the call stands for."""

    name: str
    text: str = field(repr=False)
    """All of the file, or of the entry in it."""
    number: int
    """From 1; 0 if the line is not known."""
    caller: "Invocation" = field(repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Location:
    """Where an action happens."""

    folder: str = ""
    """The working folder after any `cd`; empty for the one the call began in."""
    host: str = ""
    """Another machine or a cluster; empty for this machine."""
    hints: str = ""
    """Environment values and wrapper options, which often name the environment."""
    throwaway: bool = False
    """Inside a container made for this command."""
    in_container: bool = False
    """Inside any container, whose paths are not this machine's."""
    project: str = ""
    """The project's root, if the call gives it. On Windows it may be on any drive."""
    source: ScriptLine | None = None
    """Where it is written, if not in the call itself."""


@dataclass(frozen=True)
class Invocation:
    """A program and its arguments."""

    program: str
    args: Sequence[str]
    place: Location
    stdin: str | None = None
    feeders: Sequence["Invocation"] = field(default=(), repr=False, compare=False)
    """The programs whose output it gets through pipes and substitutions, nearest first."""
    input_files: Sequence[str] = ()
    spelling: str = ""
    """A cmdlet's name in its own case, which marks the words in `Set-NetFirewallProfile`."""
    word: str = ""
    """The program as it was written, with its folder."""
    interpreter: str = ""
    """The shell or interpreter that was given `word` as its script."""

    @cached_property
    def operands(self) -> list[str]:
        return [arg for arg in self.args if not arg.startswith("-")]

    @cached_property
    def options(self) -> frozenset[str]:
        return frozenset(arg.partition("=")[0] for arg in self.args if arg.startswith("-"))

    @cached_property
    def line(self) -> str:
        return " ".join(self.args)

    def has(self, *options: str) -> bool:
        return not self.options.isdisjoint(options)

    def has_letter(self, letters: str) -> bool:
        """Whether any of these one-letter options is given, alone or as in `-rf`."""
        bundles = (o for o in self.options if len(o) <= 6 and not o.startswith("--"))
        return any(letter in bundle for bundle in bundles for letter in letters)

    def values(self, *options: str) -> list[str]:
        """What follows each of these options, as `-o x`, `-ox` or `--option=x`."""
        found = []
        for arg, following in zip(self.args, [*self.args[1:], ""], strict=False):
            name, equals, value = arg.partition("=")
            if name in options:
                found.append(value if equals else following)
            elif arg[:2] in options:
                found.append(arg[2:])
        return found

    def after_options(self, valued: Container[str] = ()) -> Sequence[str]:
        """The arguments from the first operand on, given the options that take a value."""
        index = 0
        while index < len(self.args) and self.args[index].startswith("-"):
            if self.args[index] == "--":
                return self.args[index + 1 :]
            index += 2 if self.args[index] in valued else 1
        return self.args[index:]


class Touch(Enum):
    READ = auto()
    EDIT = auto()
    REPLACE = auto()
    MOVE = auto()
    DELETE = auto()
    PERMIT = auto()


@dataclass(frozen=True, slots=True)
class FileUse:
    touch: Touch
    path: str
    place: Location
    recursive: bool = False
    added: str | None = None
    """The new text, where the call shows it."""
    removed: str | None = None
    """The text that an edit takes out, where the call shows it."""
    matching: str = ""
    """The filter, when only some files under the path are touched."""
    by: Invocation | None = field(default=None, repr=False, compare=False)
    """The program that does it. A redirect, a script's code and a file tool have none."""


@dataclass(frozen=True, slots=True)
class Shell:
    """A command line that is still to be parsed."""

    source: str
    place: Location
    language: Language = "bash"
    arguments: Sequence[str] | None = None
    """For a script from the disk, its name and arguments: `$0`, `$1` and so on."""
    stdin: str | None = None


@dataclass(frozen=True, slots=True)
class Code:
    """A script in Python, JavaScript, Ruby or the like."""

    source: str
    place: Location
    in_application: bool = False
    """Run in an application's console, with its real data."""


@dataclass(frozen=True, slots=True)
class HiddenCode:
    """Code that another program supplies at run time."""

    feeders: Sequence[Invocation]


@dataclass(frozen=True, slots=True)
class ToolUse:
    """An MCP tool or a function, known only by its name and arguments."""

    name: str
    arguments: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Unread:
    """Stands for whatever there was no time to read."""


Action = Invocation | FileUse | Shell | Code | HiddenCode | ToolUse | Unread
