"""A person's rules, the figures that suggest new ones, and their bots' queued actions."""

import time

from sayso.client.connection import Connection, segment
from sayso.core.insight import Insight
from sayso.core.permits.queue import QueuedAction
from sayso.core.permits.rules import NewRule, Rule, RuleUse


class RulesClient:
    def __init__(self, hub: Connection) -> None:
        self._hub = hub

    async def rules(self) -> list[Rule]:
        response = await self._hub.send("GET", "/v1/rules")
        return [Rule.model_validate(each) for each in response.json()]

    async def add(self, new: NewRule) -> Rule:
        response = await self._hub.send("POST", "/v1/rules", json=new.to_json())
        return Rule.model_validate(response.json())

    async def edit(self, rule_id: str, new: NewRule) -> Rule:
        response = await self._hub.send("PUT", f"/v1/rules/{segment(rule_id)}", json=new.to_json())
        return Rule.model_validate(response.json())

    async def uses(self, rule_id: str) -> list[RuleUse]:
        response = await self._hub.send("GET", f"/v1/rules/{segment(rule_id)}/uses")
        return [RuleUse.model_validate(each) for each in response.json()]

    async def revoke(self, rule_id: str) -> Rule:
        response = await self._hub.send("DELETE", f"/v1/rules/{segment(rule_id)}")
        return Rule.model_validate(response.json())

    async def insight(self) -> Insight:
        response = await self._hub.send("GET", "/v1/insight", params={"zone": time.strftime("%z")})
        return Insight.model_validate(response.json())

    async def actions(self) -> list[QueuedAction]:
        response = await self._hub.send("GET", "/v1/actions")
        return [QueuedAction.model_validate(each) for each in response.json()]
