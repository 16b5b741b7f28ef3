"""Changes that wait together share a commit, and each still succeeds or fails by itself."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from sayso.core.errors import Unavailable
from sayso.store import journal
from tests.support.waiting import eventually


@contextmanager
def one_group(hub):
    """Calls that are sent meanwhile wait behind one ask, and so go together."""
    waiting, sent = hub.core.group_commit._waiting, []

    def send(call, *args, **kwargs):
        sent.append(pool.submit(call, *args, **kwargs))
        eventually(lambda: len(waiting) == len(sent))
        return sent[-1]

    with ThreadPoolExecutor(12) as pool, hub.database.write():
        pool.submit(hub.ask, bot="first")
        eventually(
            lambda: (task := hub.core.group_commit._writing) and not task.done() and not waiting
        )
        yield send


def post(hub, bot, **fields):
    return hub.bot.post("/v1/requests", json={"bot": bot, "title": "Deploy?", **fields})


def test_asks_that_wait_together_are_stored_by_one_transaction(hub, monkeypatch):
    transactions, add_audit = [], journal.add_audit

    def note(db, rows):
        transactions.append([row.actor for row in rows])
        add_audit(db, rows)

    monkeypatch.setattr(journal, "add_audit", note)
    bots = [f"bot-{number}" for number in range(8)]
    with one_group(hub) as send:
        asked = [send(hub.ask, bot=bot) for bot in bots]
    assert transactions == [["first"], bots]
    assert hub.waiting()[1:] == [each.result() for each in asked]


def test_one_that_is_refused_half_way_leaves_nothing_and_takes_no_other_with_it(hub):
    missing = {"files": [{"name": "plan.txt", "sha256": "0" * 64, "size": 1}]}
    with one_group(hub) as send:
        sent = [send(post, hub, "a"), send(post, hub, "b", evidence=missing), send(post, hub, "c")]
    assert [each.result().status_code for each in sent] == [201, 422, 201]
    assert "was uploaded" in sent[1].result().text
    assert [request["bot"] for request in hub.waiting()] == ["first", "a", "c"]
    assert hub.opened(3)["bot"] == "c"


def test_of_two_answers_in_one_group_the_first_wins(hub):
    request, colleague = hub.ask(), hub.client(hub.home.token("approver", "bob"))
    no = {"digest": request["digest"], "answers": {"approve": ["no"]}}
    with one_group(hub) as send:
        first = send(hub.answer, request)
        second = send(colleague.post, f"/v1/requests/{request['id']}/answer", json=no)
    assert (first.result().status_code, second.result().status_code) == (200, 409)
    assert hub.get(request)["answers"] == {"approve": ["yes"]}


def test_nobody_is_told_yes_if_the_shared_commit_fails(hub, monkeypatch):
    add_audit = journal.add_audit

    def fail_for_a_group(db, rows):
        if len(rows) > 1:
            raise Unavailable("its disk is full")
        add_audit(db, rows)

    monkeypatch.setattr(journal, "add_audit", fail_for_a_group)
    with one_group(hub) as send:
        sent = [send(post, hub, bot) for bot in "abc"]
    assert [each.result().status_code for each in sent] == [503] * 3
    assert [request["bot"] for request in hub.waiting()] == ["first"]
    assert post(hub, "a").status_code == 201
