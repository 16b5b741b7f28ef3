"""Masking the obvious credentials in text that is about to be stored or sent away."""

import re
from collections.abc import Iterable
from typing import Any

from sayso.core.text import clip_middle

MASK = "[masked]"
_MAX_SECRET_CHARS = 4_000  # A private key.

_NAME = (
    r"(?:password|passwd|passphrase|pwd|secret|token|api[_-]?key|access[_-]?key|private[_-]?key)"
)
_SECRET_KEY = re.compile(rf"(?:{_NAME}|authorization|credentials?|cookie)$", re.IGNORECASE)
# A value that only names a variable gives nothing away, and tells the risk check something.
# No mask reaches into a command substitution or past a command's end, which the check must see.
_INERT = r"(?!\$\()"
_VALUE = (
    rf"""(?!["']?\$)(?:"(?:{_INERT}[^"`\n]){{1,500}}"|'[^'\n]{{1,500}}'"""
    rf"""|(?:{_INERT}[^\s"'`&;|,<>])+)"""
)
_COOKIE = rf"""[\w.-]{{1,100}}=(?:{_INERT}[^\s"'`&;|<>])*"""
_KEY_LINE = r"(?:\s|\\[nr]){1,40}(?:[A-Za-z0-9+/=…]{16,}|[A-Za-z0-9+/]*=+|[\w-]{1,20}: [\w,-]+)"
_BASE64_LINE = re.compile(r"""[\s"']*+[A-Za-z0-9+/=]++(?:\\n)?[\s"',+\\]*+""")

# Group 1, where there is one, is context that stays.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"(-----BEGIN [A-Z ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----)(?:{_KEY_LINE})+",
        r"(://[^\s/:@]{0,200}:)[^\s/@]{1,500}(?=@)",
        r"(?i)(\b(?:bearer|authorization[\"']?: ?[\"']?(?:basic|token)) +)(?!\$)[\w.~+/=-]{8,}",
        rf"(?i)(\bcookie: *){_COOKIE}(?:; ?{_COOKIE})*",
        rf"(?i)({_NAME}(?:_key)?\\?[\"']? ?[=:] ?\\?){_VALUE}",
        rf"(?i)((?<![\w-])--[a-z-]{{0,30}}{_NAME} +)(?!-){_VALUE}",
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


def mask_and_clip(text: str, limit: int) -> str:
    """Mask before the last cut, which could leave half a secret that no pattern knows."""
    return clip_middle(mask_text(clip_middle(text, limit + 2 * _MAX_SECRET_CHARS)), limit)


def private_key_lines(lines: Iterable[str]) -> set[str]:
    """The lines inside a private key, which by themselves look like any other Base64."""
    found, is_inside = set(), False
    for line in lines:
        if "PRIVATE KEY" in line:
            is_inside = "-----BEGIN" in line and "-----END" not in line
        elif is_inside and _BASE64_LINE.fullmatch(line):
            found.add(line)
    return found


def mask(data: Any) -> Any:
    """A copy of JSON data with credentials masked, found by their look or by their key."""
    if isinstance(data, str):
        return mask_text(data)
    if isinstance(data, list):
        return [mask(entry) for entry in data]
    if isinstance(data, dict):
        return {
            mask_text(key): MASK if _is_secret(key, value) else mask(value)
            for key, value in data.items()
        }
    return data


def _is_secret(key: str, value: object) -> bool:
    return type(value) in (str, int) and bool(_SECRET_KEY.search(key))
