"""When each coding agent's hook was last heard from."""

import sqlalchemy as sa

from sayso.store.schema.base import UtcTime, metadata

agents_heard = sa.Table(
    "agents_heard",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("agent", sa.Text, primary_key=True),
    sa.Column("machine", sa.Text, primary_key=True),  # Empty for the hub's own.
    sa.Column("at", UtcTime, nullable=False),
)
