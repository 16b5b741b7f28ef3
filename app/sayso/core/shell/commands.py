"""What parsing gives back."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Redirect:
    operator: str
    target: str

    @property
    def writes(self) -> bool:
        """Whether a file is opened for writing, which `2>&1` does not do."""
        joins_streams = self.operator == ">&" and (self.target.isdigit() or self.target == "-")
        return ">" in self.operator and not joins_streams

    @property
    def appends(self) -> bool:
        return self.operator.endswith(">>")


@dataclass(slots=True, eq=False)
class Command:
    """One simple command. Quotes are resolved; variables and globs stay as written.

    A bare assignment or redirect has no words. The redirects of a group or a loop belong to
    its last command.
    """

    words: list[str] = field(default_factory=list)
    assignments: dict[str, str] = field(default_factory=dict)
    redirects: list[Redirect] = field(default_factory=list)
    stdin: str | None = None
    """The text of its heredoc or here-string."""
    upstream: "Command | None" = field(default=None, repr=False)
    """The command that pipes into this one."""
    substitutions: list["Command"] = field(default_factory=list, repr=False)
    """The commands directly inside its `$(...)`, backticks and `<(...)`."""
    expands: bool = False
    """Whether a variable or a substitution decides part of it at run time."""


@dataclass(frozen=True, slots=True)
class Script:
    commands: tuple[Command, ...]
    """Every simple command in source order, those inside substitutions included."""
    clean: bool
    """Whether the grammar accepted it all. If not, `commands` is a best guess."""
    complete: bool = True
    """False when there were so many commands that the middle ones were left out."""
    plain: bool = False
    """Whether `commands` tell all that it does: no loop, function, arithmetic or background job."""
