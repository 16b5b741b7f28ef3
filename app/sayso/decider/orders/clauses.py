"""Split a message into clauses, and tell the ones that order something from the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

# What was pasted, or added by a program: tagged blocks, code, quoted lines and terminal output.
_TAGGED = re.compile(r"<([A-Za-z][\w:-]{2,40})(?:\s[^<>]{0,400})?>.*?(?:</\1>|\Z)", re.DOTALL)
_FENCED = re.compile(r"(```|~~~|\"\"\").*?(?:\1|\Z)", re.DOTALL)
_PASTED_LINE = re.compile(
    r"^(?:[ \t]*+(?:[>$!%❯⎿|+]|\[|//|#).*|(?:\t| {4})[ \t]*+(?![-*\d]).*)$", re.MULTILINE
)
_QUOTED = re.compile(
    r"\"[^\"]{0,2000}\"|“[^”]{0,2000}”|«[^»]{0,2000}»|(?<!\w)['‘][^'’\n]{1,300}['’](?!\w)"
)
# A line such as "The README says:" makes all that follows someone else's words.
_INTRODUCES_A_QUOTE = re.compile(
    r"\b(?:says?|said|wrote|writes|reads|asks|asked|told \w+|sent|got|output|logs?|errors?|issue"
    r"|ticket|readme|docs?|e-?mail|message|comment|transcript|snippet|text|prompt|example|quote"
    r"|explain|summari[sz]e|translate|proofread|rewrite|review|fyi|here is|here's|here are|below"
    r"|write|add|append|title|checklist|feedback)\b[^.:!?\n]{0,60}:(?:\s|$)",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=[^\s.!?)]))++[.!?]*+")
_JOINT = re.compile(
    r"\s*+(,|;|:\s|(?<=\s)[-–—]++\s|—|&&|(?<=\s)[&+]\s|->|→|[()]|\b(?:and|then|but|or|nor"
    r"|plus|along with|as well as)\b(?![-/.]\w)"
    r"|(?<=\w )(?=(?:can|could) you ))\s*+"
)
_LEAD_IN = re.compile(
    r"(?:(?:[-*•/]|\d++[.)]?(?= )|(?:ok(?:ay)?|k|ye[sp]|yeah|yup|sure|great|good|nice|cool"
    r"|perfect|alright"
    r"|fine|thanks|please|pls|plz|kindly|now|also|just|so|finally|first|next|lastly"
    r"|afterwards|actually"
    r"|simply|directly|manually|quickly|again|go ahead|go on|go|let'?s|let us|lets go|time to"
    r"|(?:can|could|would|will) (?:you|u)|can we|(?:you|we) (?:can|may|should|must|need to|have to)"
    r"|i(?:'d| would)? (?:want|need|like) you to|feel free to|make sure (?:to|you)|be sure to"
    r"|after (?:that|this)|(?:once|when) (?:done|ready|finished)|if so|remember to"
    r"|don'?t forget to|try to|try|proceed (?:to|with)|continue with|from now on|always"
    r"|you are (?:allowed|free) to|it'?s (?:ok|okay|fine) to)\b(?![-/'.]\w))\s*+)*+"
)
_REQUEST = re.compile(r"\b(?:(?:can|could|would|will) (?:you|u)|please|pls)\b")
_ASKS = re.compile(
    r"(?:(?:and|but|so|ok|okay|hey|hmm|also)\W++)*+(?:why|how|what|which|who|where|whether"
    r"|should|shall|did|does|is|are|was|were"
    r"|has|have (?:you|we)|do (?:you|we|i)|(?:can|could|may|will|would) (?:i|it|this|that)"
    r"|when (?:do|did|will|should|can|is))\b"
)
_WONDERS = re.compile(
    r"\b(?:without|even|safely|theoretically|possible|able|or not|maybe|perhaps)\b"
)
_NEGATION = re.compile(
    r"n't\b|\b(?:not|no|never|dont|wont|cant|cannot|nothing|neither|without|avoid|skip|stop|refrain"
    r"|hold off|instead of|rather than|forbidden)\b(?!-)"
)
_CONDITION = re.compile(
    r"\b(?:if|when|whenever|once|after|as soon as|provided|assuming|in case)\b(?!-)(.*)"
)
_CHECKS_OUT = re.compile(
    r"\b(?:pass\w*|green|done|succe\w+|works?|working|finish\w*|ready|good|fine|ok|clean"
    r"|complete\w*|so|that|this|each|every)\b"
)
_NEEDS_THE_PERSON = re.compile(
    r"\b(?:i|i'\w+|me|my|we|we'\w+|approv\w+|review\w*|confirm\w*|sign\w*|says?|asks?)\b"
)
_NOT_NOW = re.compile(
    r"\b(?:later|tomorrow|tonight|next (?:week|month|time|sprint)|on \w+day|eventually|yet|until"
    r"|unless|myself|ourselves|some ?day|dry[- ]?run|hypothetically|pretend|imagine|suppose)\b"
)
_WANTS_A_SAY = re.compile(
    r"\b(?:ask me|check with me|wait for (?:me|my)|show me \w+.* first|let me \w+.* first)\b"
)
# After one of these, "and push" continues a description: "write a script to build and push".
_DESCRIBES = re.compile(
    r"\b(?:which|how|whether|should|will|would|that (?:\w+s|can|we|it)\b|so (?:that|it"
    r"|we|i)|says?|said"
    r"|told|wrote|(?:script|job|step|workflow|action|command|hook|skill|button|way|tool|function"
    r"|pipeline|target|agent|bot|ci|users?|him|her|them|me|needed|takes?|plan"
    r"|instructions?)s? to \w+)\b"
)
_REPORTS = re.compile(
    r"\b(?:says?|said|told|wrote|suggests?|suggested|recommends?|according to|asked)\b"
)
# In "push to main failed", the push is what the clause is about.
_IS_A_SUBJECT = re.compile(
    r"(?:(?!\b(?:if|when|once|after|that|which|what\w*|so|as|since|because|saying|i|we|you)\b).)*?"
    r"(?<!the)(?<!all) (?:fail(?:s|ed)|is|was|are|were|has|had|seems|keeps|gives|gave|hangs|broke"
    r"|breaks|takes|took|worked|went|triggers|means|needs|requires|should|would)\b"
)
_HAS_A_SUBJECT = re.compile(
    r"(?:i|we|he|she|they|it|someone|somebody|the \w+)(?:'\w+)?\b(?! (?:looks?|works?|is|are)\b)"
)


class Mood(Enum):
    ORDERS = auto()
    FORBIDS = auto()
    """Negated, put off, or kept by the speaker for themselves."""
    MENTIONS = auto()


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    """In lower case, from its first word that carries meaning: `push it to main`."""
    mood: Mood
    sentence: str
    """The whole sentence as it was written."""


def own_words(message: str) -> str:
    """The message without what it quotes. A quoted name stays, since it may be a target."""
    text = _FENCED.sub("\n…\n", _TAGGED.sub("\n", message)).replace("’", "'")
    text = without_quotations(_PASTED_LINE.sub("…", text))
    for intro in _INTRODUCES_A_QUOTE.finditer(text):
        if not text[intro.end() :].lstrip().startswith("…"):
            return text[: intro.end()].strip()
    return text.strip()


def without_quotations(text: str) -> str:
    def kept(quoted: re.Match[str]) -> str:
        line_start = text.rfind("\n", 0, quoted.start()) + 1
        is_name = " " not in quoted[0] and text[line_start : quoted.start()].strip()
        return f"`{quoted[0][1:-1]}`" if is_name else "…"

    return _QUOTED.sub(kept, text)


def sentences(text: str) -> list[str]:
    return [found.strip() for found in _SENTENCE.findall(text) if found.strip()]


def clauses_of(text: str) -> list[Clause]:
    """The clauses of a person's own words, in order."""
    found: list[Clause] = []
    heading = Mood.ORDERS  # "Do not:" and "I will:" govern the list below them.
    for sentence in sentences(text):
        own = list(read_sentence(sentence))
        if sentence == "…":  # It was a quotation that the heading introduced.
            heading = Mood.ORDERS
        if heading is not Mood.ORDERS:
            own = [Clause(each.text, heading, sentence) for each in own]
        elif sentence.endswith(":") and own:
            last = own[-1]
            heading = Mood.FORBIDS if _NEGATION.search(last.text) else last.mood
            heading = Mood.MENTIONS if _DESCRIBES.search(last.text) else heading
        found += own
    return found


def read_sentence(sentence: str) -> Iterator[Clause]:
    lowered = sentence.lower().replace("**", "")
    body = lowered.rstrip(".!? ")
    is_request = _REQUEST.search(body) and not _WONDERS.search(body)
    is_question = _ASKS.match(body) or ("?" in lowered[len(body) :] and not is_request)
    pieces = _JOINT.split(body)
    is_put_off = _WANTS_A_SAY.search(body) or any(map(_waits_for_the_person, pieces[::2]))
    carried, before = Mood.ORDERS, ""
    for joint, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        lead_in = _LEAD_IN.match(piece)
        text = piece[lead_in.end() :] if lead_in else piece
        if not text:
            continue
        starts_afresh = joint.strip() in ("but", ";", "-", "–", "—", ")") or re.match(
            r"just|please|only|you can|c\w+ you", piece
        )
        if starts_afresh and not _REPORTS.search(before):
            carried = Mood.ORDERS
        elif joint in ("and", "or") and carried is Mood.ORDERS and _DESCRIBES.search(before):
            carried = Mood.MENTIONS
        mood = carried
        if _NEGATION.search(text) or _NOT_NOW.search(text) or is_put_off:
            mood = Mood.FORBIDS
        elif (
            is_question
            or _IS_A_SUBJECT.match(text)
            or text.startswith("`")
            or (joint == "or" and mood is Mood.ORDERS)
        ):
            mood = Mood.MENTIONS
        yield Clause(text, mood, sentence)
        carried, before = _carried_past(text, carried), text


def _carried_past(text: str, carried: Mood) -> Mood:
    """The mood that a clause hands on, as in "don't commit, push or merge"."""
    if re.match(r"(?:do not|don'?t|never|no need to|.*\b(?:must|should|shall|can) ?n[o']t) ", text):
        return Mood.FORBIDS
    if text in ("never", "do not", "don't") or (text.startswith("let me ") and " know" not in text):
        return Mood.FORBIDS
    if re.match(r"(?:i|we)(?:'ll| will| am going|'m going| can| want to| usually| plan)\b", text):
        return Mood.FORBIDS
    is_statement = _HAS_A_SUBJECT.match(text) and _DESCRIBES.search(text)
    return Mood.MENTIONS if is_statement or _REPORTS.search(text) else carried


def _waits_for_the_person(piece: str) -> bool:
    """ "Once CI is green" is the agent's to find out. "Once I have looked" is not."""
    condition = _CONDITION.search(piece)
    if condition is None or not condition[1].strip():
        return False
    return bool(_NEEDS_THE_PERSON.search(condition[1])) or not _CHECKS_OUT.search(condition[1])
