"""Secrets in the OS keyring. With no usable keyring there is an error, never a plain copy."""

from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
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
    """Every call blocks, as a rule for at most `timeout` seconds, and may raise Unavailable."""

    def __init__(self, paths: Paths, *, timeout: float = 60) -> None:
        self._paths = paths
        self._timeout = timeout

    def get(self, name: str) -> str | None:
        """Return the secret, if there is one. The person may be asked to unlock the keyring."""

        def read(keyring: "KeyringBackend") -> str | None:
            if (service := _secret_service(keyring)) and not service.exists():
                return None  # The library would have the person create a keyring, to look in it.
            return keyring.get_password(_SERVICE, self._account(name))

        return self._call(read)

    def open(self) -> bool:
        """Have the person create or unlock the keyring, if need be. Returns whether they did."""

        def open_if_closed(keyring: "KeyringBackend") -> bool:
            if is_closed := (service := _secret_service(keyring)) and not service.is_open():
                keyring.get_password(_SERVICE, self._account(APPROVER_TOKEN))
            return bool(is_closed)

        return self._call(open_if_closed)

    def wait_until_open(self) -> None:
        """Block, with no time limit, until the keyring can be used without a dialog."""
        try:
            if service := _secret_service(_secure_keyring()):
                service.wait_until_open()
        except Exception as error:
            raise _explained(error) from None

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


def _secret_service(keyring: "KeyringBackend") -> ModuleType | None:
    """The module `secret_service`, for Linux's keyring. The others open as the person logs in."""
    from keyring.backends import SecretService

    if not isinstance(keyring, SecretService.Keyring):
        return None
    from sayso.system import secret_service

    return secret_service


def _explained(error: Exception) -> Unavailable:
    from keyring.errors import KeyringLocked

    if isinstance(error, Unavailable):
        return error
    if isinstance(error, KeyringLocked):
        return Unavailable("the keyring is locked; unlock it and try again")
    return Unavailable(f"the keyring cannot be used: {error}")
