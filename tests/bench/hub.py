"""The hub under load: `python -m tests.bench.hub [PART...] [--db KIND] [--scale FRACTION]`.

Each part gets a new `sayso serve` on loopback, whose database waits for the disk at every commit.
"""

import argparse
import asyncio
import itertools
import json
import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from datetime import timedelta
from pathlib import Path

import psutil

from sayso.core.callers import Role
from sayso.hub.access.tokens import Tokens
from sayso.hub.ledger import Ledger
from sayso.hub.serving.listening import allow_many_connections
from sayso.store.database import Database
from tests.bench.load import crowd_at, share, timed
from tests.support.histories import fill_history
from tests.support.homes import ROOT, Home, payload
from tests.support.hubs import ProcessHub
from tests.support.postgres import Postgres

WAITING_BOTS = 1_000
CYCLES = 2_000
TRAYS = 1_000
HISTORY = 100_000
HISTORY_SPAN = timedelta(days=100)
HOOK_EVENTS = 100_000
ASKS = 500
AT_ONCE = 10
FLOODING_CONNECTIONS = 50
CALLS_IN_A_RUN = 8


class Bench:
    def __init__(self, stack, postgres, scale):
        self._stack, self._postgres, self._scale = stack, postgres, scale

    def scaled(self, count):
        return max(round(count * self._scale), 100)

    def hub(self, history=0):
        folder = self._stack.enter_context(tempfile.TemporaryDirectory())
        home = self._stack.enter_context(closing(Home(Path(folder))))
        if self._postgres:
            home.database = home.environment["SAYSO_DB"] = self._postgres.new_database()
        if history:
            with closing(Database(home.database)) as database:
                fill_history(database, history, HISTORY_SPAN)
        return self._stack.enter_context(closing(ProcessHub(home)))


def report(name, value, target=None):
    print(f"  {name:<48} {value:<34} {f'target: {target}' if target else ''}".rstrip(), flush=True)


def percentiles(times):
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    return f"median {cuts[49] * 1e3:.1f}, p99 {cuts[98] * 1e3:.1f} ms"


def mebibytes(hub):
    return psutil.Process(hub.process.pid).memory_info().rss / 2**20


@contextmanager
def cpu_for_each(hub, name, count):
    """Unlike the time that passes, it hardly depends on what else the machine is doing."""
    process = psutil.Process(hub.process.pid)
    before = sum(process.cpu_times()[:2])
    yield
    used = sum(process.cpu_times()[:2]) - before
    report(f"Hub's CPU time for each {name}", f"{used / count * 1e3:.2f} ms")


async def waiting(bench):
    """Each bot holds a long poll, and then several people answer them all with no pause."""
    hub, count, times = bench.hub(), bench.scaled(WAITING_BOTS), []

    async def answer(person, waiter):
        (bot, request), started = waiter, time.perf_counter()
        resumed, _ = await asyncio.gather(bot.resumed(), person.answer(request))
        times.append(resumed - started)

    async with crowd_at(hub) as crowd:
        asker, before = crowd.bot(), mebibytes(hub)
        waiters = [(crowd.bot(), await asker.ask(f"bot-{n}")) for n in range(count)]
        for bot, request in waiters:
            await bot.start_waiting(request)
        await asyncio.to_thread(hub.holds_calls, count + 1)  # The tray's stream is one more.
        report("Memory for each waiting bot", f"{(mebibytes(hub) - before) / count * 1024:.0f} KiB")
        await share(answer, waiters, [crowd.person() for _ in range(AT_ONCE)])
    report(f"Answer to resume, {count:,} bots waiting", percentiles(times), "p99 250 ms")


async def cycles(bench):
    """A cycle is three calls and two commits: the ask, the bot's wait and the answer."""
    hub = bench.hub()
    async with crowd_at(hub) as crowd:
        await measure_cycles(hub, crowd, bench.scaled(CYCLES), target="200")


async def trays(bench):
    """The cycles of one person's bots, while the trays of many other people are connected."""
    hub, count = bench.hub(), bench.scaled(TRAYS)
    with closing(Database(hub.home.database)) as database:
        tokens = Tokens(Ledger(database))
        others = [tokens.create(f"person-{n}", Role.APPROVER) for n in range(count)]
    async with crowd_at(hub) as crowd:
        before = mebibytes(hub)
        streams = [asyncio.create_task(crowd.person(token).follow()) for token in others]
        await asyncio.to_thread(hub.holds_calls, count + 1)
        await measure_cycles(hub, crowd, bench.scaled(CYCLES), hub.home.token("agent"))
        size = (mebibytes(hub) - before) / count * 1024
        report(f"Memory for each of {count:,} other trays", f"{size:.0f} KiB")
        assert all(stream.cancel() for stream in streams), "a stream had ended"


async def measure_cycles(hub, crowd, count, agent_token=None, target=None):
    async def cycle(pair, number):
        bot, person = pair
        request = await bot.ask(f"bot-{number % 100}")
        await bot.start_waiting(request)
        await person.answer(request)
        await bot.resumed()

    pairs = [(crowd.bot(agent_token), crowd.person()) for _ in range(AT_ONCE)]
    await share(cycle, range(100), pairs)
    with cpu_for_each(hub, "cycle", count):
        seconds = await timed(share(cycle, range(count), pairs))
    report("Ask-and-answer cycles a second", f"{count / seconds:.0f}", target)


async def history(bench):
    """Asks go to a full and an empty store in turn, so that a busy machine slows both alike."""
    count = bench.scaled(HISTORY)
    full, empty = bench.hub(count), bench.hub()
    full.ask()
    openings = [await asyncio.to_thread(open_inbox, full) for _ in range(5)]
    for step in openings[0]:
        times = [each[step] * 1e3 for each in openings]
        value = f"median {statistics.median(times):.0f}, worst {max(times):.0f} ms"
        report(f"{step}, {count:,} in History", value, "300 ms")
    search = asyncio.to_thread(full.person.get, "/v1/history", params={"q": "nowhere"})
    report("A search of History that finds nothing", f"{await timed(search) * 1e3:.0f} ms")
    async with crowd_at(full) as at_full, crowd_at(empty) as at_empty:
        bots = at_full.bot(), at_empty.bot()
        pairs = [[await timed(bot.ask(f"bot-{n % 12}")) for bot in bots] for n in range(ASKS)]
    slow, quick = (statistics.median(times) * 1e3 for times in zip(*pairs, strict=True))
    value = f"{slow / quick:.2f}x ({slow:.2f} / {quick:.2f} ms)"
    report("An ask, against one on an empty store", value, "1.5x")


def open_inbox(hub):
    env = {"SAYSO_URL": hub.url, "SAYSO_TOKEN": hub.approver_token}
    ended = hub.home.run(sys.executable, "-m", "tests.bench.inbox", env=env, cwd=ROOT)
    assert ended.returncode == 0, ended.stderr
    return json.loads(ended.stdout)


async def hooks(bench):
    """Conversations at full speed, the risk check on. Every second one never says that it ended."""
    hub, sizes = bench.hub(), []
    runs_in_a_fifth = bench.scaled(HOOK_EVENTS) // len(conversation(0) + conversation(1)) * 2 // 5
    numbers, sent = itertools.count(), 0

    async def converse(bot, number):
        nonlocal sent
        for event in conversation(number):
            await bot.hook(event)
            sent += 1

    async with crowd_at(hub) as crowd:
        bots, started = [crowd.bot() for _ in range(AT_ONCE)], time.perf_counter()
        with cpu_for_each(hub, "hook event", bench.scaled(HOOK_EVENTS)):
            for _ in range(5):
                await share(converse, itertools.islice(numbers, runs_in_a_fifth + 1), bots)
                sizes.append(f"{mebibytes(hub):.0f}")
    report("Hook events a second", f"{sent / (time.perf_counter() - started):.0f}")
    name = f"MiB after each fifth of {sent:,} in {next(numbers):,} runs"
    report(name, " ".join(sizes), "flat")


RECORDED = {
    name: payload(name)
    for name in (
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse",
        "PostToolUse",
        "Stop",
        "SessionEnd",
    )
}


def conversation(number):
    def event(name, **changes):
        return RECORDED[name] | {"session_id": f"run-{number}", **changes}

    calls = (
        event(name, tool_use_id=f"call-{n}", tool_input={"command": f"grep -rn w{number} src/{n}"})
        for n in range(CALLS_IN_A_RUN)
        for name in ("PreToolUse", "PostToolUse")
    )
    ending = [event("SessionEnd")] if number % 2 else []
    return [event("SessionStart"), event("UserPromptSubmit"), *calls, event("Stop"), *ending]


async def flood(bench):
    """The flooding bot has the other's token, and asks again as soon as it has a reply."""
    hub, statuses = bench.hub(), Counter()

    async def keep_asking(bot):
        while True:
            status, _ = await bot.try_to_ask("flooder")
            statuses[status] += 1

    async def asks_of(bot, name):
        return [await timed(bot.ask(name)) for _ in range(bench.scaled(ASKS))]

    async with crowd_at(hub) as crowd:
        bot = crowd.bot()
        report("An ask on a quiet hub", percentiles(await asks_of(bot, "before")))
        flooding = asyncio.gather(*(keep_asking(crowd.bot()) for _ in range(FLOODING_CONNECTIONS)))
        times = await asks_of(bot, "during")
        assert not flooding.done(), flooding.exception()
        flooding.cancel()
        await asyncio.wait([flooding])
        flooding.exception()
    report(f"An ask beside a flood on {FLOODING_CONNECTIONS} connections", percentiles(times))
    report("The flood's asks, stored and refused", f"{statuses[201]:,} and {statuses[429]:,}")


PARTS = {part.__name__: part for part in (waiting, cycles, trays, history, hooks, flood)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--db", choices=("sqlite", "postgres"), help="both, if not given")
    parser.add_argument("--scale", type=float, default=1, help="of the full counts")
    chosen = parser.parse_args()
    if unknown := set(chosen.parts) - PARTS.keys():
        parser.error(f"there is no part named {min(unknown)}")
    allow_many_connections()
    for kind in [chosen.db] if chosen.db else ["sqlite", "postgres"]:
        for name in chosen.parts or PARTS:
            print(f"{name} on {kind}, at a load average of {os.getloadavg()[0]:.1f}", flush=True)
            with ExitStack() as stack:
                is_postgres = kind == "postgres"
                server = (
                    stack.enter_context(closing(Postgres(durable=True))) if is_postgres else None
                )
                asyncio.run(PARTS[name](Bench(stack, server, chosen.scale)))


if __name__ == "__main__":
    main()
