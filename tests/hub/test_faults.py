"""A full disk, a damaged or locked database, a slow reader: each is named, and nothing is lost."""

import json
import os
import resource
import shutil
import socket
from contextlib import closing

import httpx
import pytest

from sayso.hub.api import streaming
from sayso.store import database as databases
from sayso.store import sqlite
from sayso.store.database import Database
from tests.support.homes import Home, payload, reply_of
from tests.support.hubs import ProcessHub
from tests.support.waiting import eventually


def refusal(response):
    assert response.status_code == 503
    return response.json()["error"]["message"]


def ask_until_refused(hub):
    acknowledged, sent = [], {"title": "Go?", "review": "x" * 20_000}
    while (response := hub.bot.post("/v1/requests", json=sent)).is_success:
        acknowledged.append(response.json())
        assert len(acknowledged) < 200
    return acknowledged, refusal(response)


@pytest.mark.sqlite_only
def test_a_full_disk_is_named_and_loses_nothing(served, home):
    def limit_files_to(size):
        resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit_files_to(2**20)
    acknowledged, message = ask_until_refused(served)
    assert "disk is full" in message
    limit_files_to(0)
    assert "disk is full" in refusal(served.bot.get("/health"))
    assert served.waiting() == acknowledged != []
    limit_files_to(resource.RLIM_INFINITY)
    assert served.bot.get("/health").is_success
    acknowledged.append(served.ask())
    served.kill()
    assert "disk is full" in served.process.stderr.read()
    served.start()
    assert served.waiting() == acknowledged


@pytest.mark.postgres_only
def test_a_full_disk_under_postgresql_is_named_and_half_stores_nothing(hub, home, postgres):
    request = hub.ask()
    # The server's own error for it, raised at the last write of an answer.
    fill = """
        CREATE FUNCTION fail() RETURNS trigger AS 'BEGIN RAISE disk_full; END' LANGUAGE plpgsql;
        CREATE TRIGGER no_room BEFORE INSERT ON events EXECUTE FUNCTION fail()
    """
    postgres.execute(fill, home.database)
    assert "disk is full" in refusal(hub.answer(request))
    assert hub.waiting() == [request]
    postgres.execute("DROP TRIGGER no_room ON events", home.database)
    assert hub.answer(request).status_code == 200


@pytest.fixture
def impatient(monkeypatch):
    for module in (databases, sqlite):
        monkeypatch.setattr(module, "BUSY_SECONDS", 1)


def test_a_locked_database_is_named_and_can_still_be_read(impatient, hub, home, caplog):
    request = hub.ask()
    with closing(Database(home.database)) as other, other.write():
        assert "locked by another program" in refusal(hub.answer(request))
        assert hub.waiting() == [request]
    assert hub.answer(request).status_code == 200
    hub.settle()
    caplog.clear()  # What could not be stored meanwhile is rightly logged as an error.


@pytest.mark.sqlite_only
def test_a_damaged_database_is_named_and_a_backup_mends_it(served, home):
    request = served.ask()
    assert home.sayso("backup", "saved.db").returncode == 0
    served.stop()
    with closing(Database(home.database)) as database, database.read() as db:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'requests'"
        page = db.exec_driver_sql(query).scalar()
    with home.database.open("r+b") as file:
        file.seek((page - 1) * 4_096)
        file.write(b"\xff" * 4_096)
    served.start()
    assert "damaged" in refusal(served.person.get("/v1/inbox"))
    assert "quit it first" in home.sayso("restore", "saved.db", "--replace").stderr
    assert "sayso restore" in served.stop()

    assert "is now" in home.sayso("restore", "saved.db", "--replace").stdout
    served.start()
    assert served.waiting() == [request]


def delete(file, _other):
    file.unlink()


def replace(file, other):
    shutil.copy(other, f"{file}.new")
    os.replace(f"{file}.new", file)


def delete_log(file, _other):
    os.unlink(f"{file}-wal")


def truncate(file, _other):
    os.truncate(file, 0)


def overwrite(file, _other):
    with file.open("r+b") as opened:
        opened.write(b"\xff" * file.stat().st_size)


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (delete, "deleted"),
        (replace, "replaced"),
        (delete_log, "-wal"),
        (truncate, "damaged"),
        (overwrite, "damaged"),
    ],
)
def test_a_hub_that_has_lost_its_database_says_so_and_still_denies(home, migrated, harm, cause):
    shutil.copy(migrated, home.database)
    with closing(ProcessHub(home)) as hub:
        hub.local_person().post("/v1/rules", json={"effect": "deny", "key": "shell:make deploy"})
        launched = {"SAYSO_TOKEN": hub.bot.post("/v1/runs", json={"bot": "b"}).json()["token"]}
        reply_of(home.hook(payload("SessionStart"), env=launched))
        with hub.person.stream("GET", "/v1/events") as events:
            harm(home.database, migrated)
            eventually(lambda: not hub.bot.get("/health").is_success)
            assert cause in refusal(hub.bot.post("/v1/requests", json={"title": "Go?"}))
            if harm is delete:
                assert any(cause in line for line in events.iter_lines())
                status = home.sayso("status")
                assert (status.returncode, cause in status.stdout) == (4, True)
                assert not home.database.exists()
        denied = payload("PreToolUse", tool_input={"command": "make deploy"})
        for environment in (None, launched):
            assert "rule against this" in str(reply_of(home.hook(denied, env=environment)))
        if harm is replace:
            hub.stop()
            assert home.database.read_bytes() == migrated.read_bytes()
            assert not os.path.exists(f"{home.database}-wal")


@pytest.mark.sqlite_only
def test_no_other_home_can_restore_or_serve_a_file_that_a_hub_uses(home, migrated, tmp_path):
    file, link = shutil.copy(migrated, home.folder / "elsewhere.db"), tmp_path / "link.db"
    link.symlink_to(file)
    home.database = home.environment["SAYSO_DB"] = str(file)
    with closing(ProcessHub(home)) as hub, closing(Home(tmp_path)) as other:
        request = hub.ask()
        assert "quit it first" in other.sayso("restore", migrated, "--replace", "--db", link).stderr
        assert "another hub uses" in other.sayso("serve", "--port", "0", "--db", file).stderr
        assert hub.waiting() == [request]


def test_a_slow_reader_delays_nobody_is_told_and_misses_nothing(hub, monkeypatch, caplog):
    def read(response):
        for line in response.iter_lines():
            if line.startswith("data:"):
                seen.append(json.loads(line[5:])["seq"])
            if seen == asked:
                break
            yield line

    monkeypatch.setattr(streaming, "STALL_SECONDS", 0.2)
    narrow = httpx.HTTPTransport(socket_options=[(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)])
    seen = []
    with (
        httpx.Client(transport=narrow, headers=hub.person.headers) as slow,
        slow.stream("GET", f"{hub.url}/v1/events", timeout=30) as stalled,
    ):
        asked = [hub.ask(review="x" * 900_000)["seq"] for _ in range(12)]
        eventually(lambda: "stopped reading" in caplog.text)
        assert any("you read too slowly" in line for line in read(stalled))
    with hub.person.stream("GET", "/v1/events", params={"after": seen[-1]}) as resumed:
        list(read(resumed))
    assert seen == asked
