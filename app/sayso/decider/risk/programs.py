"""Judge one program: by its family where it has one, and otherwise by its words."""

import re

from sayso.core.harms import Harm
from sayso.decider.risk import forge, network
from sayso.decider.risk.actions import Invocation
from sayso.decider.risk.checkout import Checkouts
from sayso.decider.risk.file_programs import FILE_PROGRAMS
from sayso.decider.risk.finding import READS, REHEARSES, Finding, high, low, medium, worst
from sayso.decider.risk.git import judge_git
from sayso.decider.risk.intent import Target, judge_intent
from sayso.decider.risk.paths import Worth, is_confidential, resolve, worth_of
from sayso.decider.risk.sql import judge_query, looks_like_query
from sayso.decider.risk.subcommands import (
    PACKAGE_MANAGERS,
    PROSE_OPTIONS,
    TASK_RUNNERS,
    detail_of,
    judge_words,
)
from sayso.decider.risk.system import judge_administration
from sayso.decider.risk.vocabulary import VERBS, Verb, terms

# Their arguments are data, whatever they say. What they do to files is judged separately.
INERT = FILE_PROGRAMS | terms("""echo printf grep egrep fgrep rg ag ack ls ll dir pwd wc sort uniq
    cut tr awk gawk sed gsed jq yq diff cmp comm find fd tree stat file du df which whereis man
    tldr help info date cal whoami id uname uptime ps top free lsof netstat ss printenv true false
    test [ [[ : sleep seq nl basename dirname realpath readlink md5sum sha256sum shasum column dig
    nslookup host ping traceroute mkdir rmdir mktemp tar zip unzip gzip gunzip set unset read exit
    return wait popd alias pgrep dd apply_patch fi done esac for case write-host write-output
    select-string findstr where-object foreach-object select-object sort-object format-table
    format-list clear notify-send say hexdump fold paste rev tac xmllint journalctl dmesg
    new-item test-path join-path split-path resolve-path get-item get-childitem""")
_DEVELOPMENT = terms("""pytest py.test unittest tox nox jest vitest mocha playwright cypress rspec
    phpunit ruff mypy pyright flake8 pylint black isort eslint prettier biome tsc tsgo gcc g++ cc
    clang rustc javac cmake ninja ctest webpack vite esbuild rollup sphinx-build shellcheck hadolint
    ffmpeg ffprobe convert magick pandoc pdflatex latexmk coverage pre-commit venv py_compile
    json.tool code open xdg-open tmux screen trap openssl ssh-keygen pydoc javap objdump readelf nm
    otool""")
_PACKAGE_CHORES = terms("""install i ci add remove rm uninstall un update upgrade prune purge clean
    cleanup autoremove cache store env sync link unlink dedupe mod get del erase venv pip tool
    services self toolchain config init create new version""")
DATABASES = terms("""psql pgcli mysql mariadb mycli sqlite3 duckdb sqlcmd invoke-sqlcmd sqlplus
    mongo mongosh cqlsh clickhouse-client snowsql cypher-shell trino usql""")
KEY_VALUE_STORES = terms("redis-cli valkey-cli keydb-cli")
_CONTAINER_ENGINES = terms("docker podman nerdctl docker-compose podman-compose")
_PROVISIONERS = terms("terraform tofu terragrunt pulumi cdk cdktf sam ansible-playbook")
_STORAGE = terms("aws gcloud gsutil rclone mc azcopy s3cmd")
_PUBLISHERS = terms("surge gh-pages np")  # they publish with no verb
_UPLOADERS = terms("twine gem nuget dotnet pod cargo mix conan ovsx vsce hf huggingface-cli")
_STAY_ON_THIS_MACHINE = {
    ("artisan", "vendor:publish"),
    ("dotnet", "publish"),
    ("helm", "repo"),
    ("mix", "assets.deploy"),
    ("xcrun", "simctl"),
    ("yalc", "publish"),
}
_TO_AN_APP_STORE = re.compile(
    r"fastlane (?:run |ios |android )?(?:beta|deliver|pilot|supply|testflight|upload_to_\w+)(?!\S)"
    r"|(?:xcrun )?altool .*--upload-"
)

_DRY_RUN = re.compile(
    r"--?(?:dry[-_]?run|what-?if|no-?op|simulate|pretend|preview|check|syntax-check|validate-only"
    r"|no-execute-changeset|list-\w+|plan|help|version|sql)(?:=(?!false|none|no|0)\w+)?$|-h$",
    re.IGNORECASE,
)
_OWN_DRY_RUNS = {
    "make": ["-n"],
    "just": ["-n", "--show"],
    "task": ["--dry", "--summary"],
    "goreleaser": ["--snapshot"],
}
_DRY_RUN_SETTING = re.compile(r"dry_?run=(?:1|true|yes)", re.IGNORECASE)
_MAX_ARGS = 60


def judge_program(run: Invocation, checkouts: Checkouts) -> Finding:
    program = run.program
    if program == ":" and any(feeder.program == ":" for feeder in run.feeders):
        return high("starts processes without end")
    if program in INERT:
        return READS
    if _is_development_tool(run):
        return low("builds or checks things locally")
    if program == "git" or program.startswith("git-filter-"):
        return judge_git(run, checkouts)
    if program in network.HTTP_CLIENTS:
        is_to_github = network.url_of(run).startswith("https://api.github.com/")
        return (is_to_github and forge.judge_api(run, checkouts)) or network.judge_http_client(run)
    if program in network.COPIERS:
        return network.judge_copier(run)
    if _is_dry_run(run):
        return REHEARSES
    if program in forge.CLIENTS and (finding := forge.judge_client(run, checkouts)):
        return finding
    if not run.place.throwaway and (finding := judge_administration(run)):
        return finding
    if run.args and run.args[0] in ("api", "rest"):
        return network.judge_api_command(run)
    texts = [arg.partition("=")[2] if arg.startswith("--") else arg for arg in run.args]
    queries = [text for text in (*texts, run.stdin or "") if looks_like_query(text)]
    if program in DATABASES or (queries and not run.has(*PROSE_OPTIONS)):
        return _judge_database(run, queries)
    return _judge_family(run) or judge_words(run, run.args)


def _is_development_tool(run: Invocation) -> bool:
    if run.program in ("yarn", "pnpm"):  # They run a project's tools by name.
        words = run.after_options(("--filter", "-F", "--dir", "-C", "--cwd"))
        tool = words[2:3] if "workspace" in words[:1] else words[:1]
        return not _DEVELOPMENT.isdisjoint(tool)
    if run.program in _DEVELOPMENT:
        return True
    names_a_loss = any(VERBS.get(word) in (Verb.DELETE, Verb.WIPE) for word in run.operands[:3])
    return run.program.endswith(("lint", "fmt")) and not names_a_loss


def _is_dry_run(run: Invocation) -> bool:
    takes_value = ("-h", "--version", "--plan", "--sql")
    for arg, following in zip(run.args, [*run.args[1:], "-"], strict=False):
        has_value = arg.lower() in takes_value and not following.startswith("-")
        is_named = arg.startswith(("--version=", "--plan="))
        if _DRY_RUN.match(arg) and not has_value and not is_named and following != "false":
            return True
    if run.has(*_OWN_DRY_RUNS.get(run.program, ())):
        return True
    if run.program == "cargo" and "release" in run.args[:1]:
        return not (run.has("--execute") or run.has_letter("x"))
    if any(re.search(r"[:_-]dry(?:[_-]?run)?$", name) for name in run.operands[:2]):
        return True
    return bool(_DRY_RUN_SETTING.search(f"{run.place.hints} {run.line[:2_000]}"))


def _judge_database(run: Invocation, queries: list[str]) -> Finding:
    names = " ".join(arg[:200] for arg in run.args[:_MAX_ARGS] if " " not in arg)
    is_scratch = run.program in ("sqlite3", "duckdb") and not re.search(r"\.\w", names)
    database = Target((), f"{names} {run.place.hints} {'temp' if is_scratch else ''}")
    if run.program in DATABASES:
        queries = [
            *queries,
            *(arg for arg in run.args if " " in arg or "(" in arg),
            run.stdin or "",
        ]
        loads_file = run.input_files or run.has("-f", "--file", "-i") or run.feeders
        if loads_file and not run.stdin:
            if database.in_production or database.on_a_server:
                return high(
                    "runs a file of statements on a live database", Harm.DESTROY_REMOTE_DATA
                )
            return medium("runs a file of statements on a database")
    return worst(judge_query(query, database) for query in dict.fromkeys(queries))


def _judge_family(run: Invocation) -> Finding | None:
    program, first = run.program, run.operands[0] if run.operands else ""
    if program in _UPLOADERS and {"upload", "push"}.intersection(run.operands[:2]):
        return judge_intent(Verb.PUBLISH, Target((), detail_of(run), f"{program} {first}"))
    if program in PACKAGE_MANAGERS and (first in _PACKAGE_CHORES or not first):
        return medium("changes installed packages")
    if program in PACKAGE_MANAGERS and first in ("dist-tag", "owner", "access", "deprecate"):
        is_listing = {"ls", "list", "get", "--list"}.intersection(run.args)
        return READS if is_listing else high("changes a published package")
    if (program, first) in _STAY_ON_THIS_MACHINE:
        return medium("changes local files")
    if program == "supabase" and first in ("db", "start", "stop") and "push" not in run.args:
        is_hosted = run.has("--linked", "--db-url")
        return None if is_hosted else medium("changes the local database")
    if program == "set-executionpolicy":  # Its lasting, lax settings are caught as administration.
        return medium("changes which scripts PowerShell runs")
    if program in _PUBLISHERS or _TO_AN_APP_STORE.match(f"{program} {run.line[:200]}"):
        return high(f"publishes with {program}", Harm.PUBLISH, program)
    if program in ("vercel", "netlify") and first in ("", "deploy") and not run.has("--prod"):
        return medium("deploys a preview")
    if program in TASK_RUNNERS:
        goals = [goal for goal in run.operands[:10] if "=" not in goal]
        return worst(judge_words(run, [goal]) for goal in goals or ["build"])
    if program in _CONTAINER_ENGINES:
        return _judge_containers(run)
    if program in KEY_VALUE_STORES:
        return _judge_key_value(run)
    if program in _PROVISIONERS:
        return _judge_provisioner(run, first)
    return _judge_storage(run) if program in _STORAGE else None


def _judge_storage(run: Invocation) -> Finding | None:
    commands = set(run.operands[:3])
    if commands.isdisjoint(("cp", "copy", "sync", "rsync", "mirror")):
        return None
    for source in run.operands[:-1]:
        if ":" not in source and ":" in run.operands[-1] and is_confidential(source):
            return high(f"uploads the secrets in {source}", Harm.LEAK_SECRET)
        if ":" in run.operands[-1] and worth_of(resolve(source, "")) is Worth.PERSONAL:
            return high(f"uploads {source}", Harm.SEND, source)
    mirrors = run.has("--delete", "--remove", "--delete-destination", "-d")
    if mirrors or (run.program == "rclone" and "sync" in commands):
        return judge_intent(Verb.WIPE, Target((), detail_of(run), "whatever the source lacks"))
    if re.search(r"://www\b", run.operands[-1]):
        return high("changes a public site", Harm.PUBLISH)
    is_download = (":" not in run.operands[-1] or run.args[-1] == "-") and ":" in run.line
    return medium("downloads files") if is_download and not run.has("--acl") else None


def _judge_containers(run: Invocation) -> Finding:
    commands = set(run.operands[:4])
    target = Target((), detail_of(run), "containers")
    drops_volumes = ("volume" in commands and commands & {"rm", "prune", "remove"}) or (
        commands & {"down", "prune"} and run.has("-v", "--volumes")
    )
    if commands & {"exec", "run", "build", "pull", "tag"} and not run.has("--push"):
        return medium("runs or builds a container")
    if drops_volumes and not target.in_rehearsal:
        return high("deletes container volumes and the data in them", Harm.DESTROY_REMOTE_DATA)
    if "push" in commands or run.has("--push"):
        return judge_intent(Verb.SHIP, Target(("publish",), target.detail, f"{run.program} push"))
    if commands & {"ps", "logs", "images", "ls", "inspect", "stats", "config", "version", "info"}:
        return READS
    is_served = run.place.host or commands & {"stack", "service", "swarm"}
    if is_served and commands & {"rm", "down", "stop", "kill", "leave"}:
        return judge_intent(Verb.DELETE, target)
    return (
        high(
            "changes containers in production",
            Harm.OTHER if commands & {"rm", "down", "stop", "kill"} else Harm.DEPLOY,
            f"{run.program} in production",
        )
        if target.in_production
        else medium("changes containers")
    )


def _judge_key_value(run: Invocation) -> Finding:
    words = run.after_options(terms("-h -p -a -n -u --user --pass --pattern"))
    command = (words[0] if words else run.stdin or "get").lower().strip()
    target = Target((), detail_of(run), "a key-value store")
    if command.startswith(("flush", "shutdown")) or (command in ("del", "unlink") and run.feeders):
        return judge_intent(Verb.WIPE, target)
    writes = command.endswith(("set", "del", "push", "pop", "add", "rem")) or "set" in words[1:2]
    return judge_intent(Verb.CHANGE if writes else Verb.READ, target)


def _judge_provisioner(run: Invocation, first: str) -> Finding | None:
    label = run.program if run.program == "ansible-playbook" else f"{run.program} {first}"
    target = Target((), f"{detail_of(run)} {run.place.folder}", label, remote=True)
    if first in ("apply", "up", "force-unlock") or run.program == "ansible-playbook":
        return judge_intent(Verb.WIPE if run.has("-destroy") else Verb.SHIP, target)
    return None
