"""The middleware, by what the model is sent and what the tools do."""

import asyncio
from types import SimpleNamespace

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import StructuredTool, tool
from langgraph.checkpoint.memory import InMemorySaver

import sayso
from sayso.client.adapters.langchain import Hints, ToolGuard, TurnPlanner, current_place
from sayso.client.adapters.langgraph import Interrupts
from tests.support.chat_models import Scripted, calls, scripted, tool_results
from tests.support.frameworks import NO, RISKY, person
from tests.support.rosters import live, tell
from tests.support.turns import SKILLS, TURN_JOBS, favour, scripted_judge, write_skills

MESSAGE = "Deploy the PDF export."
SYSTEM = "You run the shop. "
NOTES = ["Deploy with care.", "Deploy on Fridays."]
SAID = {"messages": [("user", MESSAGE)]}
THREAD = {"configurable": {"thread_id": "one"}}
OPTIONAL = [
    StructuredTool.from_function(lambda: "it ran", name=f"tool_{number}", description="A thing.")
    for number in range(22)
]
PLACES = [sayso.Place(name, "A place.", name.upper) for name in ("here", "vm")]

either_way = pytest.mark.parametrize(
    "invoke",
    [lambda agent: agent.invoke(SAID), lambda agent: asyncio.run(agent.ainvoke(SAID))],
    ids=["sync", "async"],
)


@tool
def where():
    """Say where the work is done."""
    return current_place().connection


@tool
def shell(command: str):
    """Pretend to run a command."""
    return f"ran {command}"


@pytest.fixture
def judge(hub, monkeypatch):
    with scripted_judge(hub.home, monkeypatch) as judge:
        favour(judge, "candidates[1]", "“pdf”", "“tool_21”")
        judge.favourite = "light"  # Of the places, it favours the last.
        yield judge


@pytest.fixture
def build(home):
    skills = write_skills(home.user / "skills")

    def build(*script, also=(), **options):
        usual, light = scripted(*script), scripted(*script, name="mini")
        planner = TurnPlanner(
            optional_tools=OPTIONAL, skills=skills, places=PLACES, light_model=light
        )
        middleware = [planner, *also]
        agent = create_agent(usual, [where], system_prompt=SYSTEM, middleware=middleware, **options)
        return SimpleNamespace(agent=agent, usual=usual, light=light)

    return build


@pytest.fixture
def turn(judge, build):
    """Runs a turn, and gives what each job had a say in."""
    with sayso.Client() as client:
        for text in reversed(NOTES):
            client.notes.save(text)

    def turn(invoke=lambda agent: agent.invoke(SAID)):
        bot = build(calls(("where", {}), ("tool_20", {})), "Done.")
        output = invoke(bot.agent)
        [model] = [each for each in (bot.usual, bot.light) if each.prompts]
        (_, system), (_, message) = model.prompts[0]
        assert model.prompts[1][:2] == model.prompts[0]
        assert output["messages"][0].content == MESSAGE
        assert system.startswith(SYSTEM)
        assert message.endswith(MESSAGE)
        place, other = tool_results(output)
        label = output["messages"][-1].response_metadata.get("sayso_label")
        return {
            "memoryRecall": [note for note in NOTES if note in message],
            "skillPick": (system != SYSTEM, [name for name in SKILLS if SKILLS[name] in message]),
            "toolPick": (len(model.offered[0]), other == "it ran"),
            "workPlace": place,
            "modelRouting": (model.model_name, label),
        }

    return turn


PICKED = {
    "memoryRecall": NOTES[1:],
    "skillPick": (True, ["pdf"]),
    "toolPick": (6, False),
    "workPlace": "VM",
    "modelRouting": ("mini", "Ran on the lighter model mini"),
}
USUAL = {
    "memoryRecall": NOTES,
    "skillPick": (False, []),
    "toolPick": (23, True),
    "workPlace": "HERE",
    "modelRouting": ("usual", None),
}


def test_each_switch_changes_its_own_part_of_the_turn(turn, home):
    for job in TURN_JOBS:
        home.switch(job, False)
        assert turn() == PICKED | {job: USUAL[job]}
        home.switch(job, True)


@either_way
def test_the_plan_is_applied_and_on_a_failure_the_fallback(turn, judge, invoke):
    assert turn(invoke) == PICKED
    judge.status = 500
    assert turn(invoke) == USUAL | {"skillPick": (True, list(SKILLS))}


@pytest.mark.parametrize("has_hub", [True, False])
def test_with_the_jobs_off_or_no_hub_the_prompt_is_unchanged_to_the_byte(build, request, has_hub):
    if has_hub:
        request.getfixturevalue("hub")
    bot, plain = build("Done.", also=[Hints()]), scripted("Done.")
    bot.agent.invoke(SAID)
    create_agent(plain, [*OPTIONAL, where], system_prompt=SYSTEM).invoke(SAID)
    assert (bot.usual.prompts, bot.usual.offered) == (plain.prompts, plain.offered)


def test_a_withheld_tool_is_refused_like_an_unknown_one(judge, build):
    bot = build(calls(("tool_20", {}), ("made_up", {})), "Done.")
    withheld, unknown = tool_results(bot.agent.invoke(SAID))
    assert withheld == unknown.replace("made_up", "tool_20")
    assert ("tool_21" in unknown, "tool_19" in unknown) == (True, False)


def test_the_next_turn_is_planned_afresh_under_the_same_system_prompt(judge, build):
    bot = build("Done.", checkpointer=InMemorySaver())
    bot.agent.invoke(SAID, THREAD)
    favour(judge, "“sql”")
    judge.favourite = "heavy"
    picture = {"type": "image", "url": "data:image/png;base64,"}
    bot.agent.invoke({"messages": [("user", [{"type": "text", "text": "Why?"}, picture])]}, THREAD)
    [[first_system, _]], [[system, earlier, _, (_, blocks)]] = bot.light.prompts, bot.usual.prompts
    assert (system, earlier, blocks[-1]) == (first_system, ("human", MESSAGE), picture)
    assert SKILLS["sql"] in blocks[0]["text"]


def test_a_turn_that_is_resumed_keeps_its_plan_and_its_place(hub, judge, build):
    review = HumanInTheLoopMiddleware({"where": True})
    bot = build(calls(("where", {})), "Done.", also=[review], checkpointer=InMemorySaver())
    with person(hub, "yes"):
        assert tool_results(Interrupts().invoke(bot.agent, SAID, THREAD)) == ["VM"]
    assert [len(names) for names in bot.light.offered] == [6, 6]


@either_way
def test_the_guard_holds_a_risky_call_and_tells_the_model_of_a_no(hub, invoke):
    script = [calls(("shell", {"command": command})) for command in ("ls", RISKY, RISKY)]
    agent = create_agent(scripted(*script, "Done."), [shell], middleware=[ToolGuard()])
    with person(hub, NO, "yes"):
        harmless, denied, allowed = tool_results(invoke(agent))
    assert (harmless, allowed) == ("ran ls", f"ran {RISKY}")
    assert NO[1] in denied


@either_way
def test_a_hint_joins_the_turn_at_its_next_step_and_the_task_stays(hub, invoke):
    def script():
        tell(hub, "Use the EU bucket.", to="ops")
        yield from (calls(("shell", {"command": command})) for command in ("ls", "pwd"))
        yield "Done."

    with sayso.Client(bot="ops") as client:
        client.messages.begin(MESSAGE)
    model = Scripted(messages=script())
    invoke(create_agent(model, [shell], middleware=[Hints(bot="ops"), ToolGuard(bot="ops")]))
    assert [str(prompt).count("EU bucket") for prompt in model.prompts] == [0, 1, 1]
    assert model.prompts[1][-1][1].startswith("The person sent you a hint")
    assert live(hub)["ops"]["task"] == MESSAGE


def test_the_guard_feeds_the_stuck_check(hub):
    script = [calls(("shell", {"command": "npm test"})) for _ in range(6)]
    create_agent(scripted(*script, "Done."), [shell], middleware=[ToolGuard()]).invoke(SAID)
    assert hub.posted()["kind"] == "stuck"
