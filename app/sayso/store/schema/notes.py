"""Notes for recall."""

import sqlalchemy as sa

from sayso.store.schema.base import UtcTime, metadata

notes = sa.Table(
    "notes",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("seq", sa.BigInteger, nullable=False, unique=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("project", sa.Text, nullable=False),
    sa.Column("bot", sa.Text, nullable=False),
    # A hash of person, project and text, so that a note saved twice is kept once.
    sa.Column("slot", sa.Text, nullable=False, unique=True),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("words", sa.Text, nullable=False),
    sa.Index("ix_notes_project", "project", "person", "seq"),
)

# Answers that stay in History, but that the person wants recalled no more.
forgotten_answers = sa.Table(
    "forgotten_answers",
    metadata,
    sa.Column("request_id", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, nullable=False),
)
