"""The folders named in the settings. They are this machine's, and serve only its person."""

import os
from pathlib import Path

from sayso.core.callers import Caller
from sayso.core.errors import InvalidInput
from sayso.core.recall.notes import FolderReport
from sayso.core.recall.turns import Skill
from sayso.core.settings import Folders
from sayso.core.text import storable
from sayso.hub.recall.note_index import markdown_in
from sayso.system.paths import project_of
from sayso.system.skills import read_skills

_MAX_PROBLEMS = 20


def note_folders(folders: Folders, caller: Caller, project: str) -> list[str]:
    if not (caller.is_local and folders.notes):
        return []
    wanted = _identity(project)
    return [
        _located(folder, named)
        for named, listed in folders.notes.items()
        if _identity(named) == wanted
        for folder in listed
    ]


def skills_for(folders: Folders, caller: Caller) -> list[Skill]:
    return read_skills(map(_located, folders.skills))[0] if caller.is_local else []


def report_on(folders: Folders) -> list[FolderReport]:
    """Read every folder, and say what is in it and what is in the way."""
    reports = []
    for project, listed in folders.notes.items():
        for folder in listed:
            count, problems = 0, list[str]()
            for file in markdown_in(_located(folder, project), problems):
                try:
                    file.read()
                    count += 1
                except InvalidInput as error:
                    problems.append(str(error))
            reports.append(_report(folder, project, count, problems))
    for folder in folders.skills:
        skills, problems = read_skills([_located(folder)])
        reports.append(_report(folder, None, len(skills), problems))
    return reports


def _report(folder: str, project: str | None, count: int, problems: list[str]) -> FolderReport:
    shown = tuple(map(storable, problems[:_MAX_PROBLEMS]))
    return FolderReport(path=folder, project=project, count=count, problems=shown)


def _located(folder: str, project: str = "~") -> str:
    """A relative path starts at the project, or else at home: never where the hub was started."""
    parts = map(os.path.expanduser, ("~", storable(project), folder))
    return os.path.normpath(os.path.join(*parts))


def _identity(project: str) -> str:
    """The same for every way to write a project's path. A bot may also give a mere name."""
    path = os.path.expanduser(storable(project))
    if not os.path.isabs(path):
        return project
    return os.path.normcase(project_of(Path(os.path.realpath(path))))
