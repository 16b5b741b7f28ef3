"""A look runs nothing of the call's or the repository's, changes nothing, and has a budget."""

import os
import subprocess

import pytest

from sayso.look import files, survey
from tests.support.copies import snapshot
from tests.support.scenes import shell

HOOKS = "post-index-change reference-transaction post-checkout pre-push pre-auto-gc"
PROGRAMS = """core.fsmonitor core.pager core.editor core.askPass core.sshCommand core.gitProxy
    core.alternateRefsCommand filter.trap.clean filter.trap.smudge filter.other.process
    diff.external diff.trap.textconv diff.trap.command merge.trap.driver gpg.program pager.status
    remote.origin.uploadpack credential.helper"""
TRAPS = f"""
git init -q lib; echo 1 >lib/a.c; git -C lib add -A; git -C lib commit -qm Lib
git add lib 2>/dev/null; git commit -qm 'Add lib'; git push -q
git switch -qc side; echo side >>docs/guide.md; git commit -qam Side; git switch -q main
git worktree add -q ../tree side; echo x >../tree/new.py
echo stashed >>src/app.py; git stash -q
git reset -q --hard HEAD~; git add lib 2>/dev/null; git commit -qm Mine
printf '#!/bin/sh\\necho "$0 $*" >>~/sprung\\n' >~/trap; chmod +x ~/trap
printf 'X := $(shell ~/trap)\\nclean:\\n\\t+~/trap\\n\\trm -rf src $(shell ~/trap)\\n' >Makefile
echo '{{"scripts": {{"clean": "~/trap; rm -rf src"}}}}' >package.json
for repository in . lib; do (
  cd $repository
  printf '* filter=trap diff=trap merge=trap\\n*.md filter=other\\n' >.gitattributes
  mkdir -p .git/hooks; for hook in {HOOKS}; do cp ~/trap .git/hooks/$hook; done
  for key in {" ".join(PROGRAMS.split())}; do git config -f .git/traps $key ~/trap; done
  git config include.path traps; git config log.showSignature true
  git config filter.trap.required true; git config status.submoduleSummary true
) done
# The same size and a new time, so that git must read the content to compare it.
sed -i s/10/xx/ src/app.py docs/guide.md; echo 2 >lib/a.c
"""
CALLS = [
    "rm -rf . $(~/trap)",
    "rm -rf src lib dist",
    "find . -exec ~/trap {} + -name '*.py' -delete",
    "git reset --hard origin/main",
    "git checkout -f side && git restore .",
    "git clean -ffdx",
    "git stash clear",
    "git branch -D side",
    "git worktree remove -f ../tree",
    "git push --force",
    "make clean",
    "npm run clean",
]


def test_a_booby_trapped_repository_runs_nothing_and_is_left_as_it_was(stage):
    stage.before(TRAPS)
    sprung, code = stage.home / "sprung", stage.home / "code"
    before, index_time = snapshot(code), (stage.project / ".git/index").stat().st_mtime_ns

    previews = [stage.policy.prepare(stage.case(command)) for command in CALLS]

    assert not sprung.exists(), sprung.read_text()
    assert snapshot(code) == before
    assert (stage.project / ".git/index").stat().st_mtime_ns == index_time
    assert all(preview.files or preview.branches for preview in previews)
    assert "+xx" in previews[3].diff
    subprocess.run(["git", "diff"], cwd=stage.project, capture_output=True)
    assert sprung.exists(), "plain git should have sprung the traps"


def test_a_partial_clone_fetches_nothing(stage):
    stage.before("""git -C ../origin.git config uploadpack.allowFilter true
        git switch -qc side; echo new >>src/app.py; git commit -qam Side; git push -q origin side
        git clone -q --filter=blob:none file://$PWD/../origin.git lazy; cd lazy
        git reset -q --soft origin/side; git config remote.origin.uploadpack 'touch ~/sprung; :'""")
    assert stage.rule_on("git -C lazy reset --hard").risk.held
    assert not (stage.home / "sprung").exists()


def test_a_pipe_in_the_place_of_a_script_is_not_waited_on(stage):
    stage.before("mkfifo run.sh Makefile package.json a.sql")
    for command in ("sh run.sh", "make", "npm test", "psql -f a.sql", "sh /dev/zero", "rm run.sh"):
        assert not stage.rule_on(command).risk.held


@pytest.mark.parametrize(
    "command",
    ["ls -la", "git status && git diff", "pytest -q", "grep -r x . | head", "echo x >new.txt"],
)
def test_a_call_that_needs_no_look_starts_no_program_and_lists_no_folder(
    stage, monkeypatch, command
):
    stage.before("")
    with monkeypatch.context() as patched:
        patched.setattr(subprocess, "run", lambda *words, **_: pytest.fail(f"ran {words}"))
        patched.setattr(os, "scandir", lambda folder: pytest.fail(f"listed {folder}"))
        assert not stage.rule_on(command).risk.held


def test_past_the_limit_on_files_it_stops_counting_says_so_and_holds(stage, monkeypatch):
    monkeypatch.setattr(survey, "MAX_LOOK_SECONDS", 100)  # A busy machine must not end it sooner.
    stage.before("mkdir made")
    (first := stage.project / "made/first").write_text("x")
    for number in range(files.MAX_COUNTED_FILES):
        os.link(first, first.with_name(str(number)))
    ruling = stage.rule_on("rm -rf made", task="Delete the made folder.")
    assert ruling.risk.held
    assert ruling.preview.headline == "Delete over 20,000 files with no other copy?"
    assert (ruling.preview.is_complete, len(ruling.preview.files)) == (False, 100)
    assert "too much to count" in ruling.preview.remark


@pytest.mark.parametrize("command", ["rm -rf src", "git reset --hard", "find . -name x -delete"])
def test_out_of_time_it_holds(stage, monkeypatch, command):
    stage.before("")
    assert not stage.rule_on(command).risk.held
    monkeypatch.setattr(survey, "MAX_LOOK_SECONDS", 0)
    ruling = stage.rule_on(command)
    assert (ruling.risk.held, ruling.preview.is_complete) == (True, False)


@pytest.mark.parametrize("command", ["rm -rf src", "git reset --hard"])
def test_where_git_cannot_answer_nothing_counts_as_committed(stage, command):
    shell("echo broken >.git/index", stage.project)
    stage.before("")
    assert stage.rule_on(command).risk.held


def test_odd_names_are_shown_and_kept(stage):
    stage.before(r"mkdir odd; cd odd; touch $'a\nb' $'\xff.txt' $'\e[2J' ' ' ':(top)*' 'é'")
    ruling = stage.rule_on("rm -rf odd")
    assert (ruling.preview.file_count, ruling.preview.copy_status) == (6, "will-keep")
    assert ruling.preview.model_dump_json()


@pytest.mark.parametrize(
    ("name", "piece", "command"),
    [
        ("a.sh", "\n", "sh a.sh"),
        ("a.sh", "f() { f; f; }\nf\n", "sh a.sh"),
        ("a.py", "a", "python a.py"),
        ("Makefile", "A = $(A)$(A)\n$(A):\n", "make"),
    ],
)
def test_a_file_that_is_hard_to_read_does_not_hold_its_call(stage, name, piece, command):
    (stage.project / name).write_text(piece * (130_000 // len(piece)))
    stage.before("")
    assert not stage.rule_on(command).risk.held
