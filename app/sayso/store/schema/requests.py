"""Requests, their evidence, and notices."""

import sqlalchemy as sa

from sayso.store.schema.base import Json, UtcTime, metadata, owner_index

requests = sa.Table(
    "requests",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("seq", sa.BigInteger, nullable=False, unique=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("run", sa.Text, index=True),
    sa.Column("team", sa.Text),
    sa.Column("to_team", sa.Boolean, nullable=False, default=False),
    sa.Column("project", sa.Text, index=True),
    sa.Column("key", sa.Text),
    # A hash of person, run and key: one column, since NULLs are never equal in a constraint.
    sa.Column("slot", sa.Text, unique=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("public_key", sa.Text),
    sa.Column("created_at", UtcTime, nullable=False, index=True),
    sa.Column("expires_at", UtcTime, nullable=False),
    sa.Column("ended_at", UtcTime),
    sa.Column("remark", sa.Text),
    sa.Column("execution", sa.Text),
    # Its permission key, if a rule could be made of it.
    sa.Column("rule_key", sa.Text),
    # The tool call for which an agent's hook waits on it.
    sa.Column("call_id", sa.Text),
    sa.Column("call_fingerprint", sa.Text),
    sa.Column("subagent", sa.Text),
    sa.Column("leased_until", UtcTime, index=True),
    # What History lists and searches, so that it need not read the content.
    sa.Column("gist", sa.Text, nullable=False),
    sa.Column("outcome", sa.Text, nullable=False),
    sa.Column("words", sa.Text, nullable=False),
    sa.Column("answers", Json, nullable=False),
    sa.Column("decision", Json),
    sa.Column("content", Json, nullable=False),
    sa.Index("ix_requests_due", "status", "expires_at"),
    sa.Index("ix_requests_of_bot", "status", "bot"),
    owner_index("requests", "person", "seq"),
    owner_index("requests", "person", "created_at"),
    owner_index("requests", "team", "seq"),
    owner_index("requests", "team", "created_at"),
)

notices = sa.Table(
    "notices",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("seq", sa.BigInteger, nullable=False, unique=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("run", sa.Text),
    sa.Column("key", sa.Text),
    sa.Column("slot", sa.Text, unique=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("loudness", sa.Text, nullable=False),
    sa.Column("created_at", UtcTime, nullable=False, index=True),
    sa.Column("opened_at", UtcTime),
    sa.Column("gist", sa.Text, nullable=False),
    sa.Column("words", sa.Text, nullable=False),
    sa.Column("outcome", Json),
    sa.Column("steps", Json, nullable=False),
    sa.Column("task", sa.Text),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("read_at", UtcTime),
    sa.Column("question", sa.Text),
    sa.Index("ix_notices_in_run", "person", "run"),
    sa.Index("ix_notices_waiting", "kind", "opened_at"),
    owner_index("notices", "person", "seq"),
    owner_index("notices", "person", "created_at"),
)

files = sa.Table(
    "files",
    metadata,
    sa.Column("sha256", sa.Text, primary_key=True),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("stored_at", UtcTime, nullable=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# Who has shown that they hold a file. Knowing its hash must not be enough to get at it.
uploads = sa.Table(
    "uploads",
    metadata,
    sa.Column("sha256", sa.Text, sa.ForeignKey("files.sha256"), primary_key=True),
    sa.Column("person", sa.Text, primary_key=True),
)

request_files = sa.Table(
    "request_files",
    metadata,
    sa.Column("request_id", sa.Text, sa.ForeignKey("requests.id"), primary_key=True),
    sa.Column("sha256", sa.Text, sa.ForeignKey("files.sha256"), primary_key=True, index=True),
)
