"""What the person and an agent have said to each other."""

from typing import Literal

from sayso.core.values import Value


class Said(Value):
    """One message, clipped, with credentials masked."""

    by: Literal["person", "agent"]
    text: str


Dialogue = tuple[Said, ...]  # Oldest first.
