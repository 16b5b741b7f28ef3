"""Bots and their runs."""

import sqlalchemy as sa

from sayso.store.schema.base import Json, UtcTime, metadata

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("task", sa.Text),
    sa.Column("task_name", sa.Text, index=True),
    sa.Column("team", sa.Text),
    sa.Column("waiting_until", UtcTime),
    sa.Column("status", sa.Text, nullable=False, index=True),
    sa.Column("outcome", Json),
    sa.Column("leased_until", UtcTime, index=True),
    sa.Column("updated_at", UtcTime, nullable=False),
)

# Text on its way to an idle hook, which may be connected to another process of the hub.
rousings = sa.Table(
    "rousings",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("run", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("expires_at", UtcTime, nullable=False),
)

bots = sa.Table(
    "bots",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("seen_at", UtcTime, nullable=False),
)
