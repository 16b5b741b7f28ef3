"""Remembered rules, and queued actions."""

import sqlalchemy as sa

from sayso.store.schema.base import Json, Serial, UtcTime, metadata

rules = sa.Table(
    "rules",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("effect", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("is_prefix", sa.Boolean, nullable=False),
    sa.Column("false_alarm", sa.Boolean, nullable=False),
    sa.Column("scope", sa.Text, nullable=False),
    sa.Column("within", sa.Text, nullable=False),
    sa.Column("made_by", sa.Text, nullable=False),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("expires_at", UtcTime),
    # The row stays, so that the audit's word on a call still names something.
    sa.Column("revoked_at", UtcTime),
    sa.Column("uses", sa.BigInteger, nullable=False),
    sa.Column("used_at", UtcTime),
    sa.Index("ix_rules_in_force", "person", "revoked_at"),
)

actions = sa.Table(
    "actions",
    metadata,
    sa.Column("seq", Serial, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("project", sa.Text),
    sa.Column("slot", sa.Text, unique=True),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("description", sa.Text, nullable=False),
    sa.Column("permission", sa.Text, nullable=False),
    sa.Column("tier", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("request", sa.Text, sa.ForeignKey("requests.id"), unique=True),
    sa.Column("decided_by", sa.Text),
    sa.Column("note", sa.Text, nullable=False),
    sa.Column("claim", sa.Text, index=True),
    sa.Column("leased_until", UtcTime, index=True),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("updated_at", UtcTime, nullable=False),
    sa.Column("payload", Json),
    sa.Column("result", Json),
    sa.Index("ix_actions_of_bot", "person", "bot", "status"),
)
