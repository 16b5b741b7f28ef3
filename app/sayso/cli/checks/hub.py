"""Whether a hub answers and takes this machine's token, and what it knows."""

import asyncio
import os
from contextlib import suppress
from dataclasses import dataclass

from sayso.cli.checks.finding import Finding, fault, ok
from sayso.cli.probe import probe_hub
from sayso.client.approver import Approver
from sayso.client.approver.roster import agents_heard
from sayso.client.connection import Connection
from sayso.core.agents import Heard
from sayso.core.errors import Forbidden, InvalidInput, SaysoError, Unauthorized
from sayso.core.verdicts import ModelStatus

_TOKEN_CURE = "unset SAYSO_TOKEN, or put a token from `sayso token create` in it"


@dataclass(frozen=True)
class HubReport:
    finding: Finding
    heard: list[Heard] | None = None
    model: ModelStatus | None = None  # A hub tells only a person.


def ask_hub(keyring_token: str | None) -> HubReport:
    hub = probe_hub()
    if hub.trouble:
        return HubReport(fault("Hub", hub.trouble, cure="until then it can ask you nothing"))
    if not hub.is_running and os.environ.get("SAYSO_URL"):
        cure = "start it, or correct or unset SAYSO_URL"
        return HubReport(fault("Hub", "none answers at SAYSO_URL", cure=cure))
    if not hub.is_running:
        return HubReport(fault("Hub", "none answers", cure="start one with `sayso`"))
    try:
        heard, model = asyncio.run(_ask(keyring_token))
    except (Unauthorized, Forbidden, InvalidInput) as error:
        return HubReport(fault("Hub", str(error), cure=_TOKEN_CURE))
    except SaysoError as error:
        return HubReport(fault("Hub", str(error), cure="restart it; its log says more"))
    return HubReport(ok("Hub", f"answers at {hub.url}"), heard, model)


async def _ask(keyring_token: str | None) -> tuple[list[Heard], ModelStatus | None]:
    async with Approver(hub := Connection()) as approver:
        heard = await agents_heard(hub)  # With the token that a hook would use.
        if hub.is_local:
            hub.token = hub.token or keyring_token
        with suppress(Unauthorized, Forbidden):
            return heard, await approver.model_status()
        return heard, None
