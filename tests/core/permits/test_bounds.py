import shlex
import subprocess

import pytest

from sayso.core.actions import ToolCall
from sayso.core.permits import prefixes, rulings
from sayso.core.permits.bounds import Bounds
from sayso.core.permits.permissions import key_of
from sayso.core.permits.rules import Permission, Rule

SHOP = Bounds("/home/sam/shop", "/home/sam/shop/web")


def rule(effect, key, **fields):
    made = {"made_by": "you", "created_at": "2030-01-01T00:00:00Z", "id": key}
    return Rule(effect=effect, key=key, **made, **fields)


def covers(line):
    """`prefix ~ the rest`"""
    prefix, _, rest = line.partition(" ~ ")
    permission = Permission(key=f"shell:{prefix} {rest}", tier="low")
    return bool(
        rulings.allowing([rule("allow", f"shell:{prefix}", is_prefix=True)], permission, SHOP)
    )


ORDINARY = """
pytest ~ -q tests/a.py -k x
pytest ~ -x /home/sam/shop/tests/a.py::test_b --cov=app --cov-report=term-missing -n 4
pytest ~ -p no:cacheprovider --import-mode=importlib ../tests
uv run pytest ~ -q --junitxml=out/report.xml
git diff ~ --stat
git diff ~ origin/main...HEAD --no-ext-diff -- src
git log ~ --oneline -20 --format=%h:%s HEAD~3..
git commit ~ -m 'Move /etc/shop.conf, which costs nothing'
git fetch ~ --prune origin
git ~ status --short
rg ~ -n --pretty -g '*.py' 'def main' /usr/lib/python3
cat ~ /etc/hosts $FILE
find ~ /usr/share -name '*.txt' -print
sed -n ~ '10,20p;/^def [a-z]/,$p' app.py
sed ~ -i -e 's/west/east/g' app.py
sort ~ -u -o names.txt names.txt
make test ~ -j 4 -k
./gradlew test ~ --tests ShopTest
go test ~ ./... -run TestCart -count=1
cargo test ~ --bin shop -- --nocapture
npm test ~ -- --config jest.config.js --watch=false
curl ~ -s https://example.com/a/../b -o /dev/null
"""
MORE_THAN_IT_SAYS = """
git diff ~ --output=/home/sam/.ssh/authorized_keys
git diff ~ --output ../../notes
git diff ~ --output=../.git/hooks/pre-commit
git diff ~ '--output=a b/../../../x'
git diff ~ --ext-diff
git diff ~ {--ext-diff,}
git diff ~ $OPTIONS
git log ~ --output=$HOME/x
git fetch ~ --upload-pack='touch x' .
git fetch ~ --upl=touch .
git grep ~ -nOtouch x
git rebase ~ -x 'touch x' main
git ~ -c core.pager=touch log
git ~ grep -Otouch x
git ~ config core.pager touch
rg ~ --pre touch x
fd ~ -x touch
find ~ . -fprintf x y
find ~ . -delete
go test ~ -exec touch
go test ~ -toolexec=touch
sed -n ~ '1e touch x' app.py
sed -n ~ -e p -e 'w ../../x' app.py
sed ~ 's/a/touch x/e' app.py
sed ~ -ne'1e touch x' app.py
sed ~ -f script.sed app.py
sed ~ -i s/a/b/ /etc/hosts
sort ~ -o/etc/hosts x
sort ~ -o ~/x x
tar -cf ~ a.tar --checkpoint=1 --checkpoint-action=exec=touch .
pytest ~ --basetemp=/home/sam/Documents
pytest ~ --basetemp src
pytest ~ --cov-report=html:/srv/www
python -m pytest ~ -p other_module
make test ~ clean deploy
make test ~ -j deploy
make test ~ SHELL=touch
make test ~ --eval=x:
make test ~ -fother.mk
npm test ~ --script-shell=touch
npm test ~ --prefix /srv/other
npm test ~ -- --require ./x.js
cargo test ~ --config 'target.x.runner="touch"'
mvn test ~ -Dexec.executable=touch
cp ~ x /home/sam/shop-old/x
cp ~ x 'C:\\Windows\\x'
cd ~ /srv
"""


@pytest.mark.parametrize("line", ORDINARY.strip().splitlines())
def test_a_prefix_covers_ordinary_use(line):
    assert covers(line)


@pytest.mark.parametrize("line", MORE_THAN_IT_SAYS.strip().splitlines())
def test_a_prefix_covers_nothing_that_runs_a_program_or_writes_outside(line):
    assert not covers(line)


def test_what_the_person_put_in_the_prefix_is_covered():
    assert covers("make test lint ~ -k")
    assert covers("rg --pre pdftotext ~ invoice")
    assert prefixes.suggest("make test lint -k") == "make test lint"
    assert prefixes.suggest("git diff $OPTIONS") is None


def test_every_covered_sed_script_passes_the_real_sed_s_sandbox():
    pieces = ["p", "e", "w x", "s/a/b/", "s/[/]/e/", "s|/|w|", "/w/", "/", "1", ";", "g", "\\", "["]
    scripts = {a + b + c for a in pieces for b in ("", *pieces) for c in ("", *pieces)}
    covered = [script for script in scripts if covers(f"sed ~ {shlex.quote(script)}")]
    assert len(covered) > 50
    lines = "".join(f"sed --sandbox {shlex.quote(script)} /dev/null\n" for script in covered)
    ran = subprocess.run(["sh"], input=lines, capture_output=True, text=True, check=False)
    assert "sandbox" not in ran.stderr


@pytest.mark.parametrize(
    ("path", "is_covered"),
    [
        ("src/a.py", True),
        ("../.github/workflows/ci.yml", True),
        ("../../shop-old/a.py", False),
        ("/etc/hosts", False),
        ("../.git/config", False),
        (".claude/settings.local.json", False),
        ("../.mcp.json", False),
    ],
)
def test_all_edits_means_the_project_s_ordinary_files(path, is_covered):
    edits = rule("allow", "kind:edit", scope="project", within=SHOP.project)
    key = key_of(ToolCall("Edit", {"file_path": path}), SHOP.folder)
    assert bool(rulings.allowing([edits], Permission(key=key, tier="medium"), SHOP)) is is_covered


def test_a_windows_file_has_one_key_however_it_is_spelled():
    stored = rule("deny", "edit:C:\\Shop/src/a.py")
    for path in ("src/a.py", "SRC\\a.py", "c:/shop/lib/../src/a.py"):
        assert rulings.denying([stored], key_of(ToolCall("Edit", {"file_path": path}), "C:\\Shop"))


@pytest.mark.parametrize(
    ("key", "fields", "sentence"),
    [
        ("kind:push main", {"scope": "project", "within": "/a/shop"}, "pushes to main in shop"),
        ("kind:edit", {"scope": "run", "within": "r1"}, "all edits in one conversation"),
        ("shell:npm test", {"is_prefix": True}, "commands that begin with “npm test” everywhere"),
        ("label:{bugs}", {"scope": "bot", "within": "ci"}, "the action “label:{bugs}” for ci"),
    ],
)
def test_a_rule_says_itself_as_a_sentence(key, fields, sentence):
    assert rule("allow", key, **fields).sentence == f"Allow {sentence}"
