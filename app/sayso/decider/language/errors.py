"""Why the language model gave no answer."""

from typing import Literal

Reason = Literal["model-missing", "unreadable-language", "timeout", "model-failed"]


class ModelError(Exception):
    """The message is for people and `reason` for programs. Neither quotes the state."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason: Reason = reason
