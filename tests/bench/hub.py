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
from contextlib import ExitStack, closing, contextmanager, nullcontext
from datetime import timedelta
from pathlib import Path

import psutil
import psycopg

from sayso.core.callers import Role
from sayso.core.requests import MAX_OPEN_PER_BOT
from sayso.hub.access.tokens import Tokens
from sayso.hub.ledger import Ledger
from sayso.hub.runs.records import MAX_DELAY_SECONDS
from sayso.hub.serving.listening import allow_many_connections
from sayso.store.database import Database
from tests.bench.figures import percentiles, report
from tests.bench.load import crowd_at, share, timed
from tests.support.histories import fill_history
from tests.support.homes import ROOT, Home, payload
from tests.support.hubs import ProcessHub
from tests.support.postgres import Postgres

KINDS = ("sqlite", "postgres")
WAITING_BOTS = 1_000
CYCLES = 2_000
TRAYS = 1_000
HISTORY = 100_000
HISTORY_SPAN = timedelta(days=100)
HOOK_EVENTS = 100_000
ASKS = 500
AT_ONCE = 10
ROUNDS = 5
FLOODING_CONNECTIONS = 50
CALLS_IN_A_RUN = 8


class Bench:
    def __init__(self, stack, postgres, scale):
        self._stack, self.postgres, self._scale = stack, postgres, scale

    def scaled(self, count):
        return max(round(count * self._scale), 100)

    def hub(self, history=0):
        folder = self._stack.enter_context(tempfile.TemporaryDirectory())
        home = self._stack.enter_context(closing(Home(Path(folder))))
        if self.postgres:
            home.database = home.environment["SAYSO_DB"] = self.postgres.new_database()
        if history:
            with closing(Database(home.database)) as database:
                fill_history(database, history, HISTORY_SPAN)
        return self._stack.enter_context(closing(ProcessHub(home)))


def mebibytes(hub):
    return psutil.Process(hub.process.pid).memory_info().rss / 2**20


def commits_of(hub):
    """The database's own count of the transactions that wrote."""
    if isinstance(hub.home.database, Path):
        # `iChange` in https://www.sqlite.org/walformat.html#the_wal_index_header
        with open(f"{hub.home.database}-shm", "rb") as index:
            return int.from_bytes(index.read(12)[8:], sys.byteorder)
    with psycopg.connect(hub.home.database) as db:
        return db.execute("SELECT txid_snapshot_xmax(txid_current_snapshot())").fetchone()[0]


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
    """A cycle is three calls: the ask, the bot's wait and the answer."""
    hub = bench.hub()
    async with crowd_at(hub) as crowd:
        target = "250" if bench.postgres else "400"
        await measure_cycles(hub, crowd, bench.scaled(CYCLES), target=target)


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
    size, before = count // ROUNDS, commits_of(hub)
    with cpu_for_each(hub, "cycle", size * ROUNDS):
        rates = [size / await timed(share(cycle, range(size), pairs)) for _ in range(ROUNDS)]
    value = f"{statistics.median(rates):.0f} ({min(rates):.0f} to {max(rates):.0f})"
    report(f"Ask-and-answer cycles a second, median of {ROUNDS}", value, target)
    report("Commits for each cycle", f"{(commits_of(hub) - before) / size / ROUNDS:.2f}")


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


def event(name, run, **changes):
    return RECORDED[name] | {"session_id": f"run-{run}", **changes}


def tool_call(run, number):
    call = {"command": f"grep -rn w{run} src/{number}"}
    changes = {"tool_use_id": f"call-{number}", "tool_input": call}
    return [event(name, run, **changes) for name in ("PreToolUse", "PostToolUse")]


def opening(run):
    return [event("SessionStart", run), event("UserPromptSubmit", run)]


def conversation(run):
    calls = (each for number in range(CALLS_IN_A_RUN) for each in tool_call(run, number))
    ending = [event("SessionEnd", run)] if run % 2 else []
    return [*opening(run), *calls, event("Stop", run), *ending]


async def commits(bench):
    """Tool calls within a turn, counted once the hub has written all that it put off."""
    hub = bench.hub()

    async def send(bot, events):
        for each in events:
            await bot.hook(each)

    async def commits_for_each(agents, calls):
        before = commits_of(hub)
        work = [[each for n in calls for each in tool_call(run, n)] for run in range(agents)]
        await share(send, work, bots)
        await asyncio.sleep(MAX_DELAY_SECONDS + 0.5)
        return f"{(commits_of(hub) - before) / agents / len(calls):.3g}"

    async with crowd_at(hub) as crowd:
        bots = [crowd.bot() for _ in range(AT_ONCE)]
        await share(send, [opening(run) + tool_call(run, 0) for run in range(AT_ONCE)], bots)
        await asyncio.to_thread(hub.person.get, "/v1/activity")  # Which stores what is pending.
        report("Commits for one tool call", await commits_for_each(1, [1]), "1")
        shared = await commits_for_each(AT_ONCE, range(2, 42))
        report(f"Commits for each, with {AT_ONCE} agents at full speed", shared)


async def flood(bench):
    """The flooding bot has the other's token, and asks again as soon as it has a reply.

    The first flood is stored. The second comes from a bot at its limit, and is refused.
    """
    hub = bench.hub()

    async def asks_of(name, count):
        return [await timed(bot.ask(name)) for _ in range(count)]

    async def beside_flood(name, expected):
        statuses = Counter()

        async def keep_asking(flooder):
            while True:
                status, _ = await flooder.try_to_ask(name)
                statuses[status] += 1

        flooders = [crowd.bot() for _ in range(FLOODING_CONNECTIONS)]
        flooding = asyncio.gather(*map(keep_asking, flooders))
        await asyncio.sleep(1)
        times = await asks_of(f"beside-{name}", bench.scaled(ASKS))
        assert not flooding.done(), flooding.exception()
        assert statuses.most_common(1)[0][0] == expected, statuses
        flooding.cancel()
        await asyncio.wait([flooding])
        flooding.exception()
        return times

    async with crowd_at(hub) as crowd:
        bot = crowd.bot()
        await asks_of("full", MAX_OPEN_PER_BOT)
        alone = await asks_of("alone", bench.scaled(ASKS))
        while_refused = await beside_flood("full", 429)
        while_stored = await beside_flood("new", 201)
    report("An ask on a quiet hub", percentiles(alone))
    for state, times in (("stored", while_stored), ("refused", while_refused)):
        ratio = statistics.median(times) / statistics.median(alone)
        report(f"Beside a flood that is {state}", f"{ratio:.2f}x ({percentiles(times)})", "2x")


PARTS = {part.__name__: part for part in (cycles, flood, commits, waiting, trays, history, hooks)}


def run_parts(kind, scales):
    """`scales` names the parts, each with the fraction of its full counts."""
    allow_many_connections()
    with closing(Postgres(durable=True)) if kind == "postgres" else nullcontext() as server:
        for name, scale in scales.items():
            print(f"{name} on {kind}, at a load average of {os.getloadavg()[0]:.1f}", flush=True)
            with ExitStack() as stack:
                asyncio.run(PARTS[name](Bench(stack, server, scale)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--db", choices=KINDS, help="both, if not given")
    parser.add_argument("--scale", type=float, default=1, help="of the full counts")
    chosen = parser.parse_args()
    if unknown := set(chosen.parts) - PARTS.keys():
        parser.error(f"there is no part named {min(unknown)}")
    for kind in [chosen.db] if chosen.db else KINDS:
        run_parts(kind, dict.fromkeys(chosen.parts or PARTS, chosen.scale))


if __name__ == "__main__":
    main()
