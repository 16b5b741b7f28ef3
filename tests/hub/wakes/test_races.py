"""Races between real processes: the hub's (two on PostgreSQL) and the bots'."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.hubs import hub_processes
from tests.support.wakes import WakingBot, audited, ok

ROUNDS = 3

WAITER = """
import sayso
with sayso.Client(bot="sleeper") as client:
    print(client.wakes.wait(0), flush=True)
    while (wake := client.wakes.wait()).notes != "Stop":
        print(wake.id, flush=True)
"""
CRASHER = """
import os, sayso
print(sayso.Client(bot="sleeper").wakes.claim(lease=0.5).id, flush=True)
os.kill(os.getpid(), 9)
"""


def together(*calls):
    start = threading.Barrier(len(calls))
    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(lambda call: (start.wait(), call())[1], calls))


def ending_against_consuming(one, other, task, ending):
    wake = one.set_due(task)
    claimed, person = one.claim(task=task), other.hub.person
    end = {
        "clear": lambda: other.clear(task),
        "cancel": lambda: person.post(f"/v1/wakes/{wake['id']}/cancel"),
        "give": lambda: person.post(f"/v1/tasks/{task}/give", json={"bot": "heir"}),
    }[ending]
    acked, _ = together(lambda: one.ack(claimed), end)
    return wake, acked.status_code


def retries_against_each_other(one, other, task):
    retried = together(*(lambda bot=bot: bot.set(task, key="k") for bot in (one, other) * 2))
    assert len({wake["id"] for wake in retried}) == 1
    together(lambda: one.clear(task), lambda: other.set(task, key="k"))
    assert one.context(task)["scheduled"] is None
    together(lambda: one.set(task), lambda: other.set(task))
    assert [wake["task"] for wake in ok(one.call("GET", "/v1/wakes"))].count(task) == 1


def yielding_against_clearing(one, other, task):
    inside = one.launch(task)
    inside.set(task)
    yielded, _ = together(lambda: inside.yield_run(task), lambda: other.clear(task))
    run = ok(one.hub.person.get(f"/v1/runs/{inside.run}"))
    assert (yielded.status_code, run["status"]) in ((200, "completed"), (409, "working"))


def finishing_against_setting(one, other, task):
    together(lambda: one.finish(task), lambda: other.put(task))
    assert one.context(task)["scheduled"] is None


def waiting_bots_against_kills(hubs, database):
    home, bot = hubs[0].home, WakingBot(hubs[0], "sleeper")
    orphan = bot.set_due("orphan")
    assert home.run(sys.executable, "-c", CRASHER).stdout.split() == [orphan["id"]]
    ok(bot.ack(bot.claim(wait=20)))
    assert audited(database, orphan["id"])[2:] == ["claimed", "claimed", "consumed"]

    urls = [{"SAYSO_URL": hub.url} for hub in (hubs[0], hubs[-1])]
    waiters = [home.start(sys.executable, "-c", WAITER, env=url) for url in urls]
    assert [waiter.stdout.readline() for waiter in waiters] == ["None\n"] * 2
    wakes = [bot.set(f"task-{number}", at="in 1h") for number in range(10)]
    for hub in hubs:
        hub.kill()
    together(*(hub.start for hub in hubs))
    for wake in wakes:
        ok(hubs[-1].person.post(f"/v1/wakes/{wake['id']}/run"))
    for number in range(len(waiters)):
        bot.set_due(f"stop-{number}", notes="Stop")
    woken = [line for waiter in waiters for line in waiter.stdout.read().split()]
    assert sorted(woken) == sorted(wake["id"] for wake in wakes)


@pytest.mark.timeout(300)
def test_each_race_has_one_winner(home, database):
    """One test, since the processes take longer to start than the races to run."""
    with hub_processes(*[home] * (1 + database.is_shared)) as hubs:
        one, other = WakingBot(hubs[0]), WakingBot(hubs[-1])
        for number in range(ROUNDS):
            for ending, status in (
                ("clear", "cleared"),
                ("cancel", "cancelled"),
                ("give", "cancelled"),
            ):
                wake, acked = ending_against_consuming(one, other, f"{ending}-{number}", ending)
                ended = audited(database, wake["id"])[3:]
                assert (acked, ended) in ((200, ["consumed"]), (409, [status]))
            for race in (
                retries_against_each_other,
                yielding_against_clearing,
                finishing_against_setting,
            ):
                race(one, other, f"{race.__name__}-{number}")
        waiting_bots_against_kills(hubs, database)
