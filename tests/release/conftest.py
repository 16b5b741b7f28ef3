"""A home as the first release left it, and the current hub opened on it."""

import gzip
import json
import logging
import shutil
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
import sqlalchemy as sa

from sayso.store import migrations
from sayso.store.postgres import resume_numbering
from tests.support.hubs import ThreadHub


class Release:
    """The files that `make.py` wrote."""

    folder = Path(__file__).with_name("v1")

    def json(self, name):
        return json.loads((self.folder / f"{name}.json").read_text(encoding="utf-8"))

    def unpack(self, name, target):
        target.write_bytes(gzip.decompress((self.folder / f"{name}.db.gz").read_bytes()))
        return target


@pytest.fixture
def release():
    return Release()


@pytest.fixture
def database_url(database_kind, request):
    """In place of the usual one, a PostgreSQL database with no tables."""
    if database_kind == "sqlite":
        yield None
        return
    server = request.getfixturevalue("postgres")
    yield (url := server.new_database(migrated=False))
    server.drop(url)


@pytest.fixture
def old_home(home, release, database_url):
    """Its database has the released schema and rows, and has not been migrated."""
    shutil.copyfile(release.folder / "settings.toml", home.paths.settings)
    if database_url:
        _fill_postgres(database_url, release.unpack("home", home.folder / "rows.db"))
    else:
        release.unpack("home", home.paths.database)
    return home


@pytest.fixture
def open_hub(release, caplog):
    """Opens a hub whose clock stands at the moment at which the release's replies were recorded."""
    now = datetime.fromisoformat(release.json("facts")["now"])
    yield lambda home: closing(ThreadHub(home, clock=lambda: now))
    assert not [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]


@pytest.fixture
def upgraded(old_home, open_hub):
    with open_hub(old_home) as hub:
        yield hub


def _fill_postgres(url, file):
    source = sa.create_engine(f"sqlite:///{file}", poolclass=sa.NullPool)
    target = sa.create_engine(url.replace(":", "+psycopg:", 1), poolclass=sa.NullPool)
    with source.connect() as reading, target.begin() as writing:
        migrations.upgrade(writing, "0001")
        (old := sa.MetaData()).reflect(reading)
        (new := sa.MetaData()).reflect(writing, only=lambda name, _: name != "alembic_version")
        for table in new.sorted_tables:
            for row in reading.execute(sa.select(old.tables[table.name])).mappings():
                values = {name: value for name, value in row.items() if value is not None}
                writing.execute(sa.insert(table), values)
            resume_numbering(writing, table)
