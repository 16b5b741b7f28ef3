"""The kinds of request and notice. Blocked earns an interruption; working does not."""

from enum import StrEnum


class Kind(StrEnum):
    takes_answer: bool
    blocked: bool  # The bot gets no further until the person acts.
    may_be_quiet: bool
    label: str

    # fmt: off
    #                     name                  answer blocked quiet  label
    APPROVAL           = ("approval",           True,  True,   False, "Approval")
    QUESTION           = ("question",           True,  True,   False, "Question")
    HELP               = ("help",               True,  True,   False, "Needs your help")
    SECRET             = ("secret",             True,  True,   False, "Needs a secret")
    DONE               = ("done",               False, False,  True,  "Done")
    DELEGATION_SETTLED = ("delegation-settled", False, False,  True,  "Delegated work ended")
    FAILED             = ("failed",             False, True,   False, "Failed")
    STUCK              = ("stuck",              False, True,   False, "Stuck")
    NEEDS_ATTENTION    = ("needs-attention",    False, True,   False, "Needs attention")
    # fmt: on

    def __new__(
        cls, name: str, takes_answer: bool, blocked: bool, may_be_quiet: bool, label: str
    ) -> "Kind":
        kind = str.__new__(cls, name)
        kind._value_ = name
        kind.takes_answer = takes_answer
        kind.blocked = blocked
        kind.may_be_quiet = may_be_quiet
        kind.label = label
        return kind
