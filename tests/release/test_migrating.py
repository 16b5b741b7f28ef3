"""An upgrade of the first release's database loses nothing, however it ends."""

import hashlib
import shutil
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from sayso.core.errors import Unavailable
from sayso.store import migrations
from sayso.store.database import Database
from sayso.store.location import Location

FIRST_MIGRATION_SHA256 = "b5f65e7eb4f6757c60ce9259ad71bc5c45f36958029f4f06b044e5a804df4083"

# Enough is written that SQLite has to put uncommitted pages on the disk.
LAST_MIGRATION = """
import os
from alembic import op

revision, down_revision = "9000", "{head}"

def upgrade():
    op.drop_table("notes")
    op.execute("DELETE FROM rules")
    op.execute("UPDATE requests SET words = '" + "x" * 500_000 + "'")
    if os.environ.get("HANG"):
        print("half way", flush=True)
        input()
"""
OPEN_DATABASE = """
import pathlib, sys
from sayso.store import database, migrations

migrations._HERE = pathlib.Path(sys.argv[1])
database.Database(sys.argv[2])
"""


@pytest.fixture
def later_migrations(tmp_path, monkeypatch):
    """Today's migrations, and one more that destroys data."""
    folder = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "migrations")
    last = LAST_MIGRATION.format(head=migrations.revisions()[-1])
    (folder / "versions" / "9000_destroy.py").write_text(last)
    monkeypatch.setattr(migrations, "_HERE", folder)
    return folder


def rows_of(location):
    """Read as they are, with no migration."""
    where = Location.of(location)
    url = where.url if where.file else where.url.set(drivername="postgresql+psycopg")
    with sa.create_engine(url, poolclass=sa.NullPool).connect() as db:
        return {
            name: sorted(map(repr, db.exec_driver_sql(f'SELECT * FROM "{name}"')))
            for name in sa.inspect(db).get_table_names()
        }


def test_the_first_migration_is_as_released():
    first = Path(migrations.__file__).with_name("versions") / "0001_first_tables.py"
    assert hashlib.sha256(first.read_text().encode()).hexdigest() == FIRST_MIGRATION_SHA256


def test_a_migration_that_is_killed_half_way_loses_nothing(old_home, later_migrations):
    before = rows_of(old_home.database)
    assert all(before.values())
    command = sys.executable, "-c", OPEN_DATABASE, later_migrations, old_home.database
    process = old_home.start(*command, env={"HANG": "1"})
    assert process.stdout.readline() == "half way\n", process.stderr.read()
    process.kill()
    process.wait()
    assert rows_of(old_home.database) == before
    Database(old_home.database).close()
    assert rows_of(old_home.database)["alembic_version"] == ["('9000',)"]


@pytest.mark.sqlite_only
def test_a_sqlite_file_is_copied_before_it_is_migrated(old_home, later_migrations):
    before, kept = rows_of(old_home.database), Path(f"{old_home.database}.before-upgrade")
    for _ in range(2):  # The second start has nothing to migrate, and leaves the copy alone.
        Database(old_home.database).close()
        assert rows_of(kept) == before != rows_of(old_home.database)
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    assert list(kept.parent.glob("*upgrade*")) == [kept]


@pytest.mark.sqlite_only
def test_without_a_copy_nothing_is_migrated(old_home, later_migrations):
    before = rows_of(old_home.database)
    Path(f"{old_home.database}.before-upgrade").mkdir()
    with pytest.raises(Unavailable, match="was not upgraded"):
        Database(old_home.database)
    assert rows_of(old_home.database) == before


def test_a_new_database_needs_no_copy(tmp_path):
    with closing(Database(tmp_path / "sayso.db")):
        assert not list(tmp_path.glob("*upgrade*"))
