"""Coming back to a task later."""

from sayso.client.line import BotLine
from sayso.client.threaded import Wrapper


class AsyncWakes:
    def __init__(self, line: BotLine) -> None:
        self._line = line


class Wakes(Wrapper[AsyncWakes]):
    pass
