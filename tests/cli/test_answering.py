import csv
import io
import json
import os
import pty
import re

import pytest

from tests.support.waiting import PATIENCE

QUESTIONS = [
    {"id": "size", "options": [{"value": "big", "starts": "8 GPUs"}, "small"], "other": True},
    {"id": "nodes", "type": "pick", "options": ["a=1", "b"], "multiple": True},
    {"id": "risk", "type": "score", "options": ["low", "high"]},
    {"id": "why", "type": "text", "prompt": "Why now?"},
]
HELP = [{"id": "help", "options": ["done", "cant"]}]
WORDS = ["size=mine", "nodes=a=1", "nodes=b", "risk=high", "why=x = y"]
ANSWERS = {"size": ["mine"], "nodes": ["a=1", "b"], "risk": ["high"], "why": ["x = y"]}


@pytest.mark.parametrize(
    ("questions", "words", "outcome", "answers"),
    [
        (None, ["yes"], "Allowed", {"approve": ["yes"]}),
        (None, ["NO"], "Denied", {"approve": ["no"]}),
        (HELP, ["no"], "Couldn't", {"help": ["cant"]}),
        (QUESTIONS, WORDS, "Answered", ANSWERS),
        (QUESTIONS, ["no"], "Declined", {}),
        (QUESTIONS[1:2], ["a=1", "b"], "Answered", {"nodes": ["a=1", "b"]}),
    ],
)
def test_every_kind_is_answered_and_shown(hub, person, questions, words, outcome, answers):
    request = hub.ask(questions=questions)
    done = person("answer", request["id"], *words, "--note", "Mind it.")
    assert (done.returncode, done.stdout) == (0, f"{request['id']}: {outcome}\n")
    assert json.loads(person("show", request["id"], "--json").stdout)["answers"] == answers
    shown = person("show", request["id"]).stdout
    assert re.search(f"{outcome} by you, .*, through the terminal\n  Note: Mind it.", shown)


def test_an_answer_that_does_not_fit_exits_2_and_leaves_it_open(hub, person):
    request = hub.ask(questions=QUESTIONS)
    for words, cause in [
        (["yes"], "more than a yes"),
        (WORDS[:-1], "why: the answer is missing"),
        ([*WORDS, "risk=low"], "one value"),
        ([*WORDS, "nodes=c"], "not one of"),
        ([*WORDS, "what=1"], "not asked"),
        (["big"], "QUESTION=VALUE"),
    ]:
        done = person("answer", request["id"], *words)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert person("answer", "../inbox", "yes").returncode == 2
    assert hub.get(request)["status"] == "open"


def test_a_late_answer_and_a_bot_s_answer_are_refused(hub, person, sayso):
    request, agent_token = hub.ask(), hub.home.paths.agent_token.read_text()
    assert sayso("answer", request["id"], "yes", token=agent_token).returncode == 5
    hub.answer(request, "no")
    late = person("answer", request["id"], "yes")
    assert (late.returncode, "too late" in late.stderr) == (5, True)


def test_with_no_keyring_it_says_how_to_get_a_token_and_that_works(hub, sayso):
    request = hub.ask()
    refused = sayso("answer", request["id"], "yes")
    assert refused.returncode == 5
    assert "no keyring. Make one with `sayso token create" in refused.stderr
    token = sayso("token", "create", "ann", "--role", "approver").stdout.strip()
    assert sayso("answer", request["id"], "yes", token=token).returncode == 0
    assert hub.get(request)["decision"]["by"] == "ann"


def test_a_terminal_is_asked_for_what_was_left_out_until_it_fits(hub):
    request = hub.ask(questions=QUESTIONS)
    keyboard, terminal = pty.openpty()
    options = {"stdin": terminal, "env": {"SAYSO_TOKEN": hub.approver_token}}
    process = hub.home.start("sayso", "answer", request["id"], "size=mine", **options)
    os.write(keyboard, b"a=1\nb\n\nmedium\nhigh\nx = y\n")
    _, complaints = process.communicate(timeout=PATIENCE)
    os.close(keyboard), os.close(terminal)
    assert "'medium' is not one of low, high" in complaints
    assert hub.get(request)["answers"] == ANSWERS


def test_list_shows_what_waits_and_all_shows_the_rest(hub, person):
    assert "sayso demo" in person("list").stdout
    ended, waiting = hub.ask("First?"), hub.ask("Second?")
    hub.answer(ended)
    assert re.fullmatch(rf"{waiting['id']} .* left +nightly  Second\?\n", person("list").stdout)
    listed = json.loads(person("list", "--all", "--json").stdout)
    assert [each["id"] for each in listed] == [ended["id"], waiting["id"]]


def test_show_gives_what_an_approval_says_beside_its_buttons(hub, person):
    options = [{"value": "yes", "starts": "8 GPUs"}, "no"]
    request = hub.ask(questions=[{"id": "approve", "prompt": "For $400?", "options": options}])
    assert "  | For $400?\n  | yes: 8 GPUs\n" in person("show", request["id"]).stdout


def test_show_gives_the_questions_and_the_evidence(hub, person):
    stored = hub.bot.post("/v1/files", content=b"a,b\r\n").json()
    spend = [{"name": "GPUs", "amount": 5, "ceiling": 4}]
    evidence = {"files": [stored | {"name": "a.csv"}], "spend": spend}
    request = hub.ask(questions=QUESTIONS, evidence=evidence)
    shown = person("show", request["id"]).stdout
    for part in ("big — 8 GPUs", "(pick, several)", "Why now?", "over the ceiling", "a.csv"):
        assert part in shown
    assert person("show", request["id"], "--file", "a.csv").stdout.splitlines() == ["a,b"]
    assert person("show", request["id"], "--file", "b.csv").returncode == 2


def test_a_bot_s_escape_codes_stay_text(hub, person):
    text = "a\x1b]0;title\x07\x1b[2J\x9b\r\u202eb"
    questions = [{"id": text, "prompt": text, "options": [{"value": text, "starts": text}]}]
    evidence = {"outputs": [{"name": text, "value": text}]}
    request = hub.ask(text, bot=text, review=text, questions=questions, evidence=evidence)
    hub.notify(text, bot=text)
    runs = [
        person("list"),
        person("list", "--json"),
        person("answer", request["id"], "wrong"),
        person("answer", request["id"], text, "--note", text),
        person("show", request["id"]),
        person("history"),
        person("history", "--export", "jsonl"),
        person("history", "--export", "csv"),
    ]
    printed = "".join(run.stdout + run.stderr for run in runs)
    assert "‹U+001B›[2J" in printed
    assert not set(printed) & set("\x1b\x07\x9b\u202e")


def test_history_is_searched_and_exported_with_cells_that_stay_text(hub, person):
    titles = ["=1+1", " +cmd", "-2", "@SUM(A1)", 'plain, "quoted"\nzebra']
    for title in titles:
        hub.answer(hub.ask(title), note=title)
    hub.notify("=NOW()")
    assert len(person("history", "zebra").stdout.splitlines()) == 1
    assert person("history", "--output", "all.csv").stdout == "Wrote 6 rows to all.csv.\n"
    text = (hub.home.user / "all.csv").read_bytes().decode("utf-8-sig")
    notice, *rows = csv.DictReader(io.StringIO(text, newline=""))
    expected = [titles[-1], *(f"'{title}" for title in reversed(titles[:-1]))]
    assert [row["title"] for row in rows] == [row["note"] for row in rows] == expected
    assert (notice["detail"], rows[0]["by"]) == ("'=NOW()", "you")
    lines = person("history", "--export", "jsonl").stdout.splitlines()
    assert [json.loads(line)["title"] for line in lines[:0:-1]] == titles
