"""Several processes of one hub, on one PostgreSQL."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from sayso.client.sync_client import Client
from sayso.hub.ledger import Ledger
from sayso.store import journal
from sayso.store.database import Database
from sayso.store.postgres import LISTENER_NAME
from sayso.system.address import Address
from tests.support.homes import Home, payload, reply_of
from tests.support.hubs import Conversation, ThreadHub, hub_processes, long_poll
from tests.support.postgres import PASSWORD
from tests.support.waiting import PATIENCE, eventually

pytestmark = pytest.mark.postgres_only

SECRET = "correct horse 7f3a"
ASK_FOR_SECRET = "import sayso; print(sayso.Client().ask_secret('The deploy key').secret())"


def test_a_bot_on_one_process_is_answered_through_the_other_whatever_dies(home, postgres):
    def lose_the_bots_process():
        first.kill()
        first.start()

    def lose_the_persons_process():
        second.kill()
        second.start()

    with hub_processes(home, home) as (first, second):
        mishaps = [lambda: None, lose_the_bots_process, lose_the_persons_process]
        for nth, mishap in enumerate([*mishaps, lambda: postgres.restart(crash=True)], start=1):
            bot = home.start("python", "-c", ASK_FOR_SECRET, env={"SAYSO_URL": first.url})
            request = second.opened(nth)
            first.holds_calls(1)
            mishap()
            assert second.answer(request, {"secret": [SECRET]}).status_code == 200
            assert bot.communicate(timeout=PATIENCE) == (f"{SECRET}\n", "")
        said = first.stop() + second.stop()
    said += "".join(path.read_text() for path in home.paths.logs.iterdir())
    assert "lost the database" in said
    assert [word for word in (SECRET, PASSWORD) if word in said + postgres.log()] == []
    assert postgres.holds("The deploy key")
    assert not postgres.holds(SECRET)
    assert not postgres.holds(first.approver_token)


def test_a_held_hook_finds_the_process_that_takes_over_its_home(home):
    with hub_processes(home, home) as hubs:
        resident, other = sorted(hubs, key=lambda hub: hub.url != Address.published(home.paths).url)
        hook = Conversation(resident).start("PermissionRequest", "make deploy")
        request = other.opened()
        resident.kill()
        assert other.answer(request).status_code == 200
        assert reply_of(hook)["hookSpecificOutput"]["decision"]["behavior"] == "allow"


def test_homes_that_start_at_once_on_an_empty_database_keep_their_own_tokens(postgres, tmp_path):
    url = postgres.new_database(migrated=False)
    homes = []
    for name in "ab":
        (tmp_path / name).mkdir()
        homes.append(Home(tmp_path / name))
    with closing(homes[0]), closing(homes[1]):
        started = [each.start("sayso", "serve", "--db", url, "--port", "0") for each in homes]
        urls = [process.stdout.readline().split()[-1] for process in started]
        for each, other_url in zip(homes, reversed(urls), strict=True):
            token = each.paths.agent_token.read_text()
            with Client(url=other_url, token=token) as client:
                assert client.notify("Here.", bot="nightly")


def test_a_rule_or_a_stop_made_through_one_process_holds_in_the_other(hub, home):
    def said():
        sent = payload("PreToolUse", session_id="run", tool_input={"command": "cat notes.txt"})
        return other.bot.post("/v1/hooks/claude-code", json=sent).text

    with closing(ThreadHub(home, beside=hub)) as other:
        Conversation(other, "run").send("UserPromptSubmit")
        assert said() == "reply \n"
        rule = hub.person.post("/v1/rules", json={"effect": "deny", "key": "shell:cat notes.txt"})
        eventually(lambda: "rule against this" in said())
        hub.person.delete(f"/v1/rules/{rule.json()['id']}")
        eventually(lambda: said() == "reply \n")
        eventually(lambda: hub.person.put("/v1/stops", json={"run": "run"}).is_success)
        eventually(lambda: "stopped this run" in said())


def test_a_listener_that_was_cut_off_misses_nothing(hub, home, postgres):
    request, name = hub.ask(), home.database.rpartition("/")[2]
    with closing(ThreadHub(home, beside=hub)) as other, long_poll(hub, request) as waiting:
        # Several reads at once leave connections in the pool, for when no new ones are allowed.
        with (
            other.database.read(),
            other.database.read(),
            other.database.read(),
            other.database.read(),
        ):
            postgres.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        cut = f"FROM pg_stat_activity WHERE application_name = '{LISTENER_NAME}'"
        postgres.execute(f"SELECT pg_terminate_backend(pid, 5000) {cut}")
        assert other.answer(request).status_code == 200
        assert not waiting.done()
        postgres.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert waiting.result(10).json()["status"] == "answered"


def test_events_commit_in_the_order_of_their_numbers(home, database, postgres):
    """So that a reader that has seen one never has to look back."""

    def announce(ledger):
        with ledger.change() as change:
            return change.announce("model.changed", "model", "ann")

    with closing(Database(home.database)) as other, ThreadPoolExecutor() as pool:
        with Ledger(database).change() as slow:
            first = slow.announce("model.changed", "model", "ann")
            second = pool.submit(announce, Ledger(other))
            eventually(lambda: postgres.execute("SELECT 1 FROM pg_locks WHERE NOT granted"))
            with other.read() as db:
                assert journal.last_seq(db) == 0
        assert second.result() == first + 1


def test_only_a_change_that_commits_is_signalled_however_many_subjects_it_has(home, database):
    heard, enough = [], threading.Semaphore(0)

    def hear(subjects):
        heard.append(subjects)
        enough.release()

    def change(*subjects, fails=False):
        with Ledger(database).change() as made:
            made.subjects.update(subjects)
            if fails:
                database.signal(made.db, made.subjects)
                raise KeyError

    with closing(Database(home.database)) as other, other.listening(hear):
        assert enough.acquire(timeout=PATIENCE)
        with pytest.raises(KeyError):
            change("undone", fails=True)
        change("naïve 'one'")
        change(*map(str, range(5_000)))
        assert all(enough.acquire(timeout=PATIENCE) for _ in range(2))
    assert heard == [None, ["naïve 'one'"], None]


def test_two_answers_through_two_processes_have_one_winner(hub, home):
    with closing(ThreadHub(home, beside=hub)) as other, ThreadPoolExecutor() as pool:
        for _ in range(10):
            request = other.ask()
            yes, no = pool.submit(hub.answer, request), pool.submit(other.answer, request, "no")
            assert {yes.result().status_code, no.result().status_code} == {200, 409}


def test_a_request_expires_although_the_process_that_took_it_has_gone(hub, home):
    with hub.person.stream("GET", "/v1/events") as events:
        with closing(ThreadHub(home, beside=hub)) as other:
            other.ask(timeout=1)
        assert any('"status":"expired"' in line for line in events.iter_lines())


def test_without_its_database_a_hub_says_so_holds_risky_calls_and_recovers(hub, postgres, caplog):
    request = hub.ask()
    postgres.stop()
    refused = hub.bot.post("/v1/requests", json={"title": "Go?"})
    assert (refused.status_code, hub.bot.get("/health").status_code) == (503, 503)
    assert "cannot be used" in refused.text
    assert PASSWORD not in refused.text
    risky = payload("PreToolUse", tool_input={"command": "rm -rf ~"})
    with hub.bot.stream("POST", "/v1/hooks/claude-code", json=risky) as response:
        assert re.search('"(ask|deny)"', next(response.iter_lines(), ""))
    postgres.start()
    assert request in hub.waiting()
    hub.settle()
    caplog.clear()  # What could not be stored meanwhile is rightly logged as an error.
