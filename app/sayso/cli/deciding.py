"""Running a job over lines of JSON, with no hub."""

import asyncio
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sayso.cli.exits import warn
from sayso.cli.output import say, say_json
from sayso.core.errors import InvalidInput
from sayso.core.formats.decoding import decode_text
from sayso.core.settings import ModelSettings
from sayso.core.values import parse, read_json
from sayso.core.verdicts import Verdict
from sayso.decider.backend import BackendFailure
from sayso.decider.catalogues import Catalogues
from sayso.decider.contract import Case, Job
from sayso.decider.decider import Decider, is_on
from sayso.decider.evaluation import Trial, checked_label, score
from sayso.decider.jobs import RISK_CHECK, job_named
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile


def decide_lines(name: str, *, force: bool) -> bool:
    """Returns whether every line was valid. A bad one still gets its line, with the fallback."""
    job, all_valid = job_named(name), True
    with _deciding(job, _settings(), force=force) as decide:
        for number, line in enumerate(_input_lines(), start=1):
            if not line.strip():
                continue
            entry: dict[str, Any] = {}
            try:
                entry = _entry(line)
                verdict = decide(job.case(entry.get("state"), entry.get("options")))
            except InvalidInput as error:
                warn(f"line {number}: {error}")
                all_valid = False
                state = entry.get("state")
                fallback = job.fallback(Case(state if isinstance(state, dict) else {}))
                verdict = Verdict(result=fallback, reason=f"bad input: {error}")
            say_json({"id": entry.get("id"), **verdict.to_json()})
    return all_valid


def evaluate_file(name: str, path: Path, backend: str | None) -> None:
    job, settings = job_named(name), _settings()
    measured = {"backend": backend or settings.backend, "built_in_fallback": False}
    settings = parse(ModelSettings, settings.to_json() | measured)
    cases = list(_labelled_cases(job, path))
    with _deciding(job, settings, force=True) as decide:
        trials = [
            Trial(str(entry["id"]), entry["label"], str(entry.get("lang") or "en"), decide(case))
            for entry, case in cases
        ]
    scored = score(job, trials)
    say(f"{job.name} on {settings.backend}, threshold {job.threshold:g}: {len(trials)} cases")
    for figure in scored.figures:
        say(figure)
    say(f"Fallbacks: {sum(trial.verdict.probabilities is None for trial in trials)}")
    for miss in scored.misses:
        verdict = miss.verdict
        chance = (
            f" at {job.probability(verdict.probabilities):.2f}" if verdict.probabilities else ""
        )
        why = f" ({verdict.reason})" if verdict.reason else ""
        say(f"Miss {miss.id}: labelled {json.dumps(miss.label)}, got {verdict.result}{chance}{why}")


@contextmanager
def _deciding(
    job: Job, settings: ModelSettings, *, force: bool
) -> Iterator[Callable[[Case], Verdict]]:
    def on_change() -> None:
        if (percent := decider.backends.download_percent(settings)) is not None:
            warn(f"fetching the embedded model: {percent}%")

    decider = Decider(Paths.from_environment(), lambda: settings, on_change=on_change)
    with asyncio.Runner() as runner:
        try:
            if force or is_on(job, settings):
                try:
                    runner.run(decider.prepare(job))
                except BackendFailure as failure:
                    is_backed = job is RISK_CHECK and settings.built_in_fallback
                    source = "the built-in check's" if is_backed else "the fallback"
                    warn(f"{failure}; every result will be {source}")
            yield lambda case: runner.run(decider.decide(job, case, force=force))
        finally:
            runner.run(decider.close())


def _settings() -> ModelSettings:
    return SettingsFile(Paths.from_environment().settings).current.decision_model


def _input_lines() -> Iterator[str]:
    """Line by line, so that a caller can wait for each result; UTF-16 has to be read whole."""
    for line in sys.stdin.buffer:
        if b"\x00" in line:
            line += sys.stdin.buffer.read()
        yield from _split(decode_text(line))


def _split(text: str) -> list[str]:
    # Not splitlines, which would also break at separators that JSON allows inside a string.
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def _entry(line: str) -> dict[str, Any]:
    if not isinstance(entry := read_json(line), dict):
        raise InvalidInput("expected a JSON object")
    return entry


def _labelled_cases(job: Job, path: Path) -> Iterator[tuple[dict[str, Any], Case]]:
    try:
        lines = _split(decode_text(path.read_bytes()))
    except OSError as error:
        raise InvalidInput(f"cannot read {path}: {error.strerror}") from None
    if not any(map(str.strip, lines)):
        raise InvalidInput(f"{path} holds no cases")
    catalogues = Catalogues(path.parent)
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            entry = {"id": f"line {number}"} | catalogues.inlined(_entry(line))
            if job is RISK_CHECK and "state" not in entry and "command" in entry:
                # A list of ordinary commands, for the rate of false alarms.
                action = {"tool": "Bash", "input": {"command": entry["command"]}}
                entry = {"state": {"action": action}, "label": "low"} | entry
            case = job.case(entry.get("state"), entry.get("options"))
            yield entry | {"label": checked_label(job, case, entry.get("label"))}, case
        except InvalidInput as error:
            raise InvalidInput(f"{path}, line {number}: {error}") from None
