"""Merge each conversation into the record of its run, and tell read notices from dismissed."""

from datetime import UTC
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# A record with no conversation names its agent only at the start of its bot's name.
_AGENTS = {"Codex": "codex", "Gemini CLI": "gemini-cli", "OpenCode": "opencode"}


def upgrade() -> None:
    db, metadata = op.get_bind(), sa.MetaData()
    records, conversations, runs = (
        sa.Table(name, metadata, autoload_with=db)
        for name in ("presences", "conversations", "runs")
    )
    rows = {(row.person, row.run): _upgraded(row) for row in db.execute(sa.select(records))}
    its_run = (runs.c.person == conversations.c.person) & (runs.c.id == conversations.c.run)
    for each in db.execute(sa.select(conversations, runs.c.bot).outerjoin(runs, its_run)):
        row = rows.setdefault((each.person, each.run), _gone(each))
        row["content"] |= {"agent": each.agent, "folder": each.folder}
        is_dead = row["phase"] == "gone" and each.machine is None and each.pid is not None
        row["content"]["is_closed"] = each.is_closed or is_dead
    db.execute(sa.delete(records))
    if rows:
        db.execute(sa.insert(records), list(rows.values()))
    op.drop_table("conversations")

    op.add_column("notices", sa.Column("read_at", sa.DateTime()))
    op.add_column("notices", sa.Column("question", sa.Text()))
    op.create_index("ix_notices_in_run", "notices", ["person", "run"])
    op.execute("UPDATE notices SET read_at = opened_at WHERE opened_at IS NOT NULL")


def _upgraded(row: sa.Row[Any]) -> dict[str, Any]:
    content = dict(row.content)
    content["continuations"] = content.pop("sequels", 0)
    if content.pop("has_hooks", False):
        content["agent"] = _AGENTS.get(row.bot.partition(" · ")[0], "claude-code")
        content["folder"] = content.get("project") or ""
        content["began_at"] = content["since"]
        content["is_closed"] = row.phase == "gone"
    return row._asdict() | {"content": content}


def _gone(conversation: sa.Row[Any]) -> dict[str, Any]:
    """A record for a conversation that has outlived its own."""
    named = {"run": conversation.run, "bot": conversation.bot or conversation.agent}
    at = conversation.heard_at.replace(tzinfo=UTC).isoformat()
    content = {"since": at, "heard_at": at, "origin": {"machine": conversation.machine}}
    return named | {
        "person": conversation.person,
        "phase": "gone",
        "heard_at": conversation.heard_at,
        "content": named | content | {"phase": "gone"},
    }
