"""Who may call, and who is in which team."""

import sqlalchemy as sa

from sayso.store.schema.base import UtcTime, metadata

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("hash", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("role", sa.Text, nullable=False),
    # Names a token that Sayso makes for itself, which the next one of that name replaces.
    sa.Column("slot", sa.Text, unique=True),
    sa.Column("run", sa.Text, index=True),
    sa.Column("bot", sa.Text),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("expires_at", UtcTime),
    # A revoked token is kept, so that a hub which finds it in its home does not adopt it anew.
    sa.Column("revoked_at", UtcTime),
)

# A team exists for as long as it has a member.
memberships = sa.Table(
    "memberships",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("team", sa.Text, primary_key=True),
    sa.Column("is_maintainer", sa.Boolean, nullable=False),
)
