"""Cut a bot's text, be it chat, Markdown or a log, into sentences and lines."""

import re

_SIGNS = {"✅": " done ", "✓": " done ", "✔": " done ", "❌": " failed ", "✗": " failed "}
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "⚠": " warning ", **_SIGNS})
_SOURCE_CODE = re.compile(r"^```(?!text|console|log)\w+\n.*?^```", re.MULTILINE | re.DOTALL)
_URL = re.compile(r"https?://\S+")
_MARKUP = re.compile(r"^[ \t]*(?:[-*>•]|#+|\d+\.)[ \t]+|\*\*|`+|\||[-=.]{4,}", re.MULTILINE)
_BREAK = re.compile(r"(?<=[.!?])\s+|\n")


def passages(text: str, most: int) -> list[str]:
    """At least one passage. Of too many, those at both ends, where the verdict tends to be."""
    prose = _MARKUP.sub(" ", _URL.sub("link", _SOURCE_CODE.sub("", text.translate(_PLAIN))))
    parts = (" ".join(part.split()) for part in _BREAK.split(prose))
    found = list(dict.fromkeys(part for part in parts if any(map(str.isalpha, part))))
    if len(found) > most:
        del found[most // 3 : most // 3 - most]
    return found or [""]
