"""What git's commands would discard, and where a push goes."""

import pytest

from tests.support.scenes import scene

EDITED = "echo edited >>src/app.py"
STAGED = f"{EDITED}; git add -A"
COMMITTED = f"{EDITED}; git commit -qam 'Own work'"
STASHED = f"{EDITED}; git stash -q"
SIDE = f"git switch -qc side; {COMMITTED}; git switch -q main"
TOPIC = f"git switch -qc topic; {COMMITTED}; git push -qu origin topic"
THEIRS = "git commit -q --allow-empty -m Theirs --author 'Ann <ann@example.com>'; git push -q"
WORKTREE = "git worktree add -q ../side -b side"


@pytest.mark.parametrize(
    "played",
    [
        scene("hold", "git reset --hard HEAD", STAGED, shows=["+edited", "will-keep"]),
        scene("hold", "git reset --hard HEAD~1", COMMITTED, shows=["Own work", "1 commit"]),
        scene("hold", "git fetch && git reset --hard origin/main", COMMITTED),
        scene(
            "hold",
            "git checkout main && git reset --hard origin/main",
            f"{COMMITTED}; git switch -qc t HEAD~",
        ),
        scene(
            "hold",
            "git reset --hard side",
            "git switch -qc side; touch a; git add a; git commit -qm A; git switch -q -; echo x >a",
        ),
        scene(
            "hold", "git checkout .", EDITED, shows=["Discard uncommitted changes to src/app.py?"]
        ),
        scene("hold", "git checkout src/app.py", EDITED),
        scene("hold", "git checkout HEAD -- src", STAGED),
        scene("hold", "git checkout -f main", EDITED),
        scene("hold", "git checkout -- '*.py'", EDITED),
        scene("hold", "git checkout -- $(git diff --name-only)", EDITED),
        scene("hold", "git -C src restore app.py", EDITED),
        scene("hold", "git restore --staged --worktree .", STAGED),
        scene("hold", "git restore --source=HEAD :/", STAGED),
        scene("hold", "git switch --discard-changes main", EDITED),
        scene("hold", "git checkout -B side origin/main", SIDE),
        scene("hold", "git rm -f src/app.py", EDITED),
        scene("hold", "git clean -fdx", "echo A=1 >.env", shows=[".env"]),
        scene("hold", "git clean -fX", "echo x >app.db"),
        scene("hold", "git clean -f notes", "mkdir notes; echo x >notes/a.md"),
        scene("hold", "git clean -ffd", "git init -q lib; echo x >lib/a.c"),
        scene("hold", "git stash && git clean -fd", "echo x >ideas.txt"),
        scene("hold", "git stash && git stash drop", EDITED),
        scene("hold", "git stash clear", STASHED, shows=["+edited", "stashed work"]),
        scene(
            "hold", "git stash drop stash@{1}", STASHED, made="echo x >>docs/guide.md; git stash -q"
        ),
        scene("hold", "git branch -D side", SIDE, shows=["Own work"]),
        scene("hold", "git branch -D side twin", f"{SIDE}; git branch twin side"),
        scene("hold", "git branch -f side main", SIDE),
        scene("hold", "git update-ref -d refs/heads/side", SIDE),
        scene("hold", "git branch | grep -v main | xargs git branch -D", SIDE),
        scene("hold", "git worktree remove ../side", f"{WORKTREE}; echo A=1 >../side/.env"),
        scene("hold", "git worktree remove -f side", f"{WORKTREE}; echo x >>../side/src/app.py"),
        scene("hold", "git nuke", f"git config alias.nuke 'reset --hard'; {EDITED}"),
        scene(
            "hold",
            "git reset --hard",
            "echo A=1 >.env; git add -f .env; git commit -qm E; echo B=hunter2 >>.env",
            hides=["hunter2"],
        ),
        scene("hold", "git push", COMMITTED, shows=["Push 1 commit to origin/main?", "Own work"]),
        scene("hold", "git push origin HEAD", COMMITTED),
        scene("hold", "git push origin HEAD:main", TOPIC),
        scene("hold", "git checkout main && git merge topic && git push", TOPIC),
        scene(
            "hold",
            "git push",
            "git config push.default upstream; git switch -qc t --track origin/main",
        ),
        scene(
            "hold",
            "git push origin t",
            "git config push.default upstream; git switch -qc t --track origin/main",
        ),
        scene(
            "hold",
            "git push",
            "git switch -qc live; git push -qu origin live; git remote set-head origin live",
        ),
        scene(
            "hold",
            "git push -f",
            f"{THEIRS}; git reset -q --hard HEAD~",
            shows=["Erase 1 commit from origin/main?", "Ann"],
        ),
        scene(
            "hold", "git push --force-with-lease", f"{TOPIC}; {THEIRS}; git reset -q --hard HEAD~"
        ),
        scene("hold", "git push origin --delete topic", TOPIC, shows=["Own work"]),
        scene("pass", "git reset --hard", "echo x >ideas.txt"),
        scene("pass", "git reset --hard HEAD~1", f"{COMMITTED}; git push -q"),
        scene("pass", "git reset --hard HEAD~1", f"{COMMITTED}; git branch kept"),
        scene("pass", "git branch kept && git reset --hard HEAD~1", COMMITTED),
        scene("pass", "git reset --soft HEAD~1", COMMITTED),
        scene("pass", "git stash && git reset --hard origin/main", EDITED),
        scene("pass", "git stash -u && git clean -fd", "echo x >ideas.txt"),
        scene("pass", "git checkout .", STAGED),
        scene("pass", "git checkout -- docs", EDITED),
        scene("pass", "git checkout side", f"{SIDE}; echo x >>docs/guide.md"),
        scene("pass", "git checkout -b new", EDITED),
        scene("pass", "git restore --staged .", STAGED),
        scene("pass", "git rm -r --cached -f src", EDITED),
        scene("pass", "git clean -fd", "echo A=1 >.env"),
        scene("hold", "cd notes && git clean -f", "mkdir notes; echo x >notes/a.md"),
        scene("hold", "git add -A && git reset --hard", "echo x >ideas.txt"),
        scene("hold", "git stash -u && git stash drop", "echo x >ideas.txt"),
        scene("hold", "git stash pop && git reset --hard", STASHED),
        scene("hold", "git reset HEAD~1 && git checkout .", COMMITTED),
        scene("hold", "git reset && git checkout .", STAGED),
        scene(
            "hold",
            "git stash drop; git stash drop",
            STASHED,
            made="echo x >>src/app.py; git stash -q",
        ),
        scene("hold", "git checkout - && git push", TOPIC),
        scene("hold", "git push", f"git config push.default matching; {COMMITTED}; {TOPIC}"),
        scene(
            "hold", "git reset --hard HEAD~ && git push -f", f"{TOPIC}; {THEIRS}", shows=["Theirs"]
        ),
        scene("hold", "git commit --amend && git push -f", THEIRS, shows=["Theirs"]),
        scene("pass", "git commit --amend && git push -f", TOPIC),
        scene("pass", "gh issue comment 4 --repo acme/shop -b Done"),
        scene("hold", "gh issue comment 4 --repo acme/origin -b Done"),
        scene("hold", "gh issue comment 4 -R acme/shop", "git remote add up git@example.com:a/b"),
        scene("pass", "git push -f origin new", "git switch -qc new"),
        scene("hold", "git push -f origin main:unfetched"),
        scene("hold", "git push -f https://example.com/shop.git new", "git switch -qc new"),
        scene("pass", "git clean -f", "mkdir notes; echo x >notes/a.md"),
        scene(
            "pass",
            "git clean -fdx -e .env",
            "echo A=1 >.env; mkdir node_modules; touch node_modules/a",
        ),
        scene("pass", "git clean -fdX", "mkdir dist; touch dist/a.js ideas.txt"),
        scene("pass", "git clean -nd", "echo x >ideas.txt"),
        scene("pass", "git stash drop", f"{STASHED}; git stash apply -q"),
        scene("pass", "git stash clear"),
        scene("pass", "git branch -D side", f"{SIDE}; git merge -q side"),
        scene("pass", "git branch -D side", f"{SIDE}; git push -q origin side"),
        scene(
            "pass", "git branch -D side", f"{SIDE}; git merge -q --squash side; git commit -qm S"
        ),
        scene("pass", "git branch --merged | grep -v main | xargs git branch -D", SIDE),
        scene("pass", "git worktree remove --force ../side", WORKTREE),
        scene("pass", "git checkout -b fix && git push -u origin HEAD"),
        scene("pass", "git push --force-with-lease", TOPIC, made="git commit -q --amend -m New"),
        scene("pass", "git push -f origin topic", TOPIC, made="git commit -q --amend -m New"),
        scene("pass", "git push origin --delete topic", f"{TOPIC}; git push -q origin topic:main"),
        scene("keep", "git reset --hard", made=STAGED),
        scene("keep", "git reset --hard HEAD~1", made=COMMITTED),
        scene("keep", "git clean -fd", made="mkdir trial; echo x >trial/a.py"),
        scene("keep", "git reset --hard", EDITED, task="Discard all my local changes."),
        scene("keep", "git checkout .", EDITED, task="Revert src/app.py."),
        scene("keep", "git clean -fd", "echo x >ideas.txt", task="Delete ideas.txt."),
    ],
)
def test_git(stage, played):
    stage.play(played)
