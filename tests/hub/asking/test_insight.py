import pytest

from tests.hub.permits.test_rules import FORCE, check, remember, verdict


def test_days_count_waiting_and_interruptions_and_habits_leave_out_what_no_rule_could_settle(hub):
    slow = hub.ask(timeout="1h")
    hub.clock.skip(minutes=10)
    hub.answer(slow)
    hub.clock.skip(days=2)
    for command, answer in [(FORCE, "no")] * 2 + [("make a", "yes"), ("make a -j", "no")]:
        hub.answer(check(hub, command)["request"], answer)
    remember(hub, "make b; make c", prefix="make b; make c")
    assert verdict(hub, "make c && make b") == "allow"
    hub.notify("Broken.", "failed")

    insight = hub.person.get("/v1/insight", params={"zone": "-0800"}).json()
    first, second = (day for day in insight["days"] if day["interruptions"])
    assert (first["waited"], first["interruptions"]) == (pytest.approx(600, abs=30), 1)
    assert (second["interruptions"], second["spared"]) == (6, 1)
    [habit] = insight["habits"]
    assert (habit["terms"]["key"], habit["asked"], habit["allowed"]) == ("shell:make a", 2, 1)
    assert hub.person.get("/v1/insight?zone=mars").status_code == 422
