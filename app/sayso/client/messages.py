"""Messages to bots, and rooms."""

from sayso.client.line import BotLine
from sayso.client.threaded import Wrapper


class AsyncMessages:
    def __init__(self, line: BotLine) -> None:
        self._line = line


class Messages(Wrapper[AsyncMessages]):
    pass
