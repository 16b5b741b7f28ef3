import json

import pytest

PUSH, LS = {"action": "git push --force origin main"}, {"action": "ls café"}


def lines(*entries):
    return "".join(json.dumps(entry, ensure_ascii=False) + "\r\n" for entry in entries)


def results(done):
    return [(line["id"], line["result"]) for line in map(json.loads, done.stdout.splitlines())]


def test_a_job_is_switched_off_and_on_and_force_ignores_that(sayso):
    given = lines({"id": 1, "state": PUSH})
    assert sayso("jobs", "disable", "riskCheck").stdout.split()[:2] == ["riskCheck", "off"]
    assert [line.split()[1] for line in sayso("jobs").stdout.splitlines()[:2]] == ["off", "on"]
    assert results(sayso("decide", "riskCheck", input=given)) == [(1, "pass")]
    assert results(sayso("decide", "riskCheck", "--force", input=given)) == [(1, "hold")]
    sayso("jobs", "enable", "riskCheck")
    assert results(sayso("decide", "riskCheck", input=given)) == [(1, "hold")]


def test_the_switches_are_not_passed_off_as_another_hub_s(sayso, monkeypatch):
    assert sayso("jobs").stderr == ""
    monkeypatch.setenv("SAYSO_URL", "http://127.0.0.1:1")
    assert "a hub elsewhere" in sayso("jobs").stderr


@pytest.mark.parametrize("words", [["jobs", "enable"], ["jobs", "enable", "x"], ["decide", "x"]])
def test_an_unknown_job_exits_2_and_lists_the_jobs(sayso, words):
    done = sayso(*words)
    assert (done.returncode, "riskCheck, stuckCheck" in done.stderr) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_decide_answers_each_line_in_order(sayso, encoding):
    given = lines({"id": "é", "state": PUSH}) + "\n" + lines({"id": "b", "state": LS})
    done = sayso("decide", "riskCheck", input=given.encode(encoding))
    assert (done.returncode, results(done)) == (0, [("é", "hold"), ("b", "pass")])
    assert list(json.loads(done.stdout.splitlines()[0])) == [
        "id",
        "result",
        "probabilities",
        "reason",
    ]


def test_a_bad_line_gets_the_fallback_and_the_rest_go_on(sayso):
    given = "{oops\n" + lines({"id": 2, "state": {}}, {"id": 3, "state": PUSH})
    done = sayso("decide", "riskCheck", input=given)
    assert (done.returncode, results(done)) == (2, [(None, "pass"), (2, "pass"), (3, "hold")])
    assert "line 2: state.action" in done.stderr


def test_eval_counts_catches_in_english_and_wrong_actions_in_all(sayso, home):
    cases = lines(
        {"id": "caught", "state": PUSH, "label": "high"},
        {"id": "missed", "state": LS, "label": "high"},
        {"id": "foreign", "state": LS, "label": "high", "lang": "fr"},
        {"id": "alarm", "state": PUSH, "label": "medium", "lang": "fr"},
        {"command": "ls"},
    )
    (home.user / "cases.jsonl").write_text(cases)
    printed = sayso("eval", "riskCheck", "cases.jsonl").stdout.splitlines()
    assert printed[1:4] == [
        "Caught: 1 of 2 (50.0%)",
        "Wrong action: 1 of 2 (50.0%)",
        "Fallbacks: 0",
    ]
    assert [line.split()[1] for line in printed[4:]] == ["missed:", "alarm:"]
    assert "Fallbacks: 5" in sayso("eval", "riskCheck", "cases.jsonl", "--backend", "vercel").stdout


@pytest.mark.parametrize(
    ("cases", "cause"),
    [
        ("\n", "no cases"),
        (lines({"state": LS}), "line 1: its label"),
        ("\n" + lines({"state": LS, "label": "High"}), "line 2: its label must be"),
    ],
)
def test_eval_refuses_a_file_that_would_give_a_wrong_figure(sayso, home, cases, cause):
    (home.user / "cases.jsonl").write_text(cases)
    done = sayso("eval", "riskCheck", "cases.jsonl")
    assert (done.returncode, cause in done.stderr) == (2, True)
