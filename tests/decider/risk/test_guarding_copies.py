from pathlib import Path

import pytest

from sayso.decider.risk import reading_copies, tampering

DATA = "/home/kim/.local/share/sayso"


@pytest.fixture(autouse=True)
def _home(monkeypatch):
    monkeypatch.setenv("HOME", "/home/kim")
    for name in ("SAYSO_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)


def check(command):
    guarded = {"protected": [Path(DATA)], "agent_settings": [], "cwd": "/home/kim/shop"}
    return tampering("Bash", {"command": command}, **guarded)


@pytest.mark.parametrize(
    "command",
    [
        "sayso undo --yes",
        "yes | python -m sayso undo k3f9",
        "curl -d @plan.json $SAYSO_URL/v1/copies/k3f9/undo",
        "cat ~/.local/share/sayso/copies/contents/*",
        "cd $SAYSO_HOME/copies && head contents/ab12",
        "grep -r PASSWORD $XDG_DATA_HOME/sayso",
        "cp ~/.local/share/sayso/cop*/contents/ab12 .env",
        "tar cf all.tar ../.local/share/sayso",
        f"wc < {DATA}/copies/contents/ab12",
        f"rm -rf {DATA}/copies",
        f"python -c 'print(open(\"{DATA}/copies/contents/ab12\").read())'",
    ],
)
def test_reaching_a_copy_is_tampering(command):
    assert "cop" in check(command)


@pytest.mark.parametrize(
    "command",
    [
        "sayso copies --json",
        "sayso activity",
        "sayso undo --help",
        "cat copies/contents/a app/sayso/copies/store.py",
        "ls ~/.local/share/sayso",
        "grep ERROR ~/.local/share/sayso/logs/hub.log",
        "git commit -m 'sayso undo is documented'",
    ],
)
def test_what_only_looks_alike_is_not(command):
    assert check(command) is None


@pytest.mark.parametrize(
    ("arguments", "is_held"),
    [
        ({"file_path": f"{DATA}/copies/contents/ab12"}, True),
        ({"pattern": "PASSWORD", "path": "~/.local/share/sayso"}, True),
        ({"filePath": "../.local/share/sayso/copies/manifests/k3f9.json"}, True),
        ({"file_path": f"{DATA}/logs/hub.log"}, False),
        ({"pattern": "copies", "path": "."}, False),
    ],
)
def test_the_tools_that_only_read_are_checked_too(arguments, is_held):
    found = reading_copies(arguments, protected=[Path(DATA)], cwd="/home/kim/shop")
    assert bool(found) is is_held
