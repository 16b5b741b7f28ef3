"""What the real Claude Code sends to its model, once the prompt hook has been to the hub."""

import json
from contextlib import closing

import sayso
from tests.support.claude import Claude, output_of
from tests.support.homes import payload, reply_of
from tests.support.turns import SKILLS, favour, scripted_judge, write_skills

PROMPT = "Deploy the PDF export."


def test_it_sends_a_recalled_note_and_a_picked_skill_to_its_model(hub, home, monkeypatch):
    home.set("folders.skills", [str(write_skills(home.user / "skills"))])
    with closing(Claude(home)) as claude, scripted_judge(home, monkeypatch) as judge:
        claude.connect()
        with sayso.Client() as client:
            client.notes.save("A deploy is a kind of release.", project=claude.project)
            client.notes.save(
                "Deploy the PDF export behind the flag heron.", project=claude.project
            )
            client.notes.save("Deploy the PDF export of the blog by hand.", project="blog")
        favour(judge, "candidates[0]", "“pdf”")
        output_of(claude.headless(prompt=PROMPT))
        sent = json.dumps(claude.model.turns[0].body)
    assert "behind the flag heron" in sent
    assert SKILLS["pdf"] in sent
    assert not [text for text in ("kind of release", "of the blog", SKILLS["sql"]) if text in sent]


def test_the_hook_adds_the_whole_index_on_a_failure_and_nothing_when_off(hub, home, monkeypatch):
    home.set("folders.skills", [str(write_skills(home.user / "skills"))])
    prompted = payload("UserPromptSubmit", prompt=PROMPT, cwd=str(home.user))
    with scripted_judge(home, monkeypatch) as judge:
        judge.status = 500
        added = reply_of(home.hook(prompted))["hookSpecificOutput"]["additionalContext"]
        assert all(description in added for description in SKILLS.values())
        home.switch("skillPick", False)
        assert reply_of(home.hook(prompted)) is None
