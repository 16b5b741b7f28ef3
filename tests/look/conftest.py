import shutil
from contextlib import closing
from pathlib import Path

import pytest

from sayso.hub.copies import Copies
from sayso.hub.ledger import Ledger
from sayso.hub.model.checks import Checks, protected_paths
from sayso.hub.permits.policy import Policy
from sayso.store.database import Database
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile
from tests.support.scenes import Stage, make_clone


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    return make_clone(tmp_path_factory.mktemp("clone"))


@pytest.fixture(scope="module")
def ledger(tmp_path_factory, migrated):
    with closing(Database(Path(shutil.copy(migrated, tmp_path_factory.mktemp("db"))))) as database:
        yield Ledger(database)


@pytest.fixture
def stage(tmp_path, monkeypatch, clone, ledger):
    (user := tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(user))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    paths = Paths.under(tmp_path / "sayso")
    paths.create()
    settings = SettingsFile(paths.settings)
    checks = Checks(None, None, settings, protected_paths(paths, None))
    return Stage(user, clone, Policy(Copies(ledger, settings, paths), settings, checks.tampering))
