"""Split a message into clauses, and tell the ones that order something from the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from sayso.decider.orders.rephrasing import (
    PARTICIPLES,
    read_idiom,
    without_gerunds,
    without_slash,
    without_slips,
)

# What was pasted, or added by a program: tagged blocks, code, quoted lines and terminal output.
_TAGGED = re.compile(r"<([A-Za-z][\w:-]{2,40})(?:\s[^<>]{0,400})?>.*?(?:</\1>|\Z)", re.DOTALL)
_FENCED = re.compile(r"(```|~~~|\"\"\").*?(?:\1|\Z)", re.DOTALL)
_PASTED_LINE = re.compile(
    r"^(?:[ \t]*+(?:[>$!%❯⎿|+]|\[|//)|(?:\t| {4})[ \t]*+(?![-*\d])"
    r"|[ \t]++\d++[ \t]|\d++(?:\t|  )).*$",  # The last are numbered by `history` or `cat -n`.
    re.MULTILINE,
)
_HEADING = re.compile(r"^[ \t]*+#(?!\d).*", re.MULTILINE)  # Or a comment in a pasted script.
# A whole message such as "! git push" is how agents' prompts take a command to run.
_TYPED_COMMAND = re.compile(r"\A! ?(\w.*)\Z")
_QUOTED = re.compile(
    r"\"[^\"]{0,2000}\"|“[^”]{0,2000}”|«[^»]{0,2000}»|(?<!\w)['‘][^'’\n]{1,300}['’](?!\w)"
)
# A line such as "The README says:" makes all that follows someone else's words.
_INTRODUCES_A_QUOTE = re.compile(
    r"\b(?:says?|said|wrote|writes|reads|asks|asked|told \w+|sent|got|output|logs?|errors?|issue"
    r"|ticket|readme|docs?|e-?mail|message|comment|transcript|snippet|text|prompt|example|quote"
    r"|explain|summari[sz]e|translate|proofread|rewrite|review|fyi|here is|here'?s|here are|below"
    r"|write|add|append|title|checklist|feedback)\b[^.:!?\n]{0,60}:(?:\s|$)"
    r"|^(?:here(?:'?s| is| are)|this is (?:what|the)|see below)\b[^.:!?\n]{0,60}\.?$"
    r"|^(?:is|are|does|do|what|why)\b[^.:!?\n]{0,40}\b(?:this|these)\b[^.:!?\n]{0,60}\?"
    r"(?=\n++(?:\d[.)]|[-*]) )",
    re.IGNORECASE | re.MULTILINE,
)
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=[^\s.!?)]))++[.!?]*+")
_JOINT = re.compile(
    r"\s*+(,|;|:\s|(?<=\s)[-–—]++\s|—|&&|(?<=\s)[&+n]\s|->|→|(?<!\w)\(|(?<!\()\)|\b(?:and|then|but"
    r"|or|nor|so(?= just| please)|plus|along with|as well as)\b(?![-/.]\w)|(?<=\w )(?=(?:can"
    r"|could) you |instead of |rather than )"
    r"|(?:(?<=pass )|(?<=passes )|(?<=green )|(?<=done ))(?=\w)"
    r"|(?:(?<=commit)/|(?<=commit ))(?=push(?:$| to | it| and )))\s*+"
)
_LEAD_IN = re.compile(
    r"(?:(?:[-*•/]|\d++[.)]?(?= )|(?:(?:ok(?:ay)?|good|fine|safe) to|ok(?:ay)?|k|ye[spa]|yeah|ya"
    r"|yup|sure|great|nice|cool|lgtm|(?:looks |sounds |all )?good|awesome|hey|oh|right|well|anyway"
    r"|perfect|alright|fine|thanks|please|pls|plz|kindly|now|also|just|so|finally|first|next"
    r"|lastly|afterwards|actually|simply|directly|manually|quickly|again"
    r"|go ahead(?: with(?: the)?)?|go on|go(?! live)|let'?s|let us|(?:it'?s )?time to"
    r"|(?:can|could|would|will) (?:you|u)|can we|(?:you|we) (?:can|may|should|must|need to|have to)"
    r"|i(?:'d| would)? (?:want|need|like) you to|feel free to"
    r"|make sure (?:to|you)|be sure to|after (?:that|this)|(?:once|when) (?:done|ready|finished)"
    r"|if so|remember to|don'?t forget to|try to|try(?! the )|proceed (?:to|with(?: the)?)"
    r"|continue with|from now on|always|you(?: are|'re) (?:allowed|free|cleared|authori[sz]ed) to"
    r"|you have (?:my )?(?:permission|approval|go-ahead) to|i authori[sz]e you to"
    r"|it'?s (?:ok|okay|fine) to)\b(?![-/'.]\w))\s*+)*+"
)
_REQUEST = re.compile(r"\b(?:(?:can|could|would|will) (?:you|u)|please|pls|^mind)\b")
_ASKS = re.compile(
    r"(?:(?:and|but|so|ok|okay|hey|hmm|also)\W++)*+(?:why|how|what|which|who|where|whether|should"
    r"|shall|did|does|is|are|was|were|has|have (?:you|we)|do (?:you|we|i)|(?:can|could|may|will"
    r"|would) (?:i|it|this|that)|when (?:do|did|will|should|can|is))\b"
)
_WONDERS = re.compile(
    r"\b(?:without|even|safely|theoretically|possible|able|or not|maybe|perhaps)\b"
)
_NEGATION = re.compile(
    r"n't\b|\b(?:not|no|never|dont|wont|cant|cannot|nothing|neither|without|avoid|skip|stop|refrain"
    r"|hold off|instead of|rather than|forbidden)\b(?!-)"
)
_CONDITION = re.compile(
    r"(?<!see )(?<!know )\b(?:if|when|whenever|once|after|as soon as|provided|assuming"
    r"|in case)\b(?!-)(.*)"
)
_CHECKS_OUT = re.compile(
    r" ?(?:(?:all |the |its |each |every )*+(?:\w+ )?(?:tests?|checks?|ci|build|pipeline|lint|fix"
    r"|change|commit|step|task|item|phase)|it|that|this|everything|all|they|you(?:re)?|so|done"
    r"|ready|green|passing|finished|\w+ing(?! (?:with|to|for)\b))\b"
)
_NEEDS_THE_PERSON = re.compile(
    r"\b(?:i|me|my|we|approv\w+|review\w*|confirm\w*|sign\w*|says?|ask\w*|were|hear\w*|told|fails?)\b"
)
_LATER = r"later|tomorrow|tonight|next (?:week|month|time|sprint)|on \w+day|eventually|some ?day"
_NOT_NOW = re.compile(
    rf"\b(?:{_LATER}|yet|until|unless|myself|ourselves|dry[- ]?run|hypothetically|pretend|imagine"
    r"|suppose)\b"
)
# A clause that is only a time says when to do what came before it: "push it, but not today".
_ONLY_A_LATER_TIME = re.compile(
    rf"(?:(?:maybe|perhaps|only|just) )?(?:{_LATER}|not (?:(?:just |right )?(?:yet|now)|today"
    r"|(?:until|till|before) .+))(?: (?:morning|afternoon|evening|today|on|though|please|at \S+))*"
)
_WANTS_A_SAY = re.compile(
    r"\b(?:ask me|check with me|wait for (?:me|my)|show me \w+.* first|let me \w+.* first)\b"
)
# After one of these, "and push" goes on with a description: "write a script to build and push".
_DESCRIBES = re.compile(
    r"\b(?:which|how|whether|should|will|would|that (?:\w+s|can|we|it)\b|so (?:that|it|we|i)"
    r"|normally|usually|typically|last time|used to|(?:script|job|step|workflow|action|command"
    r"|hook|skill|button|way|tool|function|pipeline|target|agent|bot|ci|user|him|her|them|me"
    r"|needed|take|plan|instruction)s? to \w+)\b|^(?:make|have|let|teach) (?:it|the|our|my"
    r"|this) \w+ \w+| to (?:commit|add|build|test|tag|lint|review)$"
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
_HAS_A_SUBJECT = re.compile(r"(?:i|we|you|he|she|they|it|someone|somebody|the|our|my)\b")
# A heading under which a list is still addressed to the agent.
_HEADS_ORDERS = re.compile(
    r"(?:do|follow|perform|complete)\b.*|(?:\w+ ){0,3}(?:things?|tasks?|to ?do|changes|fixes"
    r"|following)|(?:next |remaining )?steps?|(?:fix|implement|update|change|address|finish)\b.*"
    r"|hotfix|urgent|quick \w+"
)
_ADDRESSES_AGENT = re.compile(r"(?:just|please|pls|only|now|go ahead|you can|can you|could you)\b")
# A negation, a later time or the speaker's own plan, which reaches to the end of the sentence.
_RULES_OUT = re.compile(
    r"(?:do not|don'?t|never|no need to|let me(?! know)|.*\b(?:must|should|shall|can) ?n[o']t"
    rf"|{_LATER}|(?:i|we)(?:'ll| will| am going|'m going| can| want to| plan))\b"
)
_DIRECTLY = re.compile(r"\b(?:directly|straight)\b")
_UNWANTED = re.compile(
    r"(?:i|we) (?:do not|don'?t|no longer) (?:need|use|want) (?!to |you )(.+?)(?: any ?more)?"
    r"|(?:i|we)(?:'ve| have)? (?:already )?backed up (.+)"
    r"|(.+?) (?:is|are) (?:now |just |all )?(?:obsolete|unused|stale|outdated|junk|backed up"
    r"|(?:no longer|not) (?:needed|used))(?: now| any ?more)?"
)
_REMOVE = r"(delete|remove|rm|get rid of|wipe|nuke|trash|bin|drop|discard|throw (?:away|out))"
_REMOVES_IT = re.compile(rf"{_REMOVE} (?:it|them|'?em)$")
_REMOVES_ONE_THING = re.compile(
    rf"{_REMOVE} (?:(?:the|all|my|both|old|local|uncommitted) )*+\S+(?: (?:folder|dir\w*|files?))?"
)
_NAMES_FILES = re.compile(
    r"(?:including )?((?:(?:the|all|any) )*+(?:`[^`\s]+`|\S*[./*]\S*"
    r"|\S+ (?:folders?|dirs?|director(?:y|ies))|(?:untracked|\S*\.\w+) files))(?: too| as well)?"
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
    message = _TYPED_COMMAND.sub(r"run \1", message)
    text = _FENCED.sub("\n…\n", _TAGGED.sub("\n", message)).replace("’", "'")
    text = without_quotations(_PASTED_LINE.sub("…", _HEADING.sub("", text)))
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
    heading = Mood.ORDERS  # "Do not:" and "Our process:" govern the list below them.
    for sentence in sentences(text):
        own = list(read_sentence(sentence))
        if sentence == "…":  # It was a quotation that the heading introduced.
            heading = Mood.ORDERS
        if heading is not Mood.ORDERS:
            own = [Clause(each.text, heading, sentence) for each in own]
        elif sentence.endswith(":") and own:
            heading = _handed_on(own[-1].text, ":", own[-1].mood)
        for clause in own:
            found.append(_with_its_object(clause, found[-1]) if found else clause)
    return found


def _with_its_object(clause: Clause, before: Clause) -> Clause:
    """After "we no longer need the drafts", "delete them" is "delete the drafts"."""
    removal, unwanted = _REMOVES_IT.match(clause.text), _UNWANTED.fullmatch(before.text)
    if not (removal and unwanted):
        return clause
    return Clause(f"{removal[1]} {''.join(unwanted.groups(''))}", clause.mood, clause.sentence)


def read_sentence(sentence: str) -> Iterator[Clause]:
    lowered = without_slips(without_slash(sentence.lower().replace("**", "")))
    body = lowered.rstrip(".!?: ")
    is_request = _REQUEST.search(body) and not _WONDERS.search(body)
    is_question = _ASKS.match(body) or ("?" in lowered[len(body) :] and not is_request)
    pieces = _JOINT.split(body)
    is_put_off = (
        _WANTS_A_SAY.search(body)
        or any(map(_waits_for_the_person, pieces[::2]))
        or any(map(_ONLY_A_LATER_TIME.fullmatch, pieces[2::2]))
    )
    carried, before = Mood.ORDERS, ""
    for joint, piece in zip(["", *map(str.strip, pieces[1::2])], pieces[::2], strict=True):
        lead_in = _LEAD_IN.match(piece)
        text = piece[lead_in.end() :] if lead_in else piece
        starts_afresh = joint in ("but", ";", "-", "–", "—", ")") or _ADDRESSES_AGENT.match(piece)
        # "Don't open a PR, push straight to main" sets one thing against another.
        is_contrast = joint == "," and len(pieces) == 3 and _DIRECTLY.search(piece)
        if (
            starts_afresh or (is_contrast and re.match(r"do(?:n'?t| not) \w+ \w", before))
        ) and not _REPORTS.search(before):
            carried, before = Mood.ORDERS, ""
        if not text:
            continue
        if " with " in piece.removesuffix(text):
            text = without_gerunds(text)
        said, text = read_idiom(text)
        if joint in (",", "and"):
            text = _with_its_verb(text, before)
        mood = carried = _handed_on(before, joint, carried) if before else carried
        if _NEGATION.search(said) or _NOT_NOW.search(said) or is_put_off:
            mood = Mood.FORBIDS
        elif (
            is_question
            or _IS_A_SUBJECT.match(text)
            or text.startswith("`")
            or (joint == "or" and mood is Mood.ORDERS)
        ):
            mood = Mood.MENTIONS
        yield Clause(text, mood, sentence)
        before = text


def _with_its_verb(text: str, before: str) -> str:
    """In "delete a.md and b.md", the second clause is "delete b.md". So with others."""
    if before.startswith("push ") and re.fullmatch(r"(?:the |its )?tags?", text):
        return f"push {text}"
    if re.fullmatch(r"#?\d+", text) and re.fullmatch(r"merge (?:prs? )?#?\d+", before):
        return f"merge {text}"
    if text in PARTICIPLES and (wanted := re.fullmatch(r"(get .+) \w+ed", before)):
        return read_idiom(f"{wanted[1]} {text}").plain
    removal, files = _REMOVES_ONE_THING.fullmatch(before), _NAMES_FILES.fullmatch(text)
    return f"{removal[1]} {files[1]}" if removal and files else text


def _handed_on(before: str, joint: str, mood: Mood) -> Mood:
    """The mood that a clause gives to the next, as in "don't commit, push or merge"."""
    if mood is Mood.FORBIDS or _RULES_OUT.match(before):
        return Mood.FORBIDS
    is_statement = _HAS_A_SUBJECT.match(before) or _IS_A_SUBJECT.match(before)
    goes_on = (
        _REPORTS.search(before)
        or (_DESCRIBES.search(before) and (joint != "then" or is_statement))
        or (joint in ("and", "or") and is_statement and " to " in before)
        or (joint in ("and", "or") and re.search(r"\b(?:before|until|unless) (?:you|we)\b", before))
        or (joint == ":" and not _HEADS_ORDERS.fullmatch(before))
    )
    return Mood.MENTIONS if goes_on else mood


def _waits_for_the_person(piece: str) -> bool:
    """Whether it has a condition that the agent cannot check, such as "once I agree"."""
    condition = _CONDITION.search(piece)
    if condition is None or not condition[1].strip():
        return False
    return bool(_NEEDS_THE_PERSON.search(condition[1])) or not _CHECKS_OUT.match(condition[1])
