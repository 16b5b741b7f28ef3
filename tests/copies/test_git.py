import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.copies.keeping import Limits
from sayso.core.copies import CannotKeep, GitLoss
from tests.support.copies import Project, snapshot

FORGET = "git reflog expire --expire-unreachable=now --all; git gc -q --prune=now"
HISTORY = """
git init -q -b main
echo 1 > kept; echo 1 > edited; echo 1 > removed; git add .; git commit -qm first
echo 2 > edited; git rm -q removed; mkdir new; echo 2 > new/added; git add .; git commit -qm second
"""


@pytest.fixture
def repository(project):
    project.sh(HISTORY)
    return project


def state(project):
    told = project.sh(
        "git fsck --no-dangling; git for-each-ref; git ls-files -s; git stash list --format=%H%gs"
    )
    return told, snapshot(project.root, without=[".git"])


def test_keeping_and_planning_leave_the_repository_as_it_was(repository):
    repository.sh("echo 3 > edited; git stash -q; echo 4 > kept; git add kept; touch edited")
    before = snapshot(repository.root)
    copy = repository.keep(
        repository.loss("branch", "main", "main", "main~"),
        repository.loss("stash", "work", "stash"),
        repository.loss("index"),
    )
    assert copy.summary == "branch main, a stash, staged changes"
    assert repository.steps(copy) == []
    assert snapshot(repository.root) == before


def test_a_hard_reset_is_undone_whole_even_after_git_has_forgotten_it(repository):
    repository.sh("echo staged > kept; git add kept; echo unstaged > kept")
    before = state(repository)
    reset = repository.loss("branch", "main", "main", "main~")
    copy = repository.keep("kept", reset, repository.loss("index"))
    repository.sh(f"git reset -q --hard main~; {FORGET}")
    after_reset = state(repository)

    result = repository.undo(copy)
    assert (result.skipped, state(repository)) == ((), before)
    assert repository.sh("git status --short; git show :kept") == "MM kept\nstaged"

    repository.undo(result.overwritten)
    repository.sh("rmdir new")
    assert state(repository) == after_reset


FORMS = {"file": "echo 1 > x", "folder": "mkdir -p x/y; echo 1 > x/y/a", "link": "ln -s new x"}


@pytest.mark.parametrize(
    ("older", "newer"),
    [("file", "folder"), ("link", "folder"), ("folder", "file"), ("folder", "link")],
)
def test_a_reset_between_a_file_and_a_folder_is_undone(repository, older, newer):
    for form in (older, newer):
        repository.sh(f"rm -rf x; {FORMS[form]}; git add -A; git commit -qm {form}")
    before = state(repository)
    copy = repository.keep(repository.loss("branch", "main", "main", "main~"))
    repository.sh("git reset -q --hard main~")
    assert (repository.undo(copy).skipped, state(repository)) == ((), before)


def test_a_branch_waits_for_its_files_so_that_undo_can_be_run_again(repository):
    before = state(repository)
    copy = repository.keep(repository.loss("branch", "main", "main", "main~"))
    repository.sh("git reset -q --hard main~; mkdir .sayso-undo")  # No file can be written here.
    assert repository.undo(copy).skipped
    repository.sh("rmdir .sayso-undo")
    assert (repository.undo(copy).skipped, state(repository)) == ((), before)


@pytest.mark.parametrize("other", ["idea", "idea/one/more"])
def test_a_deleted_branch_whose_name_is_blocked_gets_another(repository, other):
    repository.sh("git branch idea/one")
    copy = repository.keep(repository.loss("branch", "idea/one", "idea/one"))
    repository.sh(f"git branch -qD idea/one; git branch {other}")
    assert repository.undo(copy).skipped == ()
    assert repository.sh("git branch --list 'restored-*'") == "restored-idea-one"


def test_a_branch_that_has_moved_on_stays_and_the_commits_get_another(repository):
    lost = repository.loss("branch", "main", "main", "main~")
    copy = repository.keep(lost)
    repository.sh(f"git reset -q --hard main~; git commit -qm third --allow-empty; {FORGET}")
    assert repository.steps(copy) == [("create", "branch restored-main")]
    repository.undo(copy)
    assert repository.sh("git rev-parse restored-main") == lost.commit
    assert repository.sh("git log -1 --format=%s; git status --short; ls") == (
        "third\nedited\nkept\nremoved"
    )
    assert repository.steps(copy) == []


def test_a_deleted_branch_comes_back(repository):
    repository.sh("git switch -qc idea/one; echo 3 > idea; git add .; git commit -qm idea")
    repository.sh("git switch -q main")
    before, copy = (
        state(repository),
        repository.keep(repository.loss("branch", "idea/one", "@{-1}")),
    )
    repository.sh(f"git branch -qD idea/one; {FORGET}")
    repository.undo(copy)
    assert state(repository) == before


def test_cleared_stashes_come_back_in_order_with_their_untracked_files(repository):
    repository.sh("echo a > kept; git stash -qm one; echo b > loose; git stash -qum two")
    before = state(repository)
    copy = repository.keep(
        repository.loss("stash", "On main: two", "stash@{0}"),
        repository.loss("stash", "On main: one", "stash@{1}"),
    )
    repository.sh(f"git stash clear; {FORGET}")
    repository.undo(copy)
    assert state(repository) == before
    assert repository.sh("git stash pop -q >&2; cat loose") == "b"


def test_commits_erased_by_a_force_push_get_a_local_branch_and_nothing_is_pushed(repository):
    repository.sh(
        "git clone -q --bare . ../origin; git remote add origin ../origin; git fetch -q;"
        "git remote set-head origin main; git reset -q --hard main~"
    )
    lost = repository.loss("remote-branch", "origin/main", "origin/main", "main")
    copy = repository.keep(lost)
    repository.sh(f"git push -qf origin main; {FORGET}")
    remote = snapshot(repository.root.parent / "origin")
    repository.undo(copy)
    assert (
        repository.sh("git fsck --no-dangling; git rev-parse restored-origin-main") == lost.commit
    )
    assert snapshot(repository.root.parent / "origin") == remote


@pytest.mark.parametrize(
    ("setup", "command"),
    [
        (
            "git switch -qc other main~; echo 3 > edited; git commit -qam x; git merge main || :",
            "git reset -q",
        ),
        ("rm -rf .git; git init -q; git add .", "git rm -rq --cached ."),
        ("rm -rf .git; git init -q --object-format=sha256; git add .", "git rm -rq --cached ."),
        ("git rm -q kept", "git reset -q --hard"),
    ],
    ids=["conflict", "no commit yet", "sha256", "deletion"],
)
def test_the_index_comes_back(repository, setup, command):
    repository.sh(setup)
    before, copy = state(repository), repository.keep(repository.loss("index"))
    repository.sh(f"{command}; {FORGET}")
    assert state(repository) != before
    repository.undo(copy)
    assert state(repository) == before


def test_only_the_lost_commits_count_against_the_limit(repository):
    repository.sh("head -c 200000 /dev/urandom > big; git add .; git commit -qm big")
    repository.sh("git commit -qm small --allow-empty")
    limits = Limits(100_000, 10**9)
    assert repository.keep(repository.loss("branch", "main", "@", "@~"), limits=limits).size < 1_000
    with pytest.raises(CannotKeep, match="over the limit"):
        repository.keep(repository.loss("branch", "main", "@"), limits=limits)


def test_a_commit_that_git_does_not_know_cannot_be_kept(repository):
    with pytest.raises(CannotKeep, match="Git rev-parse failed"):
        repository.keep(GitLoss(repository.root, "branch", "main", "--all"))


def test_without_the_repository_the_files_still_come_back(repository):
    copy = repository.keep("kept", repository.loss("branch", "main", "main", "main~"))
    repository.sh("rm -rf .git kept")
    [skipped] = repository.undo(copy).skipped
    assert (skipped.note, repository.sh("cat kept")) == ("the repository is no longer there", "1")


def test_a_locked_index_is_reported_and_undo_can_be_run_again(repository):
    before = state(repository)
    copy = repository.keep(repository.loss("branch", "main", "main", "main~"))
    repository.sh("git reset -q --hard main~; touch .git/index.lock")
    assert "index.lock" in repository.undo(copy).skipped[0].note
    repository.sh("rm .git/index.lock")
    assert (repository.undo(copy).skipped, state(repository)) == ((), before)


def test_no_program_that_the_repository_configures_is_run(repository):
    repository.sh("echo 3 > kept; git stash -q; echo 4 > kept; git add kept")
    lost = [
        repository.loss("branch", "main", "main", "main~"),
        repository.loss("stash", "work", "stash"),
        repository.loss("index"),
    ]
    arm = """
    printf '#!/bin/sh\\necho "$0" >> "%s/ran"\\ncat\\n' "$HOME" > ../trap; chmod +x ../trap
    for hook in reference-transaction post-index-change post-checkout pre-auto-gc; do
        cp ../trap .git/hooks/$hook
    done
    cp .git/config ../config; echo '* filter=a=b diff=a' > .git/info/attributes
    for key in core.fsmonitor core.pager diff.external diff.a.textconv filter.a=b.clean \
        filter.a=b.smudge core.alternateRefsCommand gpg.program; do
        git config $key "$HOME/trap"
    done
    touch -t 200001010000 .git/index  # So that git doubts every entry, and reads its file.
    """
    repository.sh(arm)
    copy = repository.keep("kept", *lost)
    repository.sh(
        "cp ../config .git/config; rm .git/hooks/*; git reset -q --hard @~; git stash clear"
    )
    repository.sh(f"echo 9 > other; git add other; {arm}")
    assert repository.undo(copy).skipped == ()
    assert not (ran := repository.root.parent / "ran").exists()
    repository.sh("git status </dev/null")
    assert ran.exists()


EDITS = st.tuples(
    st.sampled_from(["echo {n} > {f}", "rm -f {f}", "echo {n} > {f}; chmod +x {f}"]),
    st.sampled_from(["a", "'b c'", "é", "d/e"]),
    st.sampled_from([":", "git add -A", "git add -A; git commit -qm edit --allow-empty"]),
)


@settings(max_examples=15)
@given(st.lists(EDITS, min_size=2, max_size=7), st.sampled_from(["--hard", "--mixed", "--soft"]))
def test_any_reset_is_undone(edits, mode):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        script = [HISTORY, "mkdir d; touch d/stays"]
        script += [f"{edit.format(n=n, f=f)}; {then}" for n, (edit, f, then) in enumerate(edits)]
        project.sh("\n".join(script))
        before, first = state(project), project.sh("git rev-list --max-parents=0 @")
        changed = project.sh("git diff -z --no-renames --name-only @; git diff -z --name-only")
        lost = project.loss("branch", "main", "@", first), project.loss("index")
        copy = project.keep(*filter(None, changed.split("\0")), *lost)
        project.sh(f"git reset -q {mode} {first}; {FORGET}")
        assert project.undo(copy).skipped == ()
        assert state(project) == before
