"""A turn's start: each of its five jobs switched on, switched off and failing."""

import asyncio
import threading

import pytest

import sayso
from sayso.client.places import Place
from sayso.core.errors import InvalidInput, Unavailable
from sayso.core.recall.turns import Tool
from sayso.mcp.server import create_server
from tests.support.turns import SKILLS, TURN_JOBS, favour, scripted_judge, write_skills

MESSAGE = "Deploy the PDF export."
NOTES = [f"Deploy note {letter}." for letter in "abcdef"]
TOOLS = [Tool(name=f"tool_{number}", description="Does a thing.") for number in range(30)]
PLACES = [Place("here", "My files."), Place("vm", "A sandbox."), Place("cloud", "Long work.")]


@pytest.fixture
def judge(hub, monkeypatch):
    with scripted_judge(hub.home, monkeypatch) as judge:
        yield judge


@pytest.fixture
def client(home, monkeypatch):
    monkeypatch.chdir(home.user)
    with sayso.Client(bot="shop") as client:
        yield client


@pytest.fixture
def start(judge, client, home):
    """Starts a turn in which each job has something to say."""
    for text in reversed(NOTES):
        client.notes.save(text)
    home.set("folders.skills", [str(write_skills(home.user / "skills"))])
    favour(judge, "candidates[5]", "candidates[1]", "“pdf”", "“tool_29”")
    judge.favourite = "light"  # Of the places, it favours the last.
    return lambda: client.turns.start(MESSAGE, tools=TOOLS, places=PLACES, light_model="mini")


def parts(turn):
    return {
        "memoryRecall": [note.text for note in turn.notes],
        "skillPick": [skill.name for skill in turn.skills],
        "toolPick": list(turn.tools),
        "workPlace": list(turn.places),
        "modelRouting": (turn.model, turn.label),
    }


PICKED = {
    "memoryRecall": [NOTES[5], NOTES[1]],
    "skillPick": ["pdf"],
    "toolPick": ["tool_0", "tool_1", "tool_2", "tool_3", "tool_29"],
    "workPlace": ["cloud", "here", "vm"],
    "modelRouting": ("mini", "Ran on the lighter model mini"),
}
USUAL = {
    "memoryRecall": NOTES[:4],
    "skillPick": list(SKILLS),
    "toolPick": [tool.name for tool in TOOLS],
    "workPlace": ["here", "vm", "cloud"],
    "modelRouting": (None, None),
}


def test_each_switch_changes_its_own_part_of_the_plan_and_no_other(start, home):
    assert parts(start()) == PICKED
    for job in TURN_JOBS:
        home.switch(job, False)
        assert parts(start()) == PICKED | {job: USUAL[job]}
        home.switch(job, True)


@pytest.mark.parametrize("fault", [{"status": 500}, {"body": b"<html>"}, {"hangs": True}])
def test_a_failing_model_gives_the_usual_plan_and_the_whole_index(start, judge, fault):
    names = start().system
    vars(judge).update(fault)
    turn = start()
    assert parts(turn) == USUAL
    assert all(turn.verdicts[job].reason for job in TURN_JOBS)
    assert all(description in turn.preface for description in SKILLS.values())
    assert turn.system == names


def test_the_jobs_are_asked_side_by_side(start, judge, monkeypatch):
    together, reply_to = threading.Barrier(len(TURN_JOBS), timeout=5), judge.reply_to
    monkeypatch.setattr(judge, "reply_to", lambda sent: (together.wait(), reply_to(sent))[1])
    assert parts(start()) == PICKED


def test_each_job_can_be_called_alone(start, client, judge):
    turns = client.turns
    assert [note.text for note in turns.recall(MESSAGE)] == PICKED["memoryRecall"]
    assert [skill.name for skill in turns.pick_skills(MESSAGE)] == PICKED["skillPick"]
    assert turns.pick_tools(MESSAGE, TOOLS) == PICKED["toolPick"]
    assert turns.pick_place(MESSAGE, PLACES)[0] is PLACES[2]
    recent = [{"role": "assistant", "text": "Shall I?"}]
    assert turns.pick_model("Yes.", "mini", recent_messages=recent) == "mini"
    assert len(judge.received) == 5
    assert judge.received[-1].body["state"]["recent_messages"] == recent


def test_the_system_prompt_has_names_only_and_the_message_the_picked_entries(judge, client, home):
    skills = write_skills(home.user / "skills")
    turns = []
    for wordings in (["“pdf”"], ["“sql”"], []):
        favour(judge, *wordings)
        turns.append(client.turns.start(MESSAGE, skills=skills))
    [system] = {turn.system for turn in turns}
    assert all(f'"{name}"' in system and text not in system for name, text in SKILLS.items())
    assert [[text in turn.preface for text in SKILLS.values()] for turn in turns[:2]] == [
        [True, False, False],
        [False, False, True],
    ]
    assert str(skills / "pdf" / "SKILL.md") in turns[0].preface
    assert turns[0].prompt(MESSAGE).endswith(f"</skills>\n\n{MESSAGE}")
    assert turns[2].prompt(MESSAGE) == MESSAGE


@pytest.mark.parametrize("switch", ["jobs.skillPick", "enabled"])
def test_with_skill_pick_off_the_prompt_is_unchanged(judge, client, home, switch):
    home.set(f"decision_model.{switch}", False)
    turn = client.turns.start(MESSAGE, skills=write_skills(home.user / "skills"))
    assert (turn.system, turn.prompt(MESSAGE), judge.received) == ("", MESSAGE, [])


def test_the_person_s_skills_serve_nobody_else(start, home):
    with sayso.Client(token=home.token("agent", "bob")) as other:
        assert other.turns.start(MESSAGE).system == ""


def test_with_nothing_to_choose_from_nothing_is_asked_or_added(judge, client):
    unreachable = [
        PLACES[0],
        Place("vm", "", reachable=False),
        Place("x", "", reachable=lambda: 1 / 0),
    ]
    turn = client.turns.start(MESSAGE, tools=TOOLS[:20], places=unreachable)
    assert (turn.preface, turn.system, len(turn.tools), turn.places) == ("", "", 20, ("here",))
    assert client.turns.start(MESSAGE, places=PLACES, place="vm").places == ("vm",)
    assert judge.received == []


def test_needed_tools_and_sayso_s_own_are_never_offered_or_withheld(judge, client):
    own = [tool.name for tool in asyncio.run(create_server().list_tools())]
    kept = [*own, "mcp__sayso__ask_person", "shell"]
    tools = [*TOOLS, *({"name": name, "always": name == "shell"} for name in kept)]
    assert client.turns.pick_tools(MESSAGE, tools)[5:] == kept
    offered = [tool["name"] for tool in judge.received[0].body["state"]["tools"]]
    assert offered == [tool.name for tool in TOOLS]


@pytest.mark.parametrize("awaited", [False, True])
def test_the_pick_is_tried_first_and_then_the_usual_order(judge, client, awaited):
    tried, working = [], {"vm"}

    def place(name):
        def connect():
            tried.append(name)
            if name not in working:
                raise ConnectionError("down")
            return f"shell on {name}"

        return Place(name, "A place.", connect)

    turn = client.turns.start(MESSAGE, places=[*map(place, ("here", "vm", "spare", "cloud"))])
    connect = (lambda: asyncio.run(turn.aconnect())) if awaited else turn.connect
    assert (connect().connection, tried) == ("shell on vm", ["cloud", "here", "vm"])
    working.clear()
    with pytest.raises(Unavailable, match=r"cloud: ConnectionError.*spare: "):
        connect()


def test_with_no_hub_the_turn_runs_as_usual(client, home):
    skills = write_skills(home.user / "skills")
    message = "\0 odd and long " * 100_000
    turn = client.turns.start(message, skills=skills, tools=TOOLS, places=PLACES, light_model="m")
    assert parts(turn) == USUAL | {"memoryRecall": []}
    assert (turn.prompt(message), turn.connect().name) == (message, "here")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tool": []}, "unknown field 'tool'"),
        ({"tools": ["grep"]}, "tools.0"),
        ({"places": ["here"]}, "sayso.Place"),
        ({"places": PLACES * 2}, "a name of its own"),
        ({"places": PLACES, "place": "moon"}, "'moon' is not one of"),
    ],
)
def test_a_bad_argument_is_named(client, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        client.turns.start(MESSAGE, **options)
