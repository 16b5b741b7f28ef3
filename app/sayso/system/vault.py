"""Secrets in the OS keyring. With no usable keyring there is an error, never a plain copy."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from sayso.core.errors import Unavailable
from sayso.system.paths import Paths
from sayso.system.threads import start_daemon

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

APPROVER_TOKEN = "approver-token"

_SERVICE = "Sayso"
# The keyring package ranks stores that are not secure, such as plain files, below this.
_LEAST_SECURE_PRIORITY = 1

T = TypeVar("T")


class Vault:
    """Every call blocks, for at most `timeout` seconds, and may raise Unavailable."""

    def __init__(self, paths: Paths, *, timeout: float = 60) -> None:
        self._paths = paths
        self._timeout = timeout

    def get(self, name: str) -> str | None:
        return self._call(lambda keyring: keyring.get_password(_SERVICE, self._account(name)))

    def set(self, name: str, secret: str) -> None:
        self._call(lambda keyring: keyring.set_password(_SERVICE, self._account(name), secret))

    def remove(self, name: str) -> None:
        if self.get(name) is not None:
            self._call(lambda keyring: keyring.delete_password(_SERVICE, self._account(name)))

    def _account(self, name: str) -> str:
        return f"{name} for {self._paths.data}"

    def _call(self, action: "Callable[[KeyringBackend], T]") -> T:
        def run() -> T:
            try:
                return action(_secure_keyring())
            except Exception as error:
                raise _explained(error) from None

        try:
            # A locked keyring blocks for as long as its dialog is open.
            return start_daemon(run).result(self._timeout)
        except TimeoutError:
            raise Unavailable("the keyring did not answer; unlock it and try again") from None


def _secure_keyring() -> "KeyringBackend":
    import keyring
    from keyring.backends import SecretService, fail

    chosen = keyring.get_keyring()
    if isinstance(chosen, fail.Keyring):
        # WORKAROUND: the package looks only once, and at login Sayso can start before the keyring.
        chosen = SecretService.Keyring()  # type: ignore[no-untyped-call]
    candidates: list[KeyringBackend] = getattr(chosen, "backends", [chosen])
    for candidate in candidates:
        with suppress(Exception):  # By raising, a backend says that it is not there.
            if candidate.priority >= _LEAST_SECURE_PRIORITY:
                return candidate
    raise Unavailable("this machine has no keyring")


def _explained(error: Exception) -> Unavailable:
    from keyring.errors import KeyringLocked

    if isinstance(error, Unavailable):
        return error
    if isinstance(error, KeyringLocked):
        return Unavailable("the keyring is locked; unlock it and try again")
    return Unavailable(f"the keyring cannot be used: {error}")
