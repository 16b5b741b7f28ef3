import os
import resource
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest

from sayso.copies import contents, keeping
from sayso.copies.keeping import Keeper, Limits
from sayso.core.copies import CannotKeep
from tests.support.copies import ROOMY, snapshot


def stored(project):
    return sorted(path.read_bytes() for path in project.store.contents.folder.glob("*"))


def test_only_the_owner_can_reach_a_copy(project):
    project.write("notes/a.txt").chmod(0o777)
    project.keep("notes")
    paths = [project.store.folder, *project.store.folder.rglob("*")]
    assert len(paths) > 5
    assert not [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077]


def test_the_same_content_is_stored_once(project):
    for name in ("a", "b", "c"):
        project.write(name, "same")
    assert project.keep("a", "b").id != project.keep("c").id
    assert stored(project) == [b"same"]


def test_a_call_that_is_reported_twice_gets_one_copy(project):
    project.write("a", "first")
    assert project.keep("a") == project.keep("a")
    project.write("a", "second")
    project.keep("a")
    assert len(project.store.copies()) == 2


@pytest.mark.parametrize(
    ("names", "summary"),
    [
        (["research/a.md"], "research/a.md"),
        (["research/a", "research/b", "research/deep/c"], "3 files in research/"),
        (["a", "docs/b"], "2 files"),
        ([os.fsdecode(b"caf\xe9\n.txt")], "caf‹U+DCE9› .txt"),
    ],
)
def test_the_summary_says_what_was_kept(project, names, summary):
    for name in names:
        project.write(name)
    assert project.keep(*names).summary == summary


def test_the_command_is_stored_masked_and_in_one_line(project):
    project.source = replace(project.source, command="rm a\nexport API_KEY=hunter2hunter2")
    assert project.keep(project.write("a")).command == "rm a export API_KEY=[masked]"


def test_a_link_is_kept_and_not_what_it_leads_to(project, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "secret").write_text("secret")
    project.write("data/a", "a")
    (project.root / "data/link").symlink_to(outside)
    os.mkfifo(project.root / "data/pipe")
    project.keep("data")
    assert stored(project) == [b"a"]


def test_a_reflink_is_used_where_the_file_system_has_them(project, monkeypatch):
    """Like the real call, the stand-in makes a new file with the source's mode."""
    cloned = []
    monkeypatch.setattr(contents, "reflink", lambda *both: cloned.append(shutil.copy(*both)))
    project.write("a", b"x" * 20_000).chmod(0o755)
    before, copy = snapshot(project.root), project.keep("a")
    assert [path.stat().st_mode & 0o777 for path in project.store.contents.folder.iterdir()] == [
        0o600
    ]
    project.sh("rm a")
    project.undo(copy)
    assert (len(cloned), snapshot(project.root)) == (2, before)


@pytest.mark.parametrize(
    ("limits", "seconds", "reason"),
    [
        (Limits(999, 10**6), 100, "over the limit of 999 bytes for one copy"),
        (Limits(10**6, 999), 100, "over the limit of 999 bytes for one copy"),
        (ROOMY, 0, "would take too long"),
    ],
)
def test_past_a_limit_nothing_is_kept_and_that_is_known_beforehand(
    project, limits, seconds, reason
):
    project.write("big", b"x" * 1_000)
    with pytest.raises(CannotKeep, match=reason):
        Keeper(project.store, limits, seconds).check(project.losses("big"))
    with pytest.raises(CannotKeep, match=reason):
        project.keep("big", limits=limits, seconds=seconds)
    assert (project.store.copies(), stored(project)) == ([], [])


def test_too_many_files_are_refused(project, monkeypatch):
    monkeypatch.setattr(keeping, "MAX_FILES", 2)
    project.sh("mkdir many; touch many/a many/b")
    with pytest.raises(CannotKeep, match="limit of 2 files"):
        project.keep("many")


def test_a_disk_that_fills_during_the_copy_leaves_nothing_behind(project):
    project.write("data/small")
    project.write("data/big", b"x" * 3 * 10**6)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2 * 10**6, usual[1]))
    try:
        with pytest.raises(CannotKeep, match="is full"):
            project.keep("data")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert not [path for path in project.store.folder.rglob("*") if path.is_file()]


def test_a_nearly_full_disk_is_left_to_the_database(project, monkeypatch):
    free = SimpleNamespace(free=keeping.MIN_FREE_BYTES + 3)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: free)
    project.keep(project.write("a", "123"))
    with pytest.raises(CannotKeep, match="is full"):
        project.keep(project.write("a", "1234"))


def test_a_copy_that_the_call_would_destroy_is_refused(project):
    with pytest.raises(CannotKeep, match="destroy Sayso's copies too"):
        project.keep("..")


def test_old_copies_make_room_but_the_last_days_never_do(project):
    limits = Limits(100, 250)
    copies = [project.keep(project.write(name, name * 100), limits=limits) for name in "ab"]
    project.write("c", "c" * 100)
    with pytest.raises(CannotKeep, match="no room within 250 bytes"):
        Keeper(project.store, limits, 100).check(project.losses("c"))
    with pytest.raises(CannotKeep, match="no room within 250 bytes"):
        project.keep("c", limits=limits)

    project.clock.skip(hours=25)
    assert [project.keep("c", limits=limits), copies[1]] == project.store.copies()
    assert stored(project) == [b"b" * 100, b"c" * 100]


def test_shared_content_counts_once_against_the_total(project):
    for name in "abcd":
        project.keep(project.write(name, "x" * 100), limits=Limits(100, 250))
    assert len(project.store.copies()) == 4


def test_pruning_spares_the_content_that_a_newer_copy_shares(project):
    project.keep(project.write("old", "old"), project.write("shared", "shared"))
    project.clock.skip(days=2)
    newer = project.keep("shared")
    (abandoned := project.store.folder / "incoming" / "killed").mkdir()
    os.utime(abandoned, (0, 0))
    project.store.prune(project.clock() - timedelta(days=1))
    assert (project.store.copies(), stored(project)) == ([newer], [b"shared"])
    assert not abandoned.exists()


@pytest.mark.parametrize("folder", ["index", "manifests"])
def test_a_copy_that_cannot_be_read_keeps_its_content_until_it_is_old(project, folder):
    copy = project.keep(project.write("a", "only copy"))
    project.sh(f"echo damage >> ../copies/{folder}/{copy.id}.json")
    project.store.prune(project.clock() - timedelta(days=1))
    assert stored(project) == [b"only copy"]
    project.store.prune(project.clock() + timedelta(days=1))
    assert (stored(project), list(project.store.folder.rglob("*.json"))) == ([], [])


def test_damaged_content_is_replaced_by_the_next_copy_of_it(project):
    project.keep(project.write("a", "whole"))
    next(project.store.contents.folder.iterdir()).write_text("torn!")
    project.keep(project.write("b", "whole"))
    assert stored(project) == [b"whole"]


def test_calls_keep_copies_side_by_side(project):
    project.write("shared")
    names = [project.write(f"file{n}", str(n)) for n in range(12)]
    with ThreadPoolExecutor(6) as pool:
        copies = list(pool.map(lambda name: project.keep(name, "shared"), names))
    before = snapshot(project.root)
    project.sh("rm *")
    for copy in copies:
        project.undo(copy)
    assert snapshot(project.root) == before
