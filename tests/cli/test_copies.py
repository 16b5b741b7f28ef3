import json
from pathlib import Path
from unittest.mock import Mock

import pytest

from sayso.core.copies import CallSource, CannotKeep, Losses
from sayso.hub.copies import Copies
from tests.support.copies import snapshot
from tests.support.waiting import eventually


def keep(hub, name, content="mine", project=None):
    project = project or hub.home.user
    (path := project / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)
    copy = hub.core.copies.keep(Losses((path,)), CallSource(str(project), "bot", "r", f"rm {name}"))
    path.unlink()
    return copy


def test_copies_are_listed_newest_first(hub, person):
    assert "No copies yet" in person("copies").stdout
    ids = [keep(hub, name).id for name in ("a.txt", "b.txt")][::-1]
    assert [each["id"] for each in json.loads(person("copies", "--json").stdout)] == ids
    listed = person("copies").stdout.splitlines()
    assert listed[0].startswith(ids[0])
    assert listed[0].endswith("b.txt (4 bytes)")
    assert listed[1] == f"  in {hub.home.user}, before: rm b.txt"


@pytest.mark.parametrize(("typed", "status"), [("y\n", 0), ("\n", 1), ("", 1)])
def test_undo_shows_its_plan_and_asks(hub, person, typed, status):
    done = person("undo", keep(hub, "notes/a.txt").id, input=typed)
    assert "  create     notes/a.txt\nPut it back? [y/N]" in done.stdout
    assert (done.returncode, (hub.home.user / "notes/a.txt").exists()) == (status, not status)


def test_with_no_id_it_takes_this_projects_latest_and_twice_does_no_harm(hub, person):
    keep(hub, "older")
    latest = keep(hub, "a", "old")
    keep(hub, "elsewhere", project=hub.home.folder / "other")
    (hub.home.user / "a").write_text("new")
    said = person("undo", "--yes").stdout
    assert "already as it was" in person("undo", "--yes").stdout
    assert {name: file[1] for name, file in snapshot(hub.home.user).items()} == {"a": b"old"}
    assert f"`sayso undo {hub.core.copies.listed()[0].id}` brings back a." in said
    assert hub.event("copy.restored")["subject"] == f"copy:{latest.id}"


def test_it_finds_the_project_from_a_folder_that_was_deleted(hub, person, monkeypatch):
    (hub.home.user / ".git").mkdir()
    keep(hub, "notes/a", project=(project := hub.home.user / "had-its-own-git"))
    keep(hub, "of-the-outer-repository")
    (project / "notes").rmdir()
    monkeypatch.setattr(Path, "cwd", Mock(side_effect=FileNotFoundError))
    monkeypatch.setenv("PWD", str(project / "notes"))
    assert person("undo", "--yes").returncode == 0
    assert (project / "notes/a").exists()


def test_a_command_that_needs_the_deleted_folder_says_so(home):
    done = home.run("sh", "-c", "mkdir gone; cd gone; rmdir ../gone; sayso activity --project .")
    assert (done.returncode, "folder was deleted" in done.stderr) == (2, True)


def test_a_missing_copy_is_named(hub, person):
    keep(hub, "elsewhere", project=hub.home.folder / "other")
    for words, cause in (((), "no copy for"), (("zzzz",), "no such copy"), (("../x",), "")):
        done = person("undo", *words, "--yes")
        assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_bots_token_can_neither_list_nor_undo(hub, sayso):
    copy, token = keep(hub, "a"), hub.home.paths.agent_token.read_text()
    for words in (["copies"], ["undo", copy.id, "--yes"]):
        assert "role approver" in sayso(*words, token=token).stderr
    assert snapshot(hub.home.user) == {}


def test_a_files_name_cannot_pass_for_a_step(hub, person):
    shown = person("undo", keep(hub, "a\n  create     b\x1b[2J").id).stdout
    assert "  create     a‹U+000A›  create     b‹U+001B›[2J\n" in shown


def test_the_switch_and_the_shipped_limit_are_known_beforehand(hub):
    with (big := hub.home.user / "big").open("wb") as file:
        file.truncate(500 * 10**6)
        assert hub.core.copies.obstacle(Losses((big,))) is None
        file.truncate(500 * 10**6 + 1)
    assert (
        hub.core.copies.obstacle(Losses((big,))) == "It is over the limit of 500 MB for one copy."
    )
    hub.home.set("copies.enabled", False)
    assert hub.core.copies.obstacle(Losses((big,))) == "Copies are turned off in Settings."
    with pytest.raises(CannotKeep, match="turned off"):
        keep(hub, "a")


def test_a_copy_lasts_fourteen_days(hub):
    def left_after_pruning():  # It does nothing while the hub's own timer is pruning.
        Copies(hub.core.ledger, hub.core.settings, hub.home.paths).prune()
        return hub.core.copies.listed()

    copy = keep(hub, "a")
    for hours, left in ((14 * 24 - 1, [copy]), (2, [])):
        hub.clock.skip(hours=hours)
        eventually(lambda left=left: left_after_pruning() == left)
