"""What the look hands over to be copied is enough to undo the call."""

import pytest

from sayso.core.callers import LOCAL_PERSON, Caller, Role
from tests.support.copies import snapshot
from tests.support.scenes import shell

WORK = """
git switch -qc idea; echo 1 >idea.py; git add .; git commit -qm idea; git switch -q -
echo 2 >>src/app.py; git stash -q; echo 3 >>src/app.py; git stash -qm second
echo 4 >src/later.py; git add .; git commit -qm later
echo staged >>src/app.py; echo 5 >src/new.py; git add .; echo unstaged >>src/app.py
mkdir notes; echo 6 >'notes/a b.md'; ln -s 'a b.md' notes/link; echo 7 >run; chmod 750 run
"""
STATE = "(git for-each-ref refs/heads; git ls-files -s; git stash list --format=%H%gs) >../state"


def state(stage):
    shell(STATE, stage.project)
    return (stage.project.parent / "state").read_text(), snapshot(stage.project, without=[".git"])


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf notes src",
        "find . -name '*.md' -delete",
        "mv run src/app.py",
        "git reset --hard",
        "git reset --hard HEAD~1",
        "git reset --hard @{u} && git clean -fd",
        "git checkout -- .",
        "git checkout HEAD -- src/app.py",
        "git restore --staged --worktree src",
        "git rm -rf src",
        "git clean -fdx",
        "git stash drop",
        "git stash clear",
        "git branch -D idea",
    ],
)
def test_running_a_call_and_undoing_it_gives_all_back(stage, command):
    stage.before(WORK)
    before, case, copies = state(stage), stage.case(command), stage.policy.copies
    stage.policy.prepare(case)
    shell(f"{command}; git reflog expire --expire=all HEAD main; git prune", stage.project)
    assert state(stage) != before
    [copy] = copies.listed()
    copies.undo(Caller(LOCAL_PERSON, Role.APPROVER), copy.id, copies.plan(copy.id).digest)
    assert state(stage) == before


def test_undoing_a_force_push_gives_its_commits_a_local_branch(stage):
    stage.before("git commit -qm theirs --allow-empty; git push -q; git reset -q --hard HEAD~1")
    copies, erased = stage.policy.copies, shell("git rev-parse origin/main", stage.project)
    stage.policy.prepare(stage.case("git push --force"))
    shell("git push -qf; git reflog expire --expire=all --all; git prune", stage.project)
    [copy] = copies.listed()
    copies.undo(Caller(LOCAL_PERSON, Role.APPROVER), copy.id, copies.plan(copy.id).digest)
    assert shell("git rev-parse restored-origin-main", stage.project) == erased
    assert erased.strip() not in shell("git ls-remote -q", stage.project)
