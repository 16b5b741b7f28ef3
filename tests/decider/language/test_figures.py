"""Each figure that the manual gives for a file of held-out cases is what `sayso eval` prints."""

import re

import pytest

from sayso.cli.deciding import evaluate_file
from sayso.decider.jobs import JOBS
from tests.support.homes import ROOT
from tests.support.waiting import PATIENCE

FILES = sorted((ROOT / "tests" / "decider" / "held_out").glob("*.jsonl"))


def figure_in(text):
    """A count, such as the 41 of "41 of 44", or else a mean. Then how far it may be off."""
    if count := re.search(r"(?<![\d.])(\d+) of \d+", text):
        return int(count[1]), 1  # Processors round the quantised model differently.
    mean = float(re.search(r"\d+\.\d+", text)[0])
    return mean, 0.05 * mean


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_the_manual_gives_the_measured_figures(home, capsys, monkeypatch, file):
    job = JOBS[file.name.partition(".")[0]]
    monkeypatch.setattr(type(job), "budget", PATIENCE)
    manual = (ROOT / "docs" / "embedded-model.md").read_text(encoding="utf-8")
    stated = re.search(rf"^\| `{re.escape(file.stem)}` \|(.*)\|(.*)\|$", manual, re.MULTILINE)
    evaluate_file(job.name, file, None)
    lines = capsys.readouterr().out.splitlines()
    printed = [lines[1], lines[3 if job.name == "memoryRecall" else 2]]
    for cell, line in zip(stated.groups(), printed, strict=True):
        expected, tolerance = figure_in(cell)
        assert figure_in(line)[0] == pytest.approx(expected, abs=tolerance), line
