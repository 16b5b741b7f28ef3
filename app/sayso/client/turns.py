"""Shaping a turn before it starts."""

from sayso.client.line import BotLine
from sayso.client.threaded import Wrapper


class AsyncTurns:
    def __init__(self, line: BotLine) -> None:
        self._line = line


class Turns(Wrapper[AsyncTurns]):
    pass
