"""Launched runs, their tokens, and the leases that notice a dead launcher."""

import pytest

from sayso.core.actions import ToolCall
from sayso.core.callers import LOCAL_PERSON, Caller, Role
from sayso.core.errors import Unauthorized
from sayso.core.requests import Ask


class Launched:
    def __init__(self, hub):
        launched = hub.bot.post("/v1/runs", json={"bot": "cron", "task": "Back up"}).json()
        self.hub, self.id, self.token = hub, launched["id"], launched["token"]
        self.path, self.client = f"/v1/runs/{self.id}", hub.client(self.token)

    def ask(self, **fields):
        return self.client.post("/v1/requests", json={"title": "Go?", **fields})

    def exit(self, code=0, output=""):
        return self.hub.bot.post(f"{self.path}/exit", json={"code": code, "output": output})

    @property
    def status(self):
        return self.hub.person.get(self.path).json()["status"]


@pytest.fixture
def run(hub):
    return Launched(hub)


def tend_leases(hub, times, seconds):
    for _ in range(times):
        hub.core.leases.tend()
        hub.clock.skip(seconds=seconds)
    hub.core.leases.tend()


def test_a_runs_token_is_good_for_that_run_alone(hub, run):
    request, other = run.ask().json(), Launched(hub)
    assert (request["bot"], request["run"]) == ("cron", run.id)
    assert run.ask(run=other.id).status_code == 403
    assert run.client.post("/v1/runs", json={}).status_code == 403
    assert run.client.post(f"{other.path}/exit", json={"code": 0}).status_code == 403
    assert other.client.get(f"/v1/requests/{request['id']}").status_code == 404
    assert other.client.post(f"/v1/requests/{request['id']}/withdraw").status_code == 404


def test_an_exit_revokes_the_token_and_withdraws_only_what_is_open(hub, run):
    overdue, waiting, unrelated = run.ask(timeout=3).json(), run.ask().json(), hub.ask()
    checked_earlier = hub.core.tokens.authenticate(run.token)
    hub.clock.skip(seconds=4)
    run.exit()
    statuses = [hub.get(request)["status"] for request in (overdue, waiting, unrelated)]
    assert statuses == ["expired", "withdrawn", "open"]
    assert run.ask().status_code == 401
    with pytest.raises(Unauthorized):
        hub.core.requests.open(checked_earlier, Ask(bot="cron", title="Late?"))


@pytest.mark.parametrize(
    ("code", "output", "kind", "body"),
    [
        (0, "Saved 3 files.\n", "done", "Saved 3 files."),
        (0, "", "done", "Finished."),
        (3, "No space", "failed", "Ended with exit status 3.\n\nNo space"),
        (-9, "", "failed", "Ended with signal 9."),
        pytest.param(1, "a" * 999_997 + "end", "failed", "aend", id="longest"),
    ],
)
def test_an_exit_becomes_one_notice(hub, run, code, output, kind, body):
    assert run.exit(code, output).json() == run.exit(code, output).json()
    (notice,) = hub.person.get("/v1/inbox").json()["notices"]
    assert (notice["kind"], notice["task"]) == (kind, "Back up")
    assert notice["body"].endswith(body)


def test_a_done_notice_does_not_end_a_launched_run(hub, run):
    run.client.post("/v1/notices", json={"body": "Half way."})
    hub.notify(run=run.id)
    assert run.status == "working"
    run.exit()
    assert run.ask().status_code == 401


def test_a_run_lasts_as_long_as_its_launcher_holds_on(hub, run):
    request = run.ask().json()
    with hub.bot.stream("GET", f"{run.path}/hold") as holding:
        lines = holding.iter_lines()
        assert next(lines) == "held"
        tend_leases(hub, times=5, seconds=6)
        assert run.status == "working"
    assert hub.ended(request)["status"] == "withdrawn"
    assert (run.status, hub.posted()["kind"]) == ("failed", "failed")


@pytest.mark.parametrize(("times", "seconds", "status"), [(4, 6, "failed"), (1, 3_600, "working")])
def test_a_lease_that_nobody_holds_lapses_but_not_over_a_suspend(hub, run, times, seconds, status):
    tend_leases(hub, times, seconds)
    assert run.status == status


def test_a_request_whose_hook_never_came_back_is_withdrawn(hub):
    caller, ask = Caller(LOCAL_PERSON, Role.AGENT), Ask(bot="Claude Code", title="Run a command")
    hub.core.requests.open(caller, ask, hooked=ToolCall("Bash", "ls"))
    unhooked = hub.ask()
    tend_leases(hub, times=4, seconds=6)
    assert hub.waiting() == [unhooked]
