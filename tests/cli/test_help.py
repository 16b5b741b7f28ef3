"""Help and shell completion, for every command that there is."""

import pytest
import typer.main

from sayso.cli.root import app


def commands(command=None, words=()):
    command = command or typer.main.get_command(app)
    yield words, command
    for name, each in getattr(command, "commands", {}).items():
        if not each.hidden:
            yield from commands(each, (*words, name))


@pytest.mark.parametrize(
    "command", [pytest.param(each, id=" ".join(words)) for words, each in commands()]
)
def test_a_command_says_what_it_does_and_what_each_of_its_parts_is(command):
    assert len(command.help.split()) >= 3
    assert not [part.name for part in command.params if not (part.help or part.hidden)]


def test_a_list_of_commands_cuts_no_line_short(sayso):
    for words, command in commands():
        if listed := getattr(command, "commands", None):
            done = sayso(*words, "-h")
            assert done.returncode == 0
            shown = "".join(done.stdout.split())
            for each in listed.values():
                assert each.hidden or "".join(each.help.split("\n\n")[0].split()) in shown


def test_bash_completes_commands_options_and_names(home):
    offers = {
        "do": ["doctor"],
        "ask --ti": ["--timeout"],
        "token cr": ["create"],
        "connect c": ["claude-code", "codex", "copilot", "cursor"],
        "jobs en": ["enable"],
        "jobs enable ri": ["riskCheck"],
    }
    # The trailing command keeps bash from replacing itself with sayso, which asks for its parent.
    assert home.run("bash", "-c", "sayso --install-completion; exit $?").returncode == 0
    script = """
        source ~/.bashrc
        completer=$(complete -p sayso | sed 's/.*-F \\([^ ]*\\).*/\\1/')
        for typed; do
          COMP_WORDS=(sayso $typed) && COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
          $completer sayso && echo "${COMPREPLY[@]}"
        done
    """
    done = home.run("bash", "-c", script, "bash", *offers)
    assert [line.split() for line in done.stdout.splitlines()] == list(offers.values())
