"""Whether a bot may click in its browser."""

from sayso.core.values import Name, Value


class Clicker(Value):
    bot: Name
    run: Name | None = None


class ClickCheck(Value):
    is_on: bool  # The browserClick switch.
    refusal: str | None = None  # Why this bot is to keep its hands off the page.
