import os

import pytest

from sayso.system.skills import read_skills
from tests.support.turns import write_skills

PLAIN = "---\nname: café\ndescription: Brew it — slowly.\n---\n# Steps\n"


def read_one(folder, data, name="SKILL.md"):
    (folder / "from-folder").mkdir()
    (folder / "from-folder" / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    skills, problems = read_skills([folder])
    return [(skill.name, skill.description) for skill in skills], problems


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace("\n", "\r\n").encode("utf-16"),
        PLAIN.replace("\n", "\r").encode("cp1252"),
        "\n\n" + PLAIN.replace("\n", "  \n"),
        "---\nName: 'café'\ndescription: >-\n  Brew it\n  — slowly.\n...",
        '---\nname: café # a comment\ndescription: "Brew it \\u2014 slowly."\ntags: [a]\n---',
        "---\nname: café\ndescription:\n\tBrew it\n\t— slowly.\n---\n",
        "---\nname: café\nbad: [\ndescription: |\n  Brew it\n\n  — slowly.\n---\n",
        "---\nname: café\n---\n\nBrew it — slowly.\n",
    ],
)
def test_a_skill_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert read_one(tmp_path, saved) == ([("café", "Brew it — slowly.")], [])


@pytest.mark.parametrize(
    ("saved", "read"),
    [
        ("---\nname: a\ndescription: Use when: asked\n---\n", ("a", "Use when: asked")),
        ("---\nname: a\ndescription: Sort #bugs first\n---\n", ("a", "Sort #bugs first")),
        ("---\nname: 404\ndescription: no\n---\n", ("404", "no")),
        ("# Charts\n\nDraw them.\n", ("from-folder", "Charts Draw them.")),
    ],
)
def test_front_matter_is_read_as_its_writer_meant_it(tmp_path, saved, read):
    assert read_one(tmp_path, saved, "skill.md") == ([read], [])


@pytest.mark.parametrize(
    ("saved", "cause"),
    [("", "needs a name"), (bytes(range(256)) * 9, "not text"), ("a" * 2**21, "limit of 1 MB")],
    ids=["empty", "binary", "large"],
)
def test_a_bad_skill_is_named_and_costs_no_other(tmp_path, saved, cause):
    skills, [problem] = read_one(write_skills(tmp_path), saved)
    assert len(skills) == 3
    assert "from-folder" in problem
    assert cause in problem


def test_a_skill_that_only_its_person_may_call_is_left_out(tmp_path):
    saved = "---\ndescription: Deploy.\ndisable-model-invocation: true\n---\n"
    assert read_one(tmp_path, saved) == ([], [])


def test_links_are_followed_once_and_the_first_of_a_name_counts(tmp_path):
    mine, shared = (
        write_skills(tmp_path / "a"),
        write_skills(tmp_path / "b", {"x": "X", "sql": "B"}),
    )
    (mine / "loop").symlink_to(mine)
    (mine / "linked").symlink_to(write_skills(tmp_path / "c", {"y": "Y"}))
    os.mkfifo(mine / "SKILL.md")
    skills, problems = read_skills([mine, shared, tmp_path / "gone"])
    assert [skill.name for skill in skills] == ["pdf", "release", "sql", "x", "y"]
    assert skills[2].path == str(mine / "sql" / "SKILL.md")
    assert [problem.split(": ")[-1][-13:] for problem in problems] == [
        "the same name",
        " or directory",
    ]
