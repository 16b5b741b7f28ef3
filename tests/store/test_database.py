"""Opening the database, and its migrations."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from sayso.core.errors import InvalidInput, Unavailable
from sayso.store import journal
from sayso.store.database import Database
from sayso.store.schema import metadata
from tests.support.postgres import PASSWORD


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sayso 100%?.db"


def differences_from_schema(db):
    def is_built_here(item, _name, kind, is_reflected, _other):
        only_on = kind == "index" and not is_reflected and item._ddl_if
        return not only_on or only_on.dialect == db.dialect.name

    context = MigrationContext.configure(db, opts={"include_object": is_built_here})
    return compare_metadata(context, metadata)


def test_the_migrations_build_the_tables_as_they_are_declared(database):
    with database.read() as db:
        assert differences_from_schema(db) == []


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


def test_a_newer_database_of_either_kind_is_refused(home, database):
    with database.write() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Unavailable, match="newer release"):
        Database(home.database)


def test_several_may_open_an_empty_database_at_once(database_kind, path, request):
    if database_kind == "postgres":
        path = request.getfixturevalue("postgres").new_database(migrated=False)
    with ThreadPoolExecutor(4) as pool:
        for database in pool.map(Database, [path] * 4):
            with closing(database), database.read() as db:
                assert differences_from_schema(db) == []


def test_a_read_is_one_view_and_a_failed_write_leaves_nothing(database):
    def add(fails=False):
        with database.write() as db:
            journal.add_event(db, datetime.now(UTC), "model.changed", "model", "ann")
            if fails:
                raise KeyError

    with database.read() as db:
        assert journal.last_seq(db) == 0
        add()
        assert journal.last_seq(db) == 0
    with pytest.raises(KeyError):
        add(fails=True)
    with database.read() as db:
        assert journal.last_seq(db) == 1


@pytest.mark.postgres_only
def test_a_value_that_postgresql_cannot_hold_is_bad_input(database):
    with pytest.raises(InvalidInput, match="NUL"), database.read() as db:
        db.execute(sa.select(sa.literal("a\0")))


def test_no_error_shows_the_password(postgres):
    server = f"127.0.0.1:{postgres.port}"
    postgres.execute("CREATE DATABASE latin TEMPLATE template0 ENCODING LATIN1")
    for location, cause in [
        (postgres.url("absent"), "does not exist"),
        (postgres.url("latin"), "UTF8"),
        (postgres.url("postgres?colour=red"), "colour"),
        (f"postgres://sayso:not-{PASSWORD}@{server}/postgres", "authentication failed"),
        (f"postgresql://sayso@{server}/absent?password={PASSWORD}", "does not exist"),
        (f"postgresql://sayso:a@{PASSWORD}@{server}/postgres", "%40"),
        (f"postgresql://sayso:{PASSWORD}/postgres", "not valid"),
        (f"postgresql:/sayso:{PASSWORD}@{server}/postgres", "not valid"),
        (f"dbname=sayso password={PASSWORD}", "not valid"),
        (f"mysql://sayso:{PASSWORD}@{server}/postgres", "mysql is not"),
    ]:
        with pytest.raises((InvalidInput, Unavailable), match=cause) as raised:
            Database(location)
        assert PASSWORD not in str(raised.value)
