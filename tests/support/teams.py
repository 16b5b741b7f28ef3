"""A hub that several people share, and one of everything for its first person to own."""

from datetime import timedelta

from sayso.core.callers import Role
from sayso.core.teams import Membership
from sayso.hub.access.teams import Teams

# A word that nothing else holds, so that a reply which holds it shows something of hers.
OWNER = "marmalade"
PEOPLE = {"owner": OWNER, "maintainer": "mia", "member": "max", "stranger": "sam"}


class Company:
    """Team ops is the owner, a maintainer and a member. The stranger maintains team web."""

    def __init__(self, hub):
        self.hub, self.teams = hub, Teams(hub.core.ledger)
        for who in ("owner", "maintainer", "member"):
            self.put("ops", PEOPLE[who], is_maintainer=who == "maintainer")
        self.put("web", PEOPLE["stranger"], is_maintainer=True)
        create = hub.core.tokens.create
        self.tokens = {who: create(name, Role.APPROVER) for who, name in PEOPLE.items()}
        self.tokens["agent"] = create(OWNER, Role.AGENT)
        self.tokens["other-agent"] = create(PEOPLE["maintainer"], Role.AGENT)
        self.tokens["relay"] = create(OWNER, Role.RELAY)
        self.tokens["nobody"] = "sayso_unknown"
        self._clients = {who: hub.client(token) for who, token in self.tokens.items()}

    def __getitem__(self, who):
        return self._clients[who]

    def put(self, team, person, *, is_maintainer=False):
        self.teams.put(Membership(team=team, person=person, is_maintainer=is_maintainer))

    def post(self, who, path, **body):
        response = self[who].post(path, json=body)
        assert response.is_success, response.text
        return response.json()

    def ask(self, who="agent", **fields):
        return self.post(who, "/v1/requests", **{"title": "Go?", **fields})

    def answer(self, who, request, **fields):
        sent = {"digest": request["digest"], "answers": {"approve": ["yes"]}, **fields}
        return self[who].post(f"/v1/requests/{request['id']}/answer", json=sent)

    def launch(self, **fields):
        """Start a run of the owner's, whose token is then `run`."""
        run = self.post("agent", "/v1/runs", **fields)
        self.tokens["run"], self._clients["run"] = run["token"], self.hub.client(run["token"])
        return run["id"]

    def audience(self, request):
        """Who finds it in their inbox, and whether it is to alert them."""
        return {
            who: each["notifies"]
            for who in PEOPLE
            for each in self[who].get("/v1/inbox").json()["requests"]
            if each["id"] == request["id"]
        }

    def belongings(self):
        """A new run of team ops, with one of everything, by the names that routes give them."""
        run = self.launch(team="ops", task=OWNER)
        self["run"].post("/v1/messages/begin", json={"task": OWNER}).raise_for_status()
        self.answer("owner", self.ask("run")).raise_for_status()
        request = self.ask("run", evidence={"files": [{"name": "a.txt", "text": OWNER}]})
        rule = self.post("owner", "/v1/rules", effect="allow", key=f"label:{run}")
        self.post("run", "/v1/permissions/check", key=f"label:{run}")
        later = (self.hub.clock() + timedelta(hours=1)).isoformat()
        wake = self["agent"].put(f"/v1/tasks/{run}/wake", json={"at": later, "notes": OWNER})
        room = {"name": run, "roles": {OWNER: "Cooks."}, "lead": OWNER}
        self["owner"].put("/v1/rooms", json=room).raise_for_status()
        self.post("owner", "/v1/rooms/posts", room=run, text=OWNER)
        self.post("run", "/v1/actions", type="tag", description=OWNER, tier="trivial")
        action = self.post("run", "/v1/actions/claim", claim=run)
        self.hub.settle()
        return {
            **dict.fromkeys(("run", "task", "room", "claim"), run),
            "request": request["id"],
            "digest": request["digest"],
            "file": request["evidence"]["files"][0]["sha256"],
            "notice": self.post("run", "/v1/notices", kind="stuck", body=OWNER)["id"],
            "rule": rule["id"],
            "action": action["id"],
            "wake": wake.raise_for_status().json()["id"],
            "note": self.post("run", "/v1/notes", project="/shop", text=f"{OWNER} {run}")["id"],
        }
