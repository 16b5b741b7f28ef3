import pytest

from tests.support.wakes import WakingBot


@pytest.fixture
def bot(hub):
    return WakingBot(hub)
