"""Tell a turn that goes in circles from one that repeats itself and gets somewhere.

A step is *stale* when it taught the bot nothing: a call like an earlier one met the same
result. Stale steps add up, and a repeated call that at last yields something new clears them.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from sayso.decider.steps import PAGING_WORDS, Call, RawStep, overlap, read_step, words_of

WINDOW = 12  # The steps that are compared closely. Earlier ones only show long cycles.

# Evidence, in repeats. One call made four times reaches _STUCK; made three times, it does not.
_STUCK = 2.7
_REPEATING = 1.3
_REPEAT = 1.0
_FIRST_RETRY = 0.8
_SECOND_LOOK = 0.5
_WAIT = 0.7
_FUTILE_FIX = 1.4
_REWORDED_FAILURE = 0.55

# What is left of the evidence after each step that follows the last stale one.
_AFTER_SUCCESS = 0.55
_AFTER_ATTEMPT = 0.85

# A long cycle has at least this many different calls, and has gone round this often.
_MIN_CYCLE_CALLS = 4
_MIN_CYCLE_LAPS = 3
_MAX_STRAY_SHARE = 0.15  # Of its steps, those that occur only once.

_SUCCESS = re.compile(
    r"\b(?:ok|done|success|passed|created|updated|saved|sent|written|wrote|applied|added|deleted"
    r"|removed|moved|renamed|copied|uploaded|archived|closed|merged|clicked|typed|filled|20[0-4])"
)


@dataclass(frozen=True, slots=True)
class _Stale:
    index: int
    original: int
    weight: float


def repeated_steps(steps: Sequence[RawStep]) -> list[int]:
    """The indices of the steps that repeat; empty until the turn begins to repeat itself."""
    if cycle := _long_cycle(steps):
        return list(cycle)
    calls = [read_step(step) for step in steps[-WINDOW:]]
    stale = _stale_steps(calls)
    if sum(step.weight for step in stale) >= _REPEATING:
        found = {index for step in stale for index in (step.index, step.original)}
    else:
        found = _recurring(calls)
    return sorted(index + len(steps) - len(calls) for index in found)


def stuck_probability(steps: Sequence[RawStep]) -> float:
    """How likely it is that the turn is in a loop now, as of its last step."""
    calls = [read_step(step) for step in steps[-WINDOW:]]
    stale = _stale_steps(calls)
    evidence = sum(step.weight for step in stale)
    for call in calls[stale[-1].index + 1 :] if stale else ():
        evidence *= _AFTER_ATTEMPT if call.fruitless or call.changes else _AFTER_SUCCESS
    if _long_cycle(steps):
        evidence = max(evidence, _STUCK + _REPEAT)
    odds = 4 * math.exp(1.8 * (evidence - _STUCK))  # Four to one is the threshold, 0.8.
    return min(odds / (1 + odds), 0.99)


def _long_cycle(steps: Sequence[RawStep]) -> range:
    """The last steps, if they are the same few calls and results over and over, in any order."""
    seen: Counter[str] = Counter()
    recurring = 0
    for count, step in enumerate(reversed(steps), start=1):
        seen[key := repr([step.get(name) for name in ("tool", "input", "result")])] += 1
        recurring += seen[key] == 2
        strays = len(seen) - recurring
        has_gone_round = count - strays >= _MIN_CYCLE_LAPS * recurring
        if has_gone_round and recurring >= _MIN_CYCLE_CALLS and strays <= _MAX_STRAY_SHARE * count:
            return range(len(steps) - count, len(steps))
    return range(0)


def _recurring(calls: Sequence[Call]) -> set[int]:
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


def _stale_steps(calls: Sequence[Call]) -> list[_Stale]:
    """The steps that brought nothing new, since the last progress."""
    repeats = [_repeated_by(calls, index) for index in range(len(calls))]
    repeated = {earlier for group in repeats for earlier in group}
    productive = [
        not (call.fruitless or repeats[index] or index in repeated)
        for index, call in enumerate(calls)
    ]
    stale: list[_Stale] = []
    for index, call in enumerate(calls):
        if earlier := repeats[index]:
            # A passing check, a pause or a click on "Next" between pieces of real work is routine.
            routine = not call.failed and any(productive[earlier[-1] : index])
            if not routine and not _counts_down([calls[i] for i in (*earlier, index)]):
                stale.append(_Stale(index, earlier[-1], _weight(calls, index, earlier)))
        elif index and _fails_reworded(call, calls[index - 1]):
            stale.append(_Stale(index, index - 1, _REWORDED_FAILURE))
        elif any(_makes_progress(call, calls[step.index]) for step in stale):
            stale.clear()
    return _one_a_batch(calls, stale)


def _repeated_by(calls: Sequence[Call], index: int) -> list[int]:
    """The earlier steps that this one repeats, less failures that the bot got past meanwhile."""
    call, found = calls[index], []
    for at, earlier in enumerate(calls[:index]):
        between = calls[at + 1 : index]
        if _sent_together(call, earlier) or any(_gets_past(each, earlier) for each in between):
            continue
        retried = _same_call(call, earlier) and all(_same_call(call, each) for each in between)
        if _repeats(call, earlier) or (
            retried and call.failed and earlier.failed and not _counts_differ(call, earlier)
        ):
            found.append(at)
    return found


def _one_a_batch(calls: Sequence[Call], stale: Sequence[_Stale]) -> list[_Stale]:
    """A batch is one try, however many of its calls came to nothing."""
    kept: list[_Stale] = []
    for step in stale:
        if kept and _sent_together(calls[step.index], calls[kept[-1].index]):
            kept[-1] = max(step, kept[-1], key=lambda each: each.weight)
        else:
            kept.append(step)
    return kept


def _weight(calls: Sequence[Call], index: int, earlier: Sequence[int]) -> float:
    call, first_repeat = calls[index], len(earlier) == 1
    if call.failed and all(i and calls[i - 1].changes for i in (earlier[-1], index)):
        return _FUTILE_FIX
    if call.failed and any(_is_reworded(call, calls[at]) for at in earlier):
        return _FUTILE_FIX
    if call.changes:
        return _REPEAT
    if call.fruitless:
        return _FIRST_RETRY if first_repeat else _REPEAT
    if call.waits:
        return _WAIT
    return _SECOND_LOOK if first_repeat and earlier[-1] < index - 1 else _REPEAT


def _repeats(call: Call, earlier: Call) -> bool:
    """Whether `call` tried what `earlier` did and got what it got."""
    if _same_call(call, earlier):
        return call.result == earlier.result
    if call.failed and earlier.failed:
        related = call.tool == earlier.tool or overlap(call.words, earlier.words) >= 0.3
        return related and _same_error(call, earlier)
    if call.tool != earlier.tool or call.changes or not call.result:
        return False
    if _next_item(call, earlier):
        turns_pages = not PAGING_WORDS.isdisjoint(call.words)
        return turns_pages and call.result == earlier.result and not _only_acknowledges(call)
    if call.empty and earlier.empty:
        return overlap(call.words, earlier.words) >= 0.15
    same_answer = call.result == earlier.result and not _only_acknowledges(call)
    return same_answer and overlap(call.words, earlier.words) >= 0.3


def _only_acknowledges(call: Call) -> bool:
    """Whether the result only acknowledges the call, as "ok" and "50 rows" do."""
    result = call.result or ""
    return not call.empty and (len(result.split()) < 4 or bool(_SUCCESS.search(result)))


def _same_error(call: Call, other: Call) -> bool:
    """Whether two failures match, apart from quoting their own calls."""
    quoted = {*call.words, *other.words}
    ours, theirs = (set(words_of(each.result or "")) - quoted for each in (call, other))
    counts_differ = any(word.isdigit() for word in ours ^ theirs)
    return ours == theirs or (not counts_differ and overlap(tuple(ours), tuple(theirs)) >= 0.7)


def _counts_differ(call: Call, other: Call) -> bool:
    """Whether two results are worded alike but for their numbers, as progress is."""
    differing = set(words_of(call.result or "")) ^ set(words_of(other.result or ""))
    return all(map(str.isdigit, differing))


def _is_reworded(call: Call, other: Call) -> bool:
    is_another = _same_call(call, other) or _next_item(call, other)
    return not is_another and overlap(call.words, other.words) >= 0.25


def _fails_reworded(call: Call, previous: Call) -> bool:
    """Whether a failed call was reworded, only to fail in another way."""
    both_fail = call.fruitless and previous.fruitless and not _sent_together(call, previous)
    return both_fail and _is_reworded(call, previous)


def _makes_progress(call: Call, stale: Call) -> bool:
    """Whether `call`, whose result is new, gets past the point where `stale` was held up."""
    if call.result is None:
        return False
    return (_same_call(call, stale) and not call.changes) or _gets_past(call, stale)


def _gets_past(call: Call, earlier: Call) -> bool:
    """Whether `call` succeeds at what `earlier` tried in vain."""
    if call.fruitless or not earlier.fruitless or call.tool != earlier.tool:
        return False
    return call.changes == earlier.changes and overlap(call.words, earlier.words) >= 0.6


def _counts_down(calls: Sequence[Call]) -> bool:
    """Whether a duration keeps falling, as a time left or a benchmark does and noise does not."""
    return all(0 < after.seconds < 0.93 * before.seconds for before, after in pairwise(calls))


def _sent_together(call: Call, other: Call) -> bool:
    """Whether the model made both calls before it saw the result of either."""
    return call.batch is not None and call.batch == other.batch


def _same_call(call: Call, other: Call) -> bool:
    return call.tool == other.tool and call.text == other.text


def _near_same(call: Call, other: Call) -> bool:
    alike = call.tool == other.tool and overlap(call.words, other.words) >= 0.6
    return alike and not call.changes and not _next_item(call, other)


def _next_item(call: Call, other: Call) -> bool:
    """Whether the calls fill one template with different values, as work on a list does."""
    if len(call.words) != len(other.words):
        return False
    slots = [pair for pair in zip(call.words, other.words, strict=True) if pair[0] != pair[1]]
    names = {pair for pair in slots if not (pair[0].isdigit() and pair[1].isdigit())}
    return bool(slots) and (not names or (len(names) == 1 and len(call.words) - len(slots) >= 2))
