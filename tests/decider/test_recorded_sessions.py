"""The scripts that train and measure on recorded sessions read the documented format."""

import gzip
import json
import subprocess
import sys

from tests.support.homes import ROOT


def turn(name, commands):
    failing = {"type": "call", "tool": "Bash", "failed": True, "result": "Exit code 2\nNo rule"}
    calls = [
        failing | {"id": f"{name}{at}", "input": {"command": command}}
        for at, command in enumerate(commands)
    ]
    stop = {"id": f"{name}-end", "type": "stop", "reply": "Done."}
    return [{"id": name, "type": "prompt", "text": "Build it"}, *calls, stop]


def test_loops_are_counted_against_their_labels(tmp_path):
    session = {"source": "shop", "events": turn("a", ["make"] * 4) + turn("b", ["make"] * 2)}
    (tmp_path / "sessions.jsonl.gz").write_bytes(gzip.compress(json.dumps(session).encode()))
    (tmp_path / "labels.jsonl").write_text(json.dumps({"id": "a", "label": True}))
    script = ROOT / "resources" / "model" / "measure_loops.py"
    printed = subprocess.check_output([sys.executable, script, tmp_path], text=True)
    assert printed.splitlines() == ["Loops caught: 1 of 1", "Other turns reported: 0 of 1"]
