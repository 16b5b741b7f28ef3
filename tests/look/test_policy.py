"""Copies, orders and rules together, and calls that Sayso cannot look at."""

from dataclasses import replace

import pytest

from sayso.core.actions import Risk
from sayso.core.activity import ActivityKind

NOTES = "mkdir notes; echo a >notes/plan.md"


def test_why_each_call_passed_is_recorded(stage):
    stage.before(NOTES)
    (stage.project / "trial.csv").write_text("1")

    plain = stage.rule_on("rm -rf src").passing
    copied = stage.rule_on("rm trial.csv").passing
    ordered = stage.rule_on("rm -r notes", task="Delete the notes folder.").passing

    assert (plain.kind, plain.copy_id) == (ActivityKind.PASSED, None)
    assert plain.reason == "loses nothing that has no other copy"
    assert (copied.kind, ordered.kind) == (ActivityKind.COPIED, ActivityKind.ORDERED)
    assert "delete the notes folder" in ordered.reason.lower()
    assert {copied.copy_id, ordered.copy_id} == {copy.id for copy in stage.policy.copies.listed()}


def test_with_orders_not_trusted_what_was_ordered_is_held(stage):
    stage.before(NOTES)
    calls = {"rm -r notes": "Delete the notes folder.", "git push": "Push to main."}
    assert not any(stage.rule_on(each, task=task).risk.held for each, task in calls.items())
    stage.policy.settings.set(["decision_model", "trust_my_orders"], False)
    assert all(stage.rule_on(each, task=task).risk.held for each, task in calls.items())


@pytest.mark.parametrize(("setting", "value"), [("enabled", False), ("max_call_mb", 1)])
def test_a_call_that_needs_a_copy_is_held_if_none_can_be_kept(stage, setting, value):
    stage.before("head -c 2000000 /dev/zero | tee old.log >old.csv")
    (stage.project / "new.csv").write_bytes(bytes(2_000_000))
    stage.policy.settings.set(["copies", setting], value)
    for command in ("rm new.csv", "seq 3 >old.csv", "rm old.csv"):
        ruling = stage.rule_on(command, task="Delete old.csv.")
        assert (ruling.risk.held, ruling.preview.copy_status) == (True, "cannot-keep")
        assert ruling.preview.remark
    assert not stage.rule_on("rm -r src old.log").risk.held


@pytest.mark.parametrize(
    ("elsewhere", "why"),
    [
        ({"machine": "gpu-1"}, "another machine"),
        ({"person": "ann"}, "its own machine's agents"),
        ({"cwd": "/no/such/folder"}, "not on this machine"),
    ],
)
def test_where_it_cannot_look_the_text_and_the_orders_decide(stage, elsewhere, why):
    stage.before(NOTES)
    ruling = stage.rule_on("git reset --hard; rm -r {project}/notes", **elsewhere)
    assert ruling.risk.held
    assert why in ruling.preview.remark
    assert (ruling.preview.files, ruling.preview.copy_status) == ((), None)
    assert not stage.rule_on("rm -r notes", **elsewhere).risk.held
    assert stage.rule_on("git push", **elsewhere).risk.held
    assert not stage.rule_on("git push", task="Push it.", **elsewhere).risk.held
    assert stage.policy.copies.listed() == []


def test_a_target_that_is_only_known_at_run_time_is_judged_by_its_text(stage):
    stage.before("")
    ruling = stage.rule_on('rm -rf "$BUILD"/*')
    assert ruling.risk.held
    assert "cannot see what it would remove" in ruling.preview.remark


def test_another_backend_decides_on_the_text_but_not_on_what_the_disk_shows(stage):
    stage.before(NOTES)
    low, high = Risk(level="low"), Risk(level="high", reason="seems rash", held=True)

    def is_held(command, text):
        return stage.policy.decide(replace(stage.case(command), text=text)).risk.held

    assert not is_held("npm publish", low)
    assert is_held("rm -r notes", low)
    assert is_held("acmectl sync", high)
    assert not is_held("rm -r docs", high)


def test_a_call_that_undermines_sayso_stays_held_though_it_loses_nothing(stage):
    stage.before("")
    tampers = Risk(level="high", reason="removes Sayso's hooks", held=True, tampers=True)
    ruling = stage.policy.decide(replace(stage.case("rm -r .claude"), text=tampers))
    assert (ruling.risk, ruling.preview.headline) == (tampers, "Remove Sayso's hooks?")
