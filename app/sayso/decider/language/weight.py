"""modelRouting: how much thought a message asks for."""

import math
from collections.abc import Mapping
from typing import Any

from sayso.decider.language.chooser import Wording, plain, trained
from sayso.decider.language.encoder import Encoder
from sayso.decider.language.english import is_english, require_english
from sayso.decider.language.features import Features, Probe

WEIGHTS = ("light", "moderate", "heavy")
# "Yes, do it" weighs as much as what it agrees to.
FOLLOWS = "follows"

_MESSAGE = Wording(
    "easy",
    {
        "look-up": r"^\W*(?:what(?:'s| is| are| does| time| day| year)|who|when|where|which"
        r"|how (?:many|much|far|long|old|tall|do you (?:say|spell))|is|does|define|convert)\b",
        "small-edit": r"\b(?:typo|rename|bump|spell\w*|capitali[sz]e|(?:upper|lower)case|synonym"
        r"|alphabeti\w+|comma|one.liner?|this (?:word|sentence|line)|stand for|shortcut)\b",
        "errand": r"\b(?:remind|timer|alarm|mute|turn (?:on|off)|play|open|mark|snooze|show)\b",
        "courtesy": r"\b(?:thanks?|thx|cheers|hello|hi|hey|morning|night|bye)\b",
        "agrees": r"^\W*(?:yes|yeah|yep|ok|okay|sure|go|do it|please do|continue|proceed|carry on"
        r"|sounds good|try again|option|let's)\b|\b(?:go ahead|do it|do that|the same|the rest)\b",
        "composes": r"\b(?:write|draft|summari[sz]e|explain|compare|review|plan|create|build"
        r"|implement|refactor|outline|script|tests?|function|endpoint|essay|report)\b",
        "reasons": r"\b(?:why|prove|proof|derive|design|architect\w*|debug|diagnose|investigate"
        r"|analy[sz]e|audit|optimi[sz]e|optimal|migrate|port|evaluate|trade-?offs?|strategy"
        r"|root cause|figure out|work out|should (?:i|we)|best way)\b",
        "hard-subject": r"\b(?:race|deadlock|leak|concurren\w+|distributed|intermittent\w*|flaky"
        r"|secur\w+|vulnerab\w+|theorem|conjecture|legal\w*|liab\w+|tax\w*|consisten\w+"
        r"|corrupt\w*|lock-free|thread\w*|crypto\w*|sometimes|randomly)\b",
        "breadth": r"\b(?:whole|entire|every|all|across|end.to.end|from scratch|codebase|full"
        r"|complete|thorough\w*|\d{2,} \w+s)\b",
        "quotes": r"[\"`]|(?<!\w)'\w|: \w",
        "sums": r"\d ?(?:[-+*/x%×]|times|plus|minus|divided)",
    },
)


def read_message(text: str, probe: Probe) -> Features:
    features = _MESSAGE.read(text, probe)
    size = {
        "size:words": math.log1p(len(text.split())),
        "size:clauses": math.log1p(text.count(",") + text.count(" and ") + text.count(". ")) / 2,
    }
    return Features(features.meaning, features.terms | size)


def last_exchange(state: Mapping[str, Any]) -> str:
    recent = (state.get("recent_messages") or [])[-2:]
    texts = (
        each.get("text") or each.get("content") if isinstance(each, Mapping) else each
        for each in recent
    )
    return plain(" ".join(map(plain, texts)))


def model_routing(encoder: Encoder, state: Mapping[str, Any]) -> dict[str, float]:
    message = plain(state.get("message"))
    require_english(message, encoder.pieces)
    own = _weigh(encoder, message)
    exchange = last_exchange(state)
    earlier = _weigh(encoder, exchange if is_english(exchange, encoder.pieces) else "")
    known = sum(earlier[weight] for weight in WEIGHTS)
    return {weight: own[weight] + own[FOLLOWS] * earlier[weight] / known for weight in WEIGHTS}


def _weigh(encoder: Encoder, text: str) -> dict[str, float]:
    if not any(map(str.isalnum, text)):
        return {**dict.fromkeys(WEIGHTS, 0.01), FOLLOWS: 0.97}
    return trained("weight").probabilities(read_message(text, encoder.probe))
