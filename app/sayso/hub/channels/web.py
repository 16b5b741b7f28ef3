"""Calling a channel's server. URLs hold credentials here, so no error may quote one."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx

from sayso.core.errors import Unavailable
from sayso.core.urls import is_loopback

TIMEOUT_SECONDS = 15


def client_for(url: str, headers: dict[str, str] | None = None) -> httpx.AsyncClient:
    parts = urlsplit(url)
    return httpx.AsyncClient(
        headers=headers,
        timeout=TIMEOUT_SECONDS,
        verify=parts.scheme == "https",
        trust_env=not is_loopback(parts.hostname),
    )


@contextmanager
def reaching(url: str) -> Iterator[None]:
    """Turns each way in which a call can fail into Unavailable."""
    server = urlsplit(url).netloc
    try:
        yield
    except httpx.TimeoutException:
        raise Unavailable(f"{server} did not answer in time") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = f" ({error})" * isinstance(error, httpx.ConnectError)
        raise Unavailable(f"{server} cannot be reached{cause}") from None
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise Unavailable(f"{server} sent something that Sayso cannot read") from None
