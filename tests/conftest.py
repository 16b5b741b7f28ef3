import gc
import logging
import os
import shutil
import signal
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from sayso.store.database import Database
from tests.support.homes import Home
from tests.support.hubs import ProcessHub, ThreadHub
from tests.support.postgres import Postgres

# A shell starts a background job with Ctrl-C ignored, which the programs under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ["QT_QPA_PLATFORM"] = "offscreen"
# No test may reach the keyring or the notification server of whoever runs it.
os.environ["DBUS_SESSION_BUS_ADDRESS"] = "unix:path=/nonexistent"
# Scratch homes share one download of the model.
os.environ.setdefault("HF_HUB_CACHE", str(Path(__file__).parents[1] / ".tools" / "models"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

collect_ignore = ["platforms"]  # Run by packaging/test-platforms.

_ON_BOTH_DATABASES = [Path(__file__).parent / folder for folder in ("store", "hub", "release")]


def pytest_configure(config):
    for kind in ("sqlite", "postgres"):
        config.addinivalue_line("markers", f"{kind}_only: makes sense on this database alone")


def pytest_generate_tests(metafunc):
    """The store's and the hub's tests run on both databases."""
    test = metafunc.definition
    if "database_kind" in metafunc.fixturenames:
        if test.get_closest_marker("postgres_only"):
            metafunc.parametrize("database_kind", ["postgres"])
        elif not test.get_closest_marker("sqlite_only") and any(
            test.path.is_relative_to(folder) for folder in _ON_BOTH_DATABASES
        ):
            metafunc.parametrize("database_kind", ["sqlite", "postgres"])


def pytest_collection_modifyitems(items):
    """The longest test starts first, so that no worker is left alone with it at the end."""
    items.sort(key=lambda item: item.path.name != "test_bundle.py")


def pytest_collection_finish():
    """Garbage is collected between tests, on Qt's thread, as `sayso.desktop.garbage` requires."""
    gc.disable()
    gc.freeze()  # Else each full collection walks every framework that a test has imported.


@pytest.fixture(scope="module", autouse=True)
def old_garbage_collected():
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def new_garbage_collected():
    gc.collect(generation=0)


@pytest.fixture
def database_kind():
    return "sqlite"


@pytest.fixture(scope="session")
def postgres():
    """One server for all the tests of this process. A test may restart it."""
    with closing(Postgres()) as server:
        yield server


@pytest.fixture
def database_url(database_kind, request):
    """Of a new PostgreSQL database, or None where the home's own SQLite file is to be used."""
    if database_kind == "sqlite":
        yield None
        return
    server = request.getfixturevalue("postgres")
    yield (url := server.new_database())
    server.drop(url)


@pytest.fixture
def home(monkeypatch, database_url):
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
        if database_url:
            home.database = home.environment["SAYSO_DB"] = database_url
        yield home


@pytest.fixture
def database(home):
    with closing(Database(home.database)) as database:
        yield database


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """An empty SQLite database, which is quicker to copy than to make."""
    Database(path := tmp_path_factory.mktemp("migrated") / "sayso.db").close()
    return path


@pytest.fixture
def hub(home, migrated, caplog):
    if not (home.paths.database.exists() or "SAYSO_DB" in home.environment):
        shutil.copy(migrated, home.paths.database)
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
