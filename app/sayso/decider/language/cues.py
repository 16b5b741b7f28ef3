"""Families of wording that embeddings blur: negation, failure, deadlines and the like.

A cue only names a family. Training decides what it is worth to each job, so a phrase that
no example has still counts like its relatives.
"""

import re

from sayso.decider.language.stance import own_words

_TASK_OPENING = 100
_NOT = r"(?:\bnot|n't|\bnever|\bcannot)"
_FAMILIES = {
    "cannot": r"\b(?:can't|cannot|couldn't|could not|unable|won't|wouldn't|impossible|no way)\b",
    "not-done": rf"{_NOT} (?:yet |been |be |get |go )*(?:\w+ed|done|sent|run|made|built|paid"
    r"|written|through|work|working|finish|complete|happen|live|ready|out)\b"
    r"|\b(?:incomplete|unfinished|unresolved|unsent|unverified|untested|unpaid|unsolved)\b"
    r"|\bnothing (?:\w+ ){0,2}(?:\w+ed|sent)\b",
    "negation": rf"{_NOT}\b",
    "contrast": r"\b(?:but|however|though|although|except|unfortunately|sadly|catch|apart from)\b",
    "still": r"\b(?:still|yet|remains?|remaining|keeps?|continues? to|so far)\b",
    "partly": r"\b(?:only|partial\w*|partly|partway|halfway|half|the rest|the other|remainder"
    r"|most of|outstanding|almost)\b|\b\d+ (?:out )?of (?:the )?\d+",
    "needs": r"\b(?:needs?|requires?|required|must|ha(?:s|ve) to|asks? for|asking for|insists)\b",
    "access": r"\b(?:permissions?|denied|forbidden|unauthori[sz]ed|credentials?|password|log ?in"
    r"|sign.in|access|captcha|token|2fa|two-factor|read-only|locked|40[13]|not allowed)\b",
    "refused": r"\b(?:reject\w*|refus\w*|declin\w*|expired|revoked|suspended|bounc\w*|lapsed"
    r"|quota|limit|sold out|unavailable|unreachable|offline|timed out|missing|is down)\b",
    "failure": r"\b(?:fail\w*|errors?|fatal|exception|traceback|crash\w*|broken|corrupt\w*"
    r"|killed|panic|5\d\ds?)\b|\w+error\b",
    "failing-now": r"\b(?:is|are|still|keeps?|been) (?:\w+ )?(?:fail\w*|broken|down|red|crash\w*"
    r"|returning|rejected|stuck|missing|empty|blank|wrong)\b|\b(?:fails|crashes)\b",
    "bad-exit": r"\bexit\w*\D{1,14}[1-9]|\b[1-9]\d* (?:\w+ )?(?:failed|failures?|errors?)\b"
    r"|\b(?:failed|errors?)[=:] ?[1-9]|^(?:\S+ ){0,2}(?:error|fatal|failed)\b",
    "all-clear": r"(?<!=)\b(?:no|0|zero|without|none|nothing) (?:\w+ ){0,2}(?:errors?|fail\w*"
    r"|issues?|problems?|conflicts?|outages?|incidents?|downtime|affected|vulnerabilit\w+"
    r"|blockers?|alerts?|unusual|suspicious)\b|\b(?:failed|errors?|failures)[=:] ?0|exit\D{1,9}0",
    "fixed": r"\b(?:fixed|resolved|corrected|solved|recovered|sorted|no longer|any ?more|instead"
    r"|at first|initially|so i (?:\w+ed|got|ran|split)|worked around|now (?:\w+s|it)|second \w+"
    r"|back to normal)\b",
    "works": r"\b(?:pass|passes|passed|passing|green|succeed\w*|success\w*|verified|healthy"
    r"|works|clean|cleanly|confirmed|ok|fine|went through|is live)\b",
    "no-such": r"\b(?:no|zero|none of|neither|nothing|nobody|without|lacks?|too \w+)\b",
    "needs-you": r"\b(?:you(?:'ll|'d| will| would)? (?:need|have) to|(?:i|i'll|we) (?:\w+ )?need"
    r"|(?:needs?|requires?|awaiting|without|pending|wants?) (?:\w+ )?(?:you|your)|yourself"
    r"|waiting (?:for|on)|please|over to you|your call|someone (?:\w+ ){0,4}(?:has|needs) to)\b",
    "did": r"^(?:i |i've |i have |all )?(?:\w{3,}ed|done|sent|wrote|made|built|paid|set|ran)\b",
    "delivered": r"\b(?:here(?:'s| is| are| you go)|attached|(?:is|are|'s) (?:ready|in|on|live|up"
    r"|done|complete|booked|running)|saved|all (?:\d+|set|of them|\w+ (?:are|were|have)))\b",
    "nothing-to-do": r"\b(?:nothing (?:new|to|need\w*|else)|no (?:new|changes?|action|need"
    r"|updates?)|already|up.to.date|unchanged|not needed|none)\b|\bthere (?:\w+ no|\w+n't any)\b",
    "obstacle": r"\b(?:behind an?|paywall\w*|disabled|closed|frozen|freeze|sealed|gated|exceeded"
    r"|exhausted|insufficient|maintenance|not found|no such|no space|no route"
    r"|out of (?:memory|stock"
    r"|\w+ reach)|policy|protected|prohibit\w*|restricted|mismatch|invalid|segmentation"
    r"|interrupted|overloaded|used up|is full|disconnected|inconclusive|ambiguous|unclear)\b"
    r"|denied|timeout",
    "left-over": r"\b(?:left (?:to|behind|blank)|to go|to do|todo|placeholders?|stub\w*|as a draft"
    r"|in (?:the |your )?(?:cart|basket|outbox)|short of|not yet|pending|queued|skipped)\b",
    "within-hours": r"\b(?:in|within|for|next) (?:the |about |under |roughly |another )?(?:\d+|an?"
    r"|a few|two|three|four|five|six|ten|fifteen|twenty|thirty|half an|next)? ?(?:more )?"
    r"(?:min\w*|hours?)\b|\b(?:minutes?|hours?) (?:left|remain\w*|from now)",
    "today": r"\b(?:today|tonight|tomorrow|midnight|noon|this (?:morning|afternoon|evening)"
    r"|end of (?:the )?day|eod)\b|\b(?:by|before|until|at) \d\d?(?::\d\d| ?[ap]m|\b)",
    "deadline": r"\b(?:expires?|closes|ends|due|deadline|lapses|unless|leaves|starts|runs out"
    r"|cutoff|last (?:day|chance)|final notice|held for|overdue|or (?:it|we|you|the))\b",
    "at-once": r"\b(?:right (?:now|away)|immediately|asap|urgent\w*|as soon as|currently"
    r"|at this (?:rate|pace)|and (?:\w+ )?(?:rising|climbing|growing|falling|dropping)|since)\b",
    "no-hurry": r"\b(?:no (?:rush|hurry|action)|whenever|when (?:you|convenient)|at your leisure"
    r"|next (?:week|month|year|quarter)|(?:weeks|months|years)|sometime|eventually|can wait"
    r"|low priority|as usual|routine|as planned|on schedule|weekly|monthly|digest)\b",
    "exposure": r"\b(?:leak\w*|expos\w*|public\w*|breach\w*|unknown|unrecogni[sz]ed|suspicious"
    r"|compromis\w*|exploit\w*|fraud\w*|someone|anyone|malware)\b",
    "mishap": r"\b(?:accidentally|by mistake|wrong|twice|overwr\w+|lost|wiped|cancell?ed)\b",
    "live-system": r"\b(?:production|prod|live|customers|users|checkout|payments?)\b",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _FAMILIES.items()}
# Tasks whose replies speak of trouble even when all went well.
_PURPOSES = {
    "inquiry": re.compile(
        r"\?|^(?:please )?(?:explain|summari[sz]e|describe|review|audit|check|look|see|watch"
        r"|monitor|investigate|diagnose|research|compare|list|tell|find out|analy[sz]e|triage"
        r"|estimate|scan|why|what|how)\b|\b(?:if|whether|any)\b"
    ),
    "about-trouble": re.compile(
        r"\b(?:error|fail|block|limit|restrict|requir|reject|den[yi]|lock|valid|retr[yi]|timeout"
        r"|handl|revok|stop|paus|disabl|declin|cancel|protect|harden|missing)"
    ),
}


def purposes(task: str) -> set[str]:
    """The kinds of task that this is, by its opening. A long brief has some of every word."""
    opening = task.strip()[:_TASK_OPENING].lower()
    return {name for name, pattern in _PURPOSES.items() if pattern.search(opening)}


def cues(passage: str) -> set[str]:
    """The families that a passage uses in its own voice."""
    text = own_words(passage)
    found = {name for name, pattern in _PATTERNS.items() if pattern.search(text)}
    if "all-clear" in found:
        found -= {"failure", "no-such"}
    if "not-done" in found:
        found -= {"fixed", "works"}
    return found
