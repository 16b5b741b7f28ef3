import json

from tests.support.turns import write_skills


def test_a_note_is_added_listed_found_and_deleted(sayso, person):
    assert "No notes yet" in person("notes").stdout
    note_id = sayso("notes", "add", "Deploy on \x1b[2JFridays.").stdout.strip()
    sayso("notes", "add", "Deploy by hand.", "--project", "blog")
    assert json.loads(person("notes", "--json").stdout)[0]["project"] == "blog"
    for shown in (person("notes", "list", "--project", "."), sayso("notes", "search", "deploying")):
        assert shown.stdout.startswith(note_id)
        assert shown.stdout.splitlines()[1:] == ["    Deploy on [2JFridays."]
    assert person("notes", "delete", note_id).stdout == "Deleted 1 note.\n"
    assert person("notes", "delete", note_id).returncode == 2
    assert "No note" in sayso("notes", "search", "deploy").stdout


def test_folders_are_added_and_removed_without_a_hub(sayso, home):
    write_skills(home.user / "skills")
    sayso("notes", "folders", "add", "skills", "--skills")
    assert sayso("notes", "folders", "add", "skills/pdf").stdout.splitlines() == [
        f"{home.user}/skills/pdf  1 Markdown file for {home.user}",
        f"{home.user}/skills  3 skills",
    ]
    for bad in (("add", "nowhere"), ("remove", "skills"), ("add",)):
        assert sayso("notes", "folders", *bad).returncode == 2
    sayso("notes", "folders", "remove", "skills/pdf")
    assert "No folders" in sayso("notes", "folders", "remove", "skills", "--skills").stdout
