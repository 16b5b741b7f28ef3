"""What the last two weeks cost the person and their bots."""

from datetime import date

from sayso.core.permits.rules import Terms
from sayso.core.values import Value

DAYS = 14


class Day(Value):
    day: date
    waited: float = 0  # Seconds that bots waited on the requests opened that day.
    interruptions: int = 0
    spared: int = 0  # Calls that a rule decided, and notices that came quietly.


class Habit(Value):
    """An approval that keeps being asked, and the rule that would settle it."""

    terms: Terms
    person: str
    asked: int
    allowed: int


class Insight(Value):
    days: tuple[Day, ...]
    habits: tuple[Habit, ...]
