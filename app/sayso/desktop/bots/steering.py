"""What the person can do to a live run: send it a hint, stop it, or go to its terminal."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from sayso.core.bots.roster import RunState
from sayso.desktop.bots.composer import Composer
from sayso.desktop.bots.terminal_button import TerminalButton
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Banner, column, row

_AT_REST = (RunState.NEEDS_ATTENTION, RunState.WAITING_UNTIL, RunState.FINISHED)


class Steering(QWidget):
    """Only the `others` stay once the run has gone."""

    def __init__(self, link: HubLink, run: str, *others: QPushButton) -> None:
        super().__init__()
        self._link = link
        self._run = run
        self._is_stopped = False
        self.stopped = Banner()
        self.composer = Composer(link, partial(link.runs.client.tell, run))
        self.terminal = TerminalButton(link, run, self)
        self.stop = QPushButton()
        buttons = row(self.terminal, None, self.stop, *others)
        self.setLayout(column(self.stopped, self.composer, buttons))
        self.terminal.failed.connect(self.composer.banner.say)
        self.stop.clicked.connect(self._on_stop_clicked)
        link.runs.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        run = self._link.runs.by_id.get(self._run)
        self._is_stopped = run is not None and run.is_stopped
        self.composer.setVisible(run is not None or bool(self.composer.line.text()))
        if run is None or run.state in _AT_REST:
            self.composer.invite("Its next request", "&Send")
        else:
            self.composer.invite("A hint for its next step", "&Send a hint")
        self.stop.setVisible(run is not None)
        self.stop.setText("&Lift the Stop" if self._is_stopped else "S&top")
        self.stop.setToolTip("" if self._is_stopped else "Refuse its further calls")
        notice = "Stopped. Its calls are refused and its messages wait, until you lift the Stop."
        self.stopped.say(notice if self._is_stopped else None, "danger")

    def _on_stop_clicked(self) -> None:
        client = self._link.runs.client
        change = client.lift if self._is_stopped else client.stop
        self._link.background.run(change(self._run), failed=self._on_failed, owner=self)

    def _on_failed(self, error: Exception) -> None:
        self.composer.banner.say(str(error))
