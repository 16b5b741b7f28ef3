"""A bot's calls about its wakes, and a hub whose clock a test moves."""

from sayso.store import journal
from tests.support.waiting import eventually


def ok(response):
    assert response.status_code in (200, 201), response.text
    return response.json()


def refusal(response):
    return response.status_code, response.json()["error"]["message"]


class WakingBot:
    """Speaks on the shared agent token, unless it is given a client."""

    def __init__(self, hub, name="nightly", client=None):
        self.hub, self.name, self.client = hub, name, client or hub.bot

    def call(self, method, path, body=None, **query):
        return self.client.request(method, path, json=body, params={"bot": self.name} | query)

    def put(self, task="deploy", **fields):
        sent = {"at": "in 20m", "notes": "Check CI"} | fields
        return self.call("PUT", f"/v1/tasks/{task}/wake", sent)

    def set(self, task="deploy", **fields):
        return ok(self.put(task, **fields))

    def set_due(self, task="deploy", **fields):
        return ok(self.hub.person.post(f"/v1/wakes/{self.set(task, **fields)['id']}/run"))

    def clear(self, task="deploy"):
        return self.call("DELETE", f"/v1/tasks/{task}/wake")

    def finish(self, task="deploy"):
        return self.call("POST", f"/v1/tasks/{task}/finish")

    def yield_run(self, task="deploy", **query):
        return self.call("POST", f"/v1/tasks/{task}/yield", **query)

    def context(self, task="deploy"):
        return ok(self.call("GET", f"/v1/tasks/{task}"))

    def claim(self, **query):
        response = self.call("POST", "/v1/wakes/claim", **query)
        return None if response.status_code == 204 else ok(response)

    def ack(self, claimed):
        return self.call("POST", f"/v1/wakes/{claimed['id']}/ack", {"claim": claimed.get("claim")})

    def consume(self):
        return ok(self.ack(self.claim()))

    def launch(self, task="deploy"):
        """The same bot within a new run of the task. The run's id is its `run`."""
        launched = ok(self.hub.bot.post("/v1/runs", json={"bot": self.name, "task_name": task}))
        inside = WakingBot(self.hub, self.name, self.hub.client(launched["token"]))
        inside.run = launched["id"]
        return inside

    def exit(self, code=0):
        return ok(self.hub.bot.post(f"/v1/runs/{self.run}/exit", json={"code": code}))


def stored(hub, wake):
    listed = ok(hub.person.get("/v1/wakes", params={"all": 1}))
    return next(each for each in listed if each["id"] == wake["id"])


def becomes(hub, wake, status):
    return eventually(lambda: (now := stored(hub, wake))["status"] == status and now, status)


def notices(hub):
    return ok(hub.person.get("/v1/inbox"))["notices"]


def audited(database, wake_id):
    """Each status that the audit records of a wake."""
    with database.read() as db:
        return [row["detail"]["status"] for row in journal.audit_of(db, wake_id)]


def pass_time(hub, **span):
    """Move the clock, and have the hub's own delivery look at what is due."""
    hub.clock.skip(**span)
    hub.core.ledger.bus.publish(None)


def offered(hub):
    """Have the hub note what is due now, from when it counts its patience."""
    assert hub.core.wakes.dispatcher.dispatch().deliveries == []
