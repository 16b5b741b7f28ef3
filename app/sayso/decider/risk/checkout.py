"""What git knows about the folder that a command runs in."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sayso.decider.risk.actions import Location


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


class Checkouts:
    """The checkouts that a call works in, as its earlier commands leave them."""

    def __init__(self, checkout_at: CheckoutAt | None) -> None:
        self._checkout_at = checkout_at
        self._known: dict[str, Checkout] = {}

    def at(self, place: Location) -> Checkout:
        """An empty one where nothing is known."""
        if place.host or place.throwaway:
            return Checkout()
        if place.folder not in self._known:
            found = self._checkout_at(place.folder) if self._checkout_at else None
            self._known[place.folder] = found or Checkout()
        return self._known[place.folder]

    def switch(self, place: Location, branch: str) -> None:
        """Note a change of branch, which decides where a later plain push goes."""
        if not place.host:
            moved = replace(self.at(place), branch=branch, pushes_to=f"origin/{branch}")
            self._known[place.folder] = moved
