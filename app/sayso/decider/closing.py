"""The question or offer that a reply ends with. It needs no model, and reads any language."""

import re

from sayso.core.text import one_line

MAX_QUESTION_CHARS = 300
_MAX_READ_CHARS = 3_000
_MAX_LATER_SENTENCES = 2  # A reason or a recommendation may follow the question.
_MAX_LATER_ITEMS = 8  # So may its options.

_SOURCE_CODE = re.compile(r"^```\w+\n.*?^```", re.MULTILINE | re.DOTALL)
_LIST_ITEM = re.compile(r"\s*(?:[-*•|]\s|\W*(?:Option )?(?:\d+|[A-Ea-e])[.):]\W)|\s{2,}")
_MARKUP = re.compile(r"^\s*(?:[-*•]|\d+\.)\s+|\*\*|__")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)\s+|(?<=[。？！])")
_NOT_OWN_WORDS = re.compile(r'`[^`]*`|"[^"]*"|“[^”]*”|https?://\S+')
_QUESTION = re.compile(r"[\w)\]' ][?？؟][)*_\s]*$")
_OFFER = re.compile(
    r"\bif you(?:'d| would)? (?:want|like|prefer)\b.*\bi(?: can|'ll| could)\b"
    r"|\bi (?:can|could)\b.*\bif you(?:'d| would)? (?:want|like|prefer)\b"
    r"|\b(?:let me know|tell me) (?:which|what|when|once|whether|how you"
    r"|if you(?:'d| would)? (?:want|like|prefer))"
    r"|\b(?:let me know|tell me|confirm|say the word)\b.*\b(?:and|then|before|so) (?:i|we)\b"
    r"|\b(?:say|give) the (?:word|go-ahead)\b|^(?:please (?:confirm|choose)|reply with|happy to)\b"
    r"|\b(?:waiting (?:for|on)|awaiting) your?\b|\b(?:once|when) you (?:confirm|approve)\b"
)


def closing_question(reply: str) -> str | None:
    """The last question or offer, if no more than a remark or a list of options follows it."""
    later_sentences = later_items = 0
    for line in reversed(_SOURCE_CODE.sub("", reply)[-_MAX_READ_CHARS:].splitlines()):
        if line.lstrip().startswith(("#", ">", "|")) or not any(map(str.isalpha, line)):
            continue
        is_item = bool(_LIST_ITEM.match(line))
        sentences = [each for each in _SENTENCE_END.split(_MARKUP.sub("", line)) if each.strip()]
        for at in reversed(range(len(sentences))):
            is_rhetorical = sentences[at].startswith("Why") and at < len(sentences) - 1
            if _asks(sentences[at]) and not is_rhetorical:
                return _with_lead_in(sentences[: at + 1])
            later_sentences += not is_item
            if later_sentences > _MAX_LATER_SENTENCES:
                return None
        later_items += is_item
        if later_items > _MAX_LATER_ITEMS:
            break
    return None


def _asks(sentence: str) -> bool:
    own = _NOT_OWN_WORDS.sub("it", sentence).replace("’", "'").lower()
    return bool(_QUESTION.search(own) or _OFFER.search(own))


def _with_lead_in(sentences: list[str]) -> str:
    """The last sentence, after any questions just before it: "Merge it? Or wait?"."""
    question = sentences.pop()
    while sentences and _asks(sentences[-1]):
        if len(sentences[-1]) + len(question) >= MAX_QUESTION_CHARS:
            break
        question = f"{sentences.pop()} {question}"
    return one_line(question, MAX_QUESTION_CHARS)
