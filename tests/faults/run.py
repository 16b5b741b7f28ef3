"""Traffic against real hub processes, which are killed while PostgreSQL restarts beneath them."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from sayso.store import journal, leases
from sayso.store.database import Database
from tests.faults.traffic import PEOPLE, RESUMED, Traffic
from tests.support.hubs import hub_processes
from tests.support.waiting import PATIENCE


class FaultRun:
    """The seed fixes the order of faults and each client's choices, but not how they interleave."""

    def __init__(self, home, postgres, seed, *, with_commands=False):
        self.home, self.postgres, self.seed = home, postgres, seed
        self.with_commands = with_commands
        self.random = random.Random(seed)
        self.inflicted = Counter()
        self._woken = home.user / "woken"

    def run(self, count):
        """Inflict that many faults, let all work end, and return what was acknowledged."""
        home = self.home
        self._woken.touch()
        home.set(f"bots.{RESUMED}.resume_command", 'echo "$SAYSO_WAKE" >> woken')
        tokens = {name: home.token("approver", name) for name in PEOPLE}
        with hub_processes(*[home] * (2 if self.postgres else 1)) as self.hubs:
            urls, agent_token = [hub.url for hub in self.hubs], home.paths.agent_token.read_text()
            options = {"with_commands": self.with_commands}
            self.traffic = Traffic(urls, agent_token, tokens, self.seed, **options)
            with closing(self.traffic):
                for fault in self._schedule(count):
                    if not self._gets_going():
                        break
                    fault()
                    self.inflicted[fault.__name__.replace("_", " ")] += 1
                self._gets_going()
                self._drain()
                self._kill(self.hubs)
        if self.postgres:
            self.postgres.restart(crash=True)
        self.traffic.acknowledged.commands_run.update(self._woken.read_text().split())
        return self.traffic.acknowledged

    def kill_a_hub(self):
        self._kill(chosen := [self.random.choice(self.hubs)])
        self._start(chosen)

    def restart_postgres(self):
        self.postgres.restart()

    def crash_postgres(self):
        self.postgres.restart(crash=True)

    def kill_everything(self):
        self._kill(self.hubs)
        self.postgres.restart(crash=True)
        self._start(self.hubs)

    def _schedule(self, count):
        """Each kind comes once before any comes again."""
        kinds, faults = [self.kill_a_hub], []
        if self.postgres:
            kinds += [self.restart_postgres, self.crash_postgres, self.kill_everything]
        while len(faults) < count:
            faults += self.random.sample(kinds, len(kinds))
        return faults[:count]

    def _kill(self, hubs):
        for hub in hubs:
            hub.kill()
        for hub in hubs:
            with hub.process.stderr as log:
                if "Traceback" in (said := log.read()):
                    self.traffic.acknowledged.surprises.append(said)

    def _start(self, hubs):
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda hub: hub.start(), hubs))

    def _gets_going(self):
        acknowledged = self.traffic.acknowledged
        steps = [(acknowledged.consumed, len(acknowledged.consumed) + 2)]
        steps += [
            (acknowledged.heard, len(acknowledged.heard) + more + 1)
            for more in range(self.random.randint(4, 20))
        ]
        going = all(self._until(partial(_has, *step), "work to go on") for step in steps)
        time.sleep(self.random.uniform(0, 0.05))  # Lest each fault come just after a reply.
        return going

    def _drain(self):
        traffic, person = self.traffic, self.hubs[0].person

        def is_done():
            statuses = {wake["status"] for wake in person.get("/v1/wakes").json()}
            with database.read() as db:
                is_running, last = leases.exist(db), journal.last_seq(db)
            is_told = traffic.acknowledged.events[-1:] == [last]
            return statuses <= {"undelivered"} and is_told and not is_running

        traffic.enough.set()
        self._until(lambda: not traffic.is_making, "the last answers")
        with closing(Database(self.home.database)) as database:
            self._until(is_done, "the last wakes and events")
        traffic.finish()

    def _until(self, holds, what):
        deadline = time.monotonic() + 2 * PATIENCE
        while not holds():
            if time.monotonic() > deadline:
                self.traffic.acknowledged.surprises.append(f"waited in vain for {what}")
                return False
            time.sleep(0.1)
        return True


def _has(items, count):
    return len(items) >= count
