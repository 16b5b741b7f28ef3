"""Bots and people who carry on through outages, and write down what the hub acknowledged."""

import itertools
import queue
import random
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

import httpx

from tests.support.waiting import PATIENCE

ASKERS = 4
SLEEPERS = ("sleeper-1", "sleeper-2")
PEOPLE = {"ann": "yes", "bob": "no"}  # Both answer every request, so that one must lose.
RESUMED = "resumed"  # The bot whose wakes go to a resume command.

_LEASE = 2
_MAX_PAUSE_SECONDS = 0.5  # Eager retries would starve a hub that is starting.


@dataclass
class Acknowledged:
    requests: dict = field(default_factory=dict)  # By id, as first given back.
    answers: dict = field(default_factory=lambda: defaultdict(list))  # Those accepted, by request.
    heard: dict = field(default_factory=dict)  # The answers that each asker resumed with.
    wakes: dict = field(default_factory=dict)
    to_clear: set = field(default_factory=set)  # Noted before the call, whose reply may be lost.
    cleared: set = field(default_factory=set)
    consumed: dict = field(default_factory=lambda: defaultdict(set))  # The claims, by wake.
    commands_run: Counter = field(default_factory=Counter)  # By wake.
    events: list = field(default_factory=list)  # The numbers, as one reader got them.
    interruptions: list = field(default_factory=list)
    surprises: list = field(default_factory=list)


class Abandoned(Exception):
    pass


class Line:
    """One client. Each try goes to any process of the hub, as behind a load balancer."""

    def __init__(self, traffic, token, seed):
        self.traffic, self.random = traffic, random.Random(seed)
        headers = {"Authorization": f"Bearer {token}"}
        self.http = httpx.Client(headers=headers, timeout=PATIENCE, verify=False, trust_env=False)

    def url(self, path):
        return self.random.choice(self.traffic.urls) + path

    def send(self, method, path, body=None, *, may_be_late=False, **query):
        """The reply, or None if that is empty or "too late". Repeats until there is one."""
        acknowledged, pause = self.traffic.acknowledged, 0.05
        while not self.traffic.abandoned.is_set():
            try:
                reply = self.http.request(method, self.url(path), json=body, params=query)
            except httpx.ConnectError:
                pass
            except httpx.ReadTimeout:
                acknowledged.surprises.append(f"{method} {path}: no reply in {PATIENCE} seconds")
            except httpx.TransportError as error:
                acknowledged.interruptions.append(type(error).__name__)
            else:
                if reply.is_success:
                    return reply.json() if reply.content else None
                if reply.status_code == 409 and may_be_late:
                    return None
                if reply.status_code != 503:
                    acknowledged.surprises.append(f"{method} {path}: {reply.text}")
                    return None
                acknowledged.interruptions.append("503")
            time.sleep(pause := min(2 * pause, _MAX_PAUSE_SECONDS))
        raise Abandoned


class Traffic:
    def __init__(self, urls, agent_token, people_tokens, seed, *, with_commands):
        self.urls, self._seed = urls, seed
        self.acknowledged = Acknowledged()
        self.enough, self.drained, self.abandoned = (threading.Event() for _ in range(3))
        self._inboxes = {name: queue.SimpleQueue() for name in PEOPLE}
        self._threads = []
        self._makers = [self._start(self._ask, agent_token, f"asker-{n}") for n in range(ASKERS)]
        for bot in SLEEPERS:
            self._makers.append(self._start(self._set_wakes, agent_token, bot, 0.15))
            for _ in range(2):
                self._start(self._claim, agent_token, bot)
        if with_commands:
            self._makers.append(self._start(self._set_wakes, agent_token, RESUMED, 30))
        for name, token in people_tokens.items():
            self._start(self._answer, token, name)
        self._follower = self._start(self._follow, people_tokens["ann"])

    @property
    def is_making(self):
        return any(thread.is_alive() for thread in self._makers)

    def finish(self):
        """Let each call that is under way get its reply."""
        self.drained.set()
        for thread in self._threads:
            if thread is not self._follower:
                thread.join(PATIENCE)

    def close(self):
        for stage in (self.enough, self.drained, self.abandoned):
            stage.set()
        for thread in self._threads:
            thread.join(PATIENCE)

    def _start(self, act, token, *arguments):
        line = Line(self, token, f"{self._seed}/{len(self._threads)}")

        def run():
            with line.http, suppress(Abandoned):
                act(line, *arguments)

        self._threads.append(thread := threading.Thread(target=run, daemon=True))
        thread.start()
        return thread

    def _names(self, bot):
        numbers = itertools.takewhile(lambda _: not self.enough.is_set(), itertools.count())
        return (f"{bot}-{number}" for number in numbers)

    def _ask(self, line, bot):
        for key in self._names(bot):
            sent = {"bot": bot, "title": f"Run {key}?", "key": key, "timeout": "1d"}
            if not (request := line.send("POST", "/v1/requests", sent)):
                continue
            self.acknowledged.requests[request["id"]] = request
            for inbox in self._inboxes.values():
                inbox.put(request)
            # Longer than the client's own timeout: a lost signal must not pass for a slow one.
            while request and request["status"] == "open":
                request = line.send("GET", f"/v1/requests/{request['id']}", wait=2 * PATIENCE)
            if request:
                self.acknowledged.heard[request["id"]] = request["answers"]

    def _answer(self, line, name):
        inbox, answers = self._inboxes[name], {"approve": [PEOPLE[name]]}
        while not (self.drained.is_set() and inbox.empty()):
            with suppress(queue.Empty):
                request = inbox.get(timeout=0.1)
                sent = {"digest": request["digest"], "answers": answers}
                if line.send(
                    "POST", f"/v1/requests/{request['id']}/answer", sent, may_be_late=True
                ):
                    self.acknowledged.answers[request["id"]].append((name, answers))

    def _set_wakes(self, line, bot, longest_pause):
        for task in self._names(bot):
            path, at = f"/v1/tasks/{task}/wake", f"in {line.random.uniform(0.01, 1):.2f}s"
            sent = {"at": at, "notes": f"Look at {task}", "key": task}
            if not (wake := line.send("PUT", path, sent, bot=bot)):
                continue
            self.acknowledged.wakes[wake["id"]] = wake
            self.enough.wait(line.random.uniform(0, longest_pause))
            if line.random.random() < 0.2:
                self.acknowledged.to_clear.add(wake["id"])
                if line.send("DELETE", path, bot=bot):
                    self.acknowledged.cleared.add(wake["id"])
                line.send("PUT", path, sent, bot=bot)  # A late retry, which must arm nothing.

    def _claim(self, line, bot):
        while not self.drained.is_set():
            if wake := line.send("POST", "/v1/wakes/claim", bot=bot, wait=0.5, lease=_LEASE):
                path, sent = f"/v1/wakes/{wake['id']}/ack", {"claim": wake["claim"]}
                if line.send("POST", path, sent, may_be_late=True):
                    self.acknowledged.consumed[wake["id"]].add(wake["claim"])

    def _follow(self, line):
        """As a tray does. It ends with the hub, since nothing else ends a stream."""
        seen = self.acknowledged.events
        while not self.drained.is_set():
            after = {"after": seen[-1] if seen else 0}
            with (
                suppress(httpx.TransportError),
                line.http.stream("GET", line.url("/v1/events"), params=after) as stream,
            ):
                for text in stream.iter_lines():
                    if text.startswith("id:"):
                        seen.append(int(text[3:]))
            time.sleep(_MAX_PAUSE_SECONDS)
