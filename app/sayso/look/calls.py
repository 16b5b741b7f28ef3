"""Look at a whole call: read it with what its names stand for, then weigh each action."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sayso.core.copies import Losses
from sayso.core.harms import Harm
from sayso.decider import risk
from sayso.decider.risk import Checkout, Finding, Level
from sayso.decider.risk.actions import Action, Code, FileUse, Invocation, Location, Touch, Unread
from sayso.decider.risk.git import subcommand_of
from sayso.decider.risk.reader import read_call
from sayso.decider.risk.vocabulary import terms
from sayso.look import file_commands, wording
from sayso.look.files import add_files, size_of
from sayso.look.git_commands import GitCommand
from sayso.look.names import Names, callers_of
from sayso.look.programs import MAX_SMALL_LINES
from sayso.look.pushes import look_at_push
from sayso.look.stakes import LOCAL_HARMS, Stake, Step, Worth
from sayso.look.survey import Survey, Workplace, real
from sayso.system.git import GitFailed

# What has another copy, or is worth little, is kept along with the rest up to these limits.
MAX_EXTRA_ENTRIES = 500
MAX_EXTRA_BYTES = 10 * 10**6

# A script that runs only these, besides what is low in risk, does no more than it seems to.
_STAY_HERE = terms("""git npm pnpm yarn bun pip uv poetry bundle make just task cargo go gradle
    gradlew mvn dotnet docker podman sqlite3 hugo jekyll mkdocs next astro build""")


@dataclass(frozen=True)
class Look:
    steps: list[Step]
    survey: Survey | None = None
    """None if only the text was read."""
    renamed: tuple[Finding, ...] = ()
    """The high findings that rested on a name, and gave way to what the name stands for."""

    @property
    def stakes(self) -> list[Stake]:
        return [step.stake for step in self.steps if step.stake]

    @property
    def worth(self) -> Worth:
        return max((stake.worth for stake in self.stakes), default=Worth.NOTHING)

    def actions_in_scripts(self) -> list[Action]:
        found = (step.finding for step in self.steps)
        return [each.action for each in found if each.action and place_of(each).source]

    def findings_of_callers(self, step: Step) -> list[Finding]:
        """What the names say of the scripts through which a step is reached."""
        callers = callers_of(place_of(step.finding))
        named = (*self.renamed, *(each.finding for each in self.steps))
        high = (finding for finding in named if finding.level is Level.HIGH)
        return [finding for finding in high if any(finding.action is each for each in callers)]

    def findings_by_file(self, step: Step) -> list[Finding]:
        """A step's finding again for each older file, as the person might name it."""
        if not (self.survey and step.stake) or step.stake.commits:
            return []
        harm = Harm.DISCARD_WORK if step.stake.verb == "discard" else Harm.DELETE_FILES
        older = (loss.path for loss in step.stake.files if loss.worth is Worth.ASK)
        return [step.finding._replace(harm=harm, target=self.survey.shown(path)) for path in older]

    def losses(self) -> Losses:
        """What to copy before the call runs, so that undo gives back all that it removed."""
        if self.survey is None or self.worth is Worth.NOTHING:
            return Losses()
        paths, git = [], []
        entries_left, bytes_left = MAX_EXTRA_ENTRIES, MAX_EXTRA_BYTES
        for stake in self.stakes:
            paths += [loss.path for loss in stake.files if loss.worth > Worth.SLIGHT]
            paths += [] if stake.is_complete else stake.targets
            git += [loss.to_keep for loss in stake.commits if loss.to_keep]
            git += [stake.index] if stake.index else []
            for target in stake.targets[:MAX_EXTRA_ENTRIES]:
                with suppress(OSError):
                    entries, size = size_of(self.survey, target, entries_left)
                    if entries <= entries_left and size <= bytes_left:
                        entries_left, bytes_left = entries_left - entries, bytes_left - size
                        paths.append(target)
        chosen = dict.fromkeys(paths)
        outermost = (path for path in chosen if not any(up in chosen for up in path.parents))
        return Losses(tuple(outermost), tuple(dict.fromkeys(git)))


def read_only_text(tool: str, tool_input: object, checkout: Checkout | None = None) -> Look:
    """For a call that runs where Sayso cannot look. `checkout` is what its hook reported."""
    found = risk.findings(tool, tool_input, lambda folder: None if folder else checkout)
    return Look([Step(finding) for finding in found])


def look_at(tool: str, tool_input: object, workplace: Workplace) -> Look:
    """Blocks on the disk and on git, but only for actions that they bear on."""
    survey = Survey(workplace)
    names = Names(survey)

    def checkout_at(folder: str) -> Checkout | None:
        path = survey.folder_of(Location(folder))
        with suppress(GitFailed, OSError):
            if path and (repository := survey.repository_at(path)):
                return repository.checkout()
        return None

    found = risk.judge_actions(read_call(tool, tool_input, names), checkout_at)
    if names.unfolded and any(isinstance(finding.action, Unread) for finding in found):
        # Scripts too long to follow are ordinary programs: what was read counts, and their names.
        in_scripts = [finding for finding in found if place_of(finding).source]
        found = [*risk.findings(tool, tool_input, checkout_at), *in_scripts]
        names.unfolded.clear()
    steps = [_step(survey, finding) for finding in found]
    steps = [_lowered(step) if _is_guess_in_large_script(step) else step for step in steps]
    renamed = []
    for index, step in enumerate(steps):
        if step.finding.level is Level.HIGH and _gives_way(step.finding, names, steps):
            renamed.append(step.finding)
            steps[index] = Step(step.finding._replace(level=Level.LOW), is_from_disk=True)
    return Look(steps, survey, tuple(renamed))


def disk_of(workplace: Workplace) -> Names:
    """What `read_call` needs to unfold the scripts there."""
    return Names(Survey(workplace))


def place_of(finding: Finding) -> Location:
    action = finding.action
    return action.place if isinstance(action, Invocation | FileUse | Code) else Location()


def _step(survey: Survey, finding: Finding) -> Step:
    action, is_from_disk = finding.action, place_of(finding).source is not None
    try:
        if isinstance(action, Invocation) and (git := subcommand_of(action)):
            return _git_step(survey, git, finding) or Step(finding, None, is_from_disk)
        stake = _stake(survey, finding)
    except TimeoutError:
        stake = Stake("delete", is_complete=False)
    except (GitFailed, OSError, ValueError):  # The last is for a NUL in a word.
        stake = None
    return _weighed(survey, finding, stake) if stake else Step(finding, None, is_from_disk)


def _stake(survey: Survey, finding: Finding) -> Stake | None:
    match action := finding.action:
        case FileUse(touch=Touch.REPLACE, by=Invocation() as by) if (
            by.program in file_commands.TRANSFERS
        ):
            is_emptied = action.added == ""
            if is_emptied or not by.operands:
                return file_commands.stake_of_use(survey, action)
            return file_commands.stake_of_transfer(survey, by)
        case FileUse():
            return file_commands.stake_of_use(survey, action)
        case Invocation() if action.program in file_commands.ARCHIVERS:
            return file_commands.stake_of_archive(survey, action)
        case Invocation(program="sqlite3" | "duckdb") if finding.level is Level.HIGH:
            # Such a database is a file like any other.
            paths = survey.paths(action.operands[0], action.place) if action.operands else None
            if paths and survey.is_in_project(paths[0]) and os.path.isfile(paths[0]):
                return add_files(survey, Stake("overwrite"), [real(paths[0])])
    return None


def _git_step(survey: Survey, run: Invocation, finding: Finding) -> Step | None:
    if finding.level is Level.LOW:
        return None
    assert isinstance(finding.action, Invocation)
    is_redirected = finding.action.has("--git-dir", "--work-tree") or "GIT_DIR=" in run.place.hints
    folder = None if is_redirected else survey.folder_of(run.place)
    if not folder or not os.path.isdir(folder) or not (repository := survey.repository_at(folder)):
        return None
    if run.program == "push":
        with suppress(TimeoutError):
            return look_at_push(survey, repository, run, finding)
        return None
    if survey.is_temporary(repository.root):
        return None
    stake = GitCommand(survey, repository, folder, run).stake()
    return _weighed(survey, finding, stake) if stake else None


def _weighed(survey: Survey, finding: Finding, stake: Stake) -> Step:
    """What the disk shows replaces what the text guessed, but only about the loss of local work."""
    action = finding.action
    is_database = isinstance(action, Invocation) and action.program in ("sqlite3", "duckdb")
    # A link or a program of the system's is no work of anyone's, but the machine needs it.
    is_systems = stake.worth < Worth.COPY and not all(map(survey.is_own, stake.targets))
    is_about_more = is_systems or (finding.harm not in LOCAL_HARMS and not is_database)
    if finding.level is Level.HIGH and is_about_more:
        return Step(finding, stake, place_of(finding).source is not None)
    if is_database and stake.worth is Worth.ASK:
        return Step(finding, stake, True)
    harm = Harm.DELETE_FILES if isinstance(action, FileUse) else Harm.DISCARD_WORK
    target = finding.target
    if isinstance(action, FileUse):
        target = action.matching or _relative(survey, target or action.path)
    level = Level.HIGH if stake.worth is Worth.ASK else min(finding.level, Level.MEDIUM)
    reason = finding.reason
    if stake.worth > Worth.SLIGHT:
        level, reason = max(level, Level.MEDIUM), wording.reason(survey, stake)
    elif finding.level is Level.HIGH:
        reason = "loses nothing that has no other copy"
    return Step(Finding(level, reason, harm, target, action), stake, True)


def _relative(survey: Survey, path: str) -> str:
    return survey.shown(Path(path)) if survey.is_in_project(Path(path)) else path


def _lowered(step: Step) -> Step:
    return replace(step, finding=step.finding._replace(level=Level.MEDIUM))


def _is_guess_in_large_script(step: Step) -> bool:
    """Among hundreds of lines, some word always sounds grave. There only a clear harm counts."""
    finding, source = step.finding, place_of(step.finding).source
    if finding.level is not Level.HIGH or step.stake or source is None:
        return False
    if source.text.count("\n") <= MAX_SMALL_LINES or source.number == 0:
        return False
    match finding.action:
        case Invocation(program=program, interpreter=interpreter):
            is_own_name = "_" in program or "$" in program or interpreter in ("source", ".")
            return is_own_name or finding.harm is Harm.OTHER
        case FileUse(path=path):
            return "$" in path.removeprefix("$HOME").removeprefix("${HOME}")
    return False


def _gives_way(finding: Finding, names: Names, steps: list[Step]) -> bool:
    """Whether a finding rests on a name, behind which the scripts tell all that happens."""
    run = finding.action
    if not any(each is run and is_whole for each, is_whole in names.unfolded):
        return False
    known = {id(each): is_whole for each, is_whole in names.unfolded}
    for step in steps:
        inner, place = step.finding.action, place_of(step.finding)
        if step.finding.level is Level.LOW or not any(each is run for each in callers_of(place)):
            continue
        is_local = isinstance(inner, Invocation) and known.get(
            id(inner), inner.program in _STAY_HERE
        )
        is_push = isinstance(inner, Invocation) and "push" in inner.args[:3]
        if place.host or is_push or not (is_local or isinstance(inner, FileUse | Code)):
            return False
    return True
