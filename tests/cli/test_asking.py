import json

import pytest

from tests.support.answering import answering
from tests.support.waiting import PATIENCE


@pytest.mark.parametrize(
    ("flags", "answers", "status", "printed"),
    [
        ([], "yes", 0, "yes\n"),
        ([], "no", 1, "no\n"),
        (["--do"], {"help": ["done"]}, 0, "yes\n"),
        (["--do"], {"help": ["cant"]}, 1, "no\n"),
        (["--secret"], {"secret": [" a\x1b[0m b"]}, 0, " a\x1b[0m b\n"),
    ],
)
def test_the_exit_status_is_the_answer(hub, sayso, flags, answers, status, printed):
    with answering(hub, answers):
        done = sayso("ask", "Deploy?", *flags)
    assert (done.returncode, done.stdout) == (status, printed)


def test_an_expired_request_exits_3_and_is_printed_as_json(hub, sayso):
    done = sayso("ask", "Deploy?", "--timeout", "0.01", "--json")
    assert done.returncode == 3
    assert json.loads(done.stdout)["answers"] == {"approve": ["uncertain"]}


def test_no_hub_exits_4_and_an_unknown_token_5(sayso, request):
    for words in (["ask", "Go?"], ["notify", "Done."], ["list"], ["answer", "k3f9", "yes"]):
        assert sayso(*words).returncode == 4
    request.getfixturevalue("hub")
    assert sayso("ask", "Go?", token="unknown").returncode == 5


def test_there_is_a_flag_for_every_kind_of_question_and_evidence(hub, sayso):
    (hub.home.user / "nodes.txt").write_text("n1\r\n\r\nné, 2\r\n", encoding="utf-16")
    flags = {
        "--choice": 'size=big, "small, cheap"',
        "--multi": "days=mon,tue",
        "--other": "days",
        "--pick": "head=@nodes.txt",
        "--pick-many": "nodes=@nodes.txt",
        "--score": "risk=low,high",
        "--text": "why=Why now?",
        "--file": "nodes.txt",
        "--output": "Tests=412 passed",
        "--spend": "GPUs=310.5/400 USD",
        "--review": "@nodes.txt",
    }
    answers = {
        "size": ["small, cheap"],
        "days": ["mon", "sun"],
        "head": ["n1"],
        "nodes": ["né, 2"],
        "risk": ["high"],
        "why": ["now"],
    }
    with answering(hub, answers, note="Go."):
        done = sayso("ask", "Launch?", *(word for flag in flags.items() for word in flag))
    lines = [f"{name}={value}" for name, values in answers.items() for value in values]
    assert (done.returncode, done.stdout.splitlines()) == (0, [*lines, "note: Go."])
    evidence = hub.opened()["evidence"]
    assert evidence["spend"] == [{"name": "GPUs", "amount": 310.5, "ceiling": 400, "unit": "USD"}]
    assert (evidence["files"][0]["name"], evidence["outputs"][0]["name"]) == ("nodes.txt", "Tests")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_request_file_is_read_as_people_save_it(hub, sayso, encoding):
    (folder := hub.home.user / "plans").mkdir()
    (folder / "a.csv").write_text("a,b")
    request = {"title": "Café?", "timeout": 0.01, "files": ["a.csv", {"name": "b", "text": "é"}]}
    (folder / "r.json").write_text(json.dumps(request, ensure_ascii=False), encoding=encoding)
    asked = json.loads(sayso("ask", "--request", "plans/r.json", "--json").stdout)
    assert asked["title"] == "Café?"
    assert [file["size"] for file in asked["evidence"]["files"]] == [3, 2]


@pytest.mark.parametrize(
    ("words", "given", "cause"),
    [
        ([], "", "TITLE"),
        ([" "], "", "blank"),
        (["Go?", "--timeout", "soon"], "", "timeout"),
        (["Go?", "--file", "missing"], "", "cannot read missing"),
        (["Go?", "--choice", "size"], "", "ID=OPTION"),
        (["Go?", "--choice", "decision=a"], "", "reserved"),
        (["Go?", "--other", "size"], "", "no such choice"),
        (["Go?", "--spend", "GPUs=1,5/4"], "", "AMOUNT/CEILING"),
        (["Go?", "--do", "--text", "a"], "", "only one"),
        (["Go?", "--secret", "--json"], "", "never prints"),
        (["--request", "-"], '{"title": ', "not valid JSON"),
        (["--request", "-"], "[]", "JSON object"),
        (["--request", "-"], '{"title": 3}', "title"),
        (["--request", "-"], '{"title": "a", "questions": 3}', "list"),
        (["--request", "-", "--secret"], '{"title": "a", "file": "b"}', "unknown option 'file'"),
    ],
)
def test_bad_input_exits_2_with_its_cause_even_with_no_hub(sayso, words, given, cause):
    done = sayso("ask", *words, input=given)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_ending_the_command_withdraws_its_request(hub):
    bot = hub.home.start("sayso", "ask", "Deploy?")
    request = hub.opened()
    bot.terminate()
    assert bot.wait(PATIENCE) == 130
    assert hub.get(request)["status"] == "withdrawn"


def test_notify_posts_a_notice(hub, sayso):
    assert sayso("notify", "Done.", "--kind", "approval").returncode == 2
    assert sayso("notify", "Disk full.", "--kind", "failed", "--bot", "backup").returncode == 0
    assert [hub.posted()[name] for name in ("bot", "kind")] == ["backup", "failed"]


def test_the_demo_asks_with_evidence_and_prints_the_answer(hub, sayso):
    with answering(hub, "no", note="Not tonight."):
        assert sayso("demo").stdout == "no\nnote: Not tonight.\n"
    assert all(hub.opened()["evidence"].values())
