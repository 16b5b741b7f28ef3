"""What all tables share."""

from datetime import UTC, datetime

import sqlalchemy as sa


class UtcTime(sa.TypeDecorator[datetime]):
    """Stored without an offset, which not every database would keep."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")
Json = sa.JSON(none_as_null=True)

metadata = sa.MetaData()


def owner_index(table: str, owner: str, order: str) -> sa.Index:
    """Finds one person's or team's rows in order, and exists only on PostgreSQL.

    SQLite keeps no statistics, so it would also choose it where one person owns every row. The
    migration leaves rows with no team out; saying so here would load PostgreSQL's dialect.
    """
    return sa.Index(f"ix_{table}_{owner}_{order}", owner, order).ddl_if(dialect="postgresql")
