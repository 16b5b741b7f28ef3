"""What PowerShell's pipelines and filters would delete."""

import pytest

from tests.support.scenes import scene

NOTES = (
    "mkdir -p notes/old; echo a >notes/plan.md; echo b >notes/todo.txt; echo c >notes/old/OLD.MD"
)
ONLY_MARKDOWN = {"shows": ["plan.md", "OLD.MD"], "hides": ["todo.txt"]}


@pytest.mark.parametrize(
    "played",
    [
        scene("hold", "gci notes | ri -r", NOTES, shows=["todo.txt", "OLD.MD"]),
        scene("hold", "gci notes -File | ri", NOTES, shows=["todo.txt"], hides=["OLD.MD"]),
        scene("hold", "gci notes -r -Filter *.md | % { rm $_.FullName }", NOTES, **ONLY_MARKDOWN),
        scene("hold", "$old = gci -r *.md; rm $old", NOTES, **ONLY_MARKDOWN),
        scene("hold", "rm notes -Recurse -Include *.md", NOTES, **ONLY_MARKDOWN),
        scene("hold", r"rm notes\* -Exclude *.txt", NOTES, shows=["plan.md"], hides=["todo.txt"]),
        scene("hold", "gci notes | ? { $_.Length -gt 0 } | rm", NOTES, shows=["plan.md"]),
        scene("hold", r"cmd /c 'rd /s /q notes\old'", NOTES, shows=["OLD.MD"], hides=["plan.md"]),
        scene("hold", r"(Get-Item notes\plan.md).Delete()", NOTES, shows=["plan.md"]),
        scene("pass", "gci -r -Include *.tmp, *.bak | rm", NOTES),
        scene("pass", "gci -r -Directory -Filter __pycache__ | rm -r", NOTES),
        scene("pass", "gci src | rm -r", NOTES),
        scene("pass", "gci notes | rm -r -WhatIf", NOTES),
    ],
)
def test_powershell(stage, played):
    stage.play(played | {"tool": "PowerShell"})
