"""The person's side of wakes, for the window and the command line."""

from sayso.client.connection import Connection, segment
from sayso.core.wakes import Handover, TaskContext, Wake


class WakesClient:
    def __init__(self, hub: Connection) -> None:
        self._hub = hub

    async def wakes(self, *, ended_too: bool = False) -> list[Wake]:
        response = await self._hub.send("GET", "/v1/wakes", params={"all": int(ended_too)})
        return [Wake.model_validate(each) for each in response.json()]

    async def context(self, wake: Wake) -> TaskContext:
        path = f"/v1/tasks/{segment(wake.task)}"
        response = await self._hub.send("GET", path, params={"person": wake.person})
        return TaskContext.model_validate(response.json())

    async def run_now(self, wake_id: str) -> Wake:
        response = await self._hub.send("POST", f"/v1/wakes/{segment(wake_id)}/run")
        return Wake.model_validate(response.json())

    async def cancel(self, wake_id: str) -> Wake:
        response = await self._hub.send("POST", f"/v1/wakes/{segment(wake_id)}/cancel")
        return Wake.model_validate(response.json())

    async def give(self, task: str, handover: Handover) -> TaskContext:
        path = f"/v1/tasks/{segment(task)}/give"
        response = await self._hub.send("POST", path, json=handover.to_json())
        return TaskContext.model_validate(response.json())
