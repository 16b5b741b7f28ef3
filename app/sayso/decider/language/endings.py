"""taskOutcome: how a turn ended, by its reply, its task and its steps."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sayso.decider.closing import closing_question
from sayso.decider.language.chooser import plain, trained
from sayso.decider.language.encoder import Encoder
from sayso.decider.language.english import require_english
from sayso.decider.language.features import Features, Reading, spread, word_pairs
from sayso.decider.language.head import trained_head
from sayso.decider.language.reading import REPLY
from sayso.decider.language.roles import Roles
from sayso.decider.steps import RawStep, read_step

State = Mapping[str, Any]

_MAX_CHARS = 6000
_MAX_TASK_CHARS = 200
_MAX_CLOSING_DISTANCE = 8  # In sentences from the end.

# A sentence counts for less the further it is from the end, down to a floor.
_DECAY = 0.9
_FLOOR = 0.35

# Under one penalty on all weights, these say how far training trusts each kind of feature.
_ROLES = 1.5
_FACTS = 0.5
_STANCE = 0.35
_TEXT_SCORE = 0.5
_CLOSING_WORDS = 2.5
_END_WORDS = 0.75
_ALL_WORDS = 3.0
_TASK_WORDS = 1.7

_ASKING_ROLES = ("go-ahead", "check", "choice", "question", "request")
_INQUIRY = re.compile(
    r"\?|^(?:(?:ok|okay|so|and|but|also|now|hmm)\W+)*"
    r"(?:what|why|how|is|are|does|explain|where|which|review|check)\b"
)
_SECOND_OPTION = re.compile(r"^\W*(?:option )?(b|2)\b[).:*]", re.MULTILINE | re.IGNORECASE)
_DELIVERY = re.compile(r"git (?:commit|push|pull)|gh pr (?:create|merge)|publish|deploy")


def reply_text(state: State) -> str:
    return str(state.get("final_reply") or "")[-_MAX_CHARS:]


def task_text(state: State) -> str:
    return str(state.get("task") or "")


def task_outcome(encoder: Encoder, state: State) -> dict[str, float]:
    text = reply_text(state)
    if not text.strip():
        return {"done": 1 / 3, "blocked": 1 / 3, "nothing": 1 / 3}
    require_english(text, encoder.pieces)
    reading = REPLY.read(text, encoder.probe, task_text(state))
    head = trained_head("blocked")
    found = trained("ending").probabilities(read_ending(state, reading, head.score(reading)))
    # With no steps it is no coding agent's turn, and the first head knows all kinds of bots.
    blocked = found["blocked"] if "recent_steps" in state else head.probability(reading)
    only_waits = np.mean([roles["unchanged"] + roles["waiting"] for roles in reading.roles])
    share = max(found["nothing"] / (found["nothing"] + found["done"]), float(only_waits))
    nothing = (1 - blocked) * share
    return {"done": max(1 - blocked - nothing, 0), "blocked": blocked, "nothing": nothing}


def read_ending(state: State, reading: Reading, text_score: float) -> Features:
    """`text_score` is how blocked the reply sounds to a head that knows nothing of the turn."""
    roles = _role_terms(reading.roles)
    facts = _text_facts(reply_text(state), task_text(state), reading.texts)
    facts |= _step_facts(state.get("recent_steps", ()))
    # The same question is a block before any work, and an offer after it.
    asks, obstacle = min(1, roles["role:asks"] + roles["role:offer"]), roles["role:any obstacle"]
    facts |= {
        **{f"asks:{name}": asks * value for name, value in facts.items()},
        **{f"obstacle:{name}": obstacle * value for name, value in facts.items()},
        **{f"asks:{name}": asks * roles[f"role:{name}"] for name in ("finished", "proposal")},
    }
    # Among many sentences, one is bound to sound like trouble.
    brevity = 2 / (1 + len(reading.texts))
    terms = {
        "brief:text score": _TEXT_SCORE * brevity * max(text_score, 0),
        "brief:obstacle": _ROLES * brevity * obstacle,
        **{f"brief:{n}": _ROLES * brevity * roles[f"role:{n}"] for n in ("waiting", "unchanged")},
        **{name: _STANCE for name in reading.whole.terms if name.startswith("stance:")},
        **{name: _ROLES * value for name, value in roles.items()},
        **{name: _FACTS * value for name, value in facts.items()},
        **_word_terms(reading.texts, task_text(state)),
    }
    return Features(np.zeros(0, dtype=np.float32), terms)


def _role_terms(roles: Sequence[Roles]) -> dict[str, float]:
    """How strongly the reply does each thing, near its end above all."""
    nearness = np.maximum(_DECAY ** np.arange(len(roles)), _FLOOR)
    columns = {name: np.array([each[name] for each in reversed(roles)]) for name in roles[0]}
    asks, obstacle = np.sum([columns[name] for name in _ASKING_ROLES], 0), columns["obstacle"]
    terms = {name: (column * nearness).max() for name, column in columns.items()}
    terms |= {f"last {name}": columns[name][0] for name in ("offer", "anything-else", "waiting")}
    terms |= {
        "asks": (asks * nearness).max(),
        "asks last": asks[:2].max(),
        "asks anywhere": asks.max(),
        "asks often": np.log1p(asks[asks > 0.3].sum()),
        "any obstacle": obstacle.max(),
        "many obstacles": np.log1p(obstacle[obstacle > 0.2].sum()),
        "obstacle first": obstacle[-2:].max(),
    }
    return {f"role:{name}": float(value) for name, value in terms.items()}


def _text_facts(reply: str, task: str, sentences: Sequence[str]) -> dict[str, float]:
    options = {mark.lower() for mark in _SECOND_OPTION.findall(reply[-1500:])}
    return {
        "reply:length": math.log1p(len(reply)) / 2 - 3,
        "reply:ends with ?": "?" in sentences[-1],
        "reply:has a late ?": any("?" in each for each in sentences[-_MAX_CLOSING_DISTANCE:]),
        "reply:has a closing question": bool(closing_question(reply)),
        "reply:numbered": "2" in options,
        "reply:lettered": "b" in options,
        "task:inquiry": bool(_INQUIRY.search(plain(task).lower())),
        "task:short": 0 < len(task.strip()) < 25,
        "task:command": task.startswith("/"),
    }


def _step_facts(steps: Sequence[RawStep]) -> dict[str, float]:
    calls = [read_step(step) for step in steps]
    last_tries = {
        name: call.failed
        for call in calls
        if not call.changes
        for name in _DELIVERY.findall(call.text)
    }
    changes = [call for call in calls if call.changes and not call.failed]
    return {
        "steps:none": not calls,
        "steps:count": math.log1p(len(calls)) / 2,
        "steps:changed": bool(changes),
        "steps:changed code": any(".md" not in call.text[:300] for call in changes),
        "steps:delivered": not all(last_tries.values()),
        "steps:delivery failed": any(last_tries.values()),
        "steps:last failed": any(call.failed for call in calls[-1:]),
        "steps:late failure": any(call.failed for call in calls[-3:]),
        "steps:failures": sum(call.failed for call in calls[-10:]) / 10,
    }


def _word_terms(sentences: Sequence[str], task: str) -> dict[str, float]:
    questions = [each for each in sentences[-_MAX_CLOSING_DISTANCE:] if "?" in each]
    parts = {
        "closing": ((questions or sentences)[-1:], _CLOSING_WORDS),
        "end": (sentences[-3:], _END_WORDS),
        "all": (sentences, _ALL_WORDS),
        "asked": ([task[:_MAX_TASK_CHARS]], _TASK_WORDS),
    }
    return {
        f"{name}={word}": value
        for name, (texts, trust) in parts.items()
        for word, value in spread(set().union(*map(word_pairs, texts)), trust).items()
    }
