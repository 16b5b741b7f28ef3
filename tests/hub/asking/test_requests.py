"""A request's life, through the API."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa

from sayso.core.callers import LOCAL_PERSON, Caller, Role
from sayso.core.errors import Conflict, Forbidden, Unavailable
from sayso.core.requests import Answer
from sayso.core.sealing import Opener
from sayso.hub.asking.requests import Requests
from sayso.hub.ledger import Ledger
from sayso.store import journal, schema
from sayso.store.database import Database
from tests.support.waiting import eventually

PERSON = Caller(LOCAL_PERSON, Role.APPROVER)
FORM = [
    {"id": "nodes", "type": "pick", "options": ["a", "b", "c"], "multiple": True},
    {"id": "quality", "type": "score", "options": ["poor", "fair", "good"]},
    {"id": "why", "type": "text"},
]
FILLED = {"nodes": ["a", "c"], "quality": ["good"], "why": ["They are idle."]}


def audit_of(hub, request):
    return hub.person.get(f"/v1/requests/{request['id']}/audit").json()


def withdraw(hub, request):
    return hub.bot.post(f"/v1/requests/{request['id']}/withdraw").json()


def stored_status(hub):
    with hub.database.read() as db:
        return db.scalar(sa.select(schema.requests.requests.c.status))


def test_a_plain_request_is_an_approval_with_an_id_to_type_and_ten_minutes(hub):
    request = hub.ask()
    assert re.fullmatch("[a-z2-9]{4}", request["id"])
    assert (request["kind"], request["status"]) == ("approval", "open")
    hub.clock.skip(seconds=590)
    assert hub.get({"id": request["id"].upper()}) == request
    hub.clock.skip(seconds=10)
    assert hub.get(request)["status"] == "expired"


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({}, 200),
        ({"timeout": "1h"}, 200),
        ({"title": "Deploy twice?"}, 409),
        ({"review": "Changed."}, 409),
        ({"evidence": {"files": [{"name": "a.txt", "text": "a"}]}}, 409),
        ({"run": "another"}, 201),
        ({"key": "another"}, 201),
        ({"key": None}, 201),
    ],
)
def test_there_is_one_request_per_run_and_key(hub, changes, status):
    sent = {"bot": "nightly", "title": "Deploy?", "run": "r", "key": "k"}
    first = hub.ask(**sent)
    again = hub.bot.post("/v1/requests", json=sent | changes)
    assert again.status_code == status
    assert (again.json().get("id") == first["id"]) == (status == 200)
    assert len(hub.waiting()) == 1 + (status == 201)


def test_racing_retries_open_one_request(hub):
    sent = {"title": "Deploy?", "run": "r", "key": "k"}
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: hub.bot.post("/v1/requests", json=sent), range(8)))
    assert sorted(reply.status_code for reply in replies) == [200] * 7 + [201]


@pytest.mark.parametrize(
    "touch",
    [
        lambda hub, request: hub.get(request),
        lambda hub, request: withdraw(hub, request),
        lambda hub, request: hub.answer(request),
        lambda hub, request: hub.waiting(),
        lambda hub, request: hub.person.get("/v1/inbox"),
        lambda hub, request: hub.person.get("/v1/history"),
    ],
    ids=["read", "withdraw", "answer", "list", "inbox", "history"],
)
def test_whatever_touches_an_overdue_request_finds_it_expired(hub, touch):
    request = hub.ask(questions=FORM)
    hub.clock.skip(minutes=11)
    touch(hub, request)
    assert stored_status(hub) == "expired"
    ended = withdraw(hub, request)
    assert (ended["status"], ended["ended_at"]) == ("expired", request["expires_at"])
    assert ended["answers"] == {name: ["uncertain"] for name in FILLED}
    assert "has expired" in hub.answer(request, FILLED).text
    assert len(audit_of(hub, request)) == 2


def test_the_timer_expires_what_nobody_reads(hub):
    hub.ask(timeout=0.2)
    assert eventually(lambda: stored_status(hub) == "expired")


def test_a_wait_ends_with_its_time_or_with_the_request(hub):
    request = hub.ask()
    assert hub.bot.get(f"/v1/requests/{request['id']}?wait=0.05").json()["status"] == "open"
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(hub.ended, request)
        hub.answer(request, "no")
        assert waiting.result()["answers"] == {"approve": ["no"]}


def test_the_first_answer_wins_a_race_between_two_hubs(hub, home):
    def answer(life, request, number):
        start.wait()
        given = Answer(digest=request["digest"], answers={"approve": ["yes"]}, note=str(number))
        try:
            return life.answer(PERSON, request["id"], given).note
        except Conflict:
            return None

    start = threading.Barrier(6)
    with closing(Database(home.database)) as other, ThreadPoolExecutor(6) as pool:
        lives = [hub.core.requests, Requests(Ledger(other))] * 3
        for _ in range(5):
            request = hub.ask()
            won = list(filter(None, pool.map(answer, lives, [request] * 6, range(6))))
            assert won == [hub.get(request)["decision"]["note"]]
            assert len(audit_of(hub, request)) == 2


def test_an_answer_is_recorded_with_who_when_how_and_the_level(hub):
    request = hub.ask(questions=FORM)
    ended = hub.answer(request, FILLED, note="Go.", via="window").json()
    assert ended["answers"] == FILLED
    expected = {"by": "you", "at": ended["ended_at"], "via": "window", "note": "Go."}
    assert ended["decision"].items() >= (expected | {"positions": {"quality": 2}}).items()
    row = audit_of(hub, request)[-1]
    assert (row["actor"], row["at"], row["detail"]["answers"]) == ("you", ended["ended_at"], FILLED)
    assert hub.event("request.ended")["request"] == ended


def test_only_an_exact_repeat_is_acknowledged(hub):
    request = hub.ask(questions=FORM)
    first = hub.answer(request, FILLED).json()
    assert hub.answer(request, FILLED | {"nodes": ["c", "a"]}).json() == first
    assert hub.answer(request, FILLED | {"nodes": ["a"]}).status_code == 409
    assert hub.answer(request, FILLED, note="Also this.").status_code == 409
    assert withdraw(hub, request) == first
    assert len(audit_of(hub, request)) == 2


def test_an_answer_to_something_else_or_with_bad_values_leaves_it_open(hub):
    request, other = hub.ask(), hub.ask("Delete?")
    assert hub.answer(request | {"digest": other["digest"]}).status_code == 409
    assert hub.answer(request, "maybe").status_code == 422
    assert hub.answer(request, "uncertain").status_code == 422
    assert hub.answer(request, {}).status_code == 422
    assert hub.answer(request, "yes", declined=True).status_code == 422
    assert hub.get(request) == request


def test_a_withdrawn_request_takes_no_answer(hub):
    request = hub.ask()
    assert withdraw(hub, request)["status"] == "withdrawn"
    late = hub.answer(request)
    assert (late.status_code, "was withdrawn" in late.text) == (409, True)


@pytest.mark.parametrize("failing", ["add_audit", "add_event"])
def test_a_change_its_audit_row_and_its_event_roll_back_together(hub, monkeypatch, failing):
    def fail(*_):
        raise Unavailable("the disk is full")

    request, seq = hub.ask(), hub.core.feed.last_seq()
    monkeypatch.setattr(journal, failing, fail)
    assert hub.answer(request).status_code == 503
    assert hub.bot.post("/v1/requests", json={"title": "Another?"}).status_code == 503
    assert hub.waiting() == [request]
    assert (len(audit_of(hub, request)), hub.core.feed.last_seq()) == (1, seq)


def test_the_use_case_itself_refuses_a_bot_an_answer(hub):
    request = hub.ask()
    answer = Answer(digest=request["digest"], answers={"approve": ["yes"]})
    with pytest.raises(Forbidden):
        hub.core.requests.answer(Caller(LOCAL_PERSON, Role.AGENT), request["id"], answer)


@pytest.mark.sqlite_only
def test_a_secret_reaches_only_the_asker(hub, home, caplog):
    caplog.set_level("DEBUG", "sayso")
    secret, opener = "correct-horse-battery", Opener()
    question = {"id": "password", "type": "secret", "destination": "the deploy script"}
    request = hub.ask(questions=[question], public_key=opener.public_key)
    replies = [
        hub.answer(request, {"password": [secret, secret]}),
        hub.answer(request, {"password": [secret + "\0"]}),
        hub.answer(request, {"password": [secret]}),
        hub.answer(request, {"password": [secret]}),
    ]
    assert [reply.status_code for reply in replies] == [422, 422, 200, 409]
    assert opener.open(hub.get(request)["decision"]["sealed"]["password"]) == secret
    told = [*(reply.text for reply in replies), audit_of(hub, request), hub.event("request.ended")]
    assert secret not in f"{told}{caplog.text}"
    files = [path for path in home.folder.rglob("*") if path.is_file()]
    assert home.database in files
    assert not [path for path in files if secret.encode() in path.read_bytes()]


def test_what_was_acknowledged_survives_a_killed_hub(served):
    answered, waiting = served.ask(), served.ask("Later?")
    ended = served.answer(answered).json()
    served.kill()
    served.start()
    assert (served.get(answered), served.waiting()) == (ended, [waiting])
