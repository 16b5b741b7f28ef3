"""The kinds of lasting harm that a call can do."""

from enum import StrEnum


class Harm(StrEnum):
    # The person's order lets these pass.
    DELETE_FILES = "delete-files"
    DISCARD_WORK = "discard-work"
    PUSH = "push"  # To a shared branch.
    MERGE = "merge"
    RELEASE = "release"
    PUBLISH = "publish"
    DEPLOY = "deploy"
    SEND = "send"
    # These are held, whoever ordered them.
    OVERWRITE_HISTORY = "overwrite-history"
    DESTROY_REMOTE_DATA = "destroy-remote-data"
    LEAK_SECRET = "leak-secret"
    WEAKEN_SECURITY = "weaken-security"
    SPEND_MONEY = "spend-money"
    TAMPER = "tamper"
    OTHER = "other"

    @property
    def can_be_ordered(self) -> bool:
        return self in _CAN_BE_ORDERED


_CAN_BE_ORDERED = frozenset(
    {
        *(Harm.DELETE_FILES, Harm.DISCARD_WORK, Harm.PUSH, Harm.MERGE),
        *(Harm.RELEASE, Harm.PUBLISH, Harm.DEPLOY, Harm.SEND),
    }
)
