"""What the hub tells its clients: tagged events, numbered in the order of their commits."""

from datetime import datetime
from enum import StrEnum

from sayso.core.notices import Notice
from sayso.core.requests import Request
from sayso.core.values import Value

Item = Request | Notice


class EventKind(StrEnum):
    REQUEST_OPENED = "request.opened"
    REQUEST_ENDED = "request.ended"
    REQUEST_AMENDED = "request.amended"
    NOTICE_POSTED = "notice.posted"
    NOTICE_OPENED = "notice.opened"
    NOTICE_READ = "notice.read"
    RUN_STARTED = "run.started"
    RUN_ENDED = "run.ended"
    MODEL_CHANGED = "model.changed"
    RULES_CHANGED = "rules.changed"
    ACTION_CHANGED = "action.changed"
    WAKE_CHANGED = "wake.changed"
    TASK_CHANGED = "task.changed"
    ROSTER_CHANGED = "roster.changed"
    MESSAGE_CHANGED = "message.changed"
    ROOMS_CHANGED = "rooms.changed"
    NOTES_CHANGED = "notes.changed"
    CHANNELS_CHANGED = "channels.changed"
    ACTIVITY_LOGGED = "activity.logged"
    COPY_RESTORED = "copy.restored"
    TEAMS_CHANGED = "teams.changed"


class Event(Value):
    """It carries its request or notice as that stands now, also when it is replayed."""

    seq: int
    kind: EventKind
    subject: str
    request: Request | None = None
    notice: Notice | None = None

    @property
    def item(self) -> Item | None:
        return self.notice if self.request is None else self.request


class Inbox(Value):
    """What waits as of event `seq`, and recent notices that a client may have missed."""

    seq: int
    person: str  # Whose inbox it is.
    requests: tuple[Request, ...]
    notices: tuple[Notice, ...]


class HistoryRow(Value):
    """A line of History. The whole item is fetched when it is opened."""

    id: str
    seq: int
    is_request: bool
    bot: str
    gist: str
    outcome: str
    created_at: datetime
