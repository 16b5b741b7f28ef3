"""A flooding bot is refused quickly, and delays nobody else."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from sayso.client.sync_client import Client
from sayso.hub.access.fairness import FairThreads, Lane, current_lane
from sayso.hub.access.rates import RateLimit
from sayso.hub.api import routing
from sayso.hub.asking import requests
from tests.support.homes import payload, reply_of
from tests.support.hubs import Conversation
from tests.support.waiting import PATIENCE, eventually


@pytest.fixture
def three_calls_each(monkeypatch):
    monkeypatch.setattr(routing, "RateLimit", lambda *_: RateLimit(1, 3, clock=lambda: 0))


def test_a_bot_over_its_rate_is_refused_and_others_on_its_token_are_not(three_calls_each, hub):
    mine = [hub.ask(bot="flood") for _ in range(3)]
    refused = hub.bot.post("/v1/requests", json={"bot": "flood", "title": "Again?"})
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert "the limit is" in refused.text
    polled = [hub.bot.get(f"/v1/requests/{mine[0]['id']}").status_code for _ in range(4)]
    garbled = [hub.bot.post("/v1/notices", content="{").status_code for _ in range(4)]
    assert (polled, garbled) == ([200, 200, 200, 429], [400, 400, 400, 429])
    other = hub.ask(bot="quiet")
    assert hub.bot.get(f"/v1/requests/{other['id']}").status_code == 200
    assert hub.waiting() == [*mine, other]


def test_no_rate_lets_a_risky_call_go_unchecked(three_calls_each, hub):
    sent = {"bot": "flood", "tool": "Bash", "input": {"command": "rm -rf ~"}}
    for nth in range(5):
        assert hub.bot.post("/v1/calls", json=sent).json()["request"]
        risky = payload("PreToolUse", tool_input=sent["input"], tool_use_id=f"call-{nth}")
        with hub.bot.stream("POST", "/v1/hooks/claude-code", json=risky) as response:
            assert next(response.iter_lines()).startswith("hold")


@pytest.mark.sqlite_only
def test_a_request_overtakes_the_queue_of_a_flooding_bot(hub):
    def queued(bot):
        lanes = list(hub.core.group_commit._waiting._tokens.values())
        return sum(len(each.get(bot, ())) for each in lanes)

    hub.ask()
    with ThreadPoolExecutor(31) as pool:
        with hub.database.write():  # All that comes meanwhile has to queue.
            flood = [pool.submit(hub.ask, bot="flood") for _ in range(30)]
            eventually(lambda: queued("flood") >= 29)
            quiet = pool.submit(hub.ask, bot="quiet")
            eventually(lambda: queued("quiet"))
        assert sum(each.result()["seq"] < quiet.result()["seq"] for each in flood) <= 2


def test_a_call_that_cannot_be_asked_for_the_limit_of_open_requests_is_denied(hub, monkeypatch):
    monkeypatch.setattr(requests, "MAX_OPEN_PER_BOT", 1)
    hook = Conversation(hub).start("PreToolUse", "rm -rf ~")
    first = hub.opened()
    refused = hub.bot.post("/v1/requests", json={"bot": first["bot"], "title": "Go?"})
    assert (refused.status_code, "at most 1 open" in refused.text) == (429, True)
    said = Conversation(hub).send("PreToolUse", "rm -rf /", call="call-2")["hookSpecificOutput"]
    assert said["permissionDecision"] == "deny"
    assert "at most 1 open" in said["permissionDecisionReason"]
    with Client(bot=first["bot"]) as bot:
        clearance = bot.check_call("Bash", {"command": "rm -rf ~"})
    assert (clearance.allowed, "at most 1 open" in clearance.note) == (False, True)
    other = hub.ask(bot="quiet")
    assert [each["id"] for each in hub.waiting()] == [first["id"], other["id"]]
    hub.answer(first)
    assert reply_of(hook)["hookSpecificOutput"]["permissionDecision"] == "allow"


def test_many_names_win_a_token_no_more_turns():
    done, gate = [], threading.Event()
    with FairThreads(1) as pool:
        pool.submit(gate.wait)
        for lane in [*(Lane("flood", str(nth)) for nth in range(9)), Lane("quiet", "")]:
            reset = current_lane.set(lane)
            pool.submit(done.append, lane.token_hash)
            current_lane.reset(reset)
        failing = pool.submit(int, "x")
        gate.set()
    assert (done.index("quiet"), len(done), type(failing.exception())) == (1, 10, ValueError)


def test_a_job_that_waits_holds_up_no_other():
    released = threading.Event()
    with FairThreads(2) as pool:
        waiting = pool.submit(released.wait, PATIENCE)
        pool.submit(released.set)
        assert waiting.result()
