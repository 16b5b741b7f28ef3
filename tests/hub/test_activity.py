from datetime import timedelta

import pytest
import sqlalchemy as sa

from sayso.core.activity import Activity, ActivityKind
from sayso.core.callers import LOCAL_PERSON
from sayso.core.copies import CallSource, Losses
from sayso.hub.retention import Retention
from sayso.store import activity
from sayso.store.schema.activity import calls
from tests.support.homes import reply_of
from tests.support.hubs import Conversation


@pytest.fixture
def agent(hub):
    return Conversation(hub)


def rows(hub, **wanted):
    response = hub.person.get("/v1/activity", params=wanted)
    assert response.status_code == 200, response.text
    return response.json()["rows"]


def told(hub, **wanted):
    return [(row["kind"], row["text"]) for row in rows(hub, **wanted)]


def rule(hub, effect, command):
    sent = {"effect": effect, "key": f"shell:{command}"}
    assert hub.person.post("/v1/rules", json=sent).status_code == 201


def add_rows(hub, *times, **fields):
    with hub.core.ledger.change() as change:
        for number, at in enumerate(times):
            row = Activity(at=at, kind=ActivityKind.PASSED, bot="bot", text=str(number), **fields)
            activity.add(change.db, LOCAL_PERSON, row)


def test_a_call_that_passed_is_stored_masked_and_in_one_line(hub, agent):
    agent.send("PreToolUse", "export API_KEY=hunter2hunter2\nls " + "x" * 5_000)
    [row] = rows(hub)
    assert (row["kind"], row["run"]) == ("passed", "conversation")
    assert row["reason"]
    assert row["text"].startswith("export API_KEY=[masked] ls xxx")
    assert len(row["text"]) <= 160
    with hub.database.read() as db:
        assert "hunter2" not in str(db.execute(sa.select(calls)).all())


def test_each_call_has_one_row_that_says_what_decided_it(hub, agent):
    rule(hub, "allow", "npm test")
    rule(hub, "deny", "npm publish")
    agent.send("PreToolUse", "npm test")
    agent.send("PermissionRequest", "npm test")
    agent.send("PreToolUse", "npm publish", call="second")
    agent.send("PreToolUse", "npm install", call="third")
    prompt = agent.start("PermissionRequest", "npm install")
    hub.answer(hub.opened(), "no")
    reply_of(prompt)
    hub.home.switch("riskCheck", False)
    agent.send("PreToolUse", "make", call="fourth")

    found = rows(hub)[::-1]
    assert [(row["kind"], row["text"]) for row in found] == [
        ("rule", "npm test"),
        ("denied", "npm publish"),
        ("request", "npm install"),
        ("unchecked", "make"),
    ]
    assert ("npm test" in found[0]["reason"], found[2]["reason"]) == (True, "Denied")
    summary = hub.person.get("/v1/activity/summary").json()
    assert (summary["checked"], summary["held"], summary["unchecked"]) == (3, 0, 1)


def test_calls_are_stored_together_after_their_replies(hub, agent, monkeypatch):
    agent.send("UserPromptSubmit")
    monkeypatch.setattr(hub.core.records, "_timer", object())  # So that no time limit decides.
    commits, add = [], activity.add
    monkeypatch.setattr(
        activity, "add", lambda db, *row: commits.append(db.get_transaction()) or add(db, *row)
    )
    for number in range(3):
        reply_of(agent.start("PreToolUse", f"ls {number}", call=str(number)))
    assert commits == []
    assert (len(rows(hub)), len(set(commits))) == (3, 1)


def test_while_you_were_away(hub, agent):
    hub.notify("Long ago.")
    hub.clock.skip(hours=1)
    left_at = hub.clock().isoformat()
    agent.send("PreToolUse", "ls")
    held = agent.start("PreToolUse", "terraform destroy", permission_mode="bypassPermissions")
    request = hub.opened()
    hub.clock.skip(hours=2)
    rows(hub)
    reply_of(held)
    hub.settle()
    assert [(r["item"], r["reason"], r["can_retry"]) for r in rows(hub, kinds="request")] == [
        (request["id"], "Expired", True)
    ]
    agent.send("Stop")
    project = rows(hub)[-2]["project"]
    assert hub.person.get("/v1/activity/summary", params={"since": left_at}).json() == {
        "finished": 1,
        "checked": 2,
        "held": 1,
        "unanswered": 1,
        "copies": 0,
        "unchecked": 0,
        "projects": [project],
    }
    assert [kind for kind, _ in told(hub, project=project)] == ["notice", "request", "passed"]
    assert len(rows(hub, since=left_at)) == len(rows(hub)) - 1


def test_a_queued_action_and_a_file_tool_are_told_without_their_content(hub, agent):
    sent = {"type": "label", "description": "Label issue 41", "tier": "trivial", "payload": {}}
    assert hub.bot.post("/v1/actions", json=sent).is_success
    written = {"file_path": "/home/user/project/src/a.py", "content": "private"}
    agent.send("PreToolUse", tool_name="Write", tool_input=written)
    assert told(hub) == [("passed", "Write src/a.py"), ("passed", "label Label issue 41")]
    for tool, name in (("NotebookEdit", "notebook_path"), ("mcp__files__write", "path")):
        given = {name: "a", "text": "private"}
        agent.send("PreToolUse", call=tool, tool_name=tool, tool_input=given)
    detail = hub.person.get("/v1/roster/detail", params={"run": "conversation"}).json()
    assert [step["gist"] for step in detail["steps"][1:]] == ["a", "a"]
    assert "private" not in str(told(hub))


def test_words_and_kinds_narrow_the_list(hub):
    for command in ("echo Größe 100%", "echo other"):
        sent = {"bot": "nightly", "tool": "Bash", "input": {"command": command}, "tier": "trivial"}
        assert hub.bot.post("/v1/calls", json=sent).json()["request"] is None
    hub.notify("The größe is fine.")
    assert [kind for kind, _ in told(hub, words="GRÖSSE")] == ["notice", "passed"]
    assert told(hub, words="% nightly") == [("passed", "echo Größe 100%")]
    assert told(hub, kinds="notice,rule") == [("notice", "The größe is fine.")]


@pytest.mark.parametrize(
    "wanted", [{"kinds": "other"}, {"since": "2026-01-01"}, {"before": "x"}, {"words": "x" * 201}]
)
def test_a_wrong_filter_is_named(hub, wanted):
    response = hub.person.get("/v1/activity", params=wanted)
    assert response.status_code == 422
    assert response.json()["error"]["message"].startswith(*wanted)


@pytest.mark.parametrize("since", ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00"])
def test_a_time_at_the_calendars_end_is_refused(hub, since):
    assert hub.person.get("/v1/activity", params={"since": since}).status_code == 422


def test_pages_lose_and_repeat_nothing_where_times_are_equal(hub):
    now = hub.clock()
    add_rows(hub, *(now - timedelta(seconds=number // 7) for number in range(450)))
    seen, wanted = [], {}
    while wanted.get("before", "") is not None:
        page = hub.person.get("/v1/activity", params=wanted).json()
        seen.append([int(row["text"]) for row in page["rows"]])
        wanted = {"before": page["next"]}
    assert len(seen) == 3
    assert sorted(number for page in seen for number in page) == list(range(450))


def test_calls_are_kept_for_thirty_days(hub):
    add_rows(hub, *(hub.clock() - timedelta(days=30, hours=hours) for hours in (-1, 1)))
    Retention(hub.core.ledger, hub.core.settings).prune()
    assert told(hub) == [("passed", "0")]


def test_a_person_sees_no_other_persons_calls(hub, home):
    sent = {"tool": "Bash", "input": {"command": "ls"}, "tier": "trivial", "project": "/anns"}
    hub.client(home.token("agent", "ann")).post("/v1/calls", json=sent)
    for name, count in (("ann", 1), ("bob", 0)):
        person = hub.client(home.token("approver", name))
        assert len(person.get("/v1/activity").json()["rows"]) == count
        assert len(person.get("/v1/activity/summary").json()["projects"]) == count


def test_a_turns_notice_names_its_copies_and_only_a_kept_one_can_be_restored(hub, agent):
    def keep(name, run):
        (path := hub.home.user / name).write_text(name)
        return hub.core.copies.keep(Losses((path,)), CallSource(str(path.parent), "bot", run, name))

    keep("earlier", agent.run)
    agent.send("UserPromptSubmit")
    keep("another run's", "other")
    copy = keep("notes.md", agent.run)
    agent.send("Stop", last_assistant_message="Tidied.")
    assert hub.posted()["body"] == (
        f"Tidied.\n\nSayso kept a copy during this turn:\n- `notes.md`: `sayso undo {copy.id}`"
    )
    for copy_id in ("gone", copy.id):
        add_rows(hub, hub.clock(), copy_id=copy_id)
    assert [row["copy_id"] for row in rows(hub, kinds="passed")] == [copy.id, None]
