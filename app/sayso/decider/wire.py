"""The System One wire format: writing questions, and reading and writing answers."""

from collections.abc import Mapping
from typing import Any

MAX_STATE_BYTES = 24_000
MAX_BODY_BYTES = 64 * 1024
MAX_OPTIONS = 254  # A choice may have one more, which is the job's own.

# A job with one question gives it this id, and its probabilities are those of the answers.
# A job with many asks yes or no in each, and its probabilities are those of yes, by id.
ONLY = "answer"

# The options that a job offers beside the caller's.
EVERYONE = "__everyone__"
NONE = "__none__"

Questions = dict[str, dict[str, Any]]
Probabilities = dict[str, float]

# Servers round each probability, some to two places.
_ROUNDING = 0.005
_SLACK = 0.01


def choice(instructions: str, criteria: Mapping[str, str]) -> dict[str, Any]:
    return {"type": "choice", "instructions": instructions, "criteria": dict(criteria)}


def yes_or_no(instructions: str, yes: str | None = None, no: str | None = None) -> dict[str, Any]:
    question: dict[str, Any] = {"type": "noul", "instructions": instructions}
    return question | {"criteria": {"true": yes, "false": no}} if yes else question


KEY_CHECK_STATE = {"check": "Sayso is testing its key."}
KEY_CHECK: Questions = {ONLY: yes_or_no("Is this a test?")}


def read_answers(questions: Questions, reply: object) -> Probabilities:
    """Raise ValueError unless the reply answers every question with what was offered."""
    answers = reply.get("answers") if isinstance(reply, dict) else None
    if not isinstance(answers, dict):
        raise ValueError("it has no answers")
    read = {name: _read_answer(question, answers.get(name)) for name, question in questions.items()}
    return read[ONLY] if ONLY in read else {name: each["yes"] for name, each in read.items()}


def write_answers(questions: Questions, probabilities: Probabilities) -> dict[str, Any]:
    if ONLY not in questions:
        return {name: {"type": "noul", "noul": probabilities[name]} for name in questions}
    if questions[ONLY]["type"] == "noul":
        return {ONLY: {"type": "noul", "noul": probabilities["yes"]}}
    best = max(probabilities, key=probabilities.__getitem__)
    count = len(probabilities)
    confidence = (count * probabilities[best] - 1) / (count - 1) if count > 1 else 1.0
    answer = {"choice": best, "confidence": confidence, "probabilities": probabilities}
    return {ONLY: {"type": "choice", **answer}}


def _read_answer(question: Mapping[str, Any], answer: object) -> Probabilities:
    if not isinstance(answer, dict) or answer.get("type") != question["type"]:
        raise ValueError("an answer is missing or of another type")
    if question["type"] == "noul":
        yes = _probability(answer.get("noul"))
        return {"yes": yes, "no": 1 - yes}
    offered, given = question["criteria"], answer.get("probabilities")
    if not isinstance(answer.get("choice"), str) or answer["choice"] not in offered:
        raise ValueError("its choice was not offered")
    if not isinstance(given, dict) or given.keys() != offered.keys():
        raise ValueError("its probabilities are not those of the options offered")
    probabilities = {option: _probability(given[option]) for option in offered}
    if abs(sum(probabilities.values()) - 1) > min(_SLACK + _ROUNDING * len(offered), 0.05):
        raise ValueError("its probabilities do not sum to one")
    return probabilities


def _probability(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError("a probability is not between 0 and 1")
    return float(value)
