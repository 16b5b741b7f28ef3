"""Backups, and the move from one kind of database to the other."""

import stat
from contextlib import closing

import pytest
import sqlalchemy as sa

from sayso.core.errors import Conflict, InvalidInput
from sayso.store.backups import back_up, restore
from sayso.store.database import Database
from sayso.store.schema import metadata
from tests.support.hubs import ThreadHub
from tests.support.waiting import eventually

EVIDENCE = {"files": [{"name": "loss.bin", "base64": "AAEC/w=="}]}


def rows_of(location):
    with closing(Database(location)) as database, database.read() as db:
        return {
            table.name: sorted(map(repr, db.execute(sa.select(table))))
            for table in metadata.sorted_tables
        }


@pytest.fixture
def backup(hub, home):
    """Taken from a running hub."""
    hub.answer(hub.ask("Straße 🚧?", evidence=EVIDENCE), "no", note="Not\non Friday")
    hub.ask("Still open?")
    hub.notify()
    hub.settle()
    back_up(home.database, file := home.user / "saved 100%.db")
    return file


@pytest.mark.parametrize("target_kind", ["sqlite", "postgres"])
def test_a_hub_goes_on_where_its_backup_was_taken(hub, home, backup, postgres, target_kind):
    assert list(backup.parent.iterdir()) == [backup]
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    before, source = backup.read_bytes(), home.database
    is_postgres = target_kind == "postgres"
    home.database = postgres.new_database(migrated=False) if is_postgres else home.folder / "new.db"
    restore(backup, home.database, replace=False)
    assert rows_of(home.database) == rows_of(source)
    assert backup.read_bytes() == before

    with closing(ThreadHub(home, beside=hub)) as moved:
        ended, waiting = moved.opened(1), moved.opened(2)
        file = f"/v1/requests/{ended['id']}/files/{ended['evidence']['files'][0]['sha256']}"
        assert moved.person.get(file).content == b"\0\1\2\xff"
        assert moved.answer(waiting).status_code == 200
        assert moved.ask()["seq"] > moved.event("request.ended", 2)["seq"] > moved.posted()["seq"]


def test_nothing_is_overwritten_unasked(home, database):
    home.token("agent", "ann")
    back_up(home.database, backup := home.user / "saved.db")
    saved = rows_of(home.database)
    home.token("agent", "bob")
    later = rows_of(home.database)
    database.close()
    with pytest.raises(Conflict, match="exists already"):
        back_up(home.database, backup)
    with pytest.raises(Conflict, match="--replace"):
        restore(backup, home.database, replace=False)
    assert rows_of(home.database) == later
    _, kept = restore(backup, home.database, replace=True)
    assert rows_of(home.database) == saved
    assert database.is_shared or rows_of(kept) == later


@pytest.mark.postgres_only
def test_a_database_that_a_hub_uses_is_not_replaced(home, backup, postgres):
    listeners = "SELECT 1 FROM pg_stat_activity WHERE query LIKE 'LISTEN%'"
    eventually(lambda: postgres.execute(listeners))
    with pytest.raises(Conflict, match="stop every hub"):
        restore(backup, home.database, replace=True)


@pytest.mark.sqlite_only
def test_what_is_no_whole_backup_is_refused(home, backup):
    whole, target = backup.read_bytes(), home.folder / "new.db"
    for content in (b"", b"Dear diary. " * 99, whole[: len(whole) // 2]):
        backup.write_bytes(content)
        with pytest.raises(InvalidInput, match="not a backup"):
            restore(backup, target, replace=False)
    with pytest.raises(InvalidInput, match="No such file"):
        restore(home.folder / "absent", target, replace=False)
    with pytest.raises(InvalidInput, match="no database"):
        back_up(target, home.folder / "other.db")
    assert not target.exists()
