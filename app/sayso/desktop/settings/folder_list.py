"""The folders of notes and of skills, each with what the hub finds in it."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from sayso.client.notes import NotesClient, project_named
from sayso.core.errors import SaysoError
from sayso.core.recall.notes import FolderReport
from sayso.core.text import one_line, reveal
from sayso.desktop.buttons import Button
from sayso.desktop.link import HubLink
from sayso.desktop.panels import Card
from sayso.desktop.preferences import Preferences
from sayso.desktop.widgets import Elided, Label, column, named, row, tooltip

_NONE_YET = (
    "Add a folder of Markdown for a project's bots to recall from, "
    "or a folder of SKILL.md files to pick skills from."
)
_SKILLS_ARE_OFF = "Skills are not in use until you switch on “Pick skills” under Decision model."


class FolderLine(QWidget):
    def __init__(self, report: FolderReport) -> None:
        super().__init__()
        self.remove = named(f"Remove {one_line(report.path)}", Button("Remove", is_small=True))
        facts = column(
            Elided(reveal(report.path)), Elided(reveal(report.summary), "muted"), spacing=0
        )
        if problems := [reveal(problem) for problem in report.problems]:
            more = " (and more)" * (len(problems) > 1)
            first = problems[0].removeprefix(report.path).lstrip("/\\: ")
            facts.addWidget(warning := Elided(first + more, "warning"))
            warning.setToolTip("".join(map(tooltip, problems)))
        self.setLayout(line := row(facts, self.remove))
        line.setStretch(0, 1)


class FolderList(QWidget):
    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self._link = link
        self._preferences = preferences
        self.lines: list[FolderLine] = []
        self._card = Card()
        self._list = column(self._card)
        self.advice = Label(tone="muted", wrap=True)
        self.add_notes = Button("Add notes folder…", is_small=True)
        self.add_skills = Button("Add skills folder…", is_small=True)
        self.setLayout(column(self._list, self.advice, row(self.add_notes, self.add_skills, None)))
        self.add_notes.clicked.connect(self._on_add_notes)
        self.add_skills.clicked.connect(self._on_add_skills)
        preferences.changed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        if self.isVisible():
            loading = NotesClient(self._link.approver.hub).folders()
            self._link.background.run(loading, self._on_reports, self._on_failed, owner=self)

    def _on_reports(self, reports: list[FolderReport]) -> None:
        self.lines = [FolderLine(report) for report in reports]
        for line, report in zip(self.lines, reports, strict=True):
            line.remove.clicked.connect(partial(self._remove, report))
        earlier, self._card = self._card, Card(*self.lines)
        self._list.replaceWidget(earlier, self._card)
        earlier.hide()
        earlier.deleteLater()
        self._card.setVisible(bool(reports))
        settings = self._preferences.current
        model = settings.decision_model
        are_off = settings.folders.skills and not (model.enabled and model.jobs.get("skillPick"))
        self._advise(_SKILLS_ARE_OFF if are_off else "" if reports else _NONE_YET, can_add=True)

    def _on_failed(self, error: SaysoError) -> None:
        self._advise(f"The folders cannot be shown: {error}.", can_add=False)

    def _advise(self, text: str, *, can_add: bool) -> None:
        self.advice.say(text)
        self.advice.setVisible(bool(text))
        for button in (self.add_notes, self.add_skills):
            button.setEnabled(can_add)

    def _on_add_notes(self) -> None:
        if not (folder := QFileDialog.getExistingDirectory(self, "A folder of Markdown notes")):
            return
        title = "The project whose bots may recall them"
        if project := QFileDialog.getExistingDirectory(self, title, project_named(folder)):
            self._add(project_named(project), folder)

    def _on_add_skills(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "A folder of skills"):
            self._add(None, folder)

    def _add(self, project: str | None, folder: str) -> None:
        self._save(project, list(dict.fromkeys([*self._listed(project), folder])))

    def _remove(self, report: FolderReport) -> None:
        kept = [folder for folder in self._listed(report.project) if folder != report.path]
        self._save(report.project, kept)

    def _listed(self, project: str | None) -> tuple[str, ...]:
        folders = self._preferences.current.folders
        return folders.skills if project is None else folders.notes.get(project, ())

    def _save(self, project: str | None, listed: list[str]) -> None:
        keys = ("folders", "skills") if project is None else ("folders", "notes", project)
        self._preferences.set(keys, listed or None)
