"""What people were shown, what went out to phones, and what came back."""

import sqlalchemy as sa

from sayso.store.schema.base import UtcTime, metadata

# What a terminal or the tray put before a person. Rows go when their request has ended.
showings = sa.Table(
    "showings",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("request_id", sa.Text, primary_key=True),
    sa.Column("counts_from", UtcTime, nullable=False),
)

pauses = sa.Table(
    "pauses",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("ends_at", UtcTime),
)

pairings = sa.Table(
    "pairings",
    metadata,
    sa.Column("channel", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("account", sa.Text, nullable=False),
    sa.Column("token_hash", sa.Text, nullable=False),
    sa.Column("code_hash", sa.Text, nullable=False),
    sa.Column("invited_until", UtcTime, nullable=False),
    sa.Column("peer", sa.Text),  # Who sent the code back.
    sa.Column("sending_trouble", sa.Text),
    sa.Column("listening_trouble", sa.Text),
)

deliveries = sa.Table(
    "deliveries",
    metadata,
    sa.Column("pairing_id", sa.Text, primary_key=True),
    sa.Column("request_id", sa.Text, primary_key=True),
    sa.Column("is_whole", sa.Boolean, nullable=False),
    # By the clock of the channel's server, which also dates the replies.
    sa.Column("delivered_at", UtcTime, nullable=False),
    sa.Column("alerts", sa.Integer, nullable=False),
    sa.Column("remind_at", UtcTime, nullable=False),
)

# The messages that were dealt with. The latest is the offset from which reading goes on.
receipts = sa.Table(
    "receipts",
    metadata,
    sa.Column("account", sa.Text, primary_key=True),
    sa.Column("message_id", sa.Text, primary_key=True),
    sa.Column("read_at", UtcTime, nullable=False, index=True),
)

# At most one row: the hub process that runs the channels.
channel_lease = sa.Table(
    "channel_lease",
    metadata,
    sa.Column("holder", sa.Text, primary_key=True),
    sa.Column("host", sa.Text, nullable=False),
    sa.Column("pid", sa.Integer, nullable=False),
    sa.Column("leased_until", UtcTime, nullable=False),
)
