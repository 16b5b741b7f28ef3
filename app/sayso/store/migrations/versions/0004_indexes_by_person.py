"""Indexes that find one person's or one team's History among everyone's."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    if op.get_context().dialect.name != "postgresql":
        return
    for table, owner, order in (
        ("requests", "person", "seq"),
        ("requests", "person", "created_at"),
        ("requests", "team", "seq"),
        ("requests", "team", "created_at"),
        ("notices", "person", "seq"),
        ("notices", "person", "created_at"),
        ("calls", "person", "at"),
    ):
        only = sa.text("team IS NOT NULL") if owner == "team" else None
        op.create_index(f"ix_{table}_{owner}_{order}", table, [owner, order], postgresql_where=only)
