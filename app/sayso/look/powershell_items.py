"""The paths that a PowerShell cmdlet picks, given its arguments in their one spelling."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from sayso.decider.risk.actions import Invocation
from sayso.look import rebuilt
from sayso.look.survey import Survey


def items_of(survey: Survey, run: Invocation) -> list[Path] | None:
    """For `Get-ChildItem`, `Get-Item` and a `Remove-Item` with filters. None if it is not known."""
    found: list[Path] = []
    for word in run.operands or ["."]:
        if (paths := survey.paths(word, run.place)) is None:
            return None
        if run.has("-Recurse") and "*" in word and not any(map(_is_folder, paths)):
            # `-Recurse *.log` looks for that name at every depth.
            folder, _, pattern = word.replace("\\", "/").rpartition("/")
            for start in survey.paths(folder or ".", run.place) or ():
                found += [each for each in _inside(survey, start, True) if _fits(each, [pattern])]
            continue
        for path in paths:
            is_listed = run.has("-Recurse") or (run.program == "get-childitem" and "*" not in word)
            is_opened = is_listed and _is_folder(path)
            found += _inside(survey, path, run.has("-Recurse")) if is_opened else [path]
    return [path for path in found if _is_picked(path, run)]


def _inside(survey: Survey, top: Path, is_recursive: bool) -> Iterator[Path]:
    pending = [top]
    while pending:
        for entry in survey.entries(pending.pop()):
            if entry.name == ".git":  # Hidden, on Windows too.
                continue
            yield (path := Path(entry.path))
            if is_recursive and _is_folder(path) and not rebuilt.is_tool_folder(path):
                pending.append(path)


def _is_picked(path: Path, run: Invocation) -> bool:
    if run.has("-File" if _is_folder(path) else "-Directory"):
        return False
    wanted = (run.values(name) or ["*"] for name in ("-Filter", "-Include"))
    return all(_fits(path, each) for each in wanted) and not _fits(path, run.values("-Exclude"))


def _fits(path: Path, patterns: list[str]) -> bool:
    return any(fnmatchcase(path.name.lower(), pattern.lower()) for pattern in patterns)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
