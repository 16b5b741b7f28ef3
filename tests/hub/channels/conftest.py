from contextlib import closing

import pytest

from sayso.hub.bus import ANYTHING
from tests.support.ntfy import PAIRING_ENVIRONMENT, NtfyServer
from tests.support.telegram import TOKEN, TelegramServer


@pytest.fixture
def ntfy(home, monkeypatch):
    for name, value in PAIRING_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    with closing(NtfyServer()) as server:
        yield server


@pytest.fixture
def telegram(hub, monkeypatch):
    """It goes by the hub's clock, so that a test can skip time on both."""
    monkeypatch.setenv("SAYSO_TELEGRAM_TOKEN", TOKEN)
    with closing(TelegramServer(lambda: hub.clock().timestamp())) as server:
        yield server


@pytest.fixture(params=["ntfy", "telegram"])
def channel(request):
    return request.param


@pytest.fixture
def phone(channel, request, hub):
    return request.getfixturevalue(channel).pair(hub)


@pytest.fixture
def skip(hub):
    """Move the hub's clock, and end its sleeps as the time passing would have."""

    def skip(**span):
        hub.clock.skip(**span)
        hub.core.ledger.bus.publish([ANYTHING, "channels"])

    return skip
