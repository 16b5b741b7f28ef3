"""What the person can do to a live run: write to it, stop it, or go to its terminal."""

from functools import partial

from PySide6.QtWidgets import QWidget

from sayso.core.bots.roster import RunState
from sayso.desktop.bots.composer import Composer
from sayso.desktop.bots.terminal_button import TerminalButton
from sayso.desktop.buttons import Button
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Banner, column, row

_TURN_ENDED = (RunState.NEEDS_ATTENTION, RunState.FINISHED)
_AT_REST = (*_TURN_ENDED, RunState.WAITING_UNTIL)
_STOPPED = "Stopped. Its calls are refused and its messages wait, until you lift the Stop."


class Steering(QWidget):
    """Only the `others` stay once the run has gone."""

    def __init__(self, link: HubLink, run: str, *others: Button) -> None:
        super().__init__()
        self._link = link
        self._run = run
        self._is_stopped = False
        self.stopped, self.banner = Banner(), Banner()
        self.composer = Composer(link, partial(link.runs.client.tell, run))
        self.terminal = TerminalButton(link, run, self)
        self.stop = Button()
        buttons = row(self.terminal, None, self.stop, *others)
        self.setLayout(column(self.stopped, self.banner, self.composer, buttons))
        self.terminal.failed.connect(self.banner.say)
        self.stop.clicked.connect(self._on_stop_clicked)
        link.runs.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        run = self._link.runs.by_id.get(self._run)
        self._is_stopped = run is not None and run.is_stopped
        is_at_rest = run is None or run.state in _AT_REST
        is_at_prompt = run is not None and run.is_at_prompt
        can_hear = run is not None and not is_at_prompt
        self.composer.setVisible(can_hear or bool(self.composer.line.text()))
        self.composer.invite("Reply" if is_at_rest else "Send a hint for its next step")
        self.terminal.set_rank("primary" if is_at_prompt else "quiet")
        self.stop.setVisible(self._is_stopped or (run is not None and run.state not in _TURN_ENDED))
        self.stop.setText("&Lift the Stop" if self._is_stopped else "S&top")
        self.stop.setToolTip("" if self._is_stopped else "Refuse its further calls")
        self.stopped.say(_STOPPED if self._is_stopped else None, "danger")

    def _on_stop_clicked(self) -> None:
        client = self._link.runs.client
        change = client.lift if self._is_stopped else client.stop
        self._link.background.run(change(self._run), failed=self._on_failed, owner=self)

    def _on_failed(self, error: Exception) -> None:
        self.banner.say(str(error))
