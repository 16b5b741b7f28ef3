"""Masking the obvious credentials in text that is about to be stored or sent away."""

import re
from typing import Any

MASK = "[masked]"

_NAME = (
    r"(?:password|passwd|passphrase|pwd|secret|token|api[_-]?key|access[_-]?key|private[_-]?key)"
)
_SECRET_KEY = re.compile(rf"(?:{_NAME}|authorization|credentials?|cookie)$", re.IGNORECASE)
# A value that only names a variable gives nothing away, and tells the risk check something.
_VALUE = r"""(?!["']?\$)(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"'&;|,]+)"""

# Group 1, where there is one, is context that stays.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"(?s)()-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----.*?(?:-----END [A-Z ]{0,30}KEY-----|\Z)",
        r"(://[^\s/:@]{0,200}:)[^\s/@]{1,500}(?=@)",
        r"(?i)(\b(?:bearer|authorization[\"']?: ?[\"']?(?:basic|token)) +)(?!\$)[\w.~+/=-]{8,}",
        r"(?i)(\bcookie: *)[^\n\"']+",
        rf"(?i)({_NAME}(?:_key)?\\?[\"']? ?[=:] ?\\?){_VALUE}",
        rf"(?i)(--[a-z-]{{0,30}}{_NAME} +)(?!-){_VALUE}",
        rf"(?i)(\b(?:identified by|with password) +){_VALUE}",
        r"(\s(?:-u|--user) +[\"']?[\w.@-]{1,100}:)(?![\d$])[^\s\"']+",
        rf"(\b(?:mysql\w{{0,8}}|mariadb|sshpass)\b[^\n|;]{{0,200}}? -p ?){_VALUE}",
        r"()\b(?:sk|rk)[-_][\w-]{16,}",
        r"()\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|npm_|pypi-|sayso_)[\w-]{20,}",
        r"()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
        r"()\bAIza[\w-]{35}",
        r"()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}",
    )
]


def mask_text(text: str) -> str:
    for pattern in _PATTERNS:
        text = pattern.sub(rf"\g<1>{MASK}", text)
    return text


def mask(data: Any) -> Any:
    """A copy of JSON data with credentials masked, found by their look or by their key."""
    if isinstance(data, str):
        return mask_text(data)
    if isinstance(data, list):
        return [mask(entry) for entry in data]
    if isinstance(data, dict):
        return {
            key: MASK if isinstance(value, str) and _SECRET_KEY.search(key) else mask(value)
            for key, value in data.items()
        }
    return data
