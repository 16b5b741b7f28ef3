"""Saving and searching notes."""

from sayso.client.line import BotLine
from sayso.client.threaded import Wrapper


class AsyncNotes:
    def __init__(self, line: BotLine) -> None:
        self._line = line


class Notes(Wrapper[AsyncNotes]):
    pass
