"""What `sayso doctor` checks."""

import os
from collections.abc import Iterator

from sayso.agents import self_test
from sayso.agents.agent import Agent
from sayso.agents.connection_status import State, statuses
from sayso.cli.checks.desktop import tray_and_notifications
from sayso.cli.checks.finding import Finding, Health, fault, note, ok
from sayso.cli.checks.hub import HubReport, ask_hub
from sayso.cli.checks.model import model
from sayso.core.errors import SaysoError
from sayso.core.settings import ModelSettings
from sayso.decider.decider import is_on
from sayso.decider.jobs import RISK_CHECK
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile
from sayso.system.vault import APPROVER_TOKEN, Vault

__all__ = ["Health", "findings"]

_KEYRING_SECONDS = 5
_KEYRING_CURE = (
    "the tray works without it, but keys cannot be saved, and `sayso answer` needs a token from "
    "`sayso token create` in SAYSO_TOKEN; on Linux, start GNOME Keyring, KWallet or KeePassXC"
)
_AGENT_HEALTH = {State.CONNECTED: Health.OK, State.FAULTY: Health.FAULT}


def findings(paths: Paths) -> Iterator[Finding]:
    file = SettingsFile(paths.settings)
    yield _settings(file)
    yield from tray_and_notifications(file.current.general)
    token, keyring = _keyring(paths)
    yield keyring
    hub = ask_hub(token)
    yield hub.finding
    yield model(paths, file.current.decision_model, hub.model)
    for each in statuses(paths, hub.heard):
        yield Finding(each.agent.title, _AGENT_HEALTH.get(each.state, Health.NOTE), each.text)
        if hub.heard is not None and each.state in (State.CONNECTED, State.UNHEARD):
            yield _guard(each.agent, file.current.decision_model, hub)


def _guard(agent: Agent, settings: ModelSettings, hub: HubReport) -> Finding:
    part = f"{agent.title}'s guard"
    if (failure := self_test.failure(agent)) is None:
        return ok(part, "a force push sent through its hook was held")
    if os.environ.get("SAYSO_TOKEN") and hub.model:
        cure = "SAYSO_TOKEN holds a person's token; unset it here, and wherever you start an agent"
        return note(part, failure, cure=cure)
    if not is_on(RISK_CHECK, settings):
        return note(part, failure, cure="switch the risk check on in Settings → Decision model")
    return fault(part, failure, cure=f"run `sayso connect {agent.name}`, and restart Sayso")


def _settings(file: SettingsFile) -> Finding:
    if file.problem:
        return fault("Settings", file.problem, cure=f"mend or delete {file.path}")
    return ok("Settings", str(file.path))


def _keyring(paths: Paths) -> tuple[str | None, Finding]:
    """The approver token too, so that a locked keyring is asked only once."""
    try:
        token = Vault(paths, timeout=_KEYRING_SECONDS).get(APPROVER_TOKEN)
    except SaysoError as error:
        return None, note("Keyring", str(error), cure=_KEYRING_CURE)
    return token, ok("Keyring", "answers")
