"""Tell a turn that goes in circles from one that repeats itself and gets somewhere.

A step is *stale* when it taught the bot nothing: a call like an earlier one met the same
result. Stale steps add up, and a repeated call that at last yields something new clears them.
This runs in the hub after every tool call, so it reads only the ends of long texts.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

Step = Mapping[str, object]

WINDOW = 12
_READ_CHARACTERS = 2000
_NESTING = 6

# Evidence, in repeats. One call made four times reaches _STUCK; made three times, it does not.
_STUCK = 2.7
_REPEATING = 1.3
_REPEAT = 1.0
_FIRST_RETRY = 0.8
_SECOND_LOOK = 0.5
_PATIENT_WAIT = 0.7
_FUTILE_FIX = 1.4
_ANOTHER_DEAD_END = 0.55

# What is left of the evidence after each step that follows the last stale one.
_AFTER_SUCCESS = 0.55
_AFTER_ATTEMPT = 0.85

_INCIDENTAL_KEYS = frozenset({"description", "explanation", "justification", "timeout"})
_PAUSE = re.compile(r"\bsleep \d+\w?\s*(?:;|&&)|(?:;|&&)\s*sleep \d+\w?")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_CLOCK = re.compile(
    r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d[\d:.,]*(?:z|[+-]\d\d:?\d\d)?|\b\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?"
    r"|\b1\d{9}(?:\d{3})?\b|\b(?:attempt|retry|try|restarts?|pid|seed)\W{0,3}\d+(?:(?:/| of )\d+)?"
    r"|\b(?:request|req|trace|correlation|ray)[ _-]?id\W{1,4}[\w-]+"
)
_DURATION = re.compile(
    r"\b(\d+(?:\.\d+)?) ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?)(?:\d+[ms])*\b"
)
_SECONDS = {"s": 1.0, "m": 60.0, "h": 3600.0}
_IDENTIFIER = re.compile(
    r"\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\b0x[0-9a-f]+|/tmp/[\w.-]+|\b\d{5,}\b(?! \w+s\b)|#\d+"
    r"|\b(?:id|ref|req|run|job|build|session|txn|incident)\b[\W_]{1,4}[a-z_-]{0,8}\d[\w-]*"
    r"|(?<![a-z0-9])(?=[a-z]{0,20}\d{1,20}[a-z]|[a-f]{1,8}\d{2})[a-z0-9]{4,64}\b"
)
_ALL_CLEAR = re.compile(
    r"\b(?:0|no|zero|without) (?:\w+ )?(?:errors?|fail\w+|problems?|issues?|conflicts?)\b"
    r"|\b(?:errors?|fail\w+|stderr)\W{1,4}(?:0|none|null|false)\b"
)
_FAILURE = re.compile(
    r"error|exception|traceback|\b(?:fail|fatal|panic|denied|refused|reject|invalid|unable|cannot"
    r"|could not|timed? ?out|not found|no such|unknown|unrecogni[sz]ed|unexpected|unauthori[sz]ed"
    r"|forbidden|conflict|missing|unavailable|unreachable|unresolved|incorrect|wrong|expired"
    r"|locked|exceeded|too many|rate.limit|already in use|crash|killed|segmentation|mismatch"
    r"|captcha|declined|disabled|required|must be|still\b(?! (?:run|pend|wait|process|in prog))"
    r"|(?:does|did|is|was|are) not|not (?:a |allowed|permitted|support|valid|visible|clickable)"
    r"|err\b|e(?:conn|acces|noent|resolve|addr|perm)|exit(?:ed)?\D{1,12}[1-9]|no module|no space"
    r"|expected\b.{1,60}\b(?:got|received|but)|(?:http\S*|status|code)\W{1,3}[45]\d\d\b"
    r"|bad (?:request|gateway)|fehl|erreur|échec|échou|erro\b|fall[oó]|falh|fout|błąd|ошибк)"
    r"|n't\b|backoff|^[45]\d\d$|[✗✕❌]|エラー|失敗|错误|失败|오류|실패"
)
_EMPTY = re.compile(
    r"^\W*(?:no|0|zero|nothing|none|null|empty|keine?|aucun|sin|nenhum)\b(?! (?:out|content))"
    r"|\b(?:no|0) (?:\w+ )?(?:match|result|hit|row|item|file|record)|\[\]"
)
_SUCCESS = re.compile(
    r"\b(?:ok|done|success|passed|created|updated|saved|sent|written|wrote|applied|added|deleted"
    r"|removed|moved|renamed|copied|uploaded|archived|closed|merged|clicked|typed|filled|20[0-4])"
)
_WAITING = re.compile(r"pending|queued|running|in.progress|waiting|processing|building|creating")
_CHANGING_TOOL = re.compile(r"edit|write|patch|replace|create|insert|update")
_CHANGING_COMMAND = re.compile(r"\bsed -i|\bcat >|\bapply_patch\b|\bgit (?:apply|revert)\b")
_PAGING = frozenset({"page", "offset", "cursor", "skip"})


@dataclass(frozen=True, slots=True)
class _Call:
    """A step, without what differs between two tries of the same thing."""

    tool: str
    text: str
    words: tuple[str, ...]
    result: str | None
    seconds: float
    failed: bool
    empty: bool
    changes: bool

    @property
    def fruitless(self) -> bool:
        return self.failed or self.empty


@dataclass(frozen=True, slots=True)
class _Stale:
    index: int
    original: int
    weight: float


def repeated_steps(steps: Sequence[Step]) -> list[int]:
    """The indices of the steps that repeat; empty until the turn begins to repeat itself."""
    calls = [_read(step) for step in steps[-WINDOW:]]
    stale = _stale_steps(calls)
    if sum(step.weight for step in stale) >= _REPEATING:
        found = {index for step in stale for index in (step.index, step.original)}
    else:
        found = _recurring(calls)
    return sorted(index + len(steps) - len(calls) for index in found)


def stuck_probability(steps: Sequence[Step]) -> float:
    """How likely it is that the turn is in a loop now, as of its last step."""
    calls = [_read(step) for step in steps[-WINDOW:]]
    stale = _stale_steps(calls)
    evidence = sum(step.weight for step in stale)
    for call in calls[stale[-1].index + 1 :] if stale else ():
        evidence *= _AFTER_ATTEMPT if call.fruitless or call.changes else _AFTER_SUCCESS
    odds = 4 * math.exp(1.8 * (evidence - _STUCK))  # four to one is the threshold, 0.8
    return min(odds / (1 + odds), 0.99)


def _recurring(calls: Sequence[_Call]) -> set[int]:
    """Calls made three times, or in a cycle that has gone round twice, whatever came of them."""
    found = {
        index
        for index, call in enumerate(calls)
        if sum(_same_call(call, other) or _near_same(call, other) for other in calls) >= 3
    }
    for period in range(2, len(calls) // 2 + 1):
        if all(map(_same_call, calls[-period:], calls[-2 * period : -period])):
            found.update(range(len(calls) - 2 * period, len(calls)))
    return found


def _stale_steps(calls: Sequence[_Call]) -> list[_Stale]:
    """The steps that brought nothing new, since the last breakthrough."""
    echoes = [
        [earlier for earlier in range(index) if _echoes(call, calls[earlier])]
        for index, call in enumerate(calls)
    ]
    echoed = {earlier for group in echoes for earlier in group}
    productive = [
        not (call.fruitless or echoes[index] or index in echoed) for index, call in enumerate(calls)
    ]
    stale: list[_Stale] = []
    for index, call in enumerate(calls):
        if earlier := echoes[index]:
            # A passing check, a pause or a click on "Next" between pieces of real work is routine.
            routine = not call.failed and any(productive[earlier[-1] : index])
            if not routine and not _counts_down([calls[i] for i in (*earlier, index)]):
                stale.append(_Stale(index, earlier[-1], _weight(calls, index, earlier)))
        elif index and _another_dead_end(call, calls[index - 1]):
            stale.append(_Stale(index, index - 1, _ANOTHER_DEAD_END))
        elif any(_breaks_through(call, calls[step.index]) for step in stale):
            stale.clear()
    return stale


def _weight(calls: Sequence[_Call], index: int, earlier: Sequence[int]) -> float:
    call, first_repeat = calls[index], len(earlier) == 1
    if call.failed and all(i and calls[i - 1].changes for i in (earlier[-1], index)):
        return _FUTILE_FIX
    if call.changes:
        return _REPEAT
    if call.fruitless:
        return _FIRST_RETRY if first_repeat else _REPEAT
    if _WAITING.search(call.result or "") or call.words[:1] == ("sleep",) or "wait" in call.tool:
        return _PATIENT_WAIT
    return _SECOND_LOOK if first_repeat and earlier[-1] < index - 1 else _REPEAT


def _echoes(call: _Call, earlier: _Call) -> bool:
    """Whether `call` tried what `earlier` did and got what it got."""
    if _same_call(call, earlier):
        return call.result == earlier.result
    if call.failed and earlier.failed:
        related = call.tool == earlier.tool or _overlap(call.words, earlier.words) >= 0.3
        return related and _same_complaint(call, earlier)
    if call.tool != earlier.tool or call.changes or not call.result:
        return False
    if _next_item(call, earlier):
        turns_pages = not _PAGING.isdisjoint(call.words)
        return turns_pages and call.result == earlier.result and not _is_receipt(call)
    if call.empty and earlier.empty:
        return _overlap(call.words, earlier.words) >= 0.15
    same_answer = call.result == earlier.result and not _is_receipt(call)
    return same_answer and _overlap(call.words, earlier.words) >= 0.3


def _is_receipt(call: _Call) -> bool:
    """Whether the result only acknowledges the call, as "ok" and "50 rows" do."""
    result = call.result or ""
    return not call.empty and (len(result.split()) < 4 or bool(_SUCCESS.search(result)))


def _same_complaint(call: _Call, other: _Call) -> bool:
    """Whether two failures match, apart from quoting their own calls."""
    quoted = {*call.words, *other.words}
    ours, theirs = (set(_words(each.result or "")) - quoted for each in (call, other))
    counts_differ = any(word.isdigit() for word in ours ^ theirs)
    return ours == theirs or (not counts_differ and _overlap(tuple(ours), tuple(theirs)) >= 0.7)


def _another_dead_end(call: _Call, previous: _Call) -> bool:
    """Whether a failed call was reworded, only to fail in another way."""
    reworded = not _same_call(call, previous) and not _next_item(call, previous)
    both_fail = call.fruitless and previous.fruitless
    return both_fail and reworded and _overlap(call.words, previous.words) >= 0.25


def _breaks_through(call: _Call, stale: _Call) -> bool:
    """Whether `call`, whose result is new, gets past the point where `stale` was held up."""
    if call.result is None or call.changes:
        return False
    if _same_call(call, stale):
        return True
    recovered = stale.fruitless and not call.fruitless and call.tool == stale.tool
    return recovered and _overlap(call.words, stale.words) >= 0.6


def _counts_down(calls: Sequence[_Call]) -> bool:
    """Whether a duration keeps falling, as a time left or a benchmark does and noise does not."""
    return all(0 < after.seconds < 0.93 * before.seconds for before, after in pairwise(calls))


def _same_call(call: _Call, other: _Call) -> bool:
    return call.tool == other.tool and call.text == other.text


def _near_same(call: _Call, other: _Call) -> bool:
    alike = call.tool == other.tool and _overlap(call.words, other.words) >= 0.6
    return alike and not call.changes and not _next_item(call, other)


def _next_item(call: _Call, other: _Call) -> bool:
    """Whether the calls fill one template with different values, as work on a list does."""
    if len(call.words) != len(other.words):
        return False
    slots = [pair for pair in zip(call.words, other.words, strict=True) if pair[0] != pair[1]]
    names = {pair for pair in slots if not (pair[0].isdigit() and pair[1].isdigit())}
    return bool(slots) and (not names or (len(names) == 1 and len(call.words) - len(slots) >= 2))


def _overlap(ours: Sequence[str], theirs: Sequence[str]) -> float:
    return len(set(ours) & set(theirs)) / max(len({*ours, *theirs}), 1)


def _read(step: Step) -> _Call:
    tool = str(step.get("tool", "")).lower()
    text = " ".join(_leaves(step.get("input")))
    if len(text) <= _READ_CHARACTERS:  # longer ones stay whole: two writes may differ anywhere
        text = " ".join(_PAUSE.sub("", text).split())
    raw = _ends(" ".join(_leaves(step.get("result"), named=True))).lower()
    complaints = _ALL_CLEAR.sub("", raw)
    # A file that was read may be full of the word "error"; a failure to read it is short.
    failed = bool(_FAILURE.search(complaints)) and not ("read" in tool and len(raw) > 300)
    result = _DURATION.sub("~", _CLOCK.sub("~", raw))
    if failed or _WAITING.search(raw):  # elsewhere a new id is a new thing made or found
        result = _IDENTIFIER.sub("~", result)
    return _Call(
        tool=tool,
        text=text,
        words=_words(_ends(text)),
        result=None if step.get("result") is None else " ".join(result.split()),
        seconds=sum(_seconds(*found) for found in _DURATION.findall(raw)),
        failed=failed,
        empty=len(raw) < 200 and bool(_EMPTY.search(complaints)),
        changes=bool(_CHANGING_TOOL.search(tool) or _CHANGING_COMMAND.search(_ends(text))),
    )


def _leaves(value: object, *, named: bool = False, depth: int = 0) -> Iterator[str]:
    """The text in a JSON value. `named` keeps the keys of all that is not blank."""
    if depth > _NESTING or value is None:
        return
    if isinstance(value, Mapping):
        for key in sorted(value, key=str):
            if key in _INCIDENTAL_KEYS and not named and len(value) > 1:
                continue
            if text := " ".join(_leaves(value[key], named=named, depth=depth + 1)):
                labelled = named or key in _PAGING
                yield f"{key}: {'~' if 'duration' in str(key) else text}" if labelled else text
    elif isinstance(value, list | tuple) and value:
        for item in value:
            yield from _leaves(item, named=named, depth=depth + 1)
    else:
        yield str(value)


def _ends(text: str) -> str:
    half = _READ_CHARACTERS // 2
    return text if len(text) <= _READ_CHARACTERS else f"{text[:half]} {text[-half:]}"


def _words(text: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(text))


def _seconds(amount: str, unit: str) -> float:
    return float(amount) * (0.001 if unit == "ms" else _SECONDS[unit[0]])
