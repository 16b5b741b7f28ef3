"""Making and checking tokens."""

from sayso.core.callers import LOCAL_PERSON, RESERVED_PREFIX, Caller, Role, hash_token, new_token
from sayso.core.errors import InvalidInput, Unauthorized
from sayso.core.values import Name, Value, parse
from sayso.hub.ledger import Ledger
from sayso.store import tokens


class _Holder(Value):
    name: Name


class Tokens:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def create(self, name: str, role: Role) -> str:
        person = parse(_Holder, {"name": name}).name
        if person.startswith(RESERVED_PREFIX):
            raise InvalidInput(f"names that begin with {RESERVED_PREFIX!r} are reserved")
        token = new_token()
        with self._ledger.change() as change:
            tokens.add(change.db, Caller(person, role, hash_token(token)), change.now)
            change.audit("token.created", person, LOCAL_PERSON, role=role)
        return token

    def adopt_local(self, token: str, role: Role, slot: str) -> None:
        """Make `token` this machine's own for `slot`, in place of the one before."""
        with self._ledger.change() as change:
            if tokens.find(change.db, hash_token(token)) is None:
                caller = Caller(LOCAL_PERSON, role, hash_token(token))
                tokens.add(change.db, caller, change.now, slot=slot)

    def authenticate(self, token: str) -> Caller:
        with self._ledger.read() as db:
            caller = tokens.find(db, hash_token(token))
        if caller is None:
            raise Unauthorized("this hub does not know that token, or it was revoked")
        return caller
