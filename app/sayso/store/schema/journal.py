"""The records of every change and of every verdict."""

import sqlalchemy as sa

from sayso.store.schema.base import Json, Serial, UtcTime, metadata

events = sa.Table(
    "events",
    metadata,
    sa.Column("seq", Serial, primary_key=True),
    sa.Column("at", UtcTime, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("person", sa.Text, nullable=False),
)

audit = sa.Table(
    "audit",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("at", UtcTime, nullable=False),
    sa.Column("actor", sa.Text, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False, index=True),
    sa.Column("detail", Json, nullable=False),
)

decisions = sa.Table(
    "decisions",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("at", UtcTime, nullable=False, index=True),
    sa.Column("job", sa.Text, nullable=False),
    sa.Column("backend", sa.Text, nullable=False),
    sa.Column("result", sa.Text, nullable=False),
    sa.Column("probability", sa.Float),
    sa.Column("latency_ms", sa.Float, nullable=False),
    sa.Column("failure", sa.Text),
    sa.Column("state_hash", sa.Text, nullable=False),
)
