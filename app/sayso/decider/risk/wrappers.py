"""See through programs that only run something else."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sayso.decider.risk.actions import (
    Action,
    Code,
    HiddenCode,
    Invocation,
    Language,
    Location,
    Shell,
    program_name,
)
from sayso.decider.risk.paths import resolve
from sayso.decider.risk.vocabulary import terms

SHELLS = terms("sh bash zsh dash ksh ash fish csh tcsh source .")
_WINDOWS_SHELLS = terms("powershell pwsh cmd")
_EVALUATORS = terms("eval iex invoke-expression")
INTERPRETER = re.compile(
    r"(?:python|pypy|ruby|perl|php|lua)[\d.]*|py|node|nodejs|deno|bun|tsx|ts-node|rscript|osascript"
)
_CODE_OPTIONS = ("-c", "-e", "-E", "-r", "-p", "--eval", "--print", "eval")
_CONSOLES = terms("manage.py django-admin rails artisan flask wp drush")
_CONSOLE_COMMANDS = terms("shell shell_plus runner console tinker eval")

# Each wrapper with its options that take a value.
_PREFIXES = {
    "sudo": terms("-u -g -h -p -C -D -R -T --user --group"),
    "env": terms("-u -C --unset --chdir"),
    "xargs": terms("-I -n -P -L -d -E -s -a --max-args --max-procs"),
    "parallel": terms("-j -n --jobs"),
    "timeout": terms("-s -k --signal --kill-after"),
    "watch": terms("-n --interval"),
    "wsl": terms("-d -u --distribution --user"),
    "sshpass": terms("-p -f"),
    "dotenv": terms("-e -f -c"),
    **dict.fromkeys(terms("npx bunx pnpx uvx"), terms("-p --package --from --with --python")),
    **dict.fromkeys(terms("nice ionice flock taskset chrt"), terms("-n -c -w")),
    **dict.fromkeys(terms("doas pkexec strace ltrace time stdbuf"), terms("-u -o -e")),
    **dict.fromkeys(
        terms("""nohup exec command builtin setsid caffeinate busybox chroot unbuffer xvfb-run
        cross-env proxychains torsocks systemd-run gosu chronic call noglob corepack rtk"""),
        terms(""),
    ),
}
_TAKES_ONE_OPERAND = terms("timeout flock chroot gosu taskset chrt")

_RUNNERS = {
    **dict.fromkeys(
        terms("uv poetry pipenv pdm hatch rye pipx conda mamba micromamba pixi dotenv"),
        terms("run"),
    ),
    **dict.fromkeys(terms("npm pnpm yarn bundle composer asdf"), terms("exec dlx")),
    "bun": terms("x"),
    "fnm": terms("exec"),
}
_RUNNER_OPTIONS = terms("""--with --from --python -p --project --directory --package --extra --group
    --env-file -n --name --spec -e""")
_OWN_OPTIONS = terms("--bot --task --task-name --team")

SSH_OPTIONS = terms("-i -p -l -o -F -J -L -R -D -b -c -E -S -W")
_CONTAINER_ENGINES = terms("docker podman nerdctl docker-compose podman-compose")
_CONTAINER_OPTIONS = terms("""-e --env -u --user -w --workdir -v --volume -p --publish --name
    --network --net --entrypoint --env-file --mount --platform --gpus -m --memory --cpus -l --label
    --restart --cap-add --device --add-host -h --hostname --pid""")
_CLUSTER_CLIENTS = terms("kubectl oc k")
_PLATFORMS = terms("heroku fly flyctl railway gcloud az aws ansible vagrant multipass lxc dokku")
_FLEET_RUNNERS = terms("salt pssh parallel-ssh pdsh clush")
_REMOTE_COMMAND_OPTIONS = ("--command", "-C", "--scripts")
_LAUNCHERS = terms("doppler op aws-vault infisical direnv mise nix-shell nix chamber railway")

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*+=")
_NEEDS_PARSING = re.compile(r"""[\s;&|<>()`'"$\\]""")
_FD_RUNS = terms("-x -X --exec --exec-batch")
_ONE_DELETE = re.compile(r"""rm(?: -[\w-]++)* "?(?:\$[01@]|\{\})"?""")
_IN_TESTS = re.compile(r"(?:^|/)(?:tests?|spec)/")
_SUBSTITUTION = ("$(", "`", "<(")
_MAX_HINTS = 2_000


def with_hints(place: Location, *hints: str) -> Location:
    return replace(place, hints=" ".join([place.hints, *hints])[-_MAX_HINTS:]) if hints else place


def unwrap(run: Invocation, written: dict[str, str]) -> list[Action] | None:
    """What a wrapper runs in its own stead, or None for any other program.

    `written` holds the text of the files that the same call has made so far, by name. A
    script is taken out once it is read, or one that runs itself would never end.
    """
    program = run.program
    if program == "wsl" and run.has("--unregister"):
        return None
    if program in _PREFIXES and not (program == "dotenv" and "run" in run.args[:3]):
        return _after_prefix(run)
    if program in _EVALUATORS:
        if program != "eval":
            return _script(run, run.line or None, "powershell")
        return _script(run, run.line or None, words=run.args)
    if program in SHELLS:
        return _shell(run, written)
    if program in _WINDOWS_SHELLS:
        return _windows_shell(run)
    if program in ("su", "runuser") and (scripts := run.values("-c", "--command")):
        return [Shell(scripts[0], run.place)]
    if program == "ssh":
        return _over_ssh(run)
    if program in _RUNNERS and (starts := _RUNNERS[program].intersection(run.args[:3])):
        rest = replace(run, args=run.args[min(map(run.args.index, starts)) + 1 :])
        return _inner(run, rest.after_options(_RUNNER_OPTIONS), run.place)
    if program == "sayso" and "run" in run.args[:1]:
        return _inner(run, replace(run, args=run.args[1:]).after_options(_OWN_OPTIONS), run.place)
    if program in _LAUNCHERS and "--" in run.args:
        return _after_dashes(run, run.place)
    if program in _CLUSTER_CLIENTS and "exec" in run.args and "--" in run.args:
        return _after_dashes(run, replace(run.place, host="the cluster"))
    if INTERPRETER.fullmatch(program):
        return _interpreter(run, written)
    if program in written:
        text = written.pop(program)
        return [Code(text, run.place) if program.endswith(".py") else Shell(text, run.place)]
    return None


def carried(run: Invocation) -> list[Action]:
    """What a program runs besides doing something of its own."""
    if run.program == "find":
        return _find_commands(run)
    if run.program in ("fd", "fdfind") and (starts := _FD_RUNS.intersection(run.args)):
        start = min(map(run.args.index, starts))
        lister = replace(run, program="fd", args=run.args[:start])
        words = [word for word in run.args[start + 1 :] if word not in ("{}", ";")]
        return _inner(replace(run, feeders=[lister]), [*words, "{}"], run.place)
    if run.program in _CONTAINER_ENGINES:
        return _in_container(run)
    if run.program in _FLEET_RUNNERS and run.operands:
        fleet = Location(host="many machines", hints=run.line[:500], source=run.place.source)
        return [Shell(run.operands[-1], fleet)]
    if run.program in _PLATFORMS:
        return _on_platform(run)
    if run.program in _CONSOLES and _CONSOLE_COMMANDS.intersection(run.args[:3]):
        place = with_hints(run.place, *(arg for arg in run.args if len(arg) < 30))
        return [Code(f"{run.line}\n{run.stdin or ''}", place, in_application=True)]
    if run.program == "trap":
        return [Shell(script, run.place) for script in run.after_options()[:1]]
    if run.program in ("tmux", "screen", "at", "concurrently"):
        scripts = [arg for arg in (*run.args, run.stdin or "") if " " in arg]
        return [Shell(script, run.place) for script in scripts]
    return []


def _inner(
    outer: Invocation, words: Sequence[str], place: Location, interpreter: str = ""
) -> list[Action]:
    if not words:
        return []
    word, args = words[0], words[1:]
    inner = replace(outer, program=program_name(word), args=args, place=place)
    return [replace(inner, word=word, interpreter=interpreter)]


def _joined(outer: Invocation, words: Sequence[str], place: Location) -> list[Action]:
    """Words that are joined and parsed again, as `eval` and `ssh` do."""
    if _NEEDS_PARSING.search("".join(words)):
        return [Shell(" ".join(words), place, stdin=outer.stdin)]
    return _inner(outer, words, place)


def _after_prefix(run: Invocation) -> list[Action]:
    if run.program == "command" and run.args[:1] in (["-v"], ["-V"]):
        return []
    words = run.after_options(_PREFIXES[run.program])
    start = int(run.program in _TAKES_ONE_OPERAND)
    while start < len(words) and _ASSIGNMENT.match(words[start]):
        start += 1
    place, words = with_hints(run.place, *words[:start]), words[start:]
    own = replace(run, args=run.args[: len(run.args) - len(words)])
    if run.program == "env":
        for folder in own.values("-C", "--chdir"):
            place = replace(place, folder=resolve(folder, place.folder))
    if run.program == "dotenv":  # The file's name tells the environment.
        place = with_hints(place, *own.values("-e", "-f", "-c"))
    if not words and run.program == "env":
        return [replace(run, program="printenv")]
    if run.program in ("xargs", "parallel") and words and "{}" not in words:
        words = [*words, "{}"]
    if words and " " in words[0] and "/" not in words[0].partition(" ")[0]:
        return _joined(run, words, place)
    return _inner(run, words, place)


def _after_dashes(run: Invocation, place: Location) -> list[Action]:
    dashes = run.args.index("--")
    return _inner(run, run.args[dashes + 1 :], with_hints(place, *run.args[:dashes]))


def _script(
    run: Invocation, source: str | None, language: Language = "bash", words: Sequence[str] = ()
) -> list[Action]:
    """A shell's script: the one given, else the one that arrives through a pipe."""
    if source is None or source.lstrip().startswith(_SUBSTITUTION):
        printed = run.stdin or "\n".join(f.line for f in run.feeders if f.program == "echo")
        return [HiddenCode(run.feeders), Shell(printed, run.place, language)]
    return _joined(run, words, run.place) if words else [Shell(source, run.place, language)]


def _shell(run: Invocation, written: dict[str, str]) -> list[Action]:
    words = run.after_options(("-o", "-O", "-euo", "-eo", "-euxo"))
    options = replace(run, args=run.args[: len(run.args) - len(words)])
    if options.has("-n", "--version"):
        return []
    if not words or options.has("-s") or words[0] == "/dev/stdin":
        return _script(run, None)
    if options.has_letter("c") or words[0].startswith(_SUBSTITUTION):
        return _script(run, words[0])
    if (name := program_name(words[0])) in written:
        return [Shell(written.pop(name), run.place)]
    return _inner(run, words, run.place, run.program)


def _windows_shell(run: Invocation) -> list[Action]:
    language: Language = "cmd" if run.program == "cmd" else "powershell"
    for index, arg in enumerate(run.args):
        option, rest = arg.lower(), run.args[index + 1 :]
        if option in ("/c", "/k", "//c"):  # Git Bash needs the second slash.
            words = [f'"{word}"' if " " in word and len(rest) > 1 else word for word in rest]
            return [Shell(" ".join(words), run.place, language)]
        if len(option) > 1 and "-command".startswith(option):
            return _script(run, " ".join(rest) if rest != ["-"] else None, language)
        if option in ("-e", "-ec", "-enc", "-encodedcommand"):
            return [HiddenCode([Invocation("base64", ["-d"], run.place)])]
        if option in ("-f", "-file"):
            return _inner(run, rest, run.place, run.program)
    return _script(run, " ".join(run.operands) or None, language)


def _over_ssh(run: Invocation) -> list[Action] | None:
    words = run.after_options(SSH_OPTIONS)
    if not words:
        return None
    host = words[0].rpartition("@")[2]
    is_here = host in ("localhost", "127.0.0.1")
    place = Location("~" if is_here else "", "" if is_here else host, host, source=run.place.source)
    command = replace(run, args=words[1:]).after_options(SSH_OPTIONS)
    if not command:
        return [Shell(run.stdin or "", place)]
    piped = [replace(run, program="nc", args=[host])] if run.feeders and not run.stdin else []
    return [*piped, *_joined(run, command, place)]


def _interpreter(run: Invocation, written: dict[str, str]) -> list[Action] | None:
    for index, arg in enumerate(run.args):
        rest = run.args[index + 1 :]
        if arg == "-m":
            return _inner(run, rest, run.place, "python -m")
        if arg in _CODE_OPTIONS and rest:
            fetched = [HiddenCode(run.feeders)] if rest[0].startswith(_SUBSTITUTION) else []
            return [*fetched, Code("\n".join(rest), run.place)]
        if arg == "-" or arg.startswith(_SUBSTITUTION):
            break
        if run.program == "perl" and arg.startswith(("-pi", "-i", "-0pi")):
            return [replace(run, program="sed", args=["-i", *rest])]
        if not arg.startswith("-"):
            if (name := program_name(arg)) in written:
                return [Code(written.pop(name), run.place)]
            if _IN_TESTS.search(arg):
                run = replace(run, place=with_hints(run.place, "tests"))
            is_script = "." in name or "/" in arg or run.program not in ("bun", "deno")
            return _inner(run, run.args[index:], run.place, run.program) if is_script else None
    return [HiddenCode(run.feeders), Code(run.stdin or "", run.place)]


def _find_commands(run: Invocation) -> list[Action]:
    actions: list[Action] = []
    words: list[str] | None = None
    for arg in [*run.args, ";"]:
        if words is None:
            words = [] if arg in ("-exec", "-execdir", "-ok") else None
        elif arg in (";", "+", "\\;"):
            if len(words) > 2 and words[0] in SHELLS and _ONE_DELETE.fullmatch(words[2]):
                words = [*words[2].split()[:-1], "{}"]
            actions += _inner(replace(run, feeders=[run]), words, run.place)
            words = None
        else:
            words.append(arg)
    return actions


def _in_container(run: Invocation) -> list[Action]:
    verb = next((arg for arg in run.args[:8] if arg in ("exec", "run")), None)
    if verb is None:
        return []
    start = run.args.index(verb)
    words = replace(run, args=run.args[start + 1 :]).after_options(_CONTAINER_OPTIONS)
    setup = run.args[: len(run.args) - len(words) + 1]
    shares_files = run.has("-v", "--volume", "--mount") or "compose" in run.program + run.args[0]
    place = replace(with_hints(run.place, *setup), throwaway=verb == "run" and not shares_files)
    return _inner(run, words[1:], replace(place, in_container=True))


def _on_platform(run: Invocation) -> list[Action]:
    is_local = run.program in ("vagrant", "multipass", "lxc")
    host = "" if is_local else run.program
    place = with_hints(Location(host=host, throwaway=is_local, source=run.place.source), run.line)
    options = ("-a", "--args") if run.program == "ansible" else _REMOTE_COMMAND_OPTIONS
    if scripts := run.values(*options):
        return [Shell(scripts[0], place)]
    if "--" in run.args:
        return _joined(run, run.args[run.args.index("--") + 1 :], place)
    if run.program in ("heroku", "railway") and run.args[:1] == ["run"]:
        words = replace(run, args=run.args[1:]).after_options(("-a", "--app", "-e", "-r"))
        return [Shell(words[0], place)] if len(words) == 1 else _inner(run, words, place)
    return []
