"""`sayso status` and `sayso doctor`."""

import json
from contextlib import closing

import pytest

from sayso.agents import AGENTS, self_test
from sayso.decider.language import ENCODER, LanguageModel
from tests.support.systemone import SystemOneServer, refusing_url


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


def test_status_exits_0_only_when_a_hub_answers(hub, sayso, monkeypatch):
    done = sayso("status", "--json")
    assert (done.returncode, json.loads(done.stdout)) == (0, {"running": True, "url": hub.url})
    for url in (refusing_url(), "http://[bad"):
        monkeypatch.setenv("SAYSO_URL", url)
        assert sayso("status").returncode == 4


def test_doctor_passes_a_working_hub_with_notes(hub, sayso):
    done = sayso("doctor")
    assert done.returncode == 0
    assert "note   Keyring: this machine has no keyring" in done.stdout
    assert "note   Notifications: there is no display" in done.stdout


def test_doctor_names_each_fault_and_its_cure(home, sayso):
    assert sayso("connect", "claude-code").returncode == 2  # Nobody is there to confirm.
    assert sayso("connect", "claude-code", "--yes").returncode == 0
    assert "note   Claude Code: set up" in sayso("doctor").stdout
    (home.user / ".claude.json").write_text("{}")
    home.paths.settings.write_text("[general]\nsounds = 3\n")
    done = sayso("doctor")
    assert done.returncode == 1
    settings, hub, agent = (line for line in done.stdout.splitlines() if line.startswith("fault"))
    assert "start one" in hub
    assert "general.sounds" in settings
    assert "sayso connect claude-code" in agent


def line_of(done, part):
    [line] = (line for line in done.stdout.splitlines() if line[7:].startswith(f"{part}:"))
    return line


@pytest.mark.parametrize("agent", AGENTS.values(), ids=list(AGENTS))
def test_doctor_proves_each_agent_s_guard_and_leaves_nothing_behind(hub, sayso, agent):
    assert sayso("connect", agent.name, "--yes").returncode == 0
    assert line_of(sayso("doctor"), f"{agent.title}'s guard").startswith("ok")
    hub.settle()
    for path in ("requests?all=1", "history", "agents", "bots"):
        assert hub.person.get(f"/v1/{path}").json() == []


def test_doctor_finds_a_hook_that_is_set_up_and_guards_nothing(hub, home, sayso):
    sayso("connect", "claude-code", "--yes")
    home.switch("riskCheck", False)
    assert "lets a force push run" in line_of(sayso("doctor"), "Claude Code's guard")
    home.switch("riskCheck", True)
    home.set("general.when_unchecked", "deny")  # Its denial proves no check.
    home.paths.address.unlink()
    assert self_test.failure(AGENTS["claude-code"]) == "its hook gets no answer from the hub"
    assert not home.paths.unchecked_calls.exists()
    (home.paths.programs / "sayso-hook").unlink()
    assert "its hook fails" in self_test.failure(AGENTS["claude-code"])


def test_doctor_names_a_persons_token_as_why_a_hook_gets_no_answer(hub, sayso, person):
    sayso("connect", "claude-code", "--yes")
    assert "SAYSO_TOKEN holds a person's" in line_of(person("doctor"), "Claude Code's guard")


def test_doctor_tells_a_wrong_address_from_a_wrong_token(hub, sayso, monkeypatch):
    monkeypatch.setenv("SAYSO_URL", hub.url)
    assert "SAYSO_TOKEN" in line_of(sayso("doctor", token="wrong"), "Hub")
    done = sayso("doctor", token=hub.approver_token)
    assert (done.returncode, line_of(done, "Model")[:2]) == (0, "ok")
    monkeypatch.setenv("SAYSO_URL", refusing_url())
    assert "unset SAYSO_URL" in line_of(sayso("doctor"), "Hub")


def test_doctor_loads_the_embedded_model_or_says_how_to_get_it(home, sayso, monkeypatch):
    home.switch("taskOutcome", True)
    LanguageModel(None, home.paths.models).fetch(lambda done, total: None)
    assert line_of(sayso("doctor"), "Model") == f"ok     Model: embedded; {ENCODER.name} loads"

    monkeypatch.delenv("HF_HUB_CACHE")
    assert "is not here yet; `sayso` fetches it" in line_of(sayso("doctor"), "Model")
    home.set("decision_model.model_folder", str(home.user))
    assert "does not hold" in line_of(sayso("doctor"), "Model")
    for name in ("tokenizer.json", "model_quantized.onnx"):
        (home.user / name).write_text("damaged")
    said = line_of(sayso("doctor"), "Model")
    assert said.startswith("fault")
    assert f"delete {ENCODER.name} from {home.user}" in said


def test_doctor_tries_the_key_of_a_hosted_model(home, sayso, monkeypatch):
    with closing(SystemOneServer()) as server:
        server.key = "the-right-key"
        home.set("decision_model.backend", "typesafe")
        home.set("decision_model.urls.typesafe", server.url)
        assert "has no key" in line_of(sayso("doctor"), "Model")
        monkeypatch.setenv("TYPESAFE_API_KEY", "the-wrong-key")
        done = sayso("doctor")
        assert "check its key" in line_of(done, "Model")
        assert "the-wrong-key" not in done.stdout
        monkeypatch.setenv("TYPESAFE_API_KEY", server.key)
        assert line_of(sayso("doctor"), "Model") == "ok     Model: typesafe answers"


def test_doctor_notices_a_model_that_is_off_or_misspelt(home, sayso):
    home.switch("riskChek", True)
    assert "fault  Model: the settings name a job 'riskChek'" in sayso("doctor").stdout
    home.set("decision_model.enabled", False)
    assert "note   Model: off, so no risky call is held; switch it on" in sayso("doctor").stdout
