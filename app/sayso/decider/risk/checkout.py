"""What git knows about the folder that a command runs in."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Checkout:
    branch: str | None = None
    """The current branch; None on a detached head."""
    pushes_to: str | None = None
    """Where a plain `git push` goes, as `origin/main`; None if git has nowhere to send it."""
    default_branch: str | None = None
    """The remote's main line, as `main`."""
    repositories: tuple[str, ...] = ()
    """The `owner/name` of each remote."""


CheckoutAt = Callable[[str], Checkout | None]
"""Takes a folder as `Location.folder` gives it: empty or relative for the call's own."""
