"""Insert-or-update in portable SQL, which is safe because writers take turns."""

from collections.abc import Mapping
from functools import cache

import sqlalchemy as sa


def upsert(
    db: sa.Connection, table: sa.Table, key: Mapping[str, object], values: Mapping[str, object]
) -> None:
    """No part of `key` may be None."""
    update, insert = _statements(table, *key)
    wanted = {f"key_{name}": value for name, value in key.items()}
    if not db.execute(update, {**wanted, **values}).rowcount:
        db.execute(insert, {**key, **values})


@cache
def _statements(table: sa.Table, *key: str) -> tuple[sa.Update, sa.Insert]:
    matches = (table.c[name] == sa.bindparam(f"key_{name}") for name in key)
    return sa.update(table).where(*matches), sa.insert(table)
