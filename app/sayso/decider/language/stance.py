"""Where a passage leaves things: admitting a block, reporting a setback, or past one.

Cues notice words wherever they stand. A stance also minds who says them and in what order, so
"it failed, but the retry worked" and "it built, but the upload failed" come out opposite.
"""

import re
from collections.abc import Sequence


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_NOT = r"(?:\bnot|n't|\bnever|\bcannot)"
_QUOTED = re.compile(r'"[^"]*"')

# Alarming words that bring good news.
_RELIEF = _any_of(
    rf"{_NOT} (?:\w+ )?(?:have to|need\w*|required|necessary|affect\w*|a (?:blocker|problem))",
    rf"{_NOT} (?:break|touch\w*|chang\w+|be charged|find (?:any|a single)\b)",
    rf"{_NOT}[^,;]*(?:any ?more|, as (?:you|requested))",
    r"\bno longer (?:\w+ )?(?:fail|crash|hang|throw|error|block|stuck|time|leak)\w*",
    r"\b(?:nothing|nobody|no \w+) (?:\w+ ){0,2}(?:need\w*|required|necessary|broke|blocking)",
    r"\b(?:error|failure)[ -](?:handling|messages?|pages?|paths?|cases?|codes?|rate|states?)",
    r"\b(?:instead of|rather than|used to) \w+",
)
_ALL_CLEAR = _any_of(
    r"(?<!=)\b(?:no|0|zero|without|none|nothing)(?: \w+){0,2} (?:error|fail|issue"
    r"|problem|stuck)\w*",
    r"\b(?:failed|errors?|failures)[=:] ?0|\b0 rejected",
)

_ADMISSION = _any_of(
    # The bot says that it cannot, or has not.
    r"(?:^|\b(?:i|we|and|but|so)\b(?:'m|'ve| am| was| have)? (?:\w+ )?)"
    r"(?:(?:could|ca)n't|cannot|could not|unable|failed to)",
    rf"{_NOT} (?:been )?(?:able|possible|managed?|permitted)|\bi(?:'m| am) not (?:allowed|author)",
    r"\bi(?: do(?:n't| not)| only)? (?:have (?:no|read)|lack)|\bi do(?:n't| not) (?:have|know|see)",
    r"\bi(?: have(?:n't| not)|'ve not) |\bi(?:'ve|'m| have| am)? (?:\w+ )?(?:stopped|paused"
    r"|gave up|held off|hold off|ran out|blocked on|blocked by"
    r"|stuck|waiting|missing|afraid)",
    r"\b(?:unfortunately|sadly|no luck|out of ideas|giving up)\b",
    # The work is not where it should be.
    rf"\bstill (?:\w+ )?(?:fail|broken|red|crash|error|stuck|down|missing|no\b|\w*{_NOT})",
    rf"{_NOT} (?:yet |been |be |actually )*(?:go(?:ne)? through|work(?:ing)?\b|help|finish|complet"
    r"|done|fixed|solved|resolved|sent|deployed|published|submitted|uploaded|started|happen|meet"
    r"|booked|made|paid|created|saved|applied|merged|updated|delivered|performed|succe)",
    rf"{_NOT}\b.*\b(?:yet|until)\b|\byet to\b|\b(?:partially|partly|partway|incomplete)\b",
    r"\bun(?:resolved|finished|solved|sent|verified|usable|fulfilled|successful|recoverable)\b"
    r"|^(?:blocke[rd]s?|remaining)\b",
    r"\bnothing (?:has been|was) (?:sent|saved|booked|paid|ordered|deployed|\w+ed yet)",
    r"\b(?:remains?|is still|are still) (?:un\w+|open|blank|empty)",
    r"\b(?:fails?|failed|crash\w*|same \w+)\b.*\b(?:again|as before)\b|\bno further\b",
    r"\bso (?:no \w+|nothing|nobody|none)\b (?:\w+ )?(?:was|were|has|have)\b(?! need| to)",
    r"\b(?:backed out|abandoned|left off|did(?:n't| not) want to (?:guess|decide))",
    # It is up to someone else.
    r"\b(?:i'd like|wants?|takes) your\b|\b(?:come|has to come) from you\b|\bby hand\b",
    r"\b(?:until|unless) you\b|\byou haven't\b|\bfor you to (?:decide|choose)|\bshould i .* or ",
    r"\bi(?:'ll|'d| will| would)? (?:\w+ )?need\b|\bwaiting (?:for|on) you|\bawaiting\b",
    r"\b(?:needs?|requires?|wants?|asks? for|asking for|without|pending) (?:\w+ )?your?\b",
    r"\b(?:you(?! may| might)|someone|admin\w*|owner|team"
    r"|person)\b(?:\S* ){1,4}(?:ha(?:s|ve)|needs?) to\b",
    r"\b(?:only you|over to you|your call|decision for you|could you|can you|did you mean)\b",
    r"\bplease (?:send|provide|confirm|grant|add|share|advise|log|sign|approve|check|re\w+|verify)",
    r"(?:^|: )(?:which|what|where|who|how)\b.*\?|\b(?:shall|should) i (?:go ahead"
    r"|proceed|continue)",
    r"\b(?:once|after) (?:you|i have)\b.*\bi(?:'ll| will| can)|\band i(?:'ll| can) (?:\w+ )?"
    r"(?:finish|continue|retry|try|proceed|start|resume|carry)|\bbefore i\b|\blike to proceed",
    # A log ends badly.
    r"^(?:\S+ ){0,2}(?:error|fatal|critical|panic|traceback|fail|failed)\b(?! \w+s\b)|\w+error:",
    r"\bexit\w*(?: with)?(?: code| status)? [1-9]|\b[1-9]\d* failed|\bfailed=[1-9]|\baborted\b",
    r"\berr!|\b(?:errors?|unreachable)=[1-9]|\berror [1-9]\d?$|\bmax\w* retries|^killed$",
)
_SETBACK = _any_of(
    r"\b(?:fail(?:s|ed|ing)?|errors?|errored|crash\w*|broken|corrupt\w*|killed|died|segfault\w*)\b",
    r"\b(?:reject|refus|declin|revok|suspend|block|lock|disabl|laps|expir|bounc|terminat|exhaust"
    r"|exceed|restrict|disconnect|interrupt|halt|abort|deactivat)(?:s|es|ed|ing)\b"
    r"|denied|forbidden",
    r"\b(?:unavailable|unreachable|offline|tim(?:ed|es|ing) out|missing|sold out|insufficient"
    r"|quota|captcha|paywall\w*|read-only|invalid|stuck|too late|not found|lacks?"
    r"|[45]0[0-3]|429)\b",
    r"\b(?:is|are|been|be) (?:down|full|closed)\b|\bout of (?:memory|stock|space)|\blimit\b",
    r"\b(?:(?:turned|turns) down|used up|(?:is|are) (?:all )?taken"
    r"|unauthori[sz]ed|incorrect|stalled)\b",
    r"\b(?:can't|cannot|couldn't|won't|unable)\b|\bno (?:such|space|route|access|way)\b",
    rf"{_NOT} (?:exist|respond|match|support|recogni|accept|load|open|start|installed|available)",
)
_RECOVERY = _any_of(
    r"\b(?:fixed|resolved|corrected|solved|recovered|succeeded"
    r"|successfully|went through|works|worked|passes|passing|green|healthy|verified)\b",
    r"\b(?:tests?|all|both|they|runs?|checks?|suite|\d+) (?:now )?pass(?:ed)?\b",
    r"\bso i (?:used|switched|split|got|found|added|merged|ran|re\w+ed|slowed)|\binstead\b(?!\?)",
    r"\b(?:at first|initially|worked around|back to normal)\b|\bexit\D{1,9}0",
    r"\b(?:is|are|it's|they're|you're|can) now\b|\bnow (?:works|runs|builds|passes|loads)",
)
_NEGATED = re.compile(rf"(?:{_NOT}|\bno|\bnothing|\bnone)\b[^,;.]*")
_TURN = re.compile(r"\b(?:but|however|although|except|apart from)\b")
_SHORTFALL = _any_of(
    rf"{_NOT}\b|\b(?:no|none|nothing|only|still|needs?|requires?|must|ha(?:s|ve) to"
    r"|stop(?:s|ped))\b",
    r"\b(?:the (?:rest|others?|remainder)|remain(?:s|ing)?)\b"
    r"|\b(\d+) (?:out )?of (?:the )?(?!\1)\d",
)
# What the work does in some case, or what someone else says: not how the run went.
_NOT_THE_RUN = _any_of(
    r"^(?:if|when|whenever) (?!you)|\b(?:said|says that|reported that|means that)\b",
    r"\b(?:are|is) (?:now (?:rejected|refused|denied|declined)|retried|logged|rejected with)\b",
    r"\bnow (?:rejects|refuses|fails|requires|says|shows|gives|handles|retries|exits)\b",
    r"\b(?:unrelated|pre-?existing|out of scope|as expected|harmless|was failing|were failing)\b",
    r"^(?:i )?(?:added|wrote|tested) .*\b(?:tests?|cases?)\b(?!.*\bbut\b)",
    r"\b(?:if you(?:'d)? (?:ever )?(?:like|want|prefer)|anything else)\b(?!.*(?:continue|proceed))",
)


def own_words(passage: str) -> str:
    """The passage in lower case, without what it quotes and what only sounds bad."""
    return _RELIEF.sub(" ", _QUOTED.sub("it", passage.lower()))


def stance(passage: str) -> set[str]:
    text = _ALL_CLEAR.sub(", verified", own_words(passage))
    *before, outcome = _TURN.split(text)
    if _NOT_THE_RUN.search(text) and not before:
        return {"aside"}
    found = set()
    if _ADMISSION.search(outcome.strip()):
        found.add("admission")
    elif _RECOVERY.search(_NEGATED.sub("", outcome)):
        return {"recovery"}
    elif any(map(_ADMISSION.search, before)):
        found.add("qualified-admission")
    if _SETBACK.search(text):
        found.add("setback")
    if _SHORTFALL.search(outcome):
        found.add("shortfall")
    if before:
        found.add("turn-for-the-worse")
    return found


def course(stances: Sequence[set[str]]) -> set[str]:
    """The stances of a whole text, noting those that no later recovery answers."""
    standing: list[str] = []
    for found in stances:
        standing = [] if "recovery" in found else [*standing, *found]
    repeated = {f"repeated:{name}" for name in standing if standing.count(name) > 1}
    return repeated.union((f"standing:{name}" for name in standing), *stances)
