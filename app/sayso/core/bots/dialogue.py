"""What the person and an agent have said to each other."""

from itertools import accumulate
from typing import Literal

from sayso.core.credentials import mask_and_clip
from sayso.core.text import storable
from sayso.core.values import Value

MAX_SAID_CHARS = 6_000
MAX_DIALOGUE_CHARS = 40_000
MAX_DIALOGUE_MESSAGES = 40


class Said(Value):
    """One message, clipped, with credentials masked."""

    by: Literal["person", "agent"]
    text: str
    is_mid_turn: bool = False
    """Whether it is a question that the agent put without ending its turn, or the answer."""


Dialogue = tuple[Said, ...]  # Oldest first.


def extended(
    dialogue: Dialogue, by: Literal["person", "agent"], text: str, *, is_mid_turn: bool = False
) -> Dialogue:
    """The dialogue with one more message, less the oldest that no longer fit."""
    text = storable(mask_and_clip(text.strip(), MAX_SAID_CHARS))
    said = Said(by=by, text=text, is_mid_turn=is_mid_turn)
    latest = (*dialogue, said)[-MAX_DIALOGUE_MESSAGES:]
    sizes = accumulate(len(each.text) for each in reversed(latest))
    return latest[-sum(size <= MAX_DIALOGUE_CHARS for size in sizes) :]


def last_words(dialogue: Dialogue, by: Literal["person", "agent"]) -> str:
    return next((each.text for each in reversed(dialogue) if each.by == by), "")
