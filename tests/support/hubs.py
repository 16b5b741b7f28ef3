"""A real hub to test against: on a thread with a clock that can be moved, or as a process."""

import asyncio
import json
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta

import httpx
from prometheus_client.parser import text_string_to_metric_families

from sayso.core.callers import Role, new_token
from sayso.hub.access.tokens import Tokens
from sayso.hub.api.origins import Hosts
from sayso.hub.hub import Hub
from sayso.hub.ledger import Ledger
from sayso.hub.serving.listening import listen_on_tcp, url_of
from sayso.hub.serving.server import Server, run_loop
from sayso.store.database import Database
from sayso.system.address import Address
from tests.support.homes import payload, reply_of
from tests.support.waiting import PATIENCE, eventually


class Clock:
    """Real time, plus what the test has skipped."""

    def __init__(self):
        self._skipped = timedelta()

    def __call__(self):
        return datetime.now(UTC) + self._skipped

    def skip(self, **span):
        self._skipped += timedelta(**span)


class HubAccess:
    """`bot` calls with the local agent token, and `person` with an approver's."""

    def _connect(self, home, url, approver_token):
        self.home, self.url, self.approver_token = home, url, approver_token
        self._clients = []
        eventually(home.paths.agent_token.exists)  # Another process of the home may write it.
        self.bot = self.client(home.paths.agent_token.read_text())
        self.person = self.client(approver_token)

    def client(self, token):
        headers = {"Authorization": f"Bearer {token}"}
        options = {"timeout": PATIENCE, "verify": False, "trust_env": False}
        self._clients.append(httpx.Client(base_url=self.url, headers=headers, **options))
        return self._clients[-1]

    def ask(self, title="Deploy?", **fields):
        response = self.bot.post("/v1/requests", json={"bot": "nightly", "title": title, **fields})
        assert response.status_code == 201, response.text
        return response.json()

    def notify(self, body="All done.", kind="done", **fields):
        sent = {"bot": "nightly", "kind": kind, "body": body, **fields}
        response = self.bot.post("/v1/notices", json=sent)
        assert response.status_code == 201, response.text
        return response.json()

    def answer(self, request, answers="yes", **fields):
        answers = {"approve": [answers]} if isinstance(answers, str) else answers
        sent = {"digest": request["digest"], "answers": answers, **fields}
        return self.person.post(f"/v1/requests/{request['id']}/answer", json=sent)

    def get(self, request):
        return self.person.get(f"/v1/requests/{request['id']}").json()

    def ended(self, request):
        path = f"/v1/requests/{request['id']}"
        return self.person.get(path, params={"wait": PATIENCE - 1}).json()

    def waiting(self):
        return self.person.get("/v1/requests").json()

    def event(self, kind, nth=1):
        """Wait for the nth event of a kind since the hub's first start."""
        with self.person.stream("GET", "/v1/events", params={"after": 0}) as response:
            for line in response.iter_lines():
                event = json.loads(line[5:]) if line.startswith("data:") else {}
                if event.get("kind") == kind and (nth := nth - 1) == 0:
                    return event
        raise AssertionError(f"the stream ended before {kind}")

    def opened(self, nth=1):
        return self.event("request.opened", nth)["request"]

    def posted(self, nth=1):
        return self.event("notice.posted", nth)["notice"]

    def metrics(self):
        """The samples that have no labels, by name."""
        families = text_string_to_metric_families(self.person.get("/metrics").text)
        return {
            each.name: each.value
            for family in families
            for each in family.samples
            if not each.labels
        }

    def holds_calls(self, count):
        """Wait until this many calls are under way, besides the one that asks."""
        eventually(lambda: self.metrics()["sayso_http_open_calls"] == count + 1, "open calls")

    def _disconnect(self):
        for client in self._clients:
            client.close()


class ThreadHub(HubAccess):
    def __init__(self, home, beside=None, clock=None):
        """`beside` is a hub on the same database, whose tokens this one is to share."""
        self.clock = clock or Clock()
        self.database = Database(home.database)
        self.core = Hub(home.paths, self.database, self.clock)
        agent_token, approver_token = new_token(), new_token()
        if beside:
            agent_token, approver_token = home.paths.agent_token.read_text(), beside.approver_token
        self.core.tokens.adopt_local(agent_token, Role.AGENT, "agent")
        self.core.tokens.adopt_local(approver_token, Role.APPROVER, "session")
        home.paths.agent_token.write_text(agent_token)
        listener = listen_on_tcp("127.0.0.1", 0)
        Address(url_of(listener)).publish(home.paths)
        self._connect(home, url_of(listener), approver_token)

        ready, self._stop = Future(), threading.Event()
        server = Server(
            self.core, Hosts("127.0.0.1"), lambda: ready.set_result(asyncio.get_running_loop())
        )
        serving = server.run_until_stopped([listener], self._stop.wait)
        self._thread = threading.Thread(target=run_loop, args=(serving,))
        self._thread.start()
        self._loop = ready.result(PATIENCE)

    def settle(self):
        """Wait until what the hub does after its replies is done."""
        finishing = self.core.finish_background_work()
        asyncio.run_coroutine_threadsafe(finishing, self._loop).result(PATIENCE)

    def close(self):
        self._disconnect()
        self._stop.set()
        with closing(self.database):
            self._thread.join(PATIENCE)


class ProcessHub(HubAccess):
    """`sayso serve`, which a test can kill and start again on the same port.

    On PostgreSQL, each further one made for a home is one more process of the same hub.
    """

    def __init__(self, home, *flags, env=None):
        self.home, self._flags, self._env, self.url = home, flags, env, "http://127.0.0.1:0"
        approver_token = home.token("approver")
        self.start()
        self._connect(home, self.url, approver_token)

    def start(self):
        port = self.url.rpartition(":")[2]
        self.process = self.home.start(
            "sayso", "serve", "--port", port, *self._flags, env=self._env
        )
        greeting = self.process.stdout.readline()
        assert "hub is at" in greeting, self.process.stderr.read()
        self.url = greeting.split()[-1]

    def stop(self):
        """End it as a service manager would, and return what it wrote to standard error."""
        self.process.terminate()
        said = self.process.stderr.read()
        assert self.process.wait(PATIENCE) == 0, said
        return said

    def local_person(self):
        """A client of the person whom this machine's agents work for, as the tray would be."""
        with closing(Database(self.home.database)) as database:
            Tokens(Ledger(database)).adopt_local(token := new_token(), Role.APPROVER, "tray")
        return self.client(token)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self._disconnect()


@contextmanager
def hub_processes(*homes):
    """A process for each home, all started at once. Name a home twice to run two in it."""
    with ExitStack() as stack, ThreadPoolExecutor(len(homes)) as pool:
        yield [stack.enter_context(closing(hub)) for hub in pool.map(ProcessHub, homes)]


@contextmanager
def long_poll(hub, request, client=None):
    """The future reply to a bot's wait, which by now is the only call that the hub holds."""
    with ThreadPoolExecutor(1) as pool:
        path, params = f"/v1/requests/{request['id']}", {"wait": PATIENCE - 1}
        reply = pool.submit((client or hub.bot).get, path, params=params)
        hub.holds_calls(1)
        yield reply


class Conversation:
    """One Claude Code conversation, told to the hub through the real hook."""

    def __init__(self, hub, run="conversation"):
        self.hub, self.run = hub, run

    def start(self, name, command=None, call="call-1", env=None, **changes):
        """Start the hook on a recorded payload, which `command` and `call` are put into."""
        sent = payload(name, session_id=self.run, **changes)
        for each in sent.get("tool_calls", [sent]):
            if command:
                each["tool_input"] = {"command": command}
            if "tool_use_id" in each:
                each["tool_use_id"] = call
        return self.hub.home.hook(sent, env=env)

    def send(self, name, *arguments, **changes):
        """The reply to an event that nobody is asked about, once the hub has dealt with it."""
        reply = reply_of(self.start(name, *arguments, **changes))
        self.hub.settle()
        return reply
