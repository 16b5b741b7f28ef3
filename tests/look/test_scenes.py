"""Calls of every kind whose right verdict depends on the disk, git or the conversation."""

import json
from pathlib import Path

import pytest

SCENES = [
    json.loads(line) for line in Path(__file__).with_name("scenes.jsonl").read_text().splitlines()
]


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene["id"])
def test_a_scene_gets_its_verdict(stage, scene):
    stage.play(scene)
