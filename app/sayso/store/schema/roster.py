"""Live runs, the person's Stops, messages to bots, and rooms."""

import sqlalchemy as sa

from sayso.store.schema.base import Json, Serial, UtcTime, metadata

# The records of runs.
presences = sa.Table(
    "presences",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("run", sa.Text, primary_key=True),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("phase", sa.Text, nullable=False, index=True),
    sa.Column("heard_at", UtcTime, nullable=False),
    sa.Column("content", Json, nullable=False),
)

# Apart from the records, since a Stop holds for a run that Sayso has forgotten, too.
stops = sa.Table(
    "stops",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("run", sa.Text, primary_key=True),
    sa.Column("created_at", UtcTime, nullable=False),
)

messages = sa.Table(
    "messages",
    metadata,
    sa.Column("seq", Serial, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("run", sa.Text, index=True),
    # It was addressed to the bot, so another of its runs may take it once this one rests.
    sa.Column("is_for_any_run", sa.Boolean, nullable=False),
    sa.Column("slot", sa.Text, unique=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("from_bot", sa.Text),
    sa.Column("room", sa.Text),
    sa.Column("handling", sa.Text, nullable=False),
    sa.Column("probability", sa.Float),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("delivered_at", UtcTime, index=True),
)

rooms = sa.Table(
    "rooms",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("content", Json, nullable=False),
)

posts = sa.Table(
    "posts",
    metadata,
    sa.Column("seq", Serial, primary_key=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("room", sa.Text, nullable=False, index=True),
    sa.Column("slot", sa.Text, unique=True),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("content", Json, nullable=False),
)
