"""workPlace: which of the caller's places suits a message.

Keys and wording differ from caller to caller. So one chooser says what kind of place the message
needs, another what kind each place is, and a third weighs their agreement against plain likeness,
which tells apart places of one kind and finds those with special equipment.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from sayso.decider.language.chooser import Wording, plain, softmax, trained
from sayso.decider.language.encoder import Encoder, Vector
from sayso.decider.language.english import require_english
from sayso.decider.language.features import Features, Probe, shared_words

_PROBE_WORD = "where"
# Places that all disagree with the message come out level, so that none is picked.
_LEAST_AGREEMENT = 0.04

WORDING = Wording(
    _PROBE_WORD,
    {
        "belongings": r"\b(?:my|your|their|person's|user's) (?:own )?(?:\w+ )?(?:files?|folders?"
        r"|desktop|downloads|documents|photos|apps?|browser|accounts?|inbox|notes|screen|music)\b",
        "signed-in": r"\b(?:(?:logged|signed).in|sign-ins?|logins?|sessions?|keychain|cookies"
        r"|have open|open tabs?|clipboard|installed|this (?:computer|machine|laptop|mac|pc))\b|~/",
        "devices": r"\b(?:printer|print|usb|bluetooth|webcam|mic\w*|speakers?|monitor|battery"
        r"|wi-?fi|plugged|sd card|scanner|headphones|keyboard|external)\b",
        "distrust": r"\b(?:untrusted|trust|suspicious|sketchy|dodgy|shady|malware|malicious|virus"
        r"|unknown|stranger|random|unsigned|unverified|unvetted|phishing|risky|dangerous|exploit"
        r"|ransomware|cracked|forum|safely)\b",
        "apart": r"\b(?:isolat\w+|sandbox\w*|disposable|throw\w*|wiped?|scratch|clean|fresh|blank"
        r"|pristine|snapshot|contain\w+|vm|virtual|ephemeral|quarantin\w+|reset|discard\w*)\b",
        "harm": r"\b(?:without (?:\w+ing)|break\w*|brick\w*|destr\w+|mess\w*|wreck\w*|pollut\w+"
        r"|what (?:it does|happens)|away from|nowhere near)\b",
        "lasting": r"\b(?:overnight|hours|days|weeks?|weekend|month|all (?:day|night)|24/7"
        r"|around the clock|always.on|long.running|unattended|continuous\w*|keeps? \w+ing"
        r"|every (?:\w+ )?(?:minutes?|hour|day|night|morning)|nightly|hourly)\b",
        "absent": r"\b(?:asleep|sleeps?|away|offline|holiday|vacation|flight|travell?ing|lid"
        r"|(?:is|be|it's|switched|turned|powered) off|shut\w*|clos(?:ed|ing))\b",
        "power": r"\b(?:gpus?|cores|\d+ ?[tg]b|terabytes?|million|thousands?|\d+,000|\d+k|train\w*"
        r"|render\w*|parallel|cluster|cloud|server|remote|hosted|heavy)\b",
    },
)


@dataclass(frozen=True, slots=True)
class Profile:
    """A message or a place: its words, its meaning, and how likely each kind of place is."""

    text: str
    meaning: Vector
    kinds: dict[str, float]

    @classmethod
    def of(cls, text: str, kinds: dict[str, float], probe: Probe) -> "Profile":
        return cls(text, probe(text, _PROBE_WORD)[0], kinds)


def place_text(key: str, description: object) -> str:
    name = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", key)
    return plain(f"{name}: {description or ''}")


def fit(message: Profile, place: Profile) -> Features:
    agreement = sum(message.kinds[kind] * share for kind, share in place.kinds.items())
    likeness = float(message.meaning @ place.meaning)
    shared = math.sqrt(shared_words(message.text, place.text))
    signs = [math.log(agreement + _LEAST_AGREEMENT), likeness, shared]
    return Features(np.array(signs, dtype=np.float32), {})


def work_place(encoder: Encoder, state: Mapping[str, Any]) -> dict[str, float]:
    text = plain(state.get("message"))
    places = {key: place_text(key, about) for key, about in state["options"].items()}
    if not any(map(str.isalpha, text)):
        return dict.fromkeys(places, 1 / len(places))
    require_english(text, encoder.pieces)
    require_english(" ".join(map(plain, state["options"].values())), encoder.pieces)
    probe = cache(encoder.probe)

    def profile(text: str, chooser: str) -> Profile:
        return Profile.of(text, trained(chooser).probabilities(WORDING.read(text, probe)), probe)

    message, weights = profile(text, "need"), trained("fit").weights["fit"]
    return softmax(
        {key: weights.score(fit(message, profile(about, "place"))) for key, about in places.items()}
    )
