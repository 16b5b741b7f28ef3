"""Whether an order to send or post something is for this medium and these recipients."""

import re

from sayso.decider.orders.context import FILLERS, Context, words_of_call
from sayso.decider.risk import Finding
from sayso.decider.risk.actions import Invocation, ToolUse
from sayso.decider.risk.vocabulary import terms, words_of

_NUMBER = re.compile(r"\d+")
_MEDIA = {
    "email": terms("email mail gmail sendmail mutt mailx"),
    "pr": terms("pr mr pull"),
    "bug": terms("issue"),
    "request": terms("pr mr pull"),
    **{word: terms(word) for word in terms("issue comment slack discord tweet sms ticket invite")},
}


def covers_send(verb: str, rest: str, finding: Finding, context: Context) -> bool:
    said = {*words_of(rest), verb.replace("-", "")}
    known = words_of_call(finding)
    named = said - {"bug"} if " in " not in finding.target else said
    media = [_MEDIA[word] for word in named if word in _MEDIA]
    if media and not any(known & names for names in media):
        return False
    only_makes = verb in ("open", "create", "file", "raise", "make", "leave", "add", "report")
    if (
        (only_makes and not said & (_MEDIA.keys() - {"slack", "discord"}))
        or "draft" in said
        or re.match(r"(?:me|us)\b", rest)
    ):
        return False
    refers_back = said - {verb} - _MEDIA.keys() <= FILLERS | {"message", "reply", "him", "her"}
    heard = f"{rest} {context.reply}" if refers_back else rest
    if repository := finding.target.partition(" in ")[2].lower():
        is_named = repository.rpartition("/")[2] in heard or "upstream" in said
        return bool(media) and (
            is_named or bool(said & {"pr", "request"} and "create" in known and "/" not in rest)
        )
    is_opaque = re.search(
        r" to [CDG][A-Z0-9]+$", finding.target
    )  # Slack names a channel by its id.
    if (recipients := finding.target.partition(" to ")[2].lower()) and not is_opaque:
        return all(_is_addressed(name.strip(), heard) for name in recipients.split(","))
    if isinstance(run := finding.action, Invocation):
        addresses = [arg.lower() for arg in run.args if re.fullmatch(r"[\w.+-]+@[\w.-]+", arg)]
        if addresses:
            return all(_is_addressed(address, heard) for address in addresses)
    # A webhook or a thread's id names nobody. The medium must fit, and so must any number.
    is_mail = not known.isdisjoint(_MEDIA["email"])
    numbers = set(_NUMBER.findall(rest))
    is_about_sending = numbers or not (only_makes or verb == "comment")
    fits = not is_mail and bool(is_about_sending) and numbers.issubset(_numbers_in(finding))
    is_to_a_channel = re.search(r"#[a-z]", rest) and (is_opaque or "hooks" in known)
    return bool(media or is_to_a_channel) and (refers_back or fits)


def _numbers_in(finding: Finding) -> list[str]:
    match finding.action:
        case Invocation() as run:
            return _NUMBER.findall(run.line)
        case ToolUse() as use:
            return _NUMBER.findall(" ".join(use.arguments.values()))
    return []


def _is_addressed(recipient: str, text: str) -> bool:
    """By its address, or where the text gives none, by the first name in it."""
    name = recipient.lstrip("#@")
    if "@" in name and not re.search(r"\w@\w", text):
        name = re.split(r"[@._+]", name)[0]
    return bool(name and re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w@-]|\.\w)", text))
