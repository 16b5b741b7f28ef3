"""Settings → Decision model. Its jobs and backends are whatever the hub's contracts say."""

from functools import partial
from urllib.parse import urlsplit

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QProgressBar, QPushButton, QWidget

from sayso.core.verdicts import JobStatus, ModelStatus
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.controls import Entry, Switch, explained, section
from sayso.desktop.settings.credential_row import CredentialRow, Work
from sayso.desktop.widgets import (
    Banner,
    Label,
    column,
    holding,
    named,
    row,
    scrolling,
)

_TABLE = "decision_model"


class JobLine(QWidget):
    def __init__(self, job: JobStatus, preferences: Preferences) -> None:
        super().__init__()
        self.switch = Switch(
            job.title,
            preferences,
            (_TABLE, "jobs", job.name),
            lambda settings: settings.decision_model.jobs.get(job.name, job.is_on),
        )
        self.usage = Label(tone="muted")
        self.about = Label(tone="muted", wrap=True)
        self.setLayout(explained(row(self.switch, None, self.usage), self.about))

    def show_status(self, job: JobStatus, destination: str | None) -> None:
        if destination:
            where = f"Sends {job.reads} to {urlsplit(destination).netloc}."
        else:
            where = f"Reads {job.reads}; sends nothing."
        self.about.say(f"{job.does} {where}")
        latency = job.recent_latency_ms
        used = f"{job.recent_count:,} this week, {latency:,.0f} ms" if latency is not None else ""
        self.usage.say(used or "not used this week")


class ModelPage(QWidget):
    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self._link = link
        self._preferences = preferences
        self.jobs: dict[str, JobLine] = {}

        self.master = Switch(
            "Use the decision model",
            preferences,
            (_TABLE, "enabled"),
            lambda settings: settings.decision_model.enabled,
        )
        about = "It can hold a call or quieten a notice. It never approves anything."
        self.outcome = Banner()
        self.trouble = Banner()
        self.progress = QProgressBar(format="Fetching the model: %p%")
        self.progress.hide()
        self._job_list = column(spacing=10)
        self._body = holding(
            column(
                self._backend_form(),
                self.progress,
                self.outcome,
                self.trouble,
                section("Jobs"),
                self._job_list,
                spacing=10,
            )
        )
        master = explained(self.master, Label(about, "muted", wrap=True))
        self.setLayout(column(scrolling(column(master, self._body, None, spacing=14, margin=18))))
        preferences.changed.connect(link.refresh_model)
        link.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._link.refresh_model()
        self._follow()

    def _backend_form(self) -> QFormLayout:
        preferences, approver = self._preferences, self._link.approver

        def backend() -> str:
            return preferences.current.decision_model.backend

        def per_backend(table: str, placeholder: str) -> Entry:
            return Entry(
                preferences,
                lambda: (_TABLE, table, backend()),
                lambda settings: getattr(settings.decision_model, table).get(backend(), ""),
                placeholder,
            )

        def single(key: str, placeholder: str) -> Entry:
            return Entry(
                preferences,
                lambda: (_TABLE, key),
                lambda settings: getattr(settings.decision_model, key),
                placeholder,
            )

        def credential(slot: str, name: str) -> CredentialRow:
            save, remove = approver.save_credential, approver.remove_credential
            made = CredentialRow(name, partial(save, slot), partial(remove, slot))
            made.work_wanted.connect(self._run)
            return made

        self.backend = named("Backend", QComboBox())
        self.backend.activated.connect(self._on_backend_chosen)
        self.test = QPushButton("Test")
        self.test.clicked.connect(lambda: self._run(approver.test_model(), "The backend answers."))
        self.folder = single("model_folder", "Fetched once from Hugging Face")
        self.address = per_backend("urls", "The usual one")
        self.model = per_backend("models", "The usual one")
        self.key = credential("key", "key")
        self.relay_address = single("relay_url", "Your team's hub, if you have no key")
        self.relay_token = credential("relay", "relay token")

        self._form = QFormLayout()
        choice = row(self.backend, self.test)
        choice.setStretch(0, 1)
        self._form.addRow("Backend", choice)
        self._form.addRow("Model folder", self.folder)
        self._form.addRow("Address", self.address)
        self._form.addRow("Model", self.model)
        self._form.addRow("Key", self.key)
        self._form.addRow("Relay address", self.relay_address)
        self._form.addRow("Relay token", self.relay_token)
        return self._form

    def _on_backend_chosen(self) -> None:
        self.outcome.say(None)
        self._preferences.set((_TABLE, "backend"), self.backend.currentData())

    def _run(self, work: Work, success: str) -> None:
        self.outcome.say("Checking…", "muted")
        self._link.background.run(
            work,
            lambda _: self.outcome.say(success, "good"),
            lambda error: self.outcome.say(str(error), "danger"),
            owner=self,
        )

    def _follow(self) -> None:
        if self.isVisible() and (status := self._link.model):
            self._body.setEnabled(status.is_on)
            self._follow_backend(status)
            for job in status.jobs:
                if job.name not in self.jobs:
                    self.jobs[job.name] = JobLine(job, self._preferences)
                    self._job_list.addWidget(self.jobs[job.name])
                self.jobs[job.name].show_status(job, status.destination)

    def _follow_backend(self, status: ModelStatus) -> None:
        if not self.backend.count():
            for backend in status.backends:
                self.backend.addItem(backend.title, backend.name)
        self.backend.setCurrentIndex(self.backend.findData(status.backend))
        is_embedded = status.backend == "embedded"
        for field, is_relevant in (
            (self.folder, is_embedded),
            (self.address, not is_embedded),
            (self.model, not is_embedded),
            (self.key, status.backends[self.backend.currentIndex()].takes_key),
            (self.relay_address, status.backend == "typesafe"),
            (self.relay_token, status.backend == "typesafe"),
        ):
            self._form.setRowVisible(field, is_relevant)
        for slot, credential in (("key", self.key), ("relay", self.relay_token)):
            credential.show_saved(status.saved.get(slot, False), status.variables.get(slot))
        self.trouble.say(status.trouble)
        self.progress.setVisible(status.download_percent is not None)
        self.progress.setValue(status.download_percent or 0)
