"""Settings → Decision model. Its jobs and backends are whatever the hub's contracts say."""

from urllib.parse import urlsplit

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from sayso.core.verdicts import JobStatus, ModelStatus
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card, setting_row
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.backend_card import TABLE, BackendCard
from sayso.desktop.settings.controls import Toggle
from sayso.desktop.settings.page import Page, section
from sayso.desktop.widgets import Banner, Label, column, holding, named, tooltip

_ABOUT = "It decides what is worth your attention. It never approves anything."
_NO_RUNTIME = (
    "The model runtime, onnxruntime, is missing: it has no build for some computers and Pythons. "
    "Risky calls and loops are still caught. For the other jobs, install Sayso with a Python "
    "that it supports, or choose another backend."
)
_HELPING = "Helping them work"
_SDK_ONLY = "Only in bots built on the SDK"
_GROUPS = {
    "Watching your agents": ("riskCheck", "stuckCheck", "taskOutcome", "notifyUrgency"),
    _HELPING: (),  # All the others.
    _SDK_ONLY: ("toolPick", "workPlace", "modelRouting"),
}


class JobRow(QWidget):
    def __init__(self, job: JobStatus, preferences: Preferences) -> None:
        super().__init__()
        self.switch = Toggle(
            job.title,
            preferences,
            (TABLE, "jobs", job.name),
            lambda settings: settings.decision_model.jobs.get(job.name, job.is_on),
        )
        self.switch.setAccessibleDescription(job.does)
        self.usage = Label(tone="muted")
        self.about = Label(tone="muted", wrap=True)
        self.setLayout(setting_row(job.title, self.about, self.usage, self.switch))

    def show_status(self, job: JobStatus, destination: str | None) -> None:
        sends = f" Sends {job.reads} to {urlsplit(destination).netloc}." if destination else ""
        self.about.say(job.does + sends)
        if job.lacks_runtime:
            self.usage.say("needs onnxruntime", "warning")
        else:
            self.usage.say(f"{job.recent_count:,} this week" if job.recent_count else "", "muted")
        latency = job.recent_latency_ms
        took = f" It took {latency:,.0f} ms a time this week." if latency is not None else ""
        self.setToolTip(tooltip(f"It reads {job.reads}.{took}"))


class ModelPage(Page):
    title = "Decision model"

    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self._link = link
        self._preferences = preferences
        self._status: ModelStatus | None = None
        self.jobs: dict[str, JobRow] = {}
        self.master = Toggle("Use the decision model", preferences, (TABLE, "enabled"))
        self.trouble = Banner()
        self.progress = named("Fetching the model", QProgressBar())
        self._fetching = holding(column(Label("Fetching the model…", "muted"), self.progress))
        self._fetching.hide()
        self.card = BackendCard(link, preferences)
        self._groups = {title: Card(padding=7) for title in _GROUPS}
        sections = (section(title, card) for title, card in self._groups.items())
        self._jobs = holding(column(*sections, spacing=16))
        self._jobs.hide()
        parts = self.trouble, self._fetching, self.card, self._jobs
        self.lay_out(_ABOUT, *parts, corner=self.master)
        link.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._status = None
        self._link.refresh_model()
        self._follow()

    def _follow(self) -> None:
        status = self._link.model
        if not self.isVisible():
            return
        self._show_trouble(status)
        if status is None or status is self._status:
            return
        self._status = status
        self.card.show_status(status)
        self._fetching.setVisible(status.download_percent is not None)
        self.progress.setValue(status.download_percent or 0)
        for job in status.jobs:
            if job.name not in self.jobs:
                self.jobs[job.name] = JobRow(job, self._preferences)
                group = next((title for title in _GROUPS if job.name in _GROUPS[title]), _HELPING)
                self._groups[group].add_row(self.jobs[job.name])
            self.jobs[job.name].show_status(job, status.destination)
            self.jobs[job.name].switch.setEnabled(status.is_on)
        self._jobs.show()

    def _show_trouble(self, status: ModelStatus | None) -> None:
        if status is None or not self._link.is_online:
            self.trouble.say(self._link.trouble, "danger")
        elif status.not_guarding:
            self.trouble.say(f"Risky calls are not held: {status.not_guarding}.", "danger")
        elif any(job.lacks_runtime for job in status.jobs):
            self.trouble.say(_NO_RUNTIME)
        else:
            self.trouble.say(status.trouble)
