from concurrent.futures import ThreadPoolExecutor


def queue(hub, description="File the report", **fields):
    proposal = {"bot": "books", "type": "report", "description": description, "key": "billing"}
    return hub.bot.post("/v1/actions", json=proposal | fields).json()


def decide(hub, action, answer="yes", **fields):
    return hub.answer(hub.get({"id": action["request"]}), answer, **fields)


def claim(hub, name="c1"):
    response = hub.bot.post("/v1/actions/claim", json={"bot": "books", "claim": name})
    return response.json() if response.content else None


def status(hub, action):
    return hub.bot.get(f"/v1/actions/{action['id']}").json()["status"]


def finish(hub, action, name="c1", result="sent"):
    execution = {"claim": name, "ok": True, "result": result}
    return hub.bot.post(f"/v1/actions/{action['id']}/result", json=execution)


def test_an_action_follows_its_request_and_only_an_approved_one_is_claimed(hub):
    yes, no, late = (queue(hub, name) for name in ("yes", "no", "late"))
    assert claim(hub) is None
    decide(hub, yes, remember={})
    decide(hub, no, "no", note="Wrong month.")
    hub.clock.skip(hours=23)
    assert status(hub, late) == "pending"
    hub.clock.skip(hours=2)
    assert [status(hub, each) for each in (yes, no, late)] == ["approved", "denied", "expired"]
    assert claim(hub)["id"] == claim(hub)["id"] == yes["id"]
    assert claim(hub, "c2") is None

    assert finish(hub, yes, "c2").status_code == 409
    assert [finish(hub, yes).status_code for _ in range(2)] == [200, 200]
    assert finish(hub, yes, result="other").status_code == 409
    assert hub.get({"id": yes["request"]})["execution"] == "Executed: sent"
    assert claim(hub) is None
    assert queue(hub)["decided_by"].startswith("rule ")


def test_tiers_decide_who_is_asked(hub):
    assert queue(hub, tier="trivial")["status"] == "approved"
    risky = queue(hub, type="shell", payload={"command": "rm -rf ~"}, key=None, tier="trivial")
    assert (risky["status"], risky["tier"]) == ("pending", "high")
    hub.person.post("/v1/rules", json={"effect": "deny", "key": "report:billing"})
    assert queue(hub, tier="trivial")["status"] == "denied"
    assert claim(hub) is None  # The new rule also stops the one that was approved before it.


def test_proposing_again_under_one_name_gives_the_first(hub):
    assert queue(hub, once="june")["id"] == queue(hub, once="june")["id"]
    assert queue(hub, "Another", once="june")["error"]["code"] == "conflict"
    assert len(hub.waiting()) == 1


def test_racing_executors_get_each_action_once(hub):
    queued = [queue(hub, tier="trivial")["id"] for _ in range(5)]
    with ThreadPoolExecutor(8) as pool:
        claimed = pool.map(lambda number: claim(hub, f"c{number}"), range(12))
    assert sorted(each["id"] for each in claimed if each) == sorted(queued)


def test_a_silent_executor_leaves_the_outcome_unknown_and_it_is_never_claimed_again(hub):
    action = queue(hub)
    decide(hub, action)
    claim(hub)
    hub.clock.skip(seconds=20)
    hub.bot.post(f"/v1/actions/{action['id']}/renew", json={"claim": "c1"})
    hub.clock.skip(seconds=20)
    assert status(hub, action) == "running"
    hub.clock.skip(seconds=20)
    assert status(hub, action) == "outcome unknown"
    assert claim(hub) is claim(hub, "c2") is None
    assert hub.posted()["body"].startswith("Outcome unknown: File the report")
    assert "Outcome unknown" in [row["outcome"] for row in hub.person.get("/v1/history").json()]
    assert finish(hub, action).json()["status"] == "done"


def test_an_action_outlives_its_run_and_is_its_bot_s_alone(hub):
    def launched(bot):
        run = hub.bot.post("/v1/runs", json={"bot": bot}).json()
        return run["id"], hub.client(run["token"])

    run, first = launched("books")
    action = first.post("/v1/actions", json={"type": "report", "description": "Send"}).json()
    first.post(f"/v1/runs/{run}/exit", json={"code": 0})
    assert decide(hub, action).status_code == 200
    _, other = launched("other")
    assert other.post("/v1/actions/claim", json={"bot": "books", "claim": "c"}).status_code == 403
    assert other.get(f"/v1/actions/{action['id']}").status_code == 404
    claimed = launched("books")[1].post("/v1/actions/claim", json={"claim": "c"})
    assert claimed.json()["id"] == action["id"]


def test_a_newer_deny_sees_through_the_wrapper_of_an_approved_command(hub):
    payload = {"command": "flock /tmp/lock make docs"}
    action = queue(hub, type="bash", payload=payload, key="docs", tier="trivial")
    assert action["status"] == "approved"
    hub.person.post("/v1/rules", json={"effect": "deny", "key": "shell:make docs"})
    assert (claim(hub), status(hub, action)) == (None, "denied")
