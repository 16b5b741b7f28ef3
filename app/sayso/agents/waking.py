"""The words with which Sayso begins a turn."""

_MARK = "[Sayso] "


def marked(text: str) -> str:
    """So marked, no agent takes it for an option or a slash command, nor Sayso for a new task."""
    return _MARK + text.replace("\0", "")


def is_marked(prompt: str) -> bool:
    return prompt.lstrip('"').startswith(_MARK)  # `opencode run` puts its message in quotes.
