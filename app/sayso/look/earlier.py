"""How a call's earlier git commands leave a repository for its later ones."""

from dataclasses import dataclass, field

from sayso.decider.risk.actions import Invocation


@dataclass
class EarlierCommands:
    head: str = "HEAD"
    """The branch that they leave checked out."""
    tips: dict[str, str] = field(default_factory=dict)
    """The branches and tags that they make or move, each with its commit."""
    has_added_all: bool = False
    has_unstaged: bool = False
    has_amended: bool = False
    has_stashed: bool = False
    has_saved_changes: bool = False
    """In a commit or a stash, so that a reset no longer loses them."""
    has_saved_untracked: bool = False
    dropped_stashes: list[str] = field(default_factory=list)
    is_unsettled: bool = False
    """Whether they put files at risk that `git status` does not show now."""

    def note(self, run: Invocation) -> None:
        """Follow a subcommand that loses nothing itself."""
        first = run.operands[0] if run.operands else ""
        match run.program:
            case "add":
                self.has_added_all |= run.has("-A", "--all") or "." in run.args
            case "commit":
                takes_all = run.has_letter("a") or run.has("--all")
                self.has_saved_changes |= self.has_added_all or takes_all
                self.has_saved_untracked |= self.has_added_all
                self.has_amended |= run.has("--amend")
            case "stash" if first in ("pop", "apply"):
                self.is_unsettled |= not self.has_stashed
                self.forget_stash()
            case "stash" if first not in ("list", "show") and "--" not in run.args:
                takes_all = run.has_letter("ua") or run.has("--include-untracked", "--all")
                self.has_stashed = self.has_saved_changes = True
                self.has_saved_untracked |= self.has_added_all or takes_all
            case "reset" | "restore":
                self.has_unstaged = True
                self.is_unsettled |= "~" in first or "^" in first or run.has("--soft")
            case "rm":
                self.is_unsettled |= run.has("--cached")

    def forget_stash(self) -> None:
        self.has_stashed = self.has_saved_changes = self.has_saved_untracked = False
