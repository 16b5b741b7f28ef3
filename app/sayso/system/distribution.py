"""Which of Sayso's two distributions this is: `sayso`, or the smaller `sayso-client`."""

from importlib.util import find_spec

from sayso.core.errors import Unavailable

NEEDS_FULL_INSTALL = (
    "this command needs the package `sayso`, and only `sayso-client` is installed; "
    "install `sayso` in its place"
)


def is_client_only() -> bool:
    return find_spec("sayso.hub") is None


def distribution_name() -> str:
    return "sayso-client" if is_client_only() else "sayso"


def require_full_install() -> None:
    if is_client_only():
        raise Unavailable(NEEDS_FULL_INSTALL)
