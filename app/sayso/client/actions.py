"""Proposing actions now, and executing the approved ones later."""

from sayso.client.line import BotLine
from sayso.client.threaded import Wrapper


class AsyncActions:
    def __init__(self, line: BotLine) -> None:
        self._line = line


class Actions(Wrapper[AsyncActions]):
    pass
