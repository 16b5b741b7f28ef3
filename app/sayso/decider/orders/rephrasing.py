"""Put slips of the keyboard and idioms into the plain words that the other rules know."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_OFTEN_MISTYPED = "and commit push squash merge delete remove discard revert deploy publish release"
_MIN_LETTERS_TO_DROP_ONE = 6  # Of a shorter word, another is often left: "merge", "mere".

_SLASH_COMMAND = re.compile(r"/(?:[\w-]++:)?([a-z][a-z_-]*+)(?!\S)")

_PLAIN_VERBS = {
    "pushed": "push",
    "merged": "merge",
    "deployed": "deploy",
    "published": "publish",
    "released": "release",
    "deleted": "delete",
    "removed": "remove",
    "gone": "delete",
    "removing": "remove",
    "deleting": "delete",
    "pushing": "push",
    "merging": "merge",
    "deploying": "deploy",
    "publishing": "publish",
    "releasing": "release",
    "sending": "send",
}
PARTICIPLES = [form for form in _PLAIN_VERBS if not form.endswith("ing")]
_DONE = "|".join(PARTICIPLES)
_DOING = "|".join(form for form in _PLAIN_VERBS if form.endswith("ing"))
_THING = r"(?:(?:the|these|those|my) )?\S+(?: \w+)?"
_WANT = r"(?:(?:i|we|do you|would you)(?:'d| would)? )?(?:want|need|like)"
_THE_WORK = r"it|this|that|these|v?\d[\d.]*|(?:\w+ ){1,2}(?:fix|changes?|commits?|build|version)"
_TO = r"(?:on|in|onto|into|to)"
_MOVE = r"(?:get|put|send)"

_IDIOMS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        # What is to be done, with its verb last or in another form.
        (rf"(?:get|{_WANT}) ({_THING}) ({_DONE})\b(.*)", r"\2 \1\3"),
        (rf"({_THING}) (?:can|needs? to) be ({_DONE})", r"\2 \1"),
        (rf"({_THING}) (?:can go|should be (?:deleted|removed))", r"delete \1"),
        (rf"(?:(?:do|would) you )?mind ({_DOING})\b(.*)", r"\1\2"),
        (rf"({_DOING})( .*)? is (?:fine|ok|okay|allowed)", r"\1\2"),
        (
            rf"(?:time for|{_WANT}) an? (?:new )?(\S+ )?release|new release(?: please)?",
            r"release \1",
        ),
        (r"(?:cut|ship) (v?\d+\.\d.*)", r"release \1"),
        (r"(?:retry|redo|try) the (push|merge|deploy|publish|release)(?: again| now)?", r"\1"),
        # Where it is to go.
        (rf"{_MOVE} ({_THE_WORK}) {_TO} (main|master)", r"land \1 on \2"),
        (
            r"(it|this) (?:needs to|can) go (?:straight )?(?:in)?to (main|master)(?: now)?",
            r"land \1 on \2",
        ),
        (rf"{_MOVE} ({_THE_WORK}) (?:up )?(?:on|to) (github|gitlab|origin)", r"push \1 to \2"),
        (
            rf"(?:{_MOVE}|release) ({_THE_WORK}) (?:out )?{_TO} (prod|production)\b(.*)",
            r"deploy \1 to \2\3",
        ),
        (
            rf"{_MOVE} (.+?) (?:out |up )?(?:on|onto|to) (npm|pypi|crates\.io|rubygems|testflight)"
            r"( (?:under|with|as) .*)?",
            r"publish \1 to \2\3",
        ),
        (r"(?:go|(?:push|make|put|take) (?:it|this)) live", "deploy to production"),
        (r"(?:push|ship|publish) (.+) (?:to|in) (prod|production)", r"deploy \1 to \2"),
        (r"do an? (prod|production) deploy(?:ment)?", r"deploy to \1"),
        (r"(?:enable|turn on) auto-?merge(?: on| for)?(.*)", r"merge\1"),
        (r"set (.+) to auto[- ]?merge", r"merge \1"),
        # Messages. What one says is no part of the order.
        (r"let (?!me |us )(.+?) know\b(.*?)(?P<content> that .*)?", r"tell \1\2"),
        (r"give (\S+) a heads.up\b.*?(?P<content> (?:that|saying) .*)?", r"tell \1"),
        (r"write to (\S+)", r"tell \1"),
        (
            r"(?:drop|shoot) ((?:\S+ )?an? (?:\w+ )?(?:note|line|message|e-?mail|dm)\b.*)",
            r"send \1",
        ),
        (
            r"((?:tell|reply|e-?mail|message|slack|notify|send) .+?)"
            r"(?P<content> (?:saying|to say|that) .+ .*)",
            r"\1",
        ),
        (r"report (?:it|this|the \w+) ((?:upstream|to)\b.*)", r"file an issue \1"),
        # Local work.
        (r"put (\S+) back(?: (?:how|as|the way|to) .*)?", r"restore \1"),
        (r"(?:make (?:\w+ ){1,3}match|start over from) (origin\S*)", r"reset to \1"),
    )
]


def _slips(word: str) -> Iterator[str]:
    """The word with a letter doubled, swapped with the next, or left out."""
    for place in range(1, len(word)):
        start, letter, end = word[:place], word[place], word[place + 1 :]
        yield start + letter * 2 + end
        yield start[:-1] + letter + start[-1] + end
        if end and len(word) >= _MIN_LETTERS_TO_DROP_ONE:
            yield start + end


_MEANT = {slip: word for word in _OFTEN_MISTYPED.split() for slip in _slips(word)}


def without_slips(text: str) -> str:
    """`comit and psuh` as `commit and push`. A part of a file's name stays as it is."""
    return re.sub(r"(?<!\S)[a-z]++(?![^\s,.!?]|\.\w)", lambda w: _MEANT.get(w[0], w[0]), text)


def without_slash(sentence: str) -> str:
    """The command `/git:commit-push` as `commit and push`, and `/merge-pr 4` as `merge pr 4`."""
    if (command := _SLASH_COMMAND.match(sentence)) is None:
        return sentence
    words = re.sub(r"[-_]", " ", command[1])
    return re.sub(r"^commit (?!and )", "commit and ", words) + sentence[command.end() :]


class Reading(NamedTuple):
    said: str
    """The words as they stand, less what a message is to say. `plain` may lack their "tomorrow"."""
    plain: str


def read_idiom(clause: str) -> Reading:
    """`old.md can go` as `delete old.md`, and `tell ops that it is not ready` as `tell ops`."""
    for idiom, plain in _IDIOMS:
        if found := idiom.fullmatch(clause):
            said = clause.removesuffix(found.groupdict("").get("content", ""))
            verb, _, rest = found.expand(plain).partition(" ")
            return Reading(said, f"{_PLAIN_VERBS.get(verb, verb)} {rest}".strip())
    return Reading(clause, clause)


def without_gerunds(text: str) -> str:
    """`proceed with merging it` as `proceed with merge it`."""
    return re.sub(rf"\b(?:{_DOING})\b", lambda form: _PLAIN_VERBS[form[0]], text)
