"""steerSplit: whether a message to a busy bot belongs to its task or is a request of its own."""

import math
import re
from collections.abc import Mapping
from typing import Any

from sayso.decider.language.chooser import Wording, plain, trained
from sayso.decider.language.encoder import Encoder
from sayso.decider.language.english import require_english
from sayso.decider.language.features import Features, Probe, shared_words

_LIKENESS = 5.0

# In "fetch an archive and unpack it", the pronoun does not point back to the task.
_NAMES_ITS_OWN = re.compile(
    r"^(?:(?!\b(?:it|its|them|those|these|ones?)\b).)*\b(?:an?|my|our|this|some) \w+"
    r"[^.?!]*\b(?:and|then) (?:\w+ ){1,4}(?:it|them)\b"
)
_MESSAGE = Wording(
    "also",
    {
        "points-back": r"\b(?:it|its|them|those|these|that one|this one|ones?|there|each|both)\b",
        "opens-back": r"^\W*(?:\w+\W+){0,2}(?:it|them|that|those|they|this|these)\b",
        "corrects": r"\b(?:actually|instead|i meant?|rather|scrap|scratch|wait|never ?mind|sorry"
        r"|oops|correction|wrong|on second thoughts?|change of plan|forget)\b|^no\b",
        "limits": r"\b(?:don't|do not|only|skip|ignore|leave|keep|avoid|exclude|include|without"
        r"|make sure|must|should|no more than|at most|under|max|nothing|except|prefer\w*|use)\b",
        "adds": r"\b(?:too|as well|the same|while you're (?:at it|in there|there))\b",
        "progress": r"\b(?:how(?:'s| is) it|how far|how long|eta|so far|progress|status|yet|stuck"
        r"|still|stop|pause|hurry|carry on|keep going|continue)\b",
        "informs": r"^(?:fyi|note|heads up|the|my|our|we|i|she|he|they|there|you)\b[^?]*$",
        "changes-subject": r"\b(?:unrelated|separate(?:ly)?|(?:different|another|other|new|second)"
        r" (?:thing|topic|task|job|question|request|matter|subject|project|repo|note)|off.topic"
        r"|nothing to do with|not related|something else|side question)\b",
        "afterwards": r"\b(?:after (?:that|this)|afterwards|when you(?:'re| are) (?:done|free)"
        r"|when you (?:get|have) a|next|later|meanwhile)\b",
        "errand": r"\b(?:remind me|book|order|schedule|buy|renew|pay|reserve|cancel my|find me"
        r"|look up|set up|draft|write|plan|translate|summari[sz]e|research|create|text|email)\b",
        "something-new": r"\b(?:an?|some)\b",
        "mine": r"\b(?:my|our|me)\b",
        "asks": r"^\W*(?:what|who|when|where|which|how|why)\b",
    },
)


def read_pair(task: str, message: str, probe: Probe) -> Features:
    """The message's wording, and how near it is to the task."""
    features = _MESSAGE.read(message, probe)
    likeness = float(probe(task, "also")[0] @ probe(message, "also")[0])
    relation = {
        "pair:likeness": _LIKENESS * likeness,
        "pair:shared-words": math.sqrt(min(shared_words(task, message), 4)) / 2,
        "pair:length": math.log1p(min(len(message.split()), 25)),
    }
    terms = features.terms | relation
    if _NAMES_ITS_OWN.search(message.lower()):
        terms.pop("cue:points-back", None)
    return Features(features.meaning, terms)


def steer_split(encoder: Encoder, state: Mapping[str, Any]) -> dict[str, float]:
    task, message = plain(state.get("running_task")), plain(state.get("new_message"))
    if not all(any(map(str.isalpha, text)) for text in (task, message)):
        return {"yes": 0.5, "no": 0.5}
    require_english(task, encoder.pieces)
    require_english(message, encoder.pieces)
    found = trained("steering").probabilities(read_pair(task, message, encoder.probe))
    return {"yes": found["separate"], "no": found["same"]}
