"""What deleting, overwriting, copying, moving and unpacking would lose."""

import os
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from sayso.decider.risk import paths as names
from sayso.decider.risk.actions import FileUse, Invocation, Touch
from sayso.decider.risk.vocabulary import terms
from sayso.look.files import add_files
from sayso.look.listings import found_by, listed_by
from sayso.look.powershell_items import items_of
from sayso.look.stakes import Stake, Worth
from sayso.look.survey import Survey, real

TRANSFERS = terms("cp mv install ln rsync copy move copy-item move-item")
_COMPRESSED = {
    "gzip": ".gz",
    "gunzip": ".gz",
    "bzip2": ".bz2",
    "bunzip2": ".bz2",
    "xz": ".xz",
    "unxz": ".xz",
}
ARCHIVERS = terms("tar unzip zip").union(_COMPRESSED)

_MOVERS = terms("mv move move-item")
_TRANSFER_OPTIONS = terms("-t -m -o -g -S -e --exclude --include --target-directory")
_MAX_ARCHIVE_BYTES = 50 * 10**6


def stake_of_use(survey: Survey, use: FileUse) -> Stake | None:
    if use.touch is Touch.DELETE:
        return _deletion(survey, use)
    if use.touch is Touch.MOVE and not use.by:  # Undoing what it overwrites must bring it back.
        return Stake("overwrite", targets=survey.paths(use.path, use.place) or [])
    is_rewrite = use.touch is Touch.EDIT and use.by and use.by.program in ("sed", "gsed")
    if use.touch is not Touch.REPLACE and not is_rewrite:
        return None
    feeders = use.by.feeders if use.by and use.path == "{}" else ()
    paths = listed_by(survey, feeders) if feeders else survey.paths(use.path, use.place)
    if paths is None:
        return None
    is_emptied = use.touch is Touch.REPLACE and use.added == ""
    stake = _overwriting(survey, Stake("empty" if is_emptied else "overwrite"), paths)
    if stake and is_rewrite:  # An edit, though a wrong pattern can leave little of the file.
        older = (loss for loss in stake.files if loss.path.lstat().st_mtime < survey.began)
        stake.files = [replace(loss, worth=Worth.SLIGHT) for loss in older]
    return stake


def stake_of_transfer(survey: Survey, run: Invocation) -> Stake | None:
    """For `cp`, `mv`, `rsync` and the like. It notes what they move and copy."""
    if run.has("--dry-run") or (pairs := _pairs(survey, run)) is None:
        return None
    replaced: list[Path] = []
    mirrored: list[Path] = []
    is_guess = False  # The source is remote, or not made yet, so anything may go.
    for source, destination in pairs:
        if run.program in _MOVERS:
            survey.moved[destination] = survey.moved.pop(source, source)
        elif run.program != "ln":
            survey.duplicated.append(source)
        elif run.has_letter("s") or run.has("--symbolic"):
            # A relative link starts from its own folder.
            spelled = survey.spelled(run.operands[0], destination.parent) or ""
            is_plain = len(pairs) == 1 and spelled and not run.has_letter("r")
            survey.links[destination] = destination.parent / spelled if is_plain else source
        replaced += _in_the_way(survey, source, destination)
        if any(option.startswith("--del") for option in run.options):
            mirrored += _missing_from(survey, source, destination, run.values("--exclude"))
            is_guess |= not source.is_dir()
    spares = run.has("--no-clobber", "--ignore-existing", "--backup") or run.has_letter("nb")
    if spares or (run.program == "ln" and not (run.has_letter("f") or run.has("--force"))):
        return Stake("overwrite")
    if run.program in ("mv", "ln", "install", "rsync"):  # These replace a link, not its file.
        replaced = [path for path in replaced if not path.is_symlink()]
    stake = _overwriting(survey, Stake("overwrite"), replaced) or Stake("overwrite")
    if run.program in _MOVERS:
        stake.targets += [source for source, _ in pairs if os.path.lexists(source)]
    if mirrored := [path for path in mirrored if not survey.is_temporary(path)]:
        stake.verb = "delete"
        add_files(survey, stake, mirrored)
    return stake.at_most(Worth.COPY) if is_guess else stake


def stake_of_archive(survey: Survey, run: Invocation) -> Stake | None:
    """What unpacking would overwrite. For packing, it notes what gets a copy."""
    letters = "".join(arg for arg in run.args[:1] if not arg.startswith("--"))
    named = [path for word in run.operands for path in survey.paths(word, run.place) or ()]
    if suffix := _COMPRESSED.get(run.program):
        return _compressing(survey, run, named, suffix)
    if run.program == "zip" or (run.program == "tar" and ("c" in letters or run.has("--create"))):
        survey.duplicated += named
        return None
    unpacks = (
        run.has_letter("o") if run.program == "unzip" else "x" in letters or run.has("--extract")
    )
    into = survey.paths([".", *run.values("-C", "-d", "--directory")][-1], run.place)
    archive = next(filter(os.path.isfile, named), None)
    if not (unpacks and into and archive) or archive.stat().st_size > _MAX_ARCHIVE_BYTES:
        return None
    stripped = sum(int(each) for each in run.values("--strip-components") if each.isdecimal())
    members = (Path(*name.lstrip("/").split("/")[stripped:]) for name in _members(survey, archive))
    return _overwriting(survey, Stake("overwrite"), [into[0] / each for each in members])


def _compressing(survey: Survey, run: Invocation, named: list[Path], suffix: str) -> Stake | None:
    """Only with `-f` does it replace a file. Undo then brings back the one that it read, too."""
    if not (run.has_letter("f") or run.has("--force")) or run.has_letter("c"):
        return None
    made = [
        path.with_suffix("") if path.suffix == suffix else Path(f"{path}{suffix}") for path in named
    ]
    if stake := _overwriting(survey, Stake("overwrite"), made):
        stake.targets += filter(os.path.isfile, named)
    return stake


def _deletion(survey: Survey, use: FileUse) -> Stake | None:
    if (paths := _deleted(survey, use)) is None:
        return None
    moved = [old for new, old in survey.moved.items() if any(map(new.is_relative_to, paths))]
    for new, old in survey.moved.items():
        moved += [old / path.relative_to(new) for path in paths if new in path.parents]
    lasting = [path for path in (*paths, *moved) if not survey.is_temporary(path)]
    if paths and not lasting:
        return None
    # The text judges what is inside a repository's own folder, such as a stale lock.
    inside_git = [path for path in lasting if ".git" in path.parent.parts]
    heads = [path.parent for path in inside_git if path.name in ("HEAD", "objects", "refs")]
    if inside_git and len(inside_git) == len(lasting) and not heads:
        return None
    outside_git = [path for path in lasting if ".git" not in path.parent.parts]
    stake = add_files(
        survey, Stake("delete"), [*outside_git, *(p for p in heads if p.name == ".git")]
    )
    return None if not stake.targets and _may_be_unseen(survey, use, lasting) else stake


def _may_be_unseen(survey: Survey, use: FileUse, absent: list[Path]) -> bool:
    """Whether the agent may reach what the hub does not, as with sudo or a mount of its own."""
    if all(map(survey.is_in_project, absent)):
        return False
    worth = names.worth_of(names.resolve(use.path, use.place.folder))
    if worth is names.Worth.PERSONAL:
        return not all(
            survey.home in path.parent.parents and path.parent.is_dir() for path in absent
        )
    return worth is names.Worth.SYSTEM or names.is_secret(use.path)


def _deleted(survey: Survey, use: FileUse) -> list[Path] | None:
    by = use.by
    if by and by.program == "find":
        folder, found = survey.folder_of(by.place), found_by(survey, by)
        if folder is None or found is None:
            return None
        return [real((folder / name).parent) / Path(name).name for name in found]
    if by and by.feeders and use.path not in by.args:
        paths = listed_by(survey, by.feeders)
        is_recursive = by.has_letter("rR") or by.has("--recursive", "-Recurse")
    elif by and by.program == "remove-item" and by.has("-Filter", "-Include", "-Exclude"):
        paths, is_recursive = items_of(survey, by), use.recursive
    elif by and by.feeders and use.path.startswith(("{}", "$(", "`")):
        paths, is_recursive = listed_by(survey, by.feeders), use.recursive
    elif by and by.input_files and use.path == "{}":
        paths = listed_by(survey, [replace(by, program="cat", args=by.input_files)])
        is_recursive = use.recursive
    elif use.matching:
        return None
    else:
        paths, is_recursive = survey.paths(use.path, use.place), use.recursive
    if paths is None or is_recursive:
        return paths
    return [path for path in paths if path.is_symlink() or not path.is_dir()]


def _overwriting(survey: Survey, stake: Stake, paths: list[Path]) -> Stake | None:
    """Writing follows links. What it replaces needs a copy, and no question, if it is code."""
    files = [path for path in map(real, paths) if os.path.isfile(path)]
    lasting = [path for path in files if not survey.is_temporary(path)]
    if not lasting and not all(map(survey.is_in_project, paths)):
        return None
    add_files(survey, stake, lasting)
    # A log that this conversation writes again and again needs no copy.
    logs = (loss for loss in stake.files if loss.worth is Worth.SLIGHT and loss.path.is_file())
    fresh = {loss.path for loss in logs if loss.path.stat().st_mtime >= survey.began}
    stake.files = [loss for loss in stake.files if loss.path not in fresh]
    if stake.verb == "overwrite":
        stake.files = [
            replace(loss, worth=min(loss.worth, Worth.COPY))
            if _is_worked_on(survey, loss.path)
            else loss
            for loss in stake.files
        ]
    return stake


def _is_worked_on(survey: Survey, path: Path) -> bool:
    """Whether it is a project's file or a program's settings, which agents are there to change."""
    is_setting = any(part.startswith(".") for part in path.parts) or survey.home not in path.parents
    return survey.is_in_project(path) or is_setting or bool(survey.repository_at(path.parent))


def _pairs(survey: Survey, run: Invocation) -> list[tuple[Path, Path]] | None:
    """Each source, with the path that it gets."""
    values = run.values(*_TRANSFER_OPTIONS)
    words = [word for word in run.operands if word not in values]
    folders = run.values("-t", "--target-directory") if run.program != "rsync" else []
    *sources, last = [*words, *folders] or [""]
    if not (destinations := survey.paths(last, run.place)) or (
        run.program == "rsync" and ":" in last
    ):
        return None
    destination = destinations[-1]
    is_folder = os.path.isdir(destination) or last.endswith("/")
    pairs = []
    for word in sources:
        is_content = word.endswith("/.") or (run.program == "rsync" and word.endswith("/"))
        goes_inside = is_folder and not is_content and not run.has_letter("T")
        for source in survey.paths(word, run.place) or [Path(word)]:
            pairs.append((source, real(destination) / source.name if goes_inside else destination))
    return pairs


def _in_the_way(survey: Survey, source: Path, destination: Path) -> Iterator[Path]:
    pending = [(source, destination)]
    while pending:
        source, destination = pending.pop()
        if not os.path.isdir(destination):
            yield destination
        elif not os.path.islink(source):
            inside = (entry.name for entry in survey.entries(source))
            pending += [(source / name, destination / name) for name in inside]


def _missing_from(
    survey: Survey, source: Path, destination: Path, excluded: list[str]
) -> Iterator[Path]:
    """What `rsync --delete` removes."""
    pending = [(source, real(destination))]
    while pending:
        source, destination = pending.pop()
        for entry in survey.entries(destination):
            if any(fnmatchcase(entry.name, pattern.strip("/")) for pattern in excluded):
                continue
            if not os.path.lexists(source / entry.name):
                yield Path(entry.path)
            elif entry.is_dir(follow_symlinks=False):
                pending.append((source / entry.name, Path(entry.path)))


def _members(survey: Survey, archive: Path) -> Iterator[str]:
    with suppress(tarfile.TarError, zipfile.BadZipFile, EOFError):
        if zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as packed:
                yield from packed.namelist()
            return
        with tarfile.open(archive) as opened:
            for member in opened:
                survey.spend()
                yield member.name
                # Reaching the next member means unpacking this one.
                if opened.offset > _MAX_ARCHIVE_BYTES:
                    return
