"""Recognising a command that opens a prompt, and then runs whatever is typed at it."""

import re
from dataclasses import replace

from sayso.decider.risk.actions import Invocation
from sayso.decider.risk.programs import DATABASES, KEY_VALUE_STORES
from sayso.decider.risk.reader import read_call
from sayso.decider.risk.vocabulary import terms
from sayso.decider.risk.wrappers import INTERPRETER, SHELLS, SSH_OPTIONS

_OTHER_PROMPTS = terms("powershell pwsh cmd nu ipython irb")
_ONLY_INFORMS = ("--version", "--help", "-V", "-?")
_SHELL_OPTIONS = terms("-o -O --rcfile --init-file")
_INTERPRETER_TASK = re.compile(r"-[cemprvh].*|--(?:eval|print|test|run|info).*|-i[^ ]+")
_SUDO_OPTIONS = terms("-u -g --user --group")
# With one of these, a client runs what it is given and ends.
_QUERY_OPTIONS = terms("""-c --command -f --file -e --execute --eval -q -Q --query -query -l --list
    -version --scan --stat --pipe --bigkeys""")
_QUERY_OPTIONS_OF = {  # Where some of the above mean something else.
    "psql": terms("-c --command -f --file -l --list"),
    **dict.fromkeys(terms("mysql mariadb mycli"), terms("-e --execute")),
}
_CONNECTION_OPTIONS = terms("-h -p -a -n -u -s --user --pass -separator -init -cmd")
_ENDS_IN_QUERY = re.compile(r"-[A-Za-z]{1,5}[ce]|-[ce].*\s.*", re.DOTALL)  # `-tAc`, `-e'…'`


def opened_prompt(tool: str, tool_input: object) -> str | None:
    """The program whose prompt a call opens, if it gives that program nothing to run."""
    has_fed_remote = False
    for action in read_call(tool, tool_input, with_wrappers=True):
        if not isinstance(action, Invocation):
            continue
        is_fed = action.stdin is not None or bool(action.feeders or action.input_files)
        # In `ssh host bash < file`, the input is that of the command at the other end.
        is_remote = bool(action.place.host or action.place.in_container)
        if not (is_fed or (is_remote and has_fed_remote)) and _waits_for_input(action):
            return action.program
        has_fed_remote = is_fed or (is_remote and has_fed_remote)
    return None


def _waits_for_input(run: Invocation) -> bool:
    program = run.program
    if run.has(*_ONLY_INFORMS):
        return False
    if program in SHELLS and program not in ("source", "."):
        return not run.has_letter("cn") and (
            run.has_letter("s") or not run.after_options(_SHELL_OPTIONS)
        )
    if program in _OTHER_PROMPTS:
        return not run.operands
    if INTERPRETER.fullmatch(program):
        has_task = any(map(_INTERPRETER_TASK.fullmatch, run.args))
        is_python = program.startswith(("python", "pypy"))
        return (is_python and "-i" in run.args[:1]) or not (has_task or run.operands)
    if program == "ssh":
        host_and_rest = run.after_options(SSH_OPTIONS)
        command = replace(run, args=host_and_rest[1:]).after_options(SSH_OPTIONS)
        return bool(host_and_rest) and not (command or run.has_letter("NfGOQWn") or _is_git(run))
    if program == "su":
        return not run.has("-c", "--command")
    if program in ("sudo", "doas"):
        return run.has("-i", "-s", "--login", "--shell") and not run.after_options(_SUDO_OPTIONS)
    return (program in DATABASES or program in KEY_VALUE_STORES) and not _has_query(run)


def _is_git(run: Invocation) -> bool:
    """`ssh -T git@github.com` tests a key, and gets no shell."""
    return any(operand.startswith("git@") for operand in run.operands)


def _has_query(run: Invocation) -> bool:
    options = _QUERY_OPTIONS_OF.get(run.program, _QUERY_OPTIONS)
    if not options.isdisjoint(run.options) or any(map(_ENDS_IN_QUERY.fullmatch, run.args)):
        return True
    operands = run.after_options(_CONNECTION_OPTIONS)
    if run.program in KEY_VALUE_STORES:
        return bool(operands)
    if run.program in ("sqlite3", "duckdb"):  # The first operand is the database.
        return any(not each.startswith("-") for each in operands[1:])
    return any(each.endswith((".js", ".sql")) for each in run.operands)
