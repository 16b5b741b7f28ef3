"""What keeps a busy hub quick, told by counting. tests/bench/hub.py has the times."""

import asyncio
import threading
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest
import sqlalchemy as sa

from sayso.hub.background import MAX_QUEUED_JOBS, BackgroundWork
from sayso.store.database import Database
from tests.support.histories import fill_history
from tests.support.homes import payload
from tests.support.hubs import long_poll
from tests.support.waiting import PATIENCE, eventually

HISTORY = 6_000


@contextmanager
def statements_run(kinds=("SELECT", "UPDATE", "DELETE")):
    found = []

    def note(_db, _cursor, statement, parameters, _context, is_many):
        if statement.startswith(kinds) and not is_many:
            found.append((statement, parameters))

    sa.event.listen(sa.Engine, "before_cursor_execute", note)
    try:
        yield found
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", note)


def work_of(db, statement, parameters):
    """The rows that PostgreSQL reads for it, or the steps that SQLite takes: a few for each row."""
    if db.dialect.name == "postgresql":
        explained = db.exec_driver_sql(f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}", parameters)
        return rows_read(explained.scalar()[0]["Plan"])
    steps, sqlite = [], db.connection.driver_connection
    sqlite.set_progress_handler(lambda: steps.append(1), 1)
    sqlite.execute(statement, parameters).fetchall()
    sqlite.set_progress_handler(None, 0)
    return len(steps)


def rows_read(plan):
    own = (plan["Actual Rows"] + plan.get("Rows Removed by Filter", 0)) * plan["Actual Loops"]
    return max([own, *map(rows_read, plan.get("Plans", ()))])


def send_hook(hub, name):
    assert hub.bot.post("/v1/hooks/claude-code", json=payload(name)).text.startswith("reply")


def test_no_daily_use_reads_through_history(hub):
    fill_history(hub.database, HISTORY, timedelta(days=2_000))
    colleague = hub.client(hub.home.token("approver"))
    with statements_run() as statements:
        request = hub.ask(run="run-1", key="deploy")
        for name in ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"):
            send_hook(hub, name)
        for person in (hub.person, colleague):
            for path in ("inbox", "requests", "history", "insight", "roster", "bots"):
                assert person.get(f"/v1/{path}").status_code == 200, path
        hub.answer(request)
        assert hub.ended(request)["status"] == "answered"
        hub.settle()
    with hub.database.write() as db:
        assert work_of(db, "SELECT max(gist) FROM requests", ()) >= HISTORY
        assert [each[0] for each in statements if work_of(db, *each) >= HISTORY / 1.2] == []


@pytest.mark.postgres_only
def test_a_quiet_persons_pages_pass_over_other_peoples_rows(postgres, hub):
    fill_history(hub.database, 1_000, timedelta(days=1))
    for statement in ("UPDATE requests SET person = 'busy'", "VACUUM ANALYZE"):
        postgres.execute(statement, hub.home.database)
    quiet = hub.client(hub.home.token("approver", "quiet"))
    with statements_run(("SELECT",)) as statements:
        for path in ("history", "activity", "insight"):
            assert quiet.get(f"/v1/{path}").status_code == 200
    with hub.database.read() as db:
        assert [each[0] for each in statements if work_of(db, *each) >= 100] == []


@pytest.mark.postgres_only
def test_an_ask_passes_over_history_before_there_are_statistics(hub):
    for _ in range(20):
        hub.answer(hub.ask())
    with statements_run(("SELECT",)) as statements:
        hub.ask()
    with hub.database.read() as db:
        assert [each[0] for each in statements if work_of(db, *each) >= 10] == []


def test_tool_calls_share_one_commit_with_all_their_bookkeeping(hub, monkeypatch):
    monkeypatch.setattr("sayso.hub.runs.records.MAX_DELAY_SECONDS", 10 * PATIENCE)
    rule = {"effect": "allow", "key": "report:weekly", "scope": "everywhere"}
    assert hub.person.post("/v1/rules", json=rule).status_code == 201
    for name in ("SessionStart", "UserPromptSubmit"):
        send_hook(hub, name)
    hub.settle()
    with statements_run(("INSERT", "UPDATE", "BEGIN")) as statements:
        for _ in range(2):
            send_hook(hub, "PreToolUse")
            send_hook(hub, "PostToolUse")
            sent = {"bot": "nightly", "tool": "read", "permission": "report:weekly", "tier": "low"}
            assert hub.bot.post("/v1/calls", json=sent).json()["request"] is None
        hub.settle()
    said = [statement for statement, _ in statements]
    assert sum("IMMEDIATE" in each or "READ COMMITTED" in each for each in said) == 1
    for table, count in (("calls", 4), ("decisions", 4), ("events", 1)):
        assert sum(each.startswith(f"INSERT INTO {table} ") for each in said) == count
    assert hub.person.get("/v1/rules").json()[0]["uses"] == 2


@pytest.mark.postgres_only
def test_bookkeeping_is_stored_while_another_process_has_the_writers_lock(hub):
    with closing(Database(hub.home.database)) as other:
        send_hook(hub, "UserPromptSubmit")
        hub.settle()
        with other.write() as db:
            for name in ("PreToolUse", "PostToolUse"):
                send_hook(hub, name)
            hub.settle()
            assert db.exec_driver_sql("SELECT count(*) FROM calls").scalar() == 1
            record = db.exec_driver_sql("SELECT content FROM presences").scalar()
            assert len(record["steps"]) == 1


def test_a_bot_that_asks_waits_and_is_answered_is_told_with_no_read(hub):
    request = hub.ask()
    with statements_run() as statements, long_poll(hub, request) as reply:
        answered = hub.answer(request).json()
        assert reply.result().json() == answered
    assert sum("requests.content" in statement for statement, _ in statements) == 1  # The answer's.
    assert hub.get(request) == answered


def test_a_wait_that_begins_after_the_answer_ends_at_once(hub):
    hub.answer(request := hub.ask())
    reply = hub.bot.get(f"/v1/requests/{request['id']}", params={"wait": 10 * PATIENCE})
    assert reply.json()["status"] == "answered"


def test_a_stream_reads_a_burst_of_requests_with_one_statement(hub):
    asked = [hub.ask()["id"] for _ in range(5)]
    with statements_run() as statements:
        assert hub.opened(len(asked))["id"] == asked[-1]
    assert sum("requests.content" in statement for statement, _ in statements) == 1


@pytest.mark.sqlite_only
def test_a_stream_is_not_woken_by_other_peoples_changes(hub):
    def reads_by(person):
        return sum("FROM events" in sql and person in values for sql, values in statements)

    ann, bob = (hub.client(hub.home.token("approver", name)) for name in ("ann", "bob"))
    anns_bot = hub.client(hub.home.token("agent", "ann"))
    with (
        statements_run() as statements,
        ann.stream("GET", "/v1/events") as anns,
        bob.stream("GET", "/v1/events"),
    ):
        eventually(lambda: reads_by("bob"))
        opened = (line for line in anns.iter_lines() if line == "event: request.opened")
        for _ in range(3):
            anns_bot.post("/v1/requests", json={"title": "Deploy?"})
            next(opened)
    assert reads_by("ann") >= 3
    assert reads_by("bob") == 1


@pytest.mark.sqlite_only
def test_agents_are_held_back_after_a_call_while_chores_are_behind_but_never_before_one(
    hub, monkeypatch
):
    held_back = []

    async def let_catch_up():
        held_back.append(name)

    monkeypatch.setattr(hub.core.background, "let_catch_up", let_catch_up)
    for name in ("UserPromptSubmit", "PreToolUse", "PostToolUse"):
        send_hook(hub, name)
    assert held_back == ["PostToolUse"]


def test_whoever_queues_chores_faster_than_they_are_done_has_to_wait(monkeypatch):
    monkeypatch.setattr("sayso.hub.background._MAX_CATCH_UP_SECONDS", PATIENCE)
    may_work, done = threading.Event(), []

    async def queue_many(background):
        background.queue(may_work.wait, PATIENCE)
        for number in range(2 * MAX_QUEUED_JOBS):
            background.queue(done.append, number)
        catching_up = asyncio.create_task(background.let_catch_up())
        await asyncio.sleep(0)
        assert not catching_up.done()
        may_work.set()
        await catching_up
        assert len(done) >= MAX_QUEUED_JOBS
        await background.drain()

    with closing(BackgroundWork()) as background:
        asyncio.run(queue_many(background))
    assert done == list(range(2 * MAX_QUEUED_JOBS))
