"""roomRouting: which bot of a room a message is for."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from sayso.decider import wording
from sayso.decider.language import gists
from sayso.decider.language.chooser import plain, softmax, weigh
from sayso.decider.language.encoder import Encoder, Vector
from sayso.decider.language.english import require_english
from sayso.decider.language.gists import gist
from sayso.decider.wire import EVERYONE

# Log odds.
_SPOKEN_TO = 8.0
_SPOKE_LAST = 0.7
_FOLLOWS_UP = 4.0

_MAX_DUTIES = 7
_DUTY_BREAK = re.compile(r"[.,;:] | and ")
_BLAND = "Can someone have a look at this for us? We need it today, and people keep asking."

_HAIL = r"(?:hey|hi|hello|yo|ok|okay|so|and|right|(?:good )?(?:morning|afternoon|evening))"
_ADDRESS = (
    r"(?:^|[.?!] )(?:{hail}[ ,]+)?{name}(?: ?[,:;!?—–]| - |$| (?:please|(?:can|could|would|will"
    r"|do|did|are|have) you|what|how|why|when|where)\b)|^{hail}[ ,]+{name}\b(?!')"
    r"|(?<!thanks), {name}(?:, please)?\W*$|^(?:please )?(?:ask|have|get|let|can|could) {name} "
    r"|\b(?:one|question|job|this is|over) (?:for|to) {name}\b(?!')"
)
_TO_ALL = re.compile(
    r"\b(?:(?:all|each|both|every one) of you|you (?:all|each|both)|y'all)\b"
    r"|^(?:(?:can|could|would|will) )?every(?:one|body)(?:[,:!]| please| (?:give|post|send|share"
    r"|stop|tell|report|introduce|say)\b)|, (?:every(?:one|body)|all)\W*$"
    rf"|^(?:{_HAIL}|thanks|thank you|well done|heads.up|fyi|goodnight)[ ,]+"
    r"(?:all|every(?:one|body)|team|folks)(?:\W*$|[,.!:] (?!.*\?))"
)
_FOLLOW_UP = re.compile(
    r"^\W*(?:yes|yeah|yep|no|nope|ok|okay|sure|thanks|great|perfect|go ahead|do (?:it|that)|why"
    r"|and|what about|try)\b|\b(?:it|that|those|them|one|again|instead)\b"
)


def room_signs(encoder: Encoder, message: str, roles: Mapping[str, str]) -> Vector:
    """A name that is only mentioned says nothing of who should answer, so it is left out."""
    texts = []
    for name, role in roles.items():
        # A name may be all there is of a role ("editor"), or mean nothing ("Iris").
        is_personal = name.istitle() and bool(role)
        texts.append(plain(role) if is_personal else gists.entry_text(name, role))
        if is_personal:
            message = re.sub(rf"\b{re.escape(name)}\b(?:'s)?", "", message)
    asked, bland = gist(encoder, plain(message)), gist(encoder, _BLAND)
    rows = []
    for text in texts:
        duties = [gist(encoder, duty) for duty in _duties(text)]
        rows.append(
            [
                max(asked.meaning @ duty.meaning for duty in duties),
                max(asked.topics @ duty.topics for duty in duties),
                # Some roles are a little like every message.
                -np.mean([bland.meaning @ duty.meaning for duty in duties]),
            ]
        )
    return np.hstack([gists.signs(encoder, plain(message), texts), rows], dtype=np.float32)


def _duties(role: str) -> list[str]:
    return [role, *filter(wording.stems, _DUTY_BREAK.split(role))][:_MAX_DUTIES]


def room_routing(encoder: Encoder, state: Mapping[str, Any]) -> dict[str, float]:
    message, roles = plain(state["message"]), state["options"]
    if addressed := _addressed(message.lower(), roles):
        return softmax({key: _SPOKEN_TO * (key == addressed) for key in (*roles, EVERYONE)})
    require_english(message, encoder.pieces)
    require_english(plain(" ".join(roles.values())), encoder.pieces)
    fits = weigh("room", room_signs(encoder, message, roles))
    scores = dict(zip(roles, fits.tolist(), strict=True))
    if (last := _last_speaker(state.get("recent_messages") or [], roles)) is not None:
        is_bare = len(wording.stems(message)) <= 4 and _FOLLOW_UP.search(message.lower())
        scores[last] += _FOLLOWS_UP if is_bare else _SPOKE_LAST
    return softmax(scores) | {EVERYONE: 0.0}


def _addressed(message: str, names: Iterable[str]) -> str | None:
    spoken_to = [
        name
        for name in names
        if re.search(_ADDRESS.format(hail=_HAIL, name=re.escape(name.lower())), message)
    ]
    if len(spoken_to) == 1:
        return spoken_to[0]
    return EVERYONE if _TO_ALL.search(message) else None


def _last_speaker(recent: list[Any], roles: Mapping[str, str]) -> str | None:
    speakers = (
        str(each.get("role") or each.get("from")) for each in recent[::-1] if isinstance(each, dict)
    )
    return next((speaker for speaker in speakers if speaker in roles), None)
