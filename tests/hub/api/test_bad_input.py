"""Bad input gets a 4xx that names the cause, and nothing is half stored."""

import copy
import json
from pathlib import Path

import psutil
import pytest
import sqlalchemy as sa

from sayso.core.evidence import MAX_FILE_BYTES
from sayso.core.json_limits import MAX_FIELDS
from sayso.core.values import MAX_BODY_BYTES
from sayso.store import schema
from tests.support.homes import payload

NO_FILE = {"name": "a.txt", "sha256": "0" * 64, "size": 1}
A_FILE = {"name": "b.txt", "text": "b"}
SECRET = {"id": "s", "type": "secret", "destination": "here"}
ODD_VALUES = [None, True, -1, 10**400, "", "\0", "\ud800", [[]], {"\ud800": "\0"}]


def stored(hub):
    hub.settle()
    kept = (
        schema.requests.requests,
        schema.requests.notices,
        schema.requests.files,
        schema.journal.events,
        schema.journal.audit,
        schema.runs.bots,
    )
    with hub.database.read() as db:
        return sum(db.scalar(sa.select(sa.func.count()).select_from(table)) for table in kept)


def asking(**fields):
    return json.dumps({"title": "Go?", **fields})


def nested(depth):
    return "[" * depth + "]" * depth


def spoiled(value):
    """Copies of JSON data, each with one part replaced by something odd."""
    places = value.items() if isinstance(value, dict) else ()
    for place, part in enumerate(value) if isinstance(value, list) else places:
        for odd in [*ODD_VALUES, *spoiled(part)]:
            changed = copy.copy(value)
            changed[place] = odd
            yield changed


def test_a_bad_request_is_refused_with_its_cause(hub):
    for body, status, cause in [
        ("", 400, "not valid JSON"),
        ('{"title": ', 400, "line 1"),
        (b'{"title": "\xff"}', 400, "not valid JSON"),
        ('{"title": "a", "timeout": NaN}', 400, "NaN"),
        ('{"title": "a", "timeout": 1e999}', 422, "timeout"),
        ('{"timeout": ' + "9" * 5_000 + "}", 400, "digits"),
        (nested(100_000), 422, "nested too deeply"),
        ('{"title": ' + nested(500) + "}", 422, "nested too deeply"),
        ("[]", 422, "JSON object"),
        ("{}", 422, "title"),
        (asking(title=7), 422, "title"),
        (asking(title=" \u200b"), 422, "blank"),
        (asking(title="a\0"), 422, "NUL"),
        (asking(review="\ud800"), 422, "surrogate"),
        (asking(titel="a"), 422, "titel"),
        (asking(timeout=0), 422, "timeout"),
        (asking(timeout="soon"), 422, "not a duration"),
        (asking(timeout="1" * 1_000_000 + "x"), 422, "not a duration"),
        (asking(questions=[]), 422, "questions"),
        (asking(questions=[SECRET]), 422, "public_key"),
        (asking(questions=[SECRET], public_key="00" * 32), 422, "public_key"),
        (asking(risk={"level": "low"}), 422, "risk"),
        (asking(preview={"headline": "Tidy up?", "copy_status": "will-keep"}), 422, "preview"),
        (asking(evidence={"files": [A_FILE, NO_FILE]}), 422, "a.txt"),
        (asking(evidence={"files": [{"name": "a", "base64": "!"}]}), 422, "Base64"),
        (asking(evidence={"files": [A_FILE] * 101}), 422, "100"),
        (b" " * (MAX_BODY_BYTES + 1), 413, "limit"),
        (iter([b" " * 2**20] * 9), 413, "limit"),
    ]:
        response = hub.bot.post("/v1/requests", content=body)
        message = response.json()["error"]["message"]
        assert (response.status_code, cause in message) == (status, True), message
    assert hub.bot.post("/v1/files", content=bytes(MAX_FILE_BYTES + 1)).status_code == 413
    assert stored(hub) == 0


@pytest.mark.sqlite_only
def test_a_body_that_is_wrong_in_300_000_places_costs_little(served):
    def question(option, count=300_000):
        return {"title": "Go?", "questions": [{"id": "q", "options": [option] * count}]}

    def peak_bytes():
        status = Path(f"/proc/{hub.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1_024

    many = range(300_000)
    served.answer(served.ask())
    hub = psutil.Process(served.process.pid)
    hub.rlimit(psutil.RLIMIT_DATA, (hub.memory_info().data + 256 * 2**20,) * 2)
    before = peak_bytes()
    for path, body in [
        ("requests", question(1)),
        ("requests", question("")),
        ("requests", question({"value": 1})),
        ("requests", question({"value": 1}, 99_000)),
        ("requests", question({}, 2_000_000)),
        ("requests", {"title": "Go?", "questions": [1] * 300_000}),
        ("requests", {"title": "Go?", "evidence": {"files": [1] * 300_000}}),
        ("requests", {f"f{number}": 1 for number in many}),
        ("requests", {f"f{number}": 1 for number in many[: MAX_FIELDS - 1_000]}),
        (
            "requests/a/answer",
            {"digest": "d", "answers": {str(each): 1 for each in many[: MAX_FIELDS - 1_000]}},
        ),
    ]:
        content, started = json.dumps(body, separators=(",", ":")), sum(hub.cpu_times()[:2])
        assert served.person.post(f"/v1/{path}", content=content).status_code in (413, 422)
        assert sum(hub.cpu_times()[:2]) - started < 1, content[:80]
        assert peak_bytes() - before < 50 * 2**20, content[:80]


@pytest.mark.parametrize(
    ("path", "good"),
    [
        (
            "/v1/requests",
            {
                "title": "Go?",
                "key": "k",
                "timeout": 500,
                "questions": [{"id": "q", "type": "choice", "options": [{"value": "a"}]}],
                "evidence": {
                    "files": [A_FILE],
                    "outputs": [{"name": "o", "status": "ok"}],
                    "spend": [{"name": "s", "amount": 1, "ceiling": 2}],
                },
            },
        ),
        ("/v1/notices", {"bot": "b", "kind": "done", "body": "b", "run": "r", "task": "t"}),
        ("/v1/runs", {"bot": "b", "task": "t"}),
        ("/v1/calls", {"tool": "Bash", "input": {"command": "rm -rf ~", "x": 1}, "folder": "/"}),
        ("/v1/steps", {"tool": "Bash", "input": {"command": "ls"}, "result": "a", "task": "t"}),
        ("/v1/jobs/riskCheck", {"state": {"action": {"tool": "Bash", "input": "ls"}, "task": "t"}}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_odd_value_in_any_field_fails_the_hub_or_is_half_stored(hub, path, good):
    assert hub.bot.post(path, json=good).is_success
    for body in spoiled(good):
        before = stored(hub)
        response = hub.bot.post(path, content=json.dumps(body))
        if not response.is_success:
            assert response.is_client_error, body
            assert stored(hub) == before, body
    assert hub.person.get("/v1/inbox").is_success
    assert hub.person.get("/v1/history").is_success


def test_only_the_first_bad_entry_of_a_list_is_named(hub):
    message = hub.bot.post("/v1/requests", content=asking(questions=[1, 2])).text
    assert (message.count("questions"), "questions.0" in message) == (1, True)


def test_no_odd_answer_ends_a_request(hub):
    request = hub.ask()
    good = {"digest": request["digest"], "answers": {"approve": ["yes"]}, "via": "api"}
    for body in spoiled(good):
        path = f"/v1/requests/{request['id']}/answer"
        assert hub.person.post(path, content=json.dumps(body)).is_client_error, body
    assert hub.get(request) == request


@pytest.mark.parametrize("name", ["PreToolUse", "PostToolBatch", "UserPromptSubmit", "StopFailure"])
def test_no_odd_hook_payload_gets_an_opinion(hub, name):
    unread = ("transcript_path", "effort", "model", "context_window")
    for body in spoiled({key: value for key, value in payload(name).items() if key not in unread}):
        response = hub.bot.post("/v1/hooks/claude-code", content=json.dumps(body))
        assert response.text == "reply \n", body
    hub.settle()


def test_an_odd_path_or_query_is_refused_in_the_usual_shape(hub):
    for path, status in {
        "/": 404,
        "/v1/requests/": 404,
        "/v1/requests/%00": 404,
        "/v1/requests/%ff%ed%a0%80": 404,
        "/v1/requests/" + "a" * 5_000: 404,
        "/v1/notices/%0a": 404,
        "/v1/runs/nothing": 404,
        "/v1/files": 405,
        "/v1/requests/a?wait=-1": 422,
        "/v1/requests/a?wait=nan": 422,
        "/v1/requests?after=1e99": 422,
        "/v1/events?after=soon": 422,
        "/v1/history?q=%00": 422,
    }.items():
        response = hub.person.get(path)
        assert response.status_code == status, path
        assert response.json()["error"].keys() == {"code", "message"}
