"""What `sayso doctor` checks."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from sayso.agents import AGENTS
from sayso.agents.agent import Agent
from sayso.agents.installing import Installation
from sayso.cli.probe import probe_hub
from sayso.core.errors import SaysoError
from sayso.system.display import why_no_display
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile
from sayso.system.vault import APPROVER_TOKEN, Vault


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"  # Sayso works, with less.
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    part: str
    health: Health
    text: str


def findings(paths: Paths) -> Iterator[Finding]:
    yield Finding("Hub", *_hub())
    yield Finding("Settings", *_settings(paths))
    yield Finding("Keyring", *_keyring(paths))
    yield Finding("Notifications", *_notifications())
    for agent in AGENTS.values():
        try:
            yield Finding(agent.title, *_agent(agent, paths))
        except SaysoError as error:
            yield Finding(agent.title, Health.FAULT, str(error))


def _hub() -> tuple[Health, str]:
    url, answers = probe_hub()
    if answers:
        return Health.OK, f"answers at {url}"
    return Health.FAULT, "none answers; start one with `sayso`"


def _settings(paths: Paths) -> tuple[Health, str]:
    if problem := SettingsFile(paths.settings).problem:
        return Health.FAULT, problem
    return Health.OK, str(paths.settings)


def _keyring(paths: Paths) -> tuple[Health, str]:
    try:
        Vault(paths, patience=5).get(APPROVER_TOKEN)
    except SaysoError as error:
        cure = "`sayso answer` needs a token from `sayso token create` in SAYSO_TOKEN"
        return Health.NOTE, f"{error}; the tray works, but {cure}"
    return Health.OK, "answers"


def _notifications() -> tuple[Health, str]:
    if why := why_no_display():
        return Health.NOTE, f"{why.lower()}; `sayso` takes answers in its terminal"

    from sayso.desktop.alerts.native import can_notify

    if can_notify():
        return Health.OK, "the system shows them"
    return Health.NOTE, "the system shows none, so Sayso uses its own cards; see Settings"


def _agent(agent: Agent, paths: Paths) -> tuple[Health, str]:
    cure = f"run `sayso connect {agent.name}`"
    if not agent.is_installed():
        found = shutil.which(agent.program)
        return Health.NOTE, f"not set up; {cure}" if found else "not found on this machine"
    if obstacle := agent.obstacle():
        return Health.FAULT, obstacle
    if agent.connect(Installation.here(paths)):
        return Health.FAULT, f"Sayso's entries are incomplete or out of date; {cure}"
    return Health.OK, "set up"
