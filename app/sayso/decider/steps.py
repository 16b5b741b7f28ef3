"""Reading a step: what was tried, how it went, and what of its result is mere noise.

A step has a `tool`, an `input` and a `result`, and may say whether it `failed`, its `exit_code`,
a search's `hits` and its `batch`. What it does not say is guessed from its words. This runs after
every tool call, so only the ends of long texts are read.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from sayso.decider import testing

RawStep = Mapping[str, object]

_MAX_READ_CHARS = 2000
_MAX_DEPTH = 6
_MAX_CACHED_STEPS = 256
# A file or a listing may be full of the word "error". So a long result has failed only if its
# first line or one of its last two begins by saying so.
_MAX_SHORT_CHARS = 300
_MAX_OPENING_CHARS = 80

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
_REFUSAL = re.compile(r"\b(?:success|ok)\W{1,5}false\b|\bis_?error\W{1,5}true\b")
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
_LONG_FAILURE = re.compile(
    r"(?:error|exception)s?\b|traceback|\b(?:fail(?:ed|ures?)?|fatal|panic|denied|refused|invalid"
    r"|err!|exit(?:ed)?\D{1,12}[1-9])"
)
_EMPTY = re.compile(
    r"^\W*(?:no|0|zero|nothing|none|null|empty|keine?|aucun|sin|nenhum)\b(?! (?:out|content))"
    r"|\b(?:no|0) (?:\w+ )?(?:match|result|hit|row|item|file|record)|\[\]"
)
# grep and its like exit with 1 when nothing matches.
_SEARCH_COMMAND = re.compile(r"\b(?:[ef]?grep|rg|ag|ack|pgrep)\b")
_SILENT_EXIT = re.compile(r"\W*(?:output\W+empty\W+)?exit code:? 1\W*(?:no output\W*)?")
_WAITING = re.compile(r"pending|queued|running|in.progress|waiting|processing|building|creating")
_PAUSING = frozenset({"sleep", "wait"})
_CHANGING_TOOL = re.compile(r"edit|write|patch|replace|create|insert|update")
_CHANGING_COMMAND = re.compile(r"\bsed -i|\bcat >|\bapply_patch\b|\bgit (?:apply|revert)\b")
PAGING_WORDS = frozenset({"page", "offset", "cursor", "skip"})


@dataclass(frozen=True, slots=True)
class Call:
    """A step, without what differs between two tries of the same thing."""

    tool: str
    text: str
    words: tuple[str, ...]
    result: str | None
    seconds: float  # The sum of the durations in its result.
    failed: bool
    empty: bool
    changes: bool
    waits: bool
    batch: object = None

    @property
    def fruitless(self) -> bool:
        return self.failed or self.empty


def read_step(step: RawStep) -> Call:
    text = " ".join(_leaves(step.get("input")))
    output = _ends(" ".join(_leaves(step.get("result"), named=True))).lower()
    failed, exit_code, hits = (step.get(name) for name in ("failed", "exit_code", "hits"))
    call = _read(
        str(step.get("tool", "")),
        text,
        output,
        failed if isinstance(failed, bool) else None,
        exit_code if isinstance(exit_code, int) else None,
        hits if isinstance(hits, int) else None,
    )
    result = None if step.get("result") is None else call.result
    return replace(call, result=result, batch=step.get("batch"))


@lru_cache(_MAX_CACHED_STEPS)  # Each step is read again after each of the next dozen.
def _read(
    tool: str, text: str, output: str, failed: bool | None, exit_code: int | None, hits: int | None
) -> Call:
    if len(text) <= _MAX_READ_CHARS:  # Longer ones stay whole: two writes may differ anywhere.
        text = " ".join(_PAUSE.sub("", text).split())
    words = words_of(_ends(text))
    found_nothing = bool(_SEARCH_COMMAND.search(_ends(text)) and _SILENT_EXIT.fullmatch(output))
    failed = not found_nothing and _has_failed(_ends(text), output, failed, exit_code)
    is_pending = bool(_WAITING.search(output))
    result = without_times(output)
    if failed or is_pending:  # Elsewhere a new id is a new thing made or found.
        result = _IDENTIFIER.sub("~", result)
    return Call(
        tool=tool.lower(),
        text=text,
        words=words,
        result=" ".join(result.split()),
        seconds=sum(_seconds(*found) for found in _DURATION.findall(output)),
        failed=failed,
        empty=found_nothing or _is_empty(output, hits),
        changes=bool(_CHANGING_TOOL.search(tool.lower()) or _CHANGING_COMMAND.search(_ends(text))),
        waits=is_pending or not _PAUSING.isdisjoint((*words_of(tool), *words[:1])),
    )


def without_times(text: str) -> str:
    """Lower-case text without its times of day, durations and counts of attempts."""
    return _DURATION.sub("~", _CLOCK.sub("~", text))


def words_of(text: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(text))


def overlap(ours: Sequence[str], theirs: Sequence[str]) -> float:
    """The share of all their words that both have."""
    return len(set(ours) & set(theirs)) / max(len({*ours, *theirs}), 1)


def _has_failed(command: str, output: str, failed: bool | None, exit_code: int | None) -> bool:
    if failed or exit_code:
        return True
    # `make test | tail` exits as `tail` does.
    if testing.runs_tests(command) and testing.shows_failures(output):
        return True
    if failed is False or exit_code == 0:
        return bool(_REFUSAL.search(output[:_MAX_SHORT_CHARS]))
    if len(output) > _MAX_SHORT_CHARS:
        lines = output.strip().splitlines() or [""]
        return any(
            _LONG_FAILURE.search(_ALL_CLEAR.sub("", line[:_MAX_OPENING_CHARS]))
            for line in (lines[0], *lines[-2:])
        )
    return bool(_FAILURE.search(_ALL_CLEAR.sub("", output)) or _REFUSAL.search(output))


def _is_empty(output: str, hits: int | None) -> bool:
    if hits is not None:
        return hits == 0
    return len(output) < 200 and bool(_EMPTY.search(_ALL_CLEAR.sub("", output)))


def _leaves(value: object, *, named: bool = False, depth: int = 0) -> Iterator[str]:
    """The text in a JSON value. `named` keeps the keys of all that is not blank."""
    if depth > _MAX_DEPTH or value is None:
        return
    if isinstance(value, Mapping):
        for key in sorted(value, key=str):
            if key in _INCIDENTAL_KEYS and not named and len(value) > 1:
                continue
            if text := " ".join(_leaves(value[key], named=named, depth=depth + 1)):
                labelled = named or key in PAGING_WORDS
                yield f"{key}: {'~' if 'duration' in str(key) else text}" if labelled else text
    elif isinstance(value, list | tuple) and value:
        for item in value:
            yield from _leaves(item, named=named, depth=depth + 1)
    else:
        yield str(value)


def _ends(text: str, length: int = _MAX_READ_CHARS) -> str:
    half = length // 2
    return text if len(text) <= length else f"{text[:half]} {text[-half:]}"


def _seconds(amount: str, unit: str) -> float:
    return float(amount) * (0.001 if unit == "ms" else _SECONDS[unit[0]])
