"""Cut a bot's text, be it chat, Markdown or a log, into sentences and lines."""

import re

_SIGNS = {"✅": " done ", "✓": " done ", "✔": " done ", "❌": " failed ", "✗": " failed "}
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "⚠": " warning ", **_SIGNS})
_SOURCE_CODE = re.compile(r"^```(?!text|console|log)\w+\n.*?^```", re.MULTILINE | re.DOTALL)
_URL = re.compile(r"https?://\S+")
_QUOTATION = re.compile(r'"[^"\n]*[.!?] [^"\n]*"')  # of several sentences, so not the bot's own
_MARKUP = re.compile(r"^[ \t]*(?:[-*>•]|#+|\d+\.)[ \t]+|\*\*|`+|\||[-=.]{4,}", re.MULTILINE)
_NUMBER = re.compile(r"[1-9]\d*")
_BREAK = re.compile(r"(?<=[.!?])\s+|\n")


def passages(text: str, most: int) -> list[str]:
    """At least one passage. Of too many, those at both ends, where the verdict tends to be."""
    # Clipping can leave half of a surrogate pair, which the tokenizer refuses.
    plain = text.encode(errors="ignore").decode().translate(_PLAIN)
    own = _QUOTATION.sub("this.", _SOURCE_CODE.sub("", plain))
    prose = _MARKUP.sub(" ", _URL.sub("link", own))
    parts = (" ".join(part.split()) for part in _BREAK.split(prose))
    # Of log lines that differ only in their numbers, the last says it all.
    latest = {_NUMBER.sub("1", part): part for part in parts if any(map(str.isalpha, part))}
    found = list(latest.values())
    if len(found) > most:
        del found[most // 3 : most // 3 - most]
    return found or [""]
