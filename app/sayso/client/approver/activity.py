"""Reading and exporting Activity."""

import io
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime
from pathlib import Path
from typing import TextIO

from sayso.client.connection import Connection
from sayso.client.export import Format, Table, format_of, save_text
from sayso.core.activity import Activity, ActivityFilter, ActivityPage, ActivitySummary


class ActivityClient:
    def __init__(self, hub: Connection) -> None:
        self._hub = hub

    async def page(self, wanted: ActivityFilter) -> ActivityPage:
        given = wanted.to_json() | {"kinds": ",".join(wanted.kinds)}
        params = {name: value for name, value in given.items() if value}
        response = await self._hub.send("GET", "/v1/activity", params=params)
        return ActivityPage.model_validate(response.json())

    async def newest(self, wanted: ActivityFilter, count: int) -> list[Activity]:
        found: list[Activity] = []
        async with aclosing(self.rows(wanted)) as rows:
            while len(found) < count and (row := await anext(rows, None)):
                found.append(row)
        return found

    async def rows(self, wanted: ActivityFilter) -> AsyncGenerator[Activity, None]:
        """Every match, newest first."""
        while True:
            page = await self.page(wanted)
            for row in page.rows:
                yield row
            if page.next is None:
                return
            wanted = wanted.model_copy(update={"before": page.next})

    async def summary(self, since: datetime) -> ActivitySummary:
        params = {"since": since.isoformat()}
        response = await self._hub.send("GET", "/v1/activity/summary", params=params)
        return ActivitySummary.model_validate(response.json())

    async def export(self, wanted: ActivityFilter, form: Format, file: TextIO) -> int:
        """Write every match, and return how many there were."""
        table = Table(file, form, tuple(Activity.model_fields))
        async for row in self.rows(wanted):
            table.add(row, {name: value or "" for name, value in row.to_json().items()})
        return table.count

    async def save(self, wanted: ActivityFilter, path: Path, form: Format | None = None) -> int:
        """Export to a file, whose name chooses the format unless that is given."""
        count = await self.export(wanted, form or format_of(path), text := io.StringIO(newline=""))
        save_text(path, text.getvalue())
        return count
