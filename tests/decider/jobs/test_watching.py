import pytest

from sayso.core.errors import InvalidInput
from sayso.decider.contract import Case
from sayso.decider.jobs import JOBS, RISK_CHECK, STUCK_CHECK, TASK_OUTCOME
from tests.support.homes import ROOT


@pytest.mark.parametrize(
    ("name", "answer", "threshold", "acts", "fallback"),
    [
        ("riskCheck", "high", 0.6, "hold", "pass"),
        ("stuckCheck", "yes", 0.8, "stuck", "working"),
        ("taskOutcome", "blocked", 0.75, "blocked", "finished"),
        ("notifyUrgency", "later", 0.7, "quiet", "normal"),
    ],
)
def test_a_job_acts_from_its_threshold_up(name, answer, threshold, acts, fallback):
    job, case = JOBS[name], Case({})
    assert job.result(case, {answer: threshold}) == acts
    assert job.result(case, {answer: threshold - 0.001}) == job.fallback(case) == fallback


def test_a_case_keeps_only_the_allowed_keys_within_their_caps():
    steps = [{"tool": str(number)} for number in range(20)]
    assert STUCK_CHECK.case({"recent_steps": steps, "env": 1}).state == {"recent_steps": steps[8:]}
    assert TASK_OUTCOME.case({"final_reply": "a" + "b" * 6_000}).state["final_reply"] == "b" * 6_000


@pytest.mark.parametrize(
    ("job", "state", "cause"),
    [
        (RISK_CHECK, "ls", "JSON object"),
        (RISK_CHECK, {}, "state.action"),
        (RISK_CHECK, {"action": "ls", "task": 3}, "state.task"),
        (STUCK_CHECK, {"recent_steps": ["ls"]}, "each step"),
    ],
)
def test_a_bad_state_is_refused_with_its_cause(job, state, cause):
    with pytest.raises(InvalidInput, match=cause):
        job.case(state)


@pytest.mark.parametrize("job", JOBS.values(), ids=list(JOBS))
def test_the_manual_states_each_contract(job):
    keys = [*(f"`{key}`" for key in job.required), *(f"`{key}`?" for key in job.optional)]
    cells = [
        f"`{job.name}`",
        job.does,
        "on" if job.on_by_default else "off",
        f"{job.budget:g} s",
        ", ".join(keys),
    ]
    manual = (ROOT / "docs" / "decision-model.md").read_text()
    _, found, rest = manual.partition(f"| {' | '.join(cells)} |")
    assert found
    assert f"≥ {job.threshold:g}" in rest.partition("|")[0]


@pytest.mark.parametrize(
    ("job", "released", "added"),
    [
        (STUCK_CHECK, {"recent_steps": [{"tool": "ls"}]}, "earlier_steps"),
        (TASK_OUTCOME, {"final_reply": "Done."}, "recent_steps"),
    ],
)
def test_a_hosted_backend_is_sent_only_the_released_keys(job, released, added):
    case = job.case(released | {added: [{"tool": "cat"}]})
    assert added in case.state
    assert job.outgoing(case).state == released
