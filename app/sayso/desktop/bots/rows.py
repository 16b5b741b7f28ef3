"""The list on the Bots page: runs with their subagents under them, and then rooms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from sayso.core.bots.rooms import Room
from sayso.core.bots.roster import LiveRun, RunState
from sayso.core.text import one_line, plural
from sayso.desktop.bots.parts import age
from sayso.desktop.inbox.rows import Row, RowList
from sayso.desktop.theme import theme
from sayso.desktop.widgets import Tone, ink

TONES: dict[RunState, Tone] = {
    RunState.WAITING_FOR_YOU: "warning",
    RunState.STUCK: "danger",
    RunState.NEEDS_ATTENTION: "warning",
    RunState.WORKING: "good",
    RunState.WAITING_UNTIL: "muted",
    RunState.FINISHED: "muted",
}

_INDENT, _MARGIN, _PADDING = 12, 9, 5


@dataclass(frozen=True)
class _SubagentRow(Row):
    @property
    def lines(self) -> tuple[str, str, str]:
        return f"↳ {one_line(self.bot)}", age(self.since), ""


@dataclass(frozen=True)
class _RoomRow(Row):
    size: int = 0

    @property
    def lines(self) -> tuple[str, str, str]:
        return one_line(self.bot), f"Room · {plural(self.size, 'bot')}", one_line(self.gist)


def run_key(run: str) -> str:
    return f"run\0{run}"


def room_key(room: str) -> str:
    return f"room\0{room}"


def rows_of(run: LiveRun) -> Iterator[Row]:
    bot = f"{run.bot} on {run.origin.machine}" if run.origin.machine else run.bot
    flag, tone = ("Stopped", TONES[RunState.STUCK]) if run.is_stopped else _flag(run)
    yield Row(run_key(run.id), bot, run.since, run.gist, flag, tone)
    for each in run.subagents:
        key = f"{run_key(run.id)}\0{each.id}"
        yield _SubagentRow(key, each.name, each.since, "", each.state.label, TONES[each.state])


def row_of(room: Room) -> Row:
    ageless = datetime.min.replace(tzinfo=UTC)
    members = ", ".join(room.roles)
    return _RoomRow(room_key(room.name), room.name, ageless, members, size=len(room.roles))


def _flag(run: LiveRun) -> tuple[str, Tone]:
    return run.shown_state.replace("Waiting until", "Until"), TONES[run.state]


class RosterList(RowList):
    def __init__(self) -> None:
        super().__init__("Bots and rooms")
        self.setUniformItemSizes(False)
        self._subagents = _SubagentPainter(self)

    def show_rows(self, rows: Sequence[Row]) -> None:
        super().show_rows(rows)
        for index, row in enumerate(rows):
            painter = self._subagents if isinstance(row, _SubagentRow) else self.itemDelegate()
            self.setItemDelegateForRow(index, painter)
            if isinstance(row, _SubagentRow):  # The arrow keys go from run to run.
                self.item(index).setFlags(Qt.ItemFlag.NoItemFlags)


class _SubagentPainter(QStyledItemDelegate):
    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return QSize(100, option.fontMetrics.height() + 2 * _PADDING)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        row: Row = index.data(Qt.ItemDataRole.UserRole)
        area, metrics = option.rect.adjusted(_INDENT, 0, -_MARGIN, 0), option.fontMetrics
        room = area.width() - metrics.horizontalAdvance(row.flag) - _MARGIN
        name = metrics.elidedText(" · ".join(row.lines[:2]), Qt.TextElideMode.ElideMiddle, room)
        middle = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute
        painter.save()
        painter.setPen(theme().shade)
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        painter.setPen(ink("muted"))
        painter.drawText(area, middle | Qt.AlignmentFlag.AlignLeft, name)
        painter.setPen(ink(row.tone))
        painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, row.flag)
        painter.restore()
