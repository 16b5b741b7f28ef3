"""The schema as it is today. A change here needs a migration."""

from sayso.store.schema import (
    activity,
    agents,
    channels,
    journal,
    notes,
    people,
    requests,
    roster,
    rules,
    runs,
    wakes,
)
from sayso.store.schema.base import metadata

__all__ = [
    "activity",
    "agents",
    "channels",
    "journal",
    "metadata",
    "notes",
    "people",
    "requests",
    "roster",
    "rules",
    "runs",
    "wakes",
]
