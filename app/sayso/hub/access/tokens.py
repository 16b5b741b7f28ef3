"""Making, listing and ending tokens. `admission` checks them."""

from datetime import timedelta

from sayso.core.callers import LOCAL_PERSON, RESERVED_PREFIX, Caller, Role, hash_token, new_token
from sayso.core.errors import InvalidInput, NotFound
from sayso.core.values import Name, Value, parse
from sayso.hub.ledger import Change, Ledger
from sayso.store import tokens
from sayso.store.tokens import ID_LENGTH, Grant

# The subject that the bus tells of when a token may have stopped being good. Revoking one or
# setting its end also tells of its hash, so that `admission` does not go by its memory of it.
TOKENS = "sayso:tokens"


class _Holder(Value):
    name: Name


class Tokens:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def create(self, name: str, role: Role, lifetime: timedelta | None = None) -> str:
        person = parse(_Holder, {"name": name}).name
        if person.startswith(RESERVED_PREFIX):
            raise InvalidInput(f"names that begin with {RESERVED_PREFIX!r} are reserved")
        token = new_token()
        caller = Caller(person, role, hash_token(token))
        with self._ledger.change() as change:
            expires_at = None if lifetime is None else change.now + lifetime
            tokens.add(change.db, caller, change.now, expires_at=expires_at)
            token_id = caller.token_hash[:ID_LENGTH]
            change.audit("token.created", person, LOCAL_PERSON, role=role, token=token_id)
        return token

    def adopt_local(self, token: str, role: Role, slot: str) -> bool:
        """Make `token` this machine's own for `slot`, in place of the one before.

        Returns whether it is good: one that was revoked or has expired stays so.
        """
        return self.adopt_hash(hash_token(token), role, slot)

    def adopt_hash(self, token_hash: str, role: Role, slot: str) -> bool:
        """The same, for a token that only the keyring holds."""
        with self._ledger.change() as change:
            if grant := tokens.grant_of(change.db, token_hash):
                return grant.status(change.now) == "valid"
            caller = Caller(LOCAL_PERSON, role, token_hash)
            tokens.add(change.db, caller, change.now, slot=slot)
            change.subjects.add(TOKENS)
        return True

    def authenticate(self, token: str) -> Caller | None:
        with self._ledger.read() as db:
            return tokens.find(db, hash_token(token))

    def listed(self) -> list[Grant]:
        with self._ledger.read() as db:
            return tokens.listed(db)

    def expire(self, token_id: str, lifetime: timedelta) -> Grant:
        with self._ledger.change() as change:
            return _end(change, token_id, "token.expiry-set", "expires_at", lifetime)

    def revoke(self, token_id: str) -> Grant:
        with self._ledger.change() as change:
            return _end(change, token_id, "token.revoked", "revoked_at", timedelta())


def revoke_for_run(change: Change, person: str, run: str) -> None:
    change.subjects.update(tokens.revoke_for_run(change.db, person, run))


def _end(change: Change, token_id: str, action: str, column: str, delay: timedelta) -> Grant:
    is_an_id = len(token_id) >= ID_LENGTH and token_id.isascii() and token_id.isalnum()
    if not (found := is_an_id and tokens.listed(change.db, token_id.lower())):
        raise NotFound("there is no token with that id; `sayso token list` shows them")
    grant = found[0]
    tokens.amend(change.db, grant.caller.token_hash, **{column: change.now + delay})
    change.audit(action, grant.caller.person, LOCAL_PERSON, token=grant.id)
    change.subjects |= {TOKENS, grant.caller.token_hash}
    return tokens.listed(change.db, grant.caller.token_hash)[0]
