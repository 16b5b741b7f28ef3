"""Teams. A member's bots may ask in the team's name, and its maintainers may answer them."""

from collections.abc import Mapping
from typing import Any

from sayso.core.values import Flag, Name, Value

TEAM_VARIABLE = "SAYSO_TEAM"
TO_TEAM_VARIABLE = "SAYSO_TO_TEAM"


class Membership(Value):
    team: Name
    person: Name
    is_maintainer: Flag = False


def team_fields(environment: Mapping[str, str]) -> dict[str, Any]:
    """The `team` and `to_team` that a bot's environment gives its requests."""
    team = environment.get(TEAM_VARIABLE, "").strip()
    to_team = environment.get(TO_TEAM_VARIABLE, "").strip().lower() in ("1", "true", "yes")
    return {name: value for name, value in (("team", team), ("to_team", to_team)) if value}
