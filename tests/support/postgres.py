"""A real PostgreSQL of the tests' own, on loopback, from the programs that Debian installs."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

from sayso.store.database import Database
from tests.support.waiting import PATIENCE, eventually

PASSWORD = "horse-battery-staple"

_TEMPLATE = "migrated"


def _programs():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    assert found[-1], "these tests need PostgreSQL; packaging/test installs it"
    return Path(found[-1]).parent


class Postgres:
    """Unless it is `durable` it never waits for the disk, which only a power cut would show."""

    def __init__(self, *, durable=False):
        self._folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        self._numbers = itertools.count(1)
        self._has_template = False
        self._process = None
        self._settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": ""}
        if not durable:
            self._settings |= {"fsync": "off", "full_page_writes": "off"}
        self._owner = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self._folder, "nobody")
            self._owner = {"user": "nobody", "extra_groups": []}
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        (self._folder / "password").write_text(PASSWORD)
        (self._folder / "password").chmod(0o644)
        options = "--username=sayso --pwfile=password --auth=password --no-sync --no-locale"
        initdb = self._run("initdb", *options.split(), "--encoding=UTF8", "data")
        assert initdb.wait() == 0, self.log()
        self.start()

    def url(self, name):
        return f"postgresql://sayso:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self, *, migrated=True):
        """The URL of a database with Sayso's tables and no rows, or else with nothing at all."""
        if migrated and not self._has_template:
            self.execute(f"CREATE DATABASE {_TEMPLATE}")
            Database(self.url(_TEMPLATE)).close()
            self._has_template = True
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {_TEMPLATE if migrated else 'template0'}")
        return self.url(name)

    def drop(self, url):
        self.start()  # A test may have left it stopped.
        self.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def execute(self, statement, url=None):
        with psycopg.connect(url or self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def start(self):
        if self._process is None:
            settings = (f"--{name}={value}" for name, value in self._settings.items())
            self._process = self._run("postgres", "-D", "data", "-p", str(self.port), *settings)
            eventually(self._answers, "PostgreSQL to start")

    def stop(self, *, crash=False):
        """After a crash, the next start has to recover from the write-ahead log."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self._process.wait(PATIENCE)
            self._process = None

    def restart(self, *, crash=False):
        self.stop(crash=crash)
        self.start()

    def holds(self, text):
        """Whether any file of the server has it, dead rows and the write-ahead log included."""
        found = subprocess.run(["grep", "-rqF", text, self._folder], capture_output=True)
        return found.returncode == 0

    def log(self):
        return (self._folder / "log").read_text()

    def close(self):
        self.stop(crash=True)
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        with (self._folder / "log").open("ab") as log:
            return subprocess.Popen(
                [_programs() / program, *arguments],
                cwd=self._folder,
                env={"LC_ALL": "C"},
                stdout=log,
                stderr=log,
                **self._owner,
            )

    def _answers(self):
        assert self._process.poll() is None, self.log()
        try:
            return self.execute("SELECT 1")
        except psycopg.OperationalError:
            return False
