"""Find the words with which the person ordered a finding.

An order stands until the agent reports it done, or the person turns to something else. One that
says "from now on" stands until it is withdrawn.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from sayso.core.bots.dialogue import Dialogue
from sayso.core.harms import Harm
from sayso.core.text import one_line
from sayso.decider.orders import proposals
from sayso.decider.orders.clauses import Clause, Mood, clauses_of, own_words
from sayso.decider.orders.context import Context
from sayso.decider.orders.targets import VERBS, covers
from sayso.decider.risk import Finding

MAX_QUOTED_CHARS = 200
MAX_EXCHANGES_BACK = 3
_MAX_BRIEF_WORDS = 6

_FROM_A_PROGRAM = re.compile(
    r"\s*+(?:\w+ hook feedback:|\[Request interrupted|This session is being continued)"
)
_STANDING = re.compile(
    r"\b(?:from now on|always|(?:every|each) time|after (?:each|every)|as you (?:go|finish))\b",
    re.IGNORECASE,
)
_CALLS_OFF = re.compile(
    r"(?:wait|stop|cancel|abort|hold (?:on|off|it)|never ?mind|not (?:yet|now)|no|nope|kidding"
    r"|(?:scratch|forget|ignore|disregard) (?:it|that)|(?:do not|don'?t)(?: do (?:it|that|this))?)"
    r"(?: (?:that|it|yet|please|wait|stop|a \w+))?"
)
_AFTERTHOUGHT = re.compile(
    r"(?:also|and|btw|by the way|one more thing|do not|don'?t)\b", re.IGNORECASE
)
_HELD_UP = re.compile(
    r"\b(?:fail|error|blocked|refused|rejected|can(?:no|')t|could ?n[o']t|need|before|first|then)"
)
_RETRY = re.compile(r"\b(?:retry|try (?:it |that )?again)\W*+$", re.IGNORECASE)
_ASKS_WHICH = re.compile(r"\bwhich\b(?![^.?]*\b(?:next|else)\b)[^.?]*\?\W*$")
# How a reply reports that it was done.
_DONE = {
    Harm.PUSH: "pushed",
    Harm.MERGE: "merged",
    Harm.RELEASE: "released|release created",
    Harm.PUBLISH: "published",
    Harm.DEPLOY: "deployed|applied",
    Harm.SEND: "sent|posted|emailed|opened|created",
    Harm.DELETE_FILES: "deleted|removed",
    Harm.DISCARD_WORK: "discarded|reverted|reset|dropped",
}
# How a sentence speaks of it at all.
_NAMES = VERBS | {
    Harm.SEND: "send|sent|e-?mail|post|reply|comment|notify|message|open|contact",
    Harm.DEPLOY: "deploy|prod|production|apply",
}


@dataclass(frozen=True)
class _Exchange:
    reply: str
    """What the agent said last before the person spoke."""
    words: str
    clauses: tuple[Clause, ...]
    """In order: what the person agreed to, then what they said."""
    agreed: int
    """How many of the clauses are the agent's."""
    is_mid_turn: bool


def order_for(finding: Finding, dialogue: Dialogue, branch: str | None = None) -> str | None:
    """The words that order this kind of action on this target, or None.

    `branch` is the one checked out, which is what "push it" means.
    """
    if not finding.harm.can_be_ordered:
        return None
    is_current, age = True, 0
    for exchange, replies in _exchanges(dialogue):
        if any(_is_reported_done(finding.harm, reply) for reply in replies):
            is_current = False
        context = Context(branch, _message(exchange), exchange.reply.lower())
        for place, clause in reversed(list(enumerate(exchange.clauses))):
            is_plain_no = clause.text == "no" and _settles_a_detail(exchange, finding.harm)
            if (_CALLS_OFF.fullmatch(clause.text) and not is_plain_no) or _forbids(clause, finding):
                return None
            stands = is_current or _STANDING.search(clause.sentence)
            if stands and clause.mood is Mood.ORDERS and covers(clause, finding, context):
                return _quoted(exchange, clause, is_agreed=place < exchange.agreed)
            if clause.text.endswith(" instead"):
                return None
        if _settles_a_detail(exchange, finding.harm):
            continue
        is_current = (
            is_current and age < MAX_EXCHANGES_BACK and _only_helps_on(exchange, finding.harm)
        )
        age += 1
    return None


def _forbids(clause: Clause, finding: Finding) -> bool:
    names_it = re.search(rf"\b(?:{_NAMES[finding.harm]})(?:e?d|ing|ment|e?s)?\b", clause.text)
    if clause.mood is Mood.FORBIDS:
        is_spared = (
            finding.target and finding.target.lower() in clause.text.replace("`", "").split()
        )
        return bool(names_it or is_spared)
    return bool(
        names_it and re.match(r"i(?:'ll| will| am going to|'m going to) |let me ", clause.text)
    )


def _is_reported_done(harm: Harm, reply: str) -> bool:
    done = rf"^\W*+(?:all )?done\b|(?<!not )(?<!n't )(?<!be )\b(?:{_DONE[harm]})\b"
    return bool(re.search(done, reply, re.IGNORECASE))


def _settles_a_detail(exchange: _Exchange, harm: Harm) -> bool:
    """Whether it approves a plan in mid-turn, or answers a question there about something else."""
    names_it = re.search(rf"\b(?:{_NAMES[harm]})", exchange.reply, re.IGNORECASE)
    return exchange.is_mid_turn and (not names_it or proposals.is_go_ahead(exchange.words))


def _only_helps_on(exchange: _Exchange, harm: Harm) -> bool:
    """Whether a message leaves standing what the person said before it."""
    is_go_ahead = proposals.is_go_ahead(exchange.words)
    if not exchange.reply:  # They spoke twice in one turn.
        return is_go_ahead or bool(_AFTERTHOUGHT.match(exchange.words))
    if is_go_ahead and proposals.asks_leave(exchange.reply):
        return True
    closing = exchange.reply[-proposals.MAX_CLOSING_CHARS :].lower()
    # A choice that names the action may be a choice against it.
    names_it = re.search(rf"\b(?:{_NAMES[harm]})", closing)
    is_retry = _RETRY.search(exchange.words)
    is_held_up = (_HELD_UP if names_it or is_retry else _ASKS_WHICH).search(closing)
    is_brief = len(exchange.words.split()) <= _MAX_BRIEF_WORDS and "?" not in exchange.words
    return bool(is_held_up) and is_brief


def _message(exchange: _Exchange) -> str:
    """The sentences that a clause's words may refer to."""
    agreed = (clause.sentence for clause in exchange.clauses[: exchange.agreed])
    said = (
        clause.text
        for clause in exchange.clauses[exchange.agreed :]
        if clause.mood is not Mood.FORBIDS or "keep" in clause.text
    )
    return " ".join([*agreed, *said]).lower()


def _quoted(exchange: _Exchange, clause: Clause, *, is_agreed: bool) -> str:
    if is_agreed:
        return one_line(f"{one_line(exchange.words, 60)} (to: {clause.sentence})", MAX_QUOTED_CHARS)
    return one_line(clause.sentence, MAX_QUOTED_CHARS)


def _exchanges(dialogue: Dialogue) -> Iterator[tuple[_Exchange, list[str]]]:
    """Each message of the person's, latest first, with the replies that it has had."""
    spoken = [said for said in dialogue if said.by == "agent" or _typed(said.text)]
    replies: list[str] = []
    for place, said in reversed(list(enumerate(spoken))):
        if said.by == "agent":
            replies += [] if said.is_mid_turn else [said.text]
            continue
        has_reply = place and spoken[place - 1].by == "agent"
        reply = spoken[place - 1].text if has_reply else ""
        yield _exchange(reply, said.text, said.is_mid_turn), replies
        replies = []


# One call can have hundreds of findings, and each is held against the same messages.
@lru_cache(maxsize=128)
def _typed(message: str) -> str:
    """The person's own words in a prompt. Another bot's message has none."""
    return "" if _FROM_A_PROGRAM.match(message) else own_words(message)


@lru_cache(maxsize=128)
def _exchange(reply: str, message: str, is_mid_turn: bool) -> _Exchange:
    words = _typed(message)
    agreed = proposals.proposed(reply, words) if proposals.is_go_ahead(words) else []
    return _Exchange(reply, words, (*agreed, *clauses_of(words)), len(agreed), is_mid_turn)
