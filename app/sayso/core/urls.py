"""Which addresses a credential may be sent to."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from sayso.core.errors import InvalidInput


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def secure_base(url: str) -> str:
    """The URL without a trailing slash. Raises InvalidInput unless it is https, or on loopback."""
    try:
        parts = urlsplit(url.strip())
        host, _port = parts.hostname, parts.port
    except ValueError:
        raise InvalidInput("the address is not a valid URL") from None
    if not host or parts.username or parts.password or parts.query or parts.fragment:
        raise InvalidInput("the address must be a plain URL, like https://example.com")
    if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback(host)):
        raise InvalidInput(f"the address of {host} must use https; only loopback may use http")
    return parts.geturl().rstrip("/")
