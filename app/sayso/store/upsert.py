"""Insert-or-update in portable SQL, which is safe because writers take turns."""

from collections.abc import Mapping

import sqlalchemy as sa


def upsert(
    db: sa.Connection, table: sa.Table, key: Mapping[str, object], values: Mapping[str, object]
) -> None:
    matches = (table.c[name] == value for name, value in key.items())
    if not db.execute(sa.update(table).where(*matches), dict(values)).rowcount:
        db.execute(sa.insert(table), {**key, **values})
