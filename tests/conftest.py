import logging
import os
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.homes import Home
from tests.support.hubs import ProcessHub, ThreadHub

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# No test may reach the keyring or the notification server of whoever runs it.
os.environ["DBUS_SESSION_BUS_ADDRESS"] = "unix:path=/nonexistent"
# Scratch homes share one download of the model.
os.environ.setdefault("HF_HUB_CACHE", str(Path(__file__).parents[1] / ".tools" / "models"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def home(monkeypatch):
    """A scratch Sayso home and user's home, for this process and those that it starts."""
    # Not tmp_path, which can be too long for a Unix socket's address.
    with (
        tempfile.TemporaryDirectory(prefix="scratch-", ignore_cleanup_errors=True) as folder,
        closing(Home(Path(folder))) as home,
    ):
        for name in list(os.environ):
            if name.startswith(("SAYSO_", "CLAUDE", "CODEX", "XDG_")) or name.endswith("_API_KEY"):
                monkeypatch.delenv(name)
        for name in ("HOME", "SAYSO_HOME"):
            monkeypatch.setenv(name, home.environment[name])
        yield home


@pytest.fixture
def hub(home, caplog):
    with closing(ThreadHub(home)) as hub:
        yield hub
    logged = caplog.get_records("call") + caplog.records
    assert not [record for record in logged if record.levelno >= logging.ERROR]


@pytest.fixture
def served(home):
    with closing(ProcessHub(home)) as hub:
        yield hub


@pytest.fixture
def screen(hub, qtbot):
    from tests.support.screens import Screen

    with closing(Screen(hub, qtbot)) as screen:
        yield screen
