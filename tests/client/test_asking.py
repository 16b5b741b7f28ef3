import asyncio
import hashlib
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import sayso
from sayso.client.connection import Connection
from sayso.core.errors import Conflict, Unauthorized
from tests.support.answering import answering
from tests.support.systemone import refusing_url
from tests.support.waiting import PATIENCE

QUESTIONS = [
    sayso.Question(id="size", options=[sayso.Option(value="big", starts="8 GPUs"), "small"]),
    {"id": "days", "options": ["mon", "tue"], "multiple": True, "other": True},
    {"id": "node", "type": "pick", "options": [f"node-{n}" for n in range(5_000)]},
    {"id": "risk", "type": "score", "options": ["low", "mid", "high"]},
    {"id": "why", "type": "text"},
]
ANSWERS = {
    "size": ["big"],
    "days": ["tue", "sun"],
    "node": ["node-4999"],
    "risk": ["high"],
    "why": ["Because\nso."],
}


@pytest.fixture
def client(hub):
    with sayso.Client(bot="nightly") as client:
        yield client


def all_requests(hub):
    return hub.person.get("/v1/requests", params={"all": 1}).json()


@pytest.mark.parametrize(("answer", "approved"), [("yes", True), ("no", False)])
def test_the_result_is_true_only_for_a_yes(hub, answer, approved):
    with answering(hub, answer, note="Mind the cost."):
        result = sayso.ask("Deploy?", bot="nightly")
    assert (bool(result), result.note, result.decision.by) == (approved, "Mind the cost.", "you")


def test_every_kind_of_question_comes_back_as_it_was_answered(hub):
    async def bot():
        async with sayso.AsyncClient() as client:
            return await (await client.open("Launch?", questions=QUESTIONS))

    with answering(hub, ANSWERS):
        result = asyncio.run(bot())
    assert {name: result[name] for name in ANSWERS} == ANSWERS
    assert result.decision.positions == {"risk": 2}
    with pytest.raises(KeyError):
        result["typo"]


def test_on_expiry_every_question_is_uncertain(client):
    result = client.ask("Launch?", questions=QUESTIONS, timeout=0.01)
    assert (bool(result), result.status) == (False, "expired")
    assert result.answers == {name: ["uncertain"] for name in ANSWERS}


@pytest.mark.parametrize(("answer", "is_done"), [("done", True), ("cant", False)])
def test_help_is_true_once_it_is_done(hub, client, answer, is_done):
    with answering(hub, {"help": [answer]}):
        result = client.ask_help("Sign in")
    assert (result.kind, bool(result)) == ("help", is_done)


def test_a_handle_can_be_checked_waited_on_and_withdrawn(client):
    pending = client.open("Deploy?")
    assert pending.check().is_open
    assert pending.wait(0.01).is_open
    assert pending.withdraw().status == pending.wait().status == "withdrawn"


def test_a_request_outlives_its_process_and_another_takes_it_up(hub, client):
    script = "import sayso; print(sayso.Client().open('Deploy?').id)"
    request_id = hub.home.run(sys.executable, "-c", script).stdout.strip()
    hub.answer(hub.opened())
    assert client.pending(request_id).wait()


def test_a_handle_of_a_closed_client_says_so(hub):
    with sayso.Client() as client:
        pending = client.open("Deploy?")
    with pytest.raises(sayso.SaysoError, match="closed"):
        pending.wait()


def test_the_blocking_client_works_inside_a_running_loop(hub):
    async def notebook():
        return sayso.notify("It broke.", bot="nightly", kind="failed")

    assert asyncio.run(notebook()).id == hub.posted()["id"]


def test_a_key_finds_the_first_request_and_refuses_other_content(client):
    assert client.open("Deploy?", key="k").id == client.open("Deploy?", key="k").id
    with pytest.raises(Conflict):
        client.open("Delete?", key="k")


def test_files_are_captured_when_the_request_opens(hub, client, tmp_path):
    (path := tmp_path / "plan.csv").write_bytes(b"before")
    pending = client.open("Go?", files=[path, sayso.File("note.md", "é")])
    path.write_bytes(b"after")
    files = pending.check().evidence.files
    assert files[0].sha256 == hashlib.sha256(b"before").hexdigest()
    stored = [hub.person.get(f"/v1/requests/{pending.id}/files/{f.sha256}").text for f in files]
    assert stored == ["before", "é"]


def test_bad_input_is_refused_before_anything_is_stored(hub, client):
    for options, cause in [
        ({"questions": [{"id": "decision", "type": "text"}]}, "reserved"),
        ({"questions": [{"id": "a", "options": ["x", "x"]}]}, "twice"),
        ({"questions": "which?"}, "questions"),
        ({"timeout": "soon"}, "timeout"),
        ({"review": "a\x00"}, "NUL"),
        ({"review": "\ud800"}, "surrogate"),
        ({"spend": [{"name": "GPUs", "amount": 1, "ceiling": 0}]}, "ceiling"),
    ]:
        with pytest.raises(sayso.InvalidInput, match=cause):
            client.open("Go?", **options)
    assert not all_requests(hub)


@pytest.mark.parametrize(
    "change",
    [{"size": ["huge"]}, {"size": ["big", "small"]}, {"days": ["mon", "mon"]}, {"why": []}],
)
def test_an_answer_that_does_not_fit_is_refused(hub, client, monkeypatch, change):
    monkeypatch.setattr("sayso.hub.asking.requests.check_answers", lambda *_: None)  # A faulty hub.
    with answering(hub, ANSWERS | change), pytest.raises(sayso.InvalidInput, match="not fit"):
        client.ask("Launch?", questions=QUESTIONS)


@pytest.mark.parametrize("has_heard_back", [True, False])
@pytest.mark.parametrize("is_call", [True, False])
def test_cancelling_withdraws(hub, monkeypatch, has_heard_back, is_call):
    send = Connection.send

    async def bot():
        reached, cancelled = asyncio.Event(), asyncio.Event()

        async def watched(self, method, path, **options):
            response = await send(self, method, path, **options)
            if not reached.is_set() and method == ("GET" if has_heard_back else "POST"):
                reached.set()
                await cancelled.wait()
            return response

        monkeypatch.setattr(Connection, "send", watched)
        async with sayso.AsyncClient() as client:
            push = {"command": "git push --force origin main"}
            task = asyncio.create_task(
                client.check_call("Bash", push) if is_call else client.ask("Deploy?")
            )
            await reached.wait()
            task.cancel()
            cancelled.set()
            with pytest.raises(asyncio.CancelledError):
                await task

    asyncio.run(bot())
    assert [request["status"] for request in all_requests(hub)] == ["withdrawn"]


def test_ctrl_c_withdraws(hub):
    bot = hub.home.start(sys.executable, "-c", "import sayso; sayso.ask('Deploy?')")
    request = hub.opened()
    bot.send_signal(signal.SIGINT)
    assert bot.wait(PATIENCE) == -signal.SIGINT
    assert hub.get(request)["status"] == "withdrawn"


def test_it_rides_out_a_killed_hub_without_asking_twice(served, monkeypatch):
    """The hub dies twice: having stored the request but not replied, and during the wait."""
    lost, read = [], httpx.Response.aread

    async def lose_the_first_reply(response):
        if not lost:
            lost.append(served.opened())
            served.kill()
            raise httpx.ReadError("the hub died")
        return await read(response)

    monkeypatch.setattr(httpx.Response, "aread", lose_the_first_reply)
    with sayso.Client() as client, ThreadPoolExecutor() as pool:
        opening = pool.submit(client.open, "Deploy?")
        served.process.wait(PATIENCE)
        served.start()
        waiting = pool.submit(opening.result(PATIENCE).wait)
        assert opening.result().check().is_open
        served.kill()
        served.start()
        served.answer(lost[0])
        assert waiting.result(PATIENCE)
    assert len(all_requests(served)) == 1


def test_with_no_hub_it_says_so(home):
    with pytest.raises(sayso.HubUnreachable, match="start one"):
        sayso.ask("Deploy?")
    with sayso.Client(refusing_url()) as client, pytest.raises(sayso.HubUnreachable):
        client.notify("Done.")


@pytest.mark.parametrize("url", ["hub", "http://[bad", "http://127.0.0.1:99999", "ftp://127.0.0.1"])
def test_a_bad_url_is_named(home, url):
    with sayso.Client(url, "token") as client, pytest.raises(sayso.InvalidInput, match="URL"):
        client.notify("Done.")


def test_this_machine_s_token_is_never_sent_to_another(hub, monkeypatch):
    monkeypatch.setattr(Connection, "_client", None)  # So that nothing can be sent at all.
    with sayso.Client("https://example.invalid") as client, pytest.raises(Unauthorized):
        client.notify("Done.")


def test_a_safe_call_passes_and_a_risky_one_waits_for_the_person(hub, client):
    assert client.check_call("Bash", {"command": "ls \ud800", "stdin": b"\xff"})
    assert not all_requests(hub)
    with answering(hub, "no", note="Not on main."):
        clearance = client.check_call("Bash", {"command": "git push --force origin main"})
    assert (bool(clearance), clearance.note) == (False, "Not on main.")
    assert not client.check_call("Bash", {"command": "git push --force"}, timeout=0.01)


def test_repeated_steps_are_reported_as_stuck(hub, client):
    stuck = [client.report_step("Bash", {"command": "make"}, b"no rule \xff") for _ in range(8)]
    assert (stuck[0], stuck[-1], hub.posted()["kind"]) == (False, True, "stuck")


def test_a_job_can_be_asked_directly(client):
    assert client.decide("riskCheck", {"action": "git push --force"}).result == "hold"
    with pytest.raises(sayso.InvalidInput, match=r"state\.action"):
        client.decide("riskCheck", {})


def test_importing_sayso_loads_nothing_else_and_every_name_resolves(home):
    script = "import sys; old = set(sys.modules); import sayso; print(*set(sys.modules) - old)"
    assert home.run(sys.executable, "-c", script).stdout.split() == ["sayso"]
    assert [getattr(sayso, name).__name__ for name in sayso.__all__] == sayso.__all__
