"""Opening the database, and its migrations."""

import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from sayso.core.errors import InvalidInput, Unavailable
from sayso.store.database import Database
from sayso.store.schema import metadata


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sayso 100%?.db"


def test_the_migrations_build_the_tables_as_they_are_declared(path):
    with closing(Database(path)) as database, database.read() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []


def test_a_commit_is_durable(path):
    with closing(Database(path)) as database, database.read() as db:
        assert db.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert db.exec_driver_sql("PRAGMA synchronous").scalar() == 2  # FULL


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_a_newer_database_is_refused_and_left_untouched(path, journal):
    Database(path).close()
    with closing(sqlite3.connect(path, isolation_level=None)) as newer:
        newer.execute(f"PRAGMA journal_mode={journal}")
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(Unavailable, match="newer release"):
        Database(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_a_file_that_is_no_database_is_left_untouched(path):
    path.write_text("Dear diary. " * 50)
    with pytest.raises(Unavailable, match="not a database"):
        Database(path)
    assert path.read_text() == "Dear diary. " * 50


@pytest.mark.parametrize(
    ("location", "cause"),
    [("sqlite://", "must name a file"), ("://", "not valid"), ("/nonexistent/a.db", "cannot open")],
)
def test_a_bad_location_is_refused_with_its_cause(location, cause):
    with pytest.raises((InvalidInput, Unavailable), match=cause):
        Database(location)
