"""Asking the hub which coding agents it has heard from."""

from sayso.client.connection import Connection
from sayso.core.agents import Heard


async def agents_heard(hub: Connection) -> list[Heard]:
    return [Heard.model_validate(each) for each in (await hub.send("GET", "/v1/agents")).json()]
