import csv
import json

import pytest


@pytest.fixture(autouse=True)
def _some_activity(hub):
    for command in ("ls", "=cmd() \x1b[2J"):
        sent = {"bot": "nightly", "tool": "Bash", "input": {"command": command}, "tier": "trivial"}
        hub.bot.post("/v1/calls", json=sent | {"project": str(hub.home.user)})
    hub.notify("All done.")


def test_it_lists_what_happened_and_why(person):
    summary, notice, _, first = person("activity", "--since", "1h").stdout.splitlines()
    assert summary == "1 finished · 2 calls checked"
    assert notice.endswith("notice     nightly  All done.  (Done)")
    assert "passed     nightly  ls  (" in first


@pytest.mark.parametrize(
    ("words", "kinds"),
    [
        ([], ["notice", "passed", "passed"]),
        (["done"], ["notice"]),
        (["--project", "."], ["passed", "passed"]),
        (["--kind", "rule", "--kind", "notice"], ["notice"]),
        (["--limit", "1"], ["notice"]),
    ],
)
def test_it_can_be_narrowed(person, words, kinds):
    assert [row["kind"] for row in json.loads(person("activity", "--json", *words).stdout)] == kinds


def test_an_export_keeps_a_bots_text_from_being_a_formula(person, home):
    assert "Wrote 3 rows" in person("activity", "--output", "all.csv").stdout
    with (home.user / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)] == ["All done.", "'=cmd() [2J", "ls"]
    assert len(person("activity", "--export", "jsonl").stdout.splitlines()) == 3


@pytest.mark.parametrize(
    "words", [["--kind", "other"], ["--since", "lately"], ["--since", "9" * 30]]
)
def test_a_wrong_option_is_named(person, words):
    done = person("activity", *words)
    assert (done.returncode, words[0][2:] in done.stderr) == (2, True)
