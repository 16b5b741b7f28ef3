"""The tool calls that were decided with no question."""

import sqlalchemy as sa

from sayso.store.schema.base import Serial, UtcTime, metadata, owner_index

calls = sa.Table(
    "calls",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("at", UtcTime, nullable=False, index=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("run", sa.Text),
    sa.Column("project", sa.Text),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("copy_id", sa.Text),
    # 0 if a request or another row counts the call, and more for a stretch that ran unchecked.
    sa.Column("call_count", sa.Integer, nullable=False),
    sa.Column("words", sa.Text, nullable=False),
    sa.Index("ix_calls_of_kind", "kind", "at"),
    owner_index("calls", "person", "at"),
)
