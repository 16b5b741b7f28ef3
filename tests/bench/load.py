"""Bots and people on bare sockets, since httpx would cost more than the hub that is measured."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

REVIEW = "The tests pass, and the migration was tried on a copy of yesterday's data. " * 4


class Caller:
    """One token on one keep-alive connection, which its first call opens."""

    def __init__(self, url, token):
        self._address = urlsplit(url)
        self._token = token
        self._reader = self._writer = None

    async def send(self, method, path, body=None, version="1.1"):
        if self._writer is None:
            where = self._address.hostname, self._address.port
            self._reader, self._writer = await asyncio.open_connection(*where)
        data = b"" if body is None else json.dumps(body).encode()
        head = (
            f"{method} {path} HTTP/{version}\r\nHost: {self._address.netloc}\r\n"
            f"Authorization: Bearer {self._token}\r\nContent-Length: {len(data)}\r\n\r\n"
        )
        self._writer.write(head.encode() + data)

    async def receive(self):
        head = await self._reader.readuntil(b"\r\n\r\n")
        length = int(head.partition(b"content-length: ")[2].partition(b"\r")[0])
        return int(head.split()[1]), json.loads(await self._reader.readexactly(length))

    async def expect(self, expected):
        status, reply = await self.receive()
        assert status == expected, reply
        return reply

    async def try_to_ask(self, bot):
        await self.send("POST", "/v1/requests", {"bot": bot, "title": "Deploy?", "review": REVIEW})
        return await self.receive()

    async def ask(self, bot):
        status, request = await self.try_to_ask(bot)
        assert status == 201, request
        return request

    async def start_waiting(self, request):
        await self.send("GET", f"/v1/requests/{request['id']}?wait=600")

    async def resumed(self):
        """When the wait ended, with its answer."""
        assert (await self.expect(200))["answers"] == {"approve": ["yes"]}
        return time.perf_counter()

    async def answer(self, request):
        answer = {"digest": request["digest"], "answers": {"approve": ["yes"]}}
        await self.send("POST", f"/v1/requests/{request['id']}/answer", answer)
        await self.expect(200)

    async def hook(self, payload):
        """As `sayso-hook` does it: HTTP/1.0, on a connection of its own."""
        await self.send("POST", "/v1/hooks/claude-code", payload, version="1.0")
        reply = await self._reader.read()
        self.close()
        assert reply.partition(b"\r\n\r\n")[2].startswith(b"reply"), reply

    async def follow(self):
        await self.send("GET", "/v1/events")
        while await self._reader.read(2**16):
            pass
        raise AssertionError("the event stream ended")

    def close(self):
        if self._writer:
            self._writer.close()
        self._reader = self._writer = None


class Crowd:
    """The callers of one hub. Its bots share a token, as those of one machine do."""

    def __init__(self, hub):
        self._hub = hub
        self._agent_token = hub.home.paths.agent_token.read_text()
        self._callers = []

    def bot(self, token=None):
        return self._join(token or self._agent_token)

    def person(self, token=None):
        return self._join(token or self._hub.approver_token)

    def close(self):
        for caller in self._callers:
            caller.close()

    def _join(self, token):
        self._callers.append(Caller(self._hub.url, token))
        return self._callers[-1]


@asynccontextmanager
async def crowd_at(hub):
    """Meanwhile one tray follows the event stream, as one always does."""
    crowd = Crowd(hub)
    tray = asyncio.create_task(crowd.person().follow())
    try:
        yield crowd
        assert not tray.done(), tray.exception()
    finally:
        tray.cancel()
        crowd.close()


async def share(work, jobs, workers):
    """Await `work(worker, job)` for each job, with every worker taking the next when it is free."""
    jobs = iter(jobs)

    async def take_turns(worker):
        for job in jobs:
            await work(worker, job)

    await asyncio.gather(*map(take_turns, workers))


async def timed(work):
    started = time.perf_counter()
    await work
    return time.perf_counter() - started
