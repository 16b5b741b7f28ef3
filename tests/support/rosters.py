"""Live runs to test with, and the hub's view of them."""

import json
from contextlib import closing, contextmanager

from tests.support.homes import payload
from tests.support.systemone import SystemOneServer


class Talk:
    """A Claude Code conversation, posted as its hook would, but with no process to start."""

    def __init__(self, hub, run="conversation", project="shop-api", **headers):
        self.hub, self.run, self.bot = hub, run, f"Claude Code · {project}"
        self._folder = f"/home/user/{project}"
        self._headers = [(f"sayso-{name}", str(value)) for name, value in headers.items()]
        self._calls = 0

    def within(self, **variables):
        self._headers += [("sayso-env", f"{name}={value}") for name, value in variables.items()]
        return self

    def post(self, name, **changes):
        sent = payload(name, session_id=self.run, cwd=self._folder, **changes)
        return self.hub.bot.post("/v1/hooks/claude-code", json=sent, headers=self._headers).text

    def send(self, name, **changes):
        """What the hook would print, once the hub has dealt with the event."""
        printed = self.post(name, **changes).rpartition("reply ")[2].strip()
        self.hub.settle()
        return json.loads(printed) if printed else None

    def prompt(self, task="Fix the failing checkout test"):
        self.send("UserPromptSubmit", prompt=task)
        return self

    def propose(self, command, **changes):
        """Why the call was denied, if it was."""
        self._calls += 1
        reply = self.send("PreToolUse", **self._call(command), **changes)
        return reply and reply["hookSpecificOutput"]["permissionDecisionReason"]

    def step(self, command, error=None, **changes):
        """Make a call, and return what the model is told beside its result."""
        assert self.propose(command, **changes) is None
        name, result = ("PostToolUseFailure", {"error": error}) if error else ("PostToolUse", {})
        reply = self.send(name, **self._call(command), **result, **changes)
        return reply and reply["hookSpecificOutput"]["additionalContext"]

    def circle(self):
        for _ in range(5):
            self.step("npm test", error="Exit code 1\nCannot find module 'jest'")
        return self

    def end_turn(self):
        """What keeps it going, if anything does."""
        reply = self.send("Stop")
        return reply and reply["reason"]

    def _call(self, command):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        return call | {"tool_use_id": f"call-{self._calls}"}


def live(hub):
    hub.settle()
    return {run["id"]: run for run in hub.person.get("/v1/roster").json()}


def states(hub):
    return {name: run["state"] for name, run in live(hub).items()}


def detail(hub, run="conversation", **params):
    return hub.person.get("/v1/roster/detail", params={"run": run, **params}).json()


def tell(hub, text, to="conversation", bot=None):
    """As the person, or as `bot`."""
    sent = {"to": to, "text": text, "bot": bot}
    response = (hub.bot if bot else hub.person).post("/v1/messages", json=sent)
    assert response.is_success, response.text
    return response.json()


@contextmanager
def hosted_model(home, monkeypatch, job):
    """A System One server that answers `job`, which is switched on, and no check."""
    with closing(SystemOneServer()) as server:
        monkeypatch.setenv("TYPESAFE_API_KEY", "a-key")
        home.set("decision_model.urls.typesafe", server.url)
        home.set("decision_model.backend", "typesafe")
        home.switch("riskCheck", False)
        home.switch(job, True)
        yield server
