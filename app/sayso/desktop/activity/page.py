"""The Activity page. It opens on what happened while the person was away."""

from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QStackedWidget, QWidget

from sayso.client.approver.activity import ActivityClient
from sayso.client.export import Format
from sayso.core import activity
from sayso.core.activity import Activity, ActivityFilter, ActivityKind, ActivitySummary
from sayso.core.errors import SaysoError
from sayso.core.events import Item
from sayso.core.text import one_line, plural, storable
from sayso.core.times import clock_time
from sayso.desktop.activity.absence import FIRST_PERIOD, Absence
from sayso.desktop.activity.insight_view import InsightView
from sayso.desktop.activity.restore_dialog import RestoreDialog
from sayso.desktop.activity.table import ActivityTable
from sayso.desktop.activity.wording import Line, Offer, lines_of
from sayso.desktop.buttons import Button
from sayso.desktop.headlines import project_name
from sayso.desktop.hubs import Hubs
from sayso.desktop.inbox.detail import Detail
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card, Divider, title_label
from sayso.desktop.queue import listed
from sayso.desktop.theme import PAGE_MARGIN
from sayso.desktop.widgets import Banner, Empty, Label, column, holding, named, row

_FORMATS: dict[str, Format] = {"CSV (*.csv)": "csv", "JSON Lines (*.jsonl)": "jsonl"}
_KINDS = {
    "Worth a look": activity.WORTH_A_LOOK,
    "Everything": (),
    "Copies kept": (ActivityKind.COPIED,),
    "As you asked": (ActivityKind.ORDERED,),
    "By your rules": (ActivityKind.RULE, ActivityKind.DENIED),
    "Requests": (ActivityKind.REQUEST,),
    "Notices": (ActivityKind.NOTICE,),
    "Unchecked": (ActivityKind.UNCHECKED,),
}
_REFRESH_MS = 2_000  # The hub sends no event for a call that passes.


class ActivityPage(QStackedWidget):
    item_wanted = Signal(str)  # The key of one that still waits.
    confirmed = Signal(str)

    def __init__(self, link: HubLink, hubs: Hubs, absence: Absence) -> None:
        super().__init__()
        self._link = link
        self._hubs = hubs
        self._absence = absence
        self._client = ActivityClient(link.approver.hub)
        self._rows: list[Activity] = []
        self._next: datetime | None = None
        self._totals: ActivitySummary | None = None
        self._is_stale = False
        self._wanted: str | None = None
        self._overview = self._make_overview()
        self.insight = InsightView(link)
        self.detail = Detail(self.insight)
        self.back = Button("‹ Activity", "quiet", keys="Alt+Left")
        (top := row(self.back, None)).setContentsMargins(PAGE_MARGIN - 8, 4, 0, 4)
        self.addWidget(self._overview)
        self.addWidget(holding(column(top, Divider(), self.detail, spacing=0)))
        self.setFocusProxy(self.table)

        self._soon = QTimer(self, singleShot=True, interval=150)
        self._soon.timeout.connect(self._load)
        self._often = QTimer(self, interval=_REFRESH_MS)
        self._often.timeout.connect(self._load_unless_in_use)
        for box in (self.project, self.kind):
            box.currentIndexChanged.connect(self._on_filter_changed)
        self.search.textChanged.connect(self._on_filter_changed)
        self.table.chosen.connect(self._on_chosen)
        self.table.verticalScrollBar().valueChanged.connect(self._on_scrolled)
        self.back.clicked.connect(self._show_overview)
        self.detail.answered.connect(self.confirmed)
        self.detail.answered.connect(self._show_overview)
        absence.ended.connect(self._load)
        link.updated.connect(self._on_updated)
        for changed in (link.event_seen, hubs.runs_changed):
            changed.connect(self._on_changed)
        for changed in (hubs.changed, hubs.runs_changed):
            changed.connect(self._show_totals)

    def open_item(self, item_id: str) -> None:
        self._wanted = item_id
        fetching = self._link.approver.item(item_id)
        self._link.background.run(fetching, self._on_fetched, self._on_failed, owner=self)

    def show_insight(self) -> None:
        self.detail.show_one(None)
        self.setCurrentIndex(1)
        self.back.setFocus()

    def begin_search(self) -> None:
        self._show_overview()
        self.search.setFocus()
        self.search.selectAll()

    def export_to(self, path: Path, form: Format | None = None) -> None:
        self._link.background.run(
            self._client.save(self._filter(), path, form),
            lambda count: self.banner.say(f"{plural(count, 'row')} saved to {path.name}.", "good"),
            self._on_failed,
            owner=self,
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._often.start()
        self._load()

    def hideEvent(self, event: QHideEvent) -> None:
        self._often.stop()
        if not event.spontaneous():
            self.setCurrentIndex(0)
            self.detail.show_one(None)  # Evidence can be large.

    def _make_overview(self) -> QWidget:
        self.period, self.summary = Label(tone="muted"), Label(tone="muted", wrap=True)
        charts, export = Button("&Insight", "quiet"), Button("&Export…", "quiet")
        charts.clicked.connect(self.show_insight)
        export.clicked.connect(self._choose_export_file)
        self.search = named("Search Activity", QLineEdit(placeholderText="Search…"))
        self.search.setMaxLength(activity.MAX_SEARCH_CHARS)
        self.project, self.kind = named("Project", QComboBox()), named("Kind", QComboBox())
        self.project.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.project.addItem("All projects")
        self.kind.addItems(list(_KINDS))
        self.banner, self.table = Banner(), ActivityTable()
        self._empty = Empty("", "")
        (lines := column(self.table, self._empty)).setAlignment(
            self._empty, Qt.AlignmentFlag.AlignTop
        )
        (card := Card()).add_row(lines, is_padded=False)
        title = row(
            title_label("While you were away"), self.period, None, charts, export, spacing=10
        )
        filters = row(self.search, self.project, self.kind)
        top = column(title, self.summary, spacing=2)
        layout = column(top, filters, self.banner, card, spacing=12, margin=PAGE_MARGIN)
        layout.setStretchFactor(card, 1)
        self._empty.hide()
        return holding(layout)

    def _show_overview(self) -> None:
        self.setCurrentIndex(0)
        self.detail.show_one(None)
        self.table.setFocus()
        self._load()

    def _filter(self) -> ActivityFilter:
        words, kinds = (
            storable(self.search.text())[: activity.MAX_SEARCH_CHARS],
            _KINDS[self.kind.currentText()],
        )
        if words.strip() and kinds == activity.WORTH_A_LOOK:
            kinds = ()  # What is searched for is worth a look.
        return ActivityFilter(words=words, project=self.project.currentData(), kinds=kinds)

    def _since(self) -> datetime:
        period = self._absence.period
        return period[0] if period else datetime.now(UTC) - FIRST_PERIOD

    def _load(self) -> None:
        if self._overview.isVisible():
            self._is_stale = False
            self._load_page(None)
            summing = self._client.summary(self._since())
            self._link.background.run(summing, self._on_summary, owner=self)

    def _load_unless_in_use(self) -> None:
        """New lines would move the one that the person is reading or about to click."""
        is_in_use = self.table.underMouse() or self.table.verticalScrollBar().value()
        if (self._is_stale or self._link.runs.is_any_working) and not is_in_use:
            self._load()

    def _load_page(self, before: datetime | None) -> None:
        wanted = self._filter()
        loading = self._client.page(wanted.model_copy(update={"before": before}))
        on_page = partial(self._on_page, wanted, before)
        self._link.background.run(loading, on_page, self._on_failed, owner=self)

    def _on_page(
        self, wanted: ActivityFilter, before: datetime | None, page: activity.ActivityPage
    ) -> None:
        if wanted != self._filter() or before not in (None, self._next):
            return
        self._rows, self._next = [*(self._rows if before else ()), *page.rows], page.next
        self.table.show_lines(list(lines_of(self._rows, self._since())))
        self.table.setVisible(bool(self._rows))
        self._empty.setVisible(not self._rows)
        if wanted.words or wanted.project or self.kind.currentIndex() > 1:
            self._empty.say("No match", "Try fewer words, or another project or kind.")
        elif wanted.kinds:
            advice = "Choose Everything to see the calls that simply passed."
            self._empty.say("Nothing worth a look", advice)
        else:
            self._empty.say("Nothing yet", "What your agents do appears here. Try “sayso demo”.")

    def _on_summary(self, summary: ActivitySummary) -> None:
        period = self._absence.period
        self.period.say(" to ".join(map(clock_time, period)) if period else "the last 24 hours")
        self._totals = summary
        self._show_totals()
        for project in summary.projects:
            if self.project.findData(project) < 0:
                self.project.addItem(one_line(project_name(project) or project, 30), project)

    def _show_totals(self) -> None:
        """How many need the person follows the inbox's count, also while the lines keep still."""
        if self._totals and self.isVisible():
            self.summary.say(self._totals.in_words(self._hubs.count))

    def _on_filter_changed(self) -> None:
        self.banner.say(None)
        self.table.scrollToTop()
        self._soon.start()

    def _on_scrolled(self, position: int) -> None:
        if self._next and position == self.table.verticalScrollBar().maximum() > 0:
            self._load_page(self._next)

    def _on_chosen(self, line: Line) -> None:
        if line.offer is Offer.RESTORE and line.activity.copy_id:
            dialog = RestoreDialog(self._link, line.activity.copy_id, self)
            dialog.restored.connect(self.confirmed)
            dialog.finished.connect(self._load)
            dialog.open()
        elif (item := line.activity.item) in self._link.waiting:
            self.item_wanted.emit(self._link.key(item or ""))
        elif item:
            self.open_item(item)

    def _on_changed(self) -> None:
        self._is_stale = True

    def _on_updated(self, item: Item) -> None:
        if self.detail.shown and self.detail.shown.key == self._link.key(item.id):
            self.detail.show_one(listed(self._link, item))

    def _on_fetched(self, item: Item) -> None:
        if item.id == self._wanted:
            self.detail.show_one(listed(self._link, item))
            self.setCurrentIndex(1)
            self.back.setFocus()
            self.detail.mark_read()

    def _on_failed(self, error: SaysoError) -> None:
        self.banner.say(str(error), "danger")

    def _choose_export_file(self) -> None:
        dialog = QFileDialog(self, "Export Activity", filter=";;".join(_FORMATS))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile("sayso-activity")
        dialog.setDefaultSuffix("csv")
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(_FORMATS[chosen]))
        dialog.fileSelected.connect(lambda path: self.export_to(Path(path)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
