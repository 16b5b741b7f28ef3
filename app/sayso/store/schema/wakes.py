"""Tasks and their wakes."""

import sqlalchemy as sa

from sayso.store.schema.base import UtcTime, metadata

tasks = sa.Table(
    "tasks",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("max_attempts", sa.Integer),
    sa.Column("deadline", UtcTime),
    sa.Column("finished_at", UtcTime),
)

wakes = sa.Table(
    "wakes",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("task", sa.Text, nullable=False, index=True),
    sa.Column("at", UtcTime, nullable=False),
    sa.Column("notes", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False, index=True),
    sa.Column("remark", sa.Text, nullable=False),
    sa.Column("attempt", sa.Integer, nullable=False),
    sa.Column("max_attempts", sa.Integer),
    sa.Column("deadline", UtcTime),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("ended_at", UtcTime, index=True),
    # The retry receipt: which call set it, and what that call said.
    sa.Column("slot", sa.Text, unique=True),
    sa.Column("digest", sa.Text),
    # Its delivery.
    sa.Column("run", sa.Text),
    sa.Column("offered_at", UtcTime),
    sa.Column("claim", sa.Text, unique=True),
    sa.Column("claims", sa.Integer, nullable=False),
    sa.Column("courier", sa.Text),  # The delivery method of the latest claim.
    sa.Column("leased_until", UtcTime),
)
