"""Who is calling the hub. Bots ask; people answer."""

import hashlib
import secrets
from dataclasses import dataclass
from enum import StrEnum

from sayso.core.errors import Forbidden

# The person at the hub's own machine, for whom its local tokens act.
LOCAL_PERSON = "sayso:local"
RESERVED_PREFIX = "sayso:"


class Role(StrEnum):
    AGENT = "agent"
    APPROVER = "approver"
    RELAY = "relay"


@dataclass(frozen=True)
class Caller:
    person: str
    role: Role
    token_hash: str = ""
    run: str | None = None  # Set when the token is good for this run alone.
    bot: str | None = None

    @property
    def is_local(self) -> bool:
        return self.person == LOCAL_PERSON

    @property
    def shown_name(self) -> str:
        return "you" if self.is_local else self.person

    @property
    def default_bot(self) -> str:
        return self.bot or ("bot" if self.is_local else self.person)

    @property
    def visible_people(self) -> tuple[str, ...] | None:
        """Whose things this caller may see, teams aside. None means everyone's."""
        if self.role is not Role.APPROVER:
            return (self.person,)
        return None if self.is_local else (self.person, LOCAL_PERSON)

    def is_notified_of(self, person: str, team: str | None, *, to_team: bool) -> bool:
        """Whether a request that this caller can see is also meant to alert them."""
        if person in (self.person, LOCAL_PERSON):
            return True
        # On a desktop, a token's name is often a bot's, with no person but the local one behind it.
        return team is None if self.is_local else to_team

    def require(self, *roles: Role) -> None:
        if self.role not in roles:
            raise Forbidden(
                f"this needs a token with the role {' or '.join(roles)}, not {self.role}"
            )

    def own_run(self, named: str | None) -> str | None:
        """The run that a call belongs to; a run's token cannot speak for another."""
        if self.run and named and named != self.run:
            raise Forbidden(f"this token is good only for run {self.run}")
        return self.run or named


def new_token() -> str:
    return "sayso_" + secrets.token_urlsafe(32)


def hash_token(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
