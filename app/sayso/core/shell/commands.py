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


@dataclass(frozen=True, slots=True)
class Condition:
    """A comparison of words on which a branch of `case` or `if` depends."""

    subject: str
    patterns: tuple[str, ...]
    must_match: bool


@dataclass(frozen=True, slots=True)
class Nesting:
    """What a command stands inside."""

    subshells: tuple[int, ...] = ()
    """A number for each subshell or substitution, outermost first."""
    function: str = ""
    conditions: tuple[Condition, ...] = ()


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
    unquoted: tuple[str, ...] = ()
    """The words that are one variable with no quotes, whose value the shell splits."""
    loop_values: list[str] | None = None
    """For the head of a `for` loop, every value of the variable that it assigns."""
    nesting: Nesting = Nesting()
    line: int = 1
    failure_is_ignored: bool = False
    """For a `cd`, whether what follows runs even if it fails, as after `;`."""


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
