"""What an agent proposed, and whether the person's answer is a go-ahead to it."""

import re

from sayso.decider.orders.clauses import Clause, Mood, read_sentence, sentences, without_quotations
from sayso.decider.orders.rephrasing import without_gerunds

MAX_CLOSING_CHARS = 900

_YES = (
    r"sure thing|please do|absolutely|definitely|of course|by all means|why not|send it|all good"
    r"|(?:that'?s |that is )?fine(?: by me)?|(?:sounds|looks) (?:great|fine|right)|works for me"
    r"|make it so|you can|ya?|yes+|ye[pa]?|yeah|yup|sure|ok|okay|k|proceed|continue"
    r"|go (?:right )?ahead|go on|go for it|go|do it"
    r"|do that|do so|do both|both|lgtm|approved?|confirm(?:ed)?|agreed|sounds good|looks good"
    r"|ship it|let'?s (?:go|do it)|please|pls|retry|try again|👍"
)
_COURTESY = (
    r"thanks|thank you|great|perfect|good|nice|cool|ah|oh|oops|now|quick(?:ly)?|asap|and|all|then"
    r"|to (?:me|both|all)"
)
_GO_AHEAD = re.compile(
    rf"(?:(?:{_COURTESY})\W++)*+(?:{_YES})(?:\W++(?:{_YES}|{_COURTESY}))*(?![\w'])[\s.,!]*+"
)
_ACKNOWLEDGES = re.compile(rf"(?:(?:ok|okay|k|fine|all good|looks \w+|{_COURTESY})\W*+)++")
_DID_THEIR_PART = re.compile(r"(?:ok\W++)?(?:done|merged|logged in)[\s.!]*+")
_AFTER_THEIR_PART = re.compile(
    r"\b(?:then|once|after|when|and)\b.*\bi(?:'ll| will)\b", re.IGNORECASE
)
_FIRM = re.compile(r"\b(?:ye[sp]|yeah|yup|proceed|go ahead|do it)\b")
_ADDS = re.compile(r".*\b(?:also|too|as well)\b|(?:and|then|exactly|that'?s (?:right|it|what))\b")
_QUALIFIES = re.compile(
    r"\?|n't|\b(?:but|only|just|first|instead|except|before|after (?!this|that)|not|no"
    r"|wait|later|if)\b"
)
_MARK = r"#?\b(?:\d|[a-d]|first|second|third)\b"
_CHOICE = re.compile(
    r"(?:(?:yes|ok|do|run|go with|the|options?|number|let's)\W++)*+"
    rf"({_MARK}(?:(?:[\s,&+]|and|then)++{_MARK})*+)(?: one| option)?[\s,.!]*+(?:please|pls|thanks)?"
)
_ORDINALS = {"first": "1a", "second": "2b", "third": "3c"}
_OFFER = re.compile(
    r"\b(?:(?:shall|should|can|may) (?:i|we)|(?:want|like|need) me to|ok(?:ay)? (?:for me )?to"
    r"|ready (?:for me )?to|happy to|(?:left|option|fix) is to"
    r"|i(?:'ll|'d| would| will| can| am going to|'m going to| am about to|'m about to| plan to"
    r"| propose to)|(?:proceed|go ahead|continue) (?:with|and|to)|(?:next"
    r"|remaining) steps?(?: is to| are|:)|(?:the |my )?plan(?: is to|:)|this will|confirm (?:to"
    r"|and i'll))(?!\w)[:\s]*+",
    re.IGNORECASE,
)
_ASKS_LEAVE = re.compile(
    r"\W*+(?:(?:shall|should|can|may) (?:i|we) |ok(?:ay)? to |ready to |(?:do you "
    r"|would you )?(?:want|like) me to )?(?:proceed|go ahead|continue|do (?:it|that|this|so)"
    r"|confirm|approve|ok(?:ay)?|sound good|go|(?:do you |would you )?(?:want|like) me to"
    r"|(?:shall|should|may) i)"
    r"(?: with (?:this|that|these|it|the \w+)(?: \w+)?)?(?:\W*+$|, or )",
    re.IGNORECASE,
)
_IS_NO_OFFER = re.compile(r"n't|\b(?:not|never|you (?:can|are|will|should))\b", re.IGNORECASE)
_ITEM = re.compile(r"\s*+(?:(?:[-*•] )?(?:Option )?(\d++|[A-Da-d])[.):]|[-*•])\s++(.*)")
_WAITS_FOR_A_YES = re.compile(r",? (?:if|once|when) you(?:'d|'re)? [^,.?]*", re.IGNORECASE)


def is_go_ahead(text: str) -> bool:
    """Whether the person's words agree, and hold nothing back."""
    lowered = text.lower().strip()
    if _CHOICE.fullmatch(lowered) or _DID_THEIR_PART.fullmatch(lowered):
        return True
    agreement = _GO_AHEAD.match(lowered)
    if agreement is None:
        return False
    rest = lowered[agreement.end() :].partition("\n\n")[0]
    # "Yes, commit it" agrees to that much. "Yes, and fix the typo too" agrees to all.
    adds = _ADDS.match(rest) or agreement[0].rstrip(" ,").endswith(("then", "and"))
    return not rest or bool(_FIRM.search(agreement[0]) and adds and not _QUALIFIES.search(rest))


def asks_leave(reply: str) -> bool:
    """Whether a reply ends by asking to go on, and offers nothing new."""
    return any(
        _ASKS_LEAVE.match(last.replace("*", ""))
        for last in sentences(reply[-200:].strip("`\n "))[-1:]
        if last.endswith("?")
    )


def proposed(reply: str, answer: str) -> list[Clause]:
    """What the end of a reply offers to do, of which `answer` may pick some by number."""
    text = without_quotations(reply[-MAX_CLOSING_CHARS:].replace("’", "'").replace("**", ""))
    text = re.sub(r"(?: or)? \(([a-d1-4])\) ", r"\n\1) ", text)
    lines = [
        line for line in text.splitlines() if line.strip("`─-=~ \t") and line.lstrip()[0] != ">"
    ]
    if choice := _CHOICE.fullmatch(answer.lower().strip()):
        marks = (mark.lstrip("#") for mark in re.findall(_MARK, choice[1]))
        return [clause for mark in marks for clause in _as_orders(_item(mark, lines))]
    if _DID_THEIR_PART.fullmatch(answer.lower()):  # As to "Log in, then I'll publish."
        promises = _offers([line for line in lines[-3:] if _AFTER_THEIR_PART.search(line)])
        return [clause for promise in promises for clause in _as_orders(promise)]
    offers = _offers(lines)
    questions = [each for line in lines for each in sentences(line) if each.endswith("?")]
    if not questions and _ACKNOWLEDGES.fullmatch(answer.lower()):
        return []
    if re.search(r"\bto (?:both|all)\b", answer.lower()):
        offers = _offers(questions)
    elif questions and not _ASKS_LEAVE.match(questions[-1]):
        # A yes answers the last question, and with a choice in it, says nothing.
        is_choice = re.search(r"\bor\b|\bwhich\b", questions[-1], re.IGNORECASE)
        offers = [] if is_choice else _offers(questions[-1:]) or questions[-1:]
    return [clause for offer in offers for clause in _as_orders(offer)]


def _item(mark: str, lines: list[str]) -> str:
    """The text of the last item with this number or letter."""
    marks = list(_ORDINALS.get(mark, mark))
    listed = filter(None, map(_ITEM.match, reversed(lines)))
    return next((item[2] for item in listed if (item[1] or "").lower() in marks), "")


def _offers(lines: list[str]) -> list[str]:
    """What follows "I will" or "Shall I", with the list that it introduces."""
    offers, in_list = [], False
    for line in lines:
        if in_list and (item := _ITEM.match(line)):
            offers.append(item[2])
            continue
        in_list = False
        for sentence in sentences(line):
            offer = _OFFER.search(sentence)
            if offer and not _IS_NO_OFFER.search(sentence, 0, offer.start()):
                offers.append(sentence[offer.end() :])
                in_list = sentence.endswith(":")
    return offers


def _as_orders(offer: str) -> list[Clause]:
    if "yourself" in offer:  # The person is to do it.
        return []
    plain = _WAITS_FOR_A_YES.sub("", offer).rstrip("?")
    plain = re.sub(r"^be (?=\w+ed\b)", "get it ", without_gerunds(plain))
    plain = re.sub(
        r"^(?:do|would) you (?=want (?!me )|like (?!me ))", "", plain, flags=re.IGNORECASE
    )
    clauses = [clause for sentence in sentences(plain)[:1] for clause in read_sentence(sentence)]
    return [clause for clause in clauses if clause.mood is not Mood.MENTIONS]
