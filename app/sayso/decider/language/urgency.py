"""notifyUrgency: whether a notification can wait."""

from collections.abc import Mapping
from typing import Any

from sayso.decider.language.encoder import Encoder
from sayso.decider.language.english import require_english
from sayso.decider.language.head import trained_head
from sayso.decider.language.reading import NOTIFICATION

_MAX_CHARS = 6000
_MAX_TITLE_CHARS = 200


def notification_text(state: Mapping[str, Any]) -> str:
    title, body = (str(state["notification"].get(key) or "") for key in ("title", "body"))
    return ": ".join(filter(None, (title[:_MAX_TITLE_CHARS], body[-_MAX_CHARS:])))


def notify_urgency(encoder: Encoder, state: Mapping[str, Any]) -> dict[str, float]:
    text = notification_text(state)
    if not any(map(str.isalpha, text)):
        return {"urgent": 0.5, "later": 0.5}
    require_english(text, encoder.pieces)
    urgent = trained_head("urgent").probability(NOTIFICATION.read(text, encoder.probe))
    return {"urgent": urgent, "later": 1 - urgent}
