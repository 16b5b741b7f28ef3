"""The model fails open, and what it sends goes only where it should."""

import asyncio
import logging
from contextlib import closing

import psutil
import pytest

from sayso.core.errors import InvalidInput
from sayso.core.settings import ModelSettings
from sayso.decider import wire
from sayso.decider.backend import BackendFailure
from sayso.decider.breaker import FAILURES_TO_TRIP
from sayso.decider.decider import Decider
from sayso.decider.embedded import BuiltIn
from sayso.decider.jobs import JOBS, RISK_CHECK, TASK_OUTCOME
from sayso.decider.providers import PROVIDERS, destinations
from tests.support.cases import OPTIONS, STATES, case_for
from tests.support.homes import ROOT
from tests.support.systemone import SystemOneServer, refusing_url
from tests.support.waiting import PATIENCE

# What the server favours, and the result that follows.
ANSWERS = {
    "riskCheck": ("high", "hold"),
    "stuckCheck": (None, "stuck"),
    "taskOutcome": ("blocked", "blocked"),
    "notifyUrgency": ("later", "quiet"),
    "memoryRecall": (None, [0, 1]),
    "roomRouting": ("artist", "artist"),
    "skillPick": (None, [f"tool_{number}" for number in range(8)]),
    "toolPick": (None, [f"tool_{number}" for number in range(30)]),
    "steerSplit": (None, "separate"),
    "workPlace": ("vm", "vm"),
    "modelRouting": ("light", "light"),
    "browserClick": ("e2", "e2"),
}


@pytest.fixture
def server(home, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", "own-key")
    with closing(SystemOneServer()) as server:
        yield server


@pytest.fixture
def decide(home, server):
    """Ask a job `times` times of one decider, and get the last entry for the log."""

    def decide(job=RISK_CHECK, state=None, *, options=None, times=1, force=False, **changes):
        urls = dict.fromkeys(PROVIDERS, server.url)
        usual = {"backend": "typesafe", "urls": urls, "built_in_fallback": False}
        settings, log = ModelSettings(**usual | changes), []

        async def run():
            decider = Decider(home.paths, lambda: settings, on_decided=log.append)
            for _ in range(times):
                case = job.case(state or STATES[job.name], options or OPTIONS.get(job.name))
                verdict = await decider.decide(job, case, force=force)
            await decider.close()
            return verdict

        return asyncio.run(run()), log[-1].failure if log else None

    return decide


def choice(chosen="high", **probabilities):
    given = {"low": 0.1, "medium": 0.1, "high": 0.8} | probabilities
    return {wire.ONLY: {"type": "choice", "choice": chosen, "probabilities": given}}


@pytest.mark.parametrize("job", JOBS.values(), ids=list(JOBS))
def test_each_job_is_asked_in_a_form_that_the_sdk_accepts(decide, server, job):
    server.favourite, result = ANSWERS[job.name]
    verdict, failure = decide(job, force=True)
    assert (verdict.result, failure) == (result, None)
    assert verdict.probabilities
    [received] = server.received
    assert (received.path, received.credential) == ("/v1/systemone", "own-key")
    assert received.body["state"] == STATES[job.name]


@pytest.mark.parametrize("job", JOBS.values(), ids=list(JOBS))
def test_each_job_falls_back_when_it_is_off_or_its_answer_is_incomplete(decide, server, job):
    fallback = job.fallback(case_for(job.name))
    assert decide(job, jobs={job.name: False})[0].result == fallback
    assert not server.received
    server.answers = {"0": {"type": "noul", "noul": 0.01}}
    verdict, failure = decide(job, force=True)
    assert (verdict.result, failure) == (fallback, "malformed")


@pytest.mark.parametrize("name", ["roomRouting", "workPlace", "browserClick", "modelRouting"])
def test_a_choice_acts_from_its_threshold_on(decide, server, name):
    job, (server.favourite, result) = JOBS[name], ANSWERS[name]
    server.probability = job.threshold
    assert decide(job, force=True)[0].result == result
    server.probability = job.threshold - 0.01
    assert decide(job, force=True)[0].result == job.fallback(case_for(name))


@pytest.mark.parametrize(
    ("name", "favourite", "result"),
    [("roomRouting", wire.EVERYONE, wire.EVERYONE), ("browserClick", wire.NONE, None)],
)
def test_a_job_offers_its_own_option(decide, server, name, favourite, result):
    server.favourite = favourite
    verdict, _ = decide(JOBS[name], force=True)
    assert (verdict.result, verdict.probabilities[favourite]) == (result, 0.9)


@pytest.mark.parametrize(
    ("name", "likely", "kept"),
    [
        ("memoryRecall", {"[1]": 0.15}, [1]),
        ("skillPick", {"“tool_4”": 0.3, "“tool_7”": 0.8}, ["tool_7", "tool_4"]),
        ("toolPick", {"“tool_9”": 0.2}, ["tool_9", "tool_0", "tool_1", "tool_2", "tool_3"]),
    ],
)
def test_a_list_keeps_its_likely_entries_likeliest_first(decide, server, name, likely, kept):
    server.probability, server.yes = 0.14, likely
    assert decide(JOBS[name], force=True)[0].result == kept


@pytest.mark.parametrize(("backend", "calls"), [("typesafe", 1), ("ollama", 2)])
def test_a_large_catalogue_fits_what_the_server_takes(decide, server, backend, calls):
    tools = [{"name": f"tool_{n}", "description": "Does a thing. " * 80} for n in range(122)]
    server.probability, server.yes = 0.1, {"“tool_119”": 0.9}
    state = {"message": "Go.", "tools": tools}
    kept = decide(JOBS["toolPick"], state, force=True, backend=backend)[0].result
    assert (kept[0], kept[5:]) == ("tool_119", ["tool_120", "tool_121"])
    assert len(server.received) == calls
    assert len(server.received[0].body["state"]["tools"]) == 120
    assert all(len(each.raw) <= wire.MAX_BODY_BYTES for each in server.received)


@pytest.mark.parametrize("backend", ["typesafe", "ollama", "llama.cpp"])
def test_a_long_page_is_shortlisted_by_relevance(decide, server, backend):
    page = {f"e{n}": f'link "Story {n}", in "{"Latest news " * 20}"' for n in range(600)}
    page["e400"], server.favourite = 'button "Sign in"', "e400"
    verdict, _ = decide(JOBS["browserClick"], options=page, force=True, backend=backend)
    offered = server.received[0].body["questions"][wire.ONLY]["criteria"]
    assert (verdict.result, len(offered)) == ("e400", PROVIDERS[backend].max_options + 1)


@pytest.mark.parametrize("off", [{"enabled": False}, {"jobs": {"riskCheck": False}}])
def test_a_switch_that_is_off_builds_no_request_unless_forced(decide, server, off):
    assert decide(**off)[0].result == "pass"
    assert not server.received
    assert decide(force=True, **off)[0].result == "hold"


def test_a_switch_that_is_off_loads_no_model(decide, home, monkeypatch):
    monkeypatch.setattr("sayso.decider.registry.Language", None)
    before = psutil.Process().children()
    assert decide(TASK_OUTCOME, backend="embedded", enabled=False)[0].result == "finished"
    assert set(psutil.Process().children()) <= set(before)


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        *(({"status": status}, "rejected") for status in (401, 403)),
        *(({"status": status}, f"http-{status}") for status in (400, 402, 422, 429, 500, 529)),
        ({"body": b"<html>"}, "malformed"),
        ({"body": b"\xff\xfe\xfd"}, "malformed"),
        ({"body": b"[]"}, "malformed"),
        ({"body": b"[" * 100_000}, "malformed"),
        ({"body": b" " * 2**21}, "malformed"),
        ({"headers": {"Content-Length": "99999"}}, "unreachable"),
        ({"answers": {}}, "malformed"),
        ({"answers": {wire.ONLY: {"type": "noul", "noul": 1}}}, "malformed"),
        ({"answers": choice("catastrophic")}, "malformed"),
        ({"answers": choice(["high"])}, "malformed"),
        ({"answers": choice(extra=0)}, "malformed"),
        ({"answers": choice(low=0.5)}, "malformed"),
        ({"answers": choice(low=-2.1, high=3)}, "malformed"),
        ({"answers": choice(high=float("nan"))}, "malformed"),
        ({"answers": choice(low=0, medium=0, high=True)}, "malformed"),
        ({"hangs": True}, "timeout"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_every_failure_gives_the_fallback(decide, server, fault, code):
    vars(server).update(fault)
    verdict, failure = decide()
    assert (verdict.result, verdict.probabilities, failure) == ("pass", None, code)
    assert len(server.received) == 1


def test_rounded_probabilities_are_accepted(decide, server):
    server.answers = choice(low=0.17, medium=0.17, high=0.67)
    assert decide()[0].result == "hold"


def test_a_server_that_is_down_gives_the_fallback(decide):
    verdict, failure = decide(urls={"typesafe": refusing_url()})
    assert (verdict.result, failure) == ("pass", "unreachable")


def test_with_no_key_nothing_is_sent_and_the_keyring_is_named(decide, server, monkeypatch):
    monkeypatch.delenv("TYPESAFE_API_KEY")
    verdict, failure = decide()
    assert (verdict.result, failure, server.received) == ("pass", "no-key", [])
    assert "no keyring" in verdict.reason


def test_unusable_certificate_settings_are_a_failure_like_any_other(server, home, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(home.folder / "missing.pem"))
    settings = ModelSettings(backend="typesafe", urls={"typesafe": "https://example.invalid"})
    with pytest.raises(BackendFailure, match="certificate"):
        asyncio.run(Decider(home.paths, lambda: settings).prepare(RISK_CHECK))  # Sends nothing.


def test_a_redirect_is_not_followed(decide, server):
    with closing(SystemOneServer()) as elsewhere:
        server.status, server.headers = 307, {"Location": f"{elsewhere.url}/v1/systemone"}
        assert decide()[1] == "http-307"
        assert not elsewhere.received


@pytest.mark.parametrize("status", [200, 400, 401, 422, 500])
def test_what_a_server_says_in_error_is_never_logged(decide, server, caplog, status):
    caplog.set_level(logging.DEBUG)
    server.status, server.body = status, b'{"detail": "echoed-state"}'
    verdict, _ = decide()
    assert caplog.text
    assert "echoed-state" not in caplog.text + verdict.reason
    assert "own-key" not in caplog.text + verdict.reason


def test_the_state_leaves_masked_and_clipped(decide, server):
    decide(state={"action": f"PASSWORD=hunter2 {'é' * 10**5} --token hunter2", "task": "\ud800"})
    assert b"hunter2" not in server.received[0].raw
    assert len(server.received[0].raw) < wire.MAX_STATE_BYTES + 1_000


@pytest.mark.parametrize("status", [422, 500])
def test_a_backend_that_keeps_failing_is_skipped(decide, server, status):
    server.status = status
    verdict, failure = decide(times=FAILURES_TO_TRIP + 2)
    assert (verdict.result, failure) == ("pass", "skipped")
    assert len(server.received) == FAILURES_TO_TRIP


@pytest.mark.parametrize(
    ("fault", "code"),
    [({"status": 500}, "http-500"), ({"hangs": True}, "timeout"), ({}, "no-key")],
)
def test_the_built_in_check_answers_for_a_backend_that_cannot(
    decide, server, monkeypatch, fault, code
):
    assert ModelSettings().built_in_fallback
    vars(server).update(fault)
    if code == "no-key":
        monkeypatch.delenv("TYPESAFE_API_KEY")
    verdict, failure = decide(built_in_fallback=True)
    assert (verdict.result, failure) == ("hold", code)
    assert decide(state={"action": "ls"}, built_in_fallback=True)[0].result == "pass"


def test_what_a_backend_saw_only_in_part_is_also_put_to_the_built_in_check(decide, server):
    server.favourite, filler = "low", f"echo {'a' * wire.MAX_STATE_BYTES}"
    assert decide(built_in_fallback=True)[0].result == "pass"
    state = {"action": f"{filler}; git push --force origin main; {filler}"}
    assert decide(state=state, built_in_fallback=True)[0].result == "hold"
    assert b"--force" not in server.received[-1].raw


def test_a_cold_local_model_is_loaded_in_the_background(home, server):
    settings = ModelSettings(backend="ollama", urls={"ollama": server.url}, built_in_fallback=False)
    case, server.hangs, server.favourite = case_for("riskCheck"), True, "high"

    async def run():
        changed = asyncio.Event()
        decider = Decider(home.paths, lambda: settings, on_change=changed.set)
        await asyncio.gather(*(decider.decide(RISK_CHECK, case) for _ in range(FAILURES_TO_TRIP)))
        assert "skipped" in (await decider.decide(RISK_CHECK, case)).reason
        changed.clear()
        server.stop_hanging()
        await asyncio.wait_for(changed.wait(), PATIENCE)
        verdict = await decider.decide(RISK_CHECK, case)
        await decider.close()
        return verdict

    assert asyncio.run(run()).result == "hold"
    assert [each.body["state"] for each in server.received].count(wire.KEY_CHECK_STATE) == 1


def test_the_built_in_check_is_waited_for_past_the_budget(decide, monkeypatch):
    monkeypatch.setattr(type(RISK_CHECK), "budget", 0)
    assert decide(backend="embedded")[0].result == "hold"
    assert decide(state={"action": "ls"}, backend="embedded")[0].probabilities["low"] > 0.5


def test_a_crash_of_the_built_in_check_holds_and_logs_no_state(decide, monkeypatch, caplog):
    monkeypatch.setitem(BuiltIn.jobs, "riskCheck", lambda state: {}[str(state)])
    verdict, _ = decide(backend="embedded", times=FAILURES_TO_TRIP + 1)
    assert (verdict.result, verdict.reason) == ("hold", "its check failed")
    assert "git push" not in caplog.text


def test_a_job_that_cannot_read_its_own_estimate_gives_the_fallback(decide, monkeypatch):
    monkeypatch.setattr(type(RISK_CHECK), "named", lambda *_: {}["missing"])
    verdict, failure = decide()
    assert (verdict.result, failure) == ("pass", "crashed")


def test_a_missing_model_gives_the_fallback(decide, home):
    verdict, failure = decide(TASK_OUTCOME, backend="embedded", model_folder=str(home.user))
    assert (verdict.result, failure) == ("finished", "model-missing")


def test_an_own_key_wins_and_each_credential_goes_to_its_own_address(decide, server, monkeypatch):
    monkeypatch.setenv("SAYSO_RELAY_TOKEN", "relay-token")
    with closing(SystemOneServer()) as relay:
        decide(relay_url=relay.url)
        monkeypatch.delenv("TYPESAFE_API_KEY")
        decide(relay_url=relay.url)
        assert decide()[1] == "no-key"
        assert decide(backend="openrouter", relay_url=relay.url)[1] == "no-key"
    assert [each.credential for each in server.received] == ["own-key"]
    assert [each.credential for each in relay.received] == ["relay-token"]


@pytest.mark.parametrize(
    ("backend", "credential"),
    [("openrouter", "or"), ("vercel", "ve"), ("ollama", None), ("llama.cpp", None)],
)
def test_a_preset_sends_its_own_key_and_model(decide, server, monkeypatch, backend, credential):
    monkeypatch.setenv("OPENROUTER_API_KEY", "or")
    monkeypatch.setenv("AI_GATEWAY_API_KEY", "ve")
    assert decide(backend=backend)[0].result == "hold"
    assert server.received[0].credential == credential
    assert server.received[0].body["model"] == PROVIDERS[backend].model


@pytest.mark.parametrize(
    ("backend", "url"),
    [
        ("typesafe", "https://api.typesafe.ai"),
        ("openrouter", "https://openrouter.ai/api"),
        ("vercel", "https://ai-gateway.vercel.sh/typesafe"),
        ("ollama", "http://localhost:11434"),
        ("llama.cpp", "http://127.0.0.1:8080"),
    ],
)
def test_a_preset_has_its_provider_s_address_as_the_manual_says(monkeypatch, backend, url):
    monkeypatch.delenv("TYPESAFE_BASE_URL", raising=False)
    found = destinations(ModelSettings(), backend)["key"]
    assert found.url == url
    row = f"| `{backend}` | `{url}` | `{found.model}` |"
    assert row in (ROOT / "docs" / "decision-model.md").read_text()


@pytest.mark.parametrize(
    "url",
    [
        "http://example.invalid",
        "http://localhost.example.invalid",
        "http://127.0.0.1@example.invalid",
        "https://ann:pw@example.invalid",
        "ftp://127.0.0.1",
        "example.invalid",
    ],
)
@pytest.mark.parametrize("slot", ["key", "relay"])
def test_an_address_is_https_or_loopback(url, slot):
    given = {"urls": {"typesafe": url}} if slot == "key" else {"relay_url": url}
    with pytest.raises(InvalidInput, match="address"):
        destinations(ModelSettings(**given), "typesafe")
