import os
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.copies import keeping
from sayso.copies.undo import Undo
from sayso.core.copies import CannotKeep
from sayso.core.errors import Conflict, Unavailable
from tests.support.copies import Project, snapshot

ODD_NAMES = ["a", "A", "-rf", "two words", "line\nbreak", "*", ".env", "é", "e\u0301", "x" * 255]
NAMES = st.sampled_from([*ODD_NAMES, os.fsdecode(b"caf\xe9"), "back\\slash", "it's", "a.b"])
FILES = st.tuples(st.sampled_from([0o644, 0o600, 0o755, 0o444, 0o4755]), st.binary(max_size=20))
LINKS = st.sampled_from(["a", ".", "../a", "nowhere", os.fsdecode(b"\xff")])
NODES = st.recursive(
    FILES | LINKS,
    lambda inner: st.tuples(
        st.sampled_from([0o755, 0o700, 0o555, 0o2775]), st.dictionaries(NAMES, inner, max_size=4)
    ),
    max_leaves=12,
)
COMMANDS = st.sampled_from(
    [
        "rm -rf {}",
        "find {} ! -type d -delete",
        "find {} -type f -exec truncate -s 0 '{{}}' +",
        "find {} -type f -exec chmod 640 '{{}}' +",
        "rm -rf {0}; echo new > {0}",
        "rm -rf {0}; ln -s $HOME/outside {0}",
        "if test -d {0} -a ! -h {0}; then rm -r {0}; else rm -f {0}; mkdir -p {0}/new; fi",
    ]
)


def build(folder, tree):
    for name, node in tree.items():
        path = folder / name
        if isinstance(node, str):
            path.symlink_to(node)
            continue
        if isinstance(node[1], dict):
            path.mkdir()
            build(path, node[1])
        else:
            path.write_bytes(node[1])
        path.chmod(node[0])


@settings(max_examples=60)
@given(st.dictionaries(NAMES, NODES, min_size=1, max_size=4), st.data())
def test_running_a_command_and_undoing_it_gives_the_tree_back(tree, data):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        (outside := Path(folder) / "outside").mkdir()
        build(project.root, tree)
        before, copies = snapshot(project.root), []
        for name, command in data.draw(
            st.lists(st.tuples(st.sampled_from(sorted(tree)), COMMANDS), min_size=1, max_size=3)
        ):
            if os.path.lexists(project.root / name):
                copies.append(project.keep(name))
                path = shlex.quote(f"./{name}")
                project.sh(
                    f"find {path} ! -type l -exec chmod u+w '{{}}' +; {command.format(path)}"
                )
        for copy in reversed(copies):
            assert project.undo(copy).skipped == ()
            assert project.plan(copy).steps == ()
        assert snapshot(project.root) == before
        assert snapshot(outside) == {}
        project.sh("chmod -R u+w .")  # Or it could not be cleared away.


def test_the_plan_shows_each_change_and_makes_none(project):
    project.sh("mkdir d; echo 1 > d/gone; echo 2 > d/edited; echo 3 > d/same")
    copy = project.keep("d")
    project.sh("rm d/gone; echo 4 > d/edited; echo 5 > d/newer")
    before = snapshot(project.root)
    assert project.steps(copy) == [("overwrite", "d/edited"), ("create", "d/gone")]
    assert snapshot(project.root) == before


def test_what_undo_overwrites_is_kept_and_can_be_put_back_in_turn(project):
    copy = project.keep(project.write("a", "old"))
    project.write("a", "new")
    result = project.undo(copy)
    assert ((project.root / "a").read_text(), result.overwritten.undo_of) == ("old", copy.id)
    assert project.store.get(copy.id).restored_at
    project.undo(result.overwritten)
    assert (project.root / "a").read_text() == "new"


def test_nothing_is_overwritten_that_cannot_be_kept(project, monkeypatch):
    copy = project.keep(project.write("a", "old"), project.write("b"))
    project.sh("rm b; echo new > a")
    before = snapshot(project.root)
    monkeypatch.setattr(keeping, "MIN_FREE_BYTES", 10**18)
    with pytest.raises(CannotKeep, match=r"Nothing was put back.*is full"):
        project.undo(copy)
    assert snapshot(project.root) == before


def test_a_plan_that_is_out_of_date_is_refused(project):
    copy = project.keep(project.write("a", "old"))
    project.sh("rm a")
    shown = project.plan(copy)
    project.write("a", "new")
    with pytest.raises(Conflict, match="changed since the plan"):
        Undo(project.store, copy).carry_out(shown.digest)
    assert (project.root / "a").read_text() == "new"


def test_missing_folders_above_a_file_come_back_with_their_modes(project):
    project.write("private/deep/a").parent.parent.chmod(0o700)
    before, copy = snapshot(project.root), project.keep("private/deep/a")
    project.sh("rm -r private")
    assert project.undo(copy).done == 1
    assert snapshot(project.root) == before


def test_a_deleted_file_gets_its_time_back_and_a_replaced_one_looks_new(project):
    project.sh("echo 1 > gone; echo 1 > edited; touch -t 200102030405 gone edited")
    old, copy = (project.root / "gone").stat().st_mtime_ns, project.keep("gone", "edited")
    project.sh("rm gone; echo 2 > edited")
    project.undo(copy)
    assert (project.root / "gone").stat().st_mtime_ns == old
    assert (project.root / "edited").stat().st_mtime_ns > old


@pytest.mark.parametrize("swap", ["ln -s ../../outside/a d/a", "ln ../outside/a d/a"])
def test_a_link_in_a_files_place_is_replaced_and_not_written_through(project, swap):
    copy = project.keep(project.write("d/a", "mine"))
    project.sh(f"mkdir ../outside; printf theirs > ../outside/a; rm d/a; {swap}")
    project.undo(copy)
    assert project.sh("cat d/a ../outside/a") == "minetheirs"


@pytest.mark.parametrize("after_planning", [False, True])
def test_a_link_above_a_file_is_never_followed(project, after_planning):
    copy = project.keep(project.write("d/deep/a"))
    project.sh("mkdir ../outside; rm -r d/deep")
    undo = Undo(project.store, copy)
    project.sh("rmdir d; ln -s ../outside d")
    result = undo.carry_out(undo.plan().digest) if after_planning else project.undo(copy)
    assert [(step.target, step.note) for step in result.skipped] == [
        ("d/deep/a", "a folder above it is now a link")
    ]
    assert (project.sh("ls -A ../outside"), result.kept.restored_at) == ("", None)


@pytest.mark.parametrize("command", ["rm a", "chmod 400 a", "echo other > a"])
def test_a_file_that_is_saved_during_the_undo_is_not_overwritten(project, command):
    copy = project.keep(project.write("a", "old"))
    project.sh(command)
    undo = Undo(project.store, copy)
    project.sh("rm -f a; printf newest > a")
    assert undo.carry_out(undo.plan().digest).skipped_count == 1
    assert project.sh("ls -A; cat a") == "a\nnewest"


def test_the_plan_says_when_the_project_is_no_longer_there(project):
    copy = project.keep(project.write("d/a"))
    project.root.rename(project.root.with_name("moved"))
    first = project.plan(copy).steps[0]
    assert (first.action, first.target) == ("create", str(project.root))
    assert "moved or deleted" in first.note


def test_a_damaged_file_is_skipped_and_the_rest_comes_back(project):
    copy = project.keep(project.write("a", "aaa"), project.write("b", "bbb"))
    project.sh("rm a b; echo torn > $(grep -l aaa ../copies/contents/*)")
    [skipped] = project.undo(copy).skipped
    assert (skipped.target, skipped.note, project.sh("ls")) == ("a", "its copy is damaged", "b")


def test_a_damaged_list_is_named(project):
    copy = project.keep(project.write("a"))
    project.sh(f"echo '[' > ../copies/manifests/{copy.id}.json")
    with pytest.raises(Unavailable, match=f"copy {copy.id} is damaged"):
        project.plan(copy)


UNDO_UNTIL_KILLED = """
import os, signal, sys
from datetime import UTC, datetime
from pathlib import Path
from sayso.copies.store import CopyStore
from sayso.copies.undo import Undo

def die(event, arguments):
    if event[3:] in ("rename", "mkdir", "chmod", "remove") and "/project/" in str(arguments):
        if not next(steps_left, 0):
            os.kill(os.getpid(), signal.SIGKILL)

store = CopyStore(Path(sys.argv[1]), lambda: datetime.now(UTC))
for line in sys.stdin:
    undo = Undo(store, store.get(sys.argv[2]))
    digest = undo.plan().digest
    if not os.fork():
        steps_left = iter(range(int(line), 0, -1))
        sys.addaudithook(die)
        undo.carry_out(digest)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def test_an_undo_killed_at_any_point_loses_nothing_and_can_be_run_again(project):
    project.sh("mkdir -p d/sub; echo old > d/edited; echo 1 > d/sub/a; ln -s a d/sub/link")
    before, copy = snapshot(project.root), project.keep("d")
    destroy = "rm -r d/sub; echo new > d/edited"
    project.sh(destroy)
    command = [sys.executable, "-c", UNDO_UNTIL_KILLED, project.store.folder, copy.id]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as undoing:
        for steps in range(100):
            print(steps, file=undoing.stdin, flush=True)
            if (status := int(undoing.stdout.readline())) != -signal.SIGKILL:
                break
            assert project.sh("cat d/edited") in ("old", "new")
            assert project.sh("grep -rlx new ../copies/contents")
            project.undo(copy)
            assert snapshot(project.root) == before
            project.sh(destroy)
    assert (status, snapshot(project.root)) == (0, before)
    assert steps > 10
