from datetime import timedelta

import pytest

from tests.hub.permits.test_rules import FORCE, check, rules, verdict
from tests.support.homes import payload


def reply(hub, text, person=None):
    response = (person or hub.person).post("/v1/replies", json={"text": text})
    assert response.status_code == 200, response.text
    return {each.get("request"): each["text"] for each in response.json()["remarks"]}


def show(hub, *requests, person=None, **how):
    shown = {"requests": [each["id"] for each in requests], **how}
    assert (person or hub.person).post("/v1/shown", json=shown).is_success


def waiting(hub):
    return [each["id"] for each in hub.waiting()]


def test_each_id_of_a_message_gets_its_decision_or_the_reason_for_none(hub):
    late = hub.ask(timeout=60)["id"]
    yes, no, both = (hub.ask()["id"] for _ in range(3))
    form = hub.ask(questions=[{"id": "size", "options": ["S", "L"]}])["id"]
    hub.clock.skip(minutes=2)
    said = reply(hub, f"approve ({yes}), {form}, {late}, {both}, z9z9z9\nDENY {no} {both}")
    assert said == {
        yes: "Allowed. (nightly: Deploy?)",
        no: "Denied. (nightly: Deploy?)",
        both: "Not decided: the message says both yes and no.",
        form: "Not decided: it needs more than a yes, so answer it in Sayso.",
        late: "Not changed: already expired.",
        "z9z9z9": "Not decided: there is no such request.",
    }
    assert waiting(hub) == [both, form]
    assert "already denied" in reply(hub, f"always yes {no}")[no]
    assert (hub.get({"id": no})["answers"], rules(hub)) == ({"approve": ["no"]}, [])


def test_always_makes_a_rule_where_there_can_be_one_and_else_answers_once(hub):
    build, clean, push = (
        check(hub, each)["request"]["id"] for each in ("make build", "make clean", FORCE)
    )
    plain = hub.ask()["id"]
    said = reply(hub, f"always yes {build} {push} {plain}; always no {clean}")
    assert said[build].startswith("Allowed, and remembered")
    assert said[clean].startswith("Denied, and remembered")
    for once in (push, plain):
        assert said[once].startswith("Allowed this once, and not remembered: ")
    later = [verdict(hub, each) for each in ("make build", "make clean", FORCE)]
    assert later == ["allow", "deny", "ask"]


def test_all_covers_what_this_person_was_shown_and_yes_all_no_high_one(hub):
    bob = hub.client(hub.home.token("approver", "bob"))
    plain, named, high, bobs = hub.ask(), hub.ask(), check(hub, FORCE)["request"], hub.ask()
    show(hub, plain, named, high)
    show(hub, bobs, person=bob)
    assert "was skipped" in reply(hub, "yes all, no z9z9z9")[None]
    said = reply(hub, f"yes all, no {named['id']}")
    assert said[plain["id"]].startswith("Allowed")
    assert said[named["id"]].startswith("Denied")
    assert said[high["id"]].startswith("Left out: it is high risk")
    assert "1 request that you had not been shown" in said[None]
    reply(hub, "no all")
    assert waiting(hub) == [bobs["id"]]


def test_what_appeared_by_itself_counts_only_once_it_could_be_read(hub, monkeypatch):
    monkeypatch.setattr("sayso.hub.asking.replies.READING_TIME", timedelta(minutes=5))
    show(hub, request := hub.ask(timeout="1h"), unprompted=True)
    assert request["id"] not in reply(hub, "yes all")
    hub.clock.skip(minutes=5)
    assert reply(hub, "yes all")[request["id"]].startswith("Allowed")


@pytest.mark.sqlite_only
def test_no_bot_no_other_person_and_no_prose_decides(hub):
    anns_bot = hub.client(hub.home.token("agent", "ann"))
    asked = anns_bot.post("/v1/requests", json={"bot": "nightly", "title": "Deploy?"}).json()["id"]
    ann, bob = (hub.client(hub.home.token("approver", name)) for name in ("ann", "bob"))
    show(hub, {"id": asked}, person=ann)
    show(hub, {"id": asked}, person=bob)
    assert anns_bot.post("/v1/replies", json={"text": f"yes {asked}"}).status_code == 403
    assert "no such request" in reply(hub, f"yes {asked}", bob)[asked]
    assert "Nothing waits" in reply(hub, "yes all", bob)[None]
    for prose in ("yes, all good", f"don't approve {asked}", ""):
        assert reply(hub, prose, ann)[None].startswith("Nothing was decided")
    assert reply(hub, "yes all", ann)[asked].startswith("Allowed")


def test_yes_all_leaves_out_a_call_that_leaves_its_sandbox(hub):
    outside = {"command": "npm test", "dangerouslyDisableSandbox": True}
    hub.home.hook(payload("PermissionRequest", tool_input=outside))
    show(hub, request := hub.opened())
    assert reply(hub, "yes all")[request["id"]].startswith("Left out: ")
    assert reply(hub, f"yes {request['id']}")[request["id"]].startswith("Allowed")
