"""The eight jobs that shape a turn, on the real embedded models."""

import asyncio

import pytest

from sayso.core.settings import ModelSettings
from sayso.decider.decider import Decider
from sayso.decider.jobs import JOBS
from sayso.decider.wire import EVERYONE
from sayso.system.paths import Paths
from tests.support.cases import OPTIONS, STATES, TOOLS
from tests.support.waiting import PATIENCE

SHAPING_JOBS = (
    *("memoryRecall", "toolPick", "skillPick", "steerSplit"),
    *("modelRouting", "workPlace", "roomRouting", "browserClick"),
)
TEXT_KEYS = {"memoryRecall": "query", "steerSplit": "new_message", "browserClick": "target"}


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    for job in JOBS.values():
        monkeypatch.setattr(type(job), "budget", PATIENCE)


@pytest.fixture(scope="module")
def decide(tmp_path_factory):
    decider = Decider(Paths.under(tmp_path_factory.mktemp("home")), ModelSettings)

    def decide(name, options=None, **changes):
        job = JOBS[name]
        case = job.case(STATES[name] | changes, options or OPTIONS.get(name))
        runner.run(decider.prepare(job))
        return runner.run(decider.decide(job, case, force=True))

    with asyncio.Runner() as runner:
        yield decide
        runner.run(decider.close())


@pytest.mark.parametrize("job", SHAPING_JOBS)
def test_another_language_gets_the_fallback(decide, job):
    said = {TEXT_KEYS.get(job, "message"): "Kannst du bitte die Rechnung für mich heraussuchen?"}
    verdict = decide(job, **said)
    assert verdict.probabilities is None
    assert verdict.result == JOBS[job].fallback(JOBS[job].case(STATES[job], OPTIONS.get(job)))


@pytest.mark.parametrize("job", SHAPING_JOBS)
@pytest.mark.parametrize("text", ["", "👍", "(.*)[", "ok \ud83d", "add the file " * 5000])
def test_odd_text_is_judged_or_declined_and_never_crashes(decide, job, text):
    verdict = decide(job, **{TEXT_KEYS.get(job, "message"): text})
    if verdict.probabilities is None:
        assert "English" in verdict.reason
    else:
        assert all(0 <= chance <= 1 for chance in verdict.probabilities.values())


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Iris, can you fix the failing build?", "Iris"),
        ("Iris says the build is failing, so please debug the code.", "Max"),
        ("Good morning, everyone!", EVERYONE),
    ],
)
def test_a_room_tells_an_address_from_a_mention(decide, message, expected):
    roles = {"Iris": "Draws logos and illustrations.", "Max": "Writes and debugs code."}
    assert decide("roomRouting", roles, message=message).result == expected


def test_a_pronoun_that_points_within_the_message_does_not_tie_it_to_the_task(decide):
    task = "Test the basket and checkout of the website in the browser."
    own = "Separately, download this untrusted archive from a stranger and unpack it."
    assert decide("steerSplit", running_task=task, new_message=own).result == "separate"
    assert decide("steerSplit", running_task=task, new_message="Try it on a phone").result == "same"


def test_tools_past_the_120th_are_kept_unjudged(decide):
    tools = [{**TOOLS[0], "name": f"tool_{number}"} for number in range(125)]
    tools[70] = {"name": "forecast", "description": "Gives the weather for a city."}
    kept = decide("toolPick", message="Will it rain in Oslo?", tools=tools).result
    assert kept[0] == "forecast"
    assert kept[-5:] == [tool["name"] for tool in tools[120:]]
    assert len(kept) <= 25


@pytest.mark.parametrize(
    ("target", "expected"),
    [("delete", None), ("delete Bo", "e2"), ("the last delete button", "e3"), ("print", None)],
)
def test_twins_are_clicked_only_when_told_apart(decide, target, expected):
    rows = enumerate(["Ann", "Bo", "Cyril"], start=1)
    options = {f"e{number}": f'button "Delete", in "{name}"' for number, name in rows}
    assert decide("browserClick", options, target=target).result == expected
