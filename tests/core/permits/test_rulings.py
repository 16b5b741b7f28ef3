import random
import shlex
import subprocess
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.core.actions import ToolCall
from sayso.core.permits import prefixes, rulings
from sayso.core.permits.permissions import key_of, permission_for
from sayso.core.permits.rules import Permission, Rule


def rule(effect, command, prefix=True, **fields):
    made = {"made_by": "you", "created_at": datetime.now(UTC), "id": command}
    return Rule(effect=effect, key=f"shell:{command}", is_prefix=prefix, **made, **fields)


def allowed(command, rules, tier="low"):
    return bool(rulings.allowing(rules, Permission(key=f"shell:{command}", tier=tier)))


GRANTS = [rule("allow", "npm test"), rule("allow", "tail"), rule("allow", "cd app", prefix=False)]


@pytest.mark.parametrize(
    "command",
    [
        "npm test",
        "npm test -- --grep 'a; b'",
        "'npm'  \"test\"",
        "cd app && npm test 2>&1 | tail -5",
        "(npm test >/dev/null); tail x\ntail y",
        'tail $(tail -1 list) "$NAME"',
        "npm test \\\n  --watch",
    ],
)
def test_a_command_is_allowed_when_every_part_is_covered(command):
    assert allowed(command, GRANTS)


@pytest.mark.parametrize(
    "command",
    [
        "npm testx",
        "npm test $(tail -1 list)",
        "npm test .\\src\\; rm x",
        "npm",
        "./npm test",
        "sudo npm test",
        "cd app/.. && npm test",
        "npm test; rm x",
        "npm test | sh",
        "npm test & ",
        "npm test $(rm x)",
        'npm test "$(rm x)"',
        "npm test `rm x`",
        "npm test <(rm x)",
        "npm test > ~/.bashrc",
        "npm test >> log",
        "npm test >&file",
        "npm test < /dev/tcp/host/1",
        "(npm test) > out",
        "tail <<EOF\nx\nEOF",
        "PATH=. npm test",
        "X=1; npm test",
        "npm test ${x@P}",
        "npm test $((x))",
        "tail() { npm test; }; tail",
        "while npm test; do tail; done",
        "npm test\\\nx",
        "npm test\rrm x",
        "npm test 'unclosed",
        "npm test &&",
        "npm test ;;",
        "$NPM test",
        "# npm test",
    ],
)
def test_anything_else_is_asked(command):
    assert not allowed(command, GRANTS)


def test_a_prefix_does_not_cover_what_find_would_run():
    assert allowed("find . -name x", [rule("allow", "find")])
    assert not allowed("find . -name x -exec touch y ';'", [rule("allow", "find")])


def test_no_rule_outranks_a_high_tier_and_deny_outranks_allow():
    exact = rule("allow", "npm test --ci", prefix=False)
    assert allowed("npm test --ci", [exact])
    assert not allowed("npm test --ci", [exact, *GRANTS], tier="high")
    assert not allowed("npm test --ci", [exact, rule("deny", "npm")])


def test_a_false_alarm_covers_its_exact_text_alone():
    excuse = rule("allow", "rm -rf out", prefix=False, false_alarm=True)
    assert rulings.excusing([excuse], "shell:rm -rf out") is excuse
    assert rulings.excusing([excuse], "shell:cd app && rm -rf out") is None
    assert not allowed("cd app && rm -rf out", [excuse, *GRANTS])


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("git push origin", True),
        ("ls && /usr/bin/git push", True),
        ("echo $(git push)", True),
        ("A=1 sudo -u x git push > log", True),
        ("bash -c 'cd x; git push'", True),
        ("sh <<EOF\ngit push\nEOF", True),
        ("for x in a; do git push; done", True),
        ("git push 'unclosed", True),
        ("git -C ../app push", True),
        ("sudo git --no-pager -c a=b push origin", True),
        ("find . -name .git -execdir git push ';'", True),
        ("git -C app commit -m push", False),
        ("echo git push", False),
        ("git commit -m 'git push'", False),
        ("git pushx", False),
    ],
)
def test_a_deny_finds_its_command_wherever_it_would_run(command, denied):
    assert bool(rulings.denying([rule("deny", "git push")], f"shell:{command}")) is denied


@pytest.mark.parametrize(
    ("command", "suggested"),
    [
        ("npm test -- --watch", "npm test"),
        ("npm run build --prod", "npm run build"),
        ("python -m pytest -q tests", "python -m pytest"),
        ("uv run ruff check", "uv run ruff"),
        ("timeout 60 make", "timeout 60 make"),
        ("cd app && cargo test | tail -5", "cd app; cargo test; tail -5"),
        ("cat README.md", "cat"),
        ("ls -la src", "ls -la"),
        ("git -C app status --short", "git -C app status"),
        ("kubectl -n prod get pods", "kubectl -n prod get"),
        ("gh pr view 12 --json title", "gh pr view"),
        ("aws --profile x s3 ls s3://b", "aws --profile x s3 ls"),
        ("docker compose ps -a", "docker compose ps"),
        ("ssh -i key prod uptime -p", "ssh -i key prod uptime"),
        ("sudo -u postgres pg_dump shop", "sudo -u postgres pg_dump"),
        ("python -W ignore train.py 3", "python -W ignore train.py"),
        ("python -u train.py 3", "python -u train.py"),
        ("uv run --with rich pytest -q", "uv run --with rich pytest"),
        ("ssh prod", None),
        ("find . -exec rm x ';'", None),
        ("bash", None),
        ("echo hi > file", None),
    ],
)
def test_the_suggested_prefix_is_narrow(command, suggested):
    assert prefixes.suggest(command) == suggested


@pytest.mark.parametrize(
    ("tool", "arguments", "key"),
    [
        ("Bash", {"command": " ls -l\n"}, "shell:ls -l"),
        ("exec_command", {"cmd": "ls -l"}, "shell:ls -l"),
        ("shell", {"command": ["sh", "-c", "ls -l"]}, "shell:sh -c 'ls -l'"),
        ("bash", "ls -l", "shell:ls -l"),
        ("PowerShell", {"command": "dir"}, "powershell:dir"),
        ("Edit", {"file_path": "src/../a.py"}, "edit:/work/a.py"),
        ("WebFetch", {"url": "https://me@Docs.example:8/x"}, "fetch:docs.example"),
        ("mcp__mail__send", {"to": "x"}, "tool:mcp__mail__send"),
    ],
)
def test_a_call_s_key(tool, arguments, key):
    assert key_of(ToolCall(tool, arguments), "/work") == key


# None of these names is a program, so the real shell below runs nothing.
PIECES = [
    *(" ", " ", " ", ";", "&&", "||", "|", "&", "\n", "\\\n", "\\", "#", "'", '"', "$", "=", "!"),
    *("(", ")", "$(", "<(", "`", "{", "}", "\t", "\r", "2>&1", ">out", ">/dev/null", "$v", "*"),
    *("zgood one", "zgood one", "zgood", "one", "zbad", "zbad"),
]
RECORDER = 'command_not_found_handle() { echo "$1 $2" >&9; }; exec 9>&1 >/dev/null; PATH=/none\n'


def test_what_a_prefix_allows_runs_nothing_else_in_a_real_shell(tmp_path):
    grants, dice = [rule("allow", "zgood one")], random.Random(0)
    endings = ("".join(dice.choices(PIECES, k=dice.randint(1, 7))) for _ in range(5_000))
    commands = (f"zgood one{dice.choice(('', ' '))}{end}" for end in endings)
    compared = {command for command in commands if allowed(command, grants)}
    assert len(compared) > 200
    script = "".join(f"(eval {shlex.quote(each)}); echo -- >&9\n" for each in sorted(compared))
    ran = subprocess.run(
        ["bash"], input=RECORDER + script, cwd=tmp_path, capture_output=True, text=True, check=True
    )
    runs = dict(zip(sorted(compared), ran.stdout.split("--\n"), strict=False))
    assert {each: run for each, run in runs.items() if set(run.splitlines()) - {"zgood one"}} == {}
    assert ran.stdout.count("zgood one") > 200
    assert not list(tmp_path.iterdir())


@given(st.lists(st.sampled_from(["npm test", "tail -1", "cd app", "rm x"]), min_size=1), st.data())
def test_a_compound_is_allowed_exactly_when_all_its_parts_are(parts, data):
    joints = st.sampled_from(["; ", " && ", " || ", " | ", "\n"])
    command = parts[0] + "".join(data.draw(joints) + part for part in parts[1:])
    assert allowed(command, GRANTS) is ("rm x" not in parts)
    assert bool(rulings.denying([rule("deny", "rm")], f"shell:{command}")) is ("rm x" in parts)


def test_a_patch_of_several_files_cannot_become_a_rule_for_all_files():
    assert permission_for(ToolCall("apply_patch", {"patchText": "…"}), "/shop", None) is None
