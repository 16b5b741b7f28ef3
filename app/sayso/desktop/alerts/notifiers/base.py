"""What a notifier does, and what it reports."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from sayso.desktop.alerts.wording import Alert, Choice
from sayso.system.resources import resource

APP_NAME = "Sayso"
APP_ICON = resource("icons") / "sayso.png"


@dataclass(frozen=True)
class Listener:
    """Its functions take an alert's key, and may be called on any thread."""

    chosen: Callable[[str, Choice], object]
    closed: Callable[[str], object]  # By the person, with no choice.
    lost: Callable[[str], object]  # The system took the notification and then failed.
    token_given: Callable[[str], object]  # Takes a Wayland activation token instead.

    def pressed(self, key: str, button_id: str) -> None:
        """Report a button. Any other action is a click on the notification itself."""
        known = {choice.id: choice for choice in Choice}
        self.chosen(key, known.get(button_id, Choice.REVIEW))


class Notifier(Protocol):
    async def check(self, *, may_ask: bool) -> None:
        """Raise Unavailable unless notifications get through. `may_ask` for permission."""

    async def show(self, alert: Alert, *, with_sound: bool) -> None:
        """Show an alert, in place of any with the same key. Raises if it was not shown."""

    async def remove(self, key: str) -> None: ...
