"""Kept copies, and putting them back."""

from sayso.client.connection import Connection, segment
from sayso.core.copies import Copy, UndoOrder, UndoPlan, UndoResult

_DISK_SECONDS = 600  # Both read every file of the copy.


class CopiesClient:
    def __init__(self, hub: Connection) -> None:
        self._hub = hub

    async def copies(self) -> list[Copy]:
        """The kept copies, newest first."""
        response = await self._hub.send("GET", "/v1/copies")
        return [Copy.model_validate(each) for each in response.json()]

    async def plan(self, copy_id: str) -> UndoPlan:
        path = f"/v1/copies/{segment(copy_id)}/undo"
        response = await self._hub.send("GET", path, timeout=_DISK_SECONDS)
        return UndoPlan.model_validate(response.json())

    async def restore(self, plan: UndoPlan) -> UndoResult:
        """Carry out the plan. Raises Conflict if it is out of date."""
        path, order = f"/v1/copies/{plan.kept.id}/undo", UndoOrder(digest=plan.digest)
        response = await self._hub.send("POST", path, json=order.to_json(), timeout=_DISK_SECONDS)
        return UndoResult.model_validate(response.json())
