"""Planning how to put a copy back, and doing it.

A plan is the difference between the copy and the disk. So an undo that was killed needs no
journal: the next one plans what is left.
"""

import os
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from sayso.copies.file_undo import FileStep, plan_files, restore_files
from sayso.copies.git_undo import GitUndo
from sayso.copies.keeping import Keeper
from sayso.copies.manifest import Entry, shown_path
from sayso.copies.store import CopyStore
from sayso.core.copies import (
    MAX_LISTED_STEPS,
    CallSource,
    CannotKeep,
    Copy,
    Losses,
    UndoAction,
    UndoPlan,
    UndoResult,
    UndoStep,
)
from sayso.core.errors import Conflict
from sayso.core.text import storable
from sayso.core.values import digest_of

MAX_UNDO_SECONDS = 500

_LISTED_FIRST = (UndoAction.SKIP, UndoAction.OVERWRITE, UndoAction.REMOVE, UndoAction.CREATE)


class Undo:
    """Making one only reads."""

    def __init__(self, store: CopyStore, copy: Copy) -> None:
        self._store = store
        self._copy = copy
        self._project = os.path.realpath(copy.project)
        manifest, deadline = store.manifest(copy), time.monotonic() + MAX_UNDO_SECONDS
        self._repositories = [
            GitUndo(each, store.contents, deadline) for each in manifest.repositories
        ]
        self._entries = self._wanted(manifest.entries)
        self._file_steps = plan_files(self._entries, store.contents)

    def plan(self) -> UndoPlan:
        steps = self._steps()
        return UndoPlan(
            kept=self._copy,
            steps=tuple(steps[:MAX_LISTED_STEPS]),
            counts=Counter(step.action for step in steps),
            digest=digest_of([self._copy.id, *((step.action, step.target) for step in steps)]),
        )

    def carry_out(self, digest: str) -> UndoResult:
        """Raises Conflict, with nothing changed, if this is not the plan that was shown."""
        if self.plan().digest != digest:
            raise Conflict("the files have changed since the plan was shown; look at it again")
        for repository in self._repositories:
            repository.add_objects()
        overwritten = self._keep_overwritten()
        to_take = [step for step in self._file_steps if step.action is not UndoAction.SKIP]
        failures = list(restore_files(to_take, self._entries, self._store.contents))
        failed = self._shown(failures)
        lacks_files = any(step.entry.with_branch for step in failures)
        for repository in self._repositories:
            failed += repository.restore(has_failed=lacks_files)
        steps = self._steps()
        skipped = [step for step in steps if step.action is UndoAction.SKIP] + failed
        done = max(len(steps) - len(skipped), 0)
        return UndoResult(
            kept=self._store.mark_restored(self._copy) if done or not skipped else self._copy,
            done=done,
            skipped=tuple(skipped[:MAX_LISTED_STEPS]),
            skipped_count=len(skipped),
            overwritten=overwritten,
        )

    def _wanted(self, entries: list[Entry]) -> list[Entry]:
        """All but the files of a branch that stays where it is, and the folders above them."""
        moving = tuple(os.path.join(r.path, "") for r in self._repositories if r.moves_checkout)
        wanted, needed = [], set()
        for entry in reversed(entries):
            if entry.kind == "parent" or (entry.with_branch and not entry.path.startswith(moving)):
                if entry.path not in needed:
                    continue
                entry = replace(entry, kind="parent")
            wanted.append(entry)
            if entry.kind != "absent":
                needed.add(os.path.dirname(entry.path))
        return wanted[::-1]

    def _keep_overwritten(self) -> Copy | None:
        losses = Losses(
            tuple(Path(step.entry.path) for step in self._file_steps if step.destroys),
            tuple(step.loss for each in self._repositories for step in each.steps if step.loss),
        )
        if not losses:
            return None
        copy = self._copy
        source = CallSource(copy.project, copy.bot, None, f"sayso undo {copy.id}")
        try:
            return Keeper(self._store, None, MAX_UNDO_SECONDS).keep(losses, source, copy.id)
        except CannotKeep as error:
            raise CannotKeep(
                f"Nothing was put back, since what it would overwrite cannot be kept. {error}"
            ) from None

    def _steps(self) -> list[UndoStep]:
        steps = [step.shown for repository in self._repositories for step in repository.steps]
        steps += self._shown(self._file_steps)
        return sorted(steps, key=lambda step: _LISTED_FIRST.index(step.action))

    def _shown(self, steps: list[FileStep]) -> list[UndoStep]:
        """Of the folders above what was kept, only the project's own is shown."""
        shown = []
        for step in steps:
            entry, note = step.entry, step.note
            if entry.kind != "parent":
                target = shown_path(entry.path, self._project) + os.sep * (entry.kind == "folder")
            elif entry.path == self._project and step.action is UndoAction.CREATE:
                target, note = storable(entry.path), "the project was moved or deleted"
            else:
                continue
            shown.append(UndoStep(action=step.action, target=target, note=note))
        return shown
