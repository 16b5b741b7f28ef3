"""Which commands open a prompt, at which anything could then be typed."""

import pytest

from sayso.decider.risk import opened_prompt

OPEN = {
    "bash": [
        "bash --norc",
        "cd src && /bin/bash -il",
        "env A=1 bash -o pipefail",
        "bash -c 'exec bash'",
        "docker exec -it web bash",
        "kubectl exec -it web -- bash",
        "ssh -t box bash",
    ],
    "ssh": ["ssh prod-db", "ssh -p 2222 -i key ann@prod -tt"],
    "psql": ["psql prod", "psql -h db -U ann -q -d shop", "sudo -u postgres psql"],
    "mysql": ["mysql -u root -f shop"],
    "sqlite3": ["sqlite3 -header shop.db"],
    "redis-cli": ["redis-cli -h cache -p 6379"],
    "mongosh": ["mongosh mongodb://db/shop"],
    "python3": ["python3", "python3 -i setup.py", "uv run python3 -u"],
    "node": ["node"],
    "pwsh": ["pwsh -NoProfile"],
    "sudo": ["sudo -i", "sudo -u ann -s"],
    "su": ["su - ann"],
}
CLOSED = [
    "bash build.sh",
    "bash -lc 'make test'",
    "bash -n build.sh",
    "bash --version",
    "bash <<EOF\nls\nEOF",
    "echo ls | sh",
    "source .venv/bin/activate",
    "which bash psql; command -v ssh; echo python",
    "docker run --rm linter .",
    "ssh box uptime",
    "ssh box bash -s < setup.sh",
    "ssh -N -L 5432:db:5432 box",
    "ssh -T git@github.com",
    "ssh -V",
    "psql shop -tAc 'select 1'",
    "psql -f schema.sql",
    "psql shop < schema.sql",
    "cat a.sql | docker exec -i db psql shop",
    "mysql -e'show tables'",
    "sqlite3 shop.db .tables",
    "redis-cli -h cache ping",
    "mongosh --eval 'db.stats()'",
    "python3 -m pytest",
    "python3 -c 'print(1)'",
    "python3 - <<EOF\nprint(1)\nEOF",
    "python3 run.py -i data",
    "node --test",
    "node -v",
    "perl -pi -e 's/a/b/' notes.txt",
    "sudo -u ann ls",
]


@pytest.mark.parametrize(
    ("command", "program"),
    [(command, program) for program, commands in OPEN.items() for command in commands]
    + [(command, None) for command in CLOSED],
)
def test_a_prompt_is_told_from_a_program_with_something_to_run(command, program):
    assert opened_prompt("Bash", {"command": command}) == program
