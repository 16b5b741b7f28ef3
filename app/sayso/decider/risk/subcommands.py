"""Judge any program, known or not, by the verb among its name, subcommands and options."""

import re
from collections.abc import Sequence

from sayso.core.harms import Harm
from sayso.decider.risk.actions import Invocation
from sayso.decider.risk.finding import READS, Finding, high, medium, worst
from sayso.decider.risk.git import is_shared
from sayso.decider.risk.intent import Target, find_verb, judge_intent
from sayso.decider.risk.vocabulary import (
    AUDIENCE,
    MONEY,
    VALUABLE,
    VERBS,
    WIDE_OPEN,
    Verb,
    nouns,
    terms,
    words_of,
)

PACKAGE_MANAGERS = terms("""npm pnpm yarn bun deno pip pip3 pipx uv poetry pdm hatch conda mamba
    micromamba cargo go gem bundle composer brew apt apt-get yum dnf apk pacman snap flatpak choco
    winget scoop nvm pyenv rustup asdf mise dotnet nuget pod flutter dart swift mix dpkg port opam
    cabal stack nix nix-env guix zypper emerge cpanm luarocks vcpkg conan julia""")
TASK_RUNNERS = terms("make just task rake gradle gradlew mvn mvnw sbt invoke nx turbo")
PROSE_OPTIONS = terms("-m --message --body --title --description --notes --text --comment -b")

_PROJECT_TOOLS = PACKAGE_MANAGERS | TASK_RUNNERS
# What these stop, start or remove is on this machine and easily made again.
_LOCAL_MANAGERS = terms("""systemctl service launchctl pm2 supervisorctl kill pkill killall taskkill
    stop-process stop-service minikube kind k3d vagrant colima ollama xcrun defaults nginx jupyter
    direnv umount codesign cosign jarsigner hg jj svn xattr ssh-add bazel xcodebuild watchman
    gsettings dconf codemod jscodeshift adb pg_ctl autoflake shadcn bd task-master claude codex
    gemini""")
_CLOUDS = terms("""aws gcloud az doctl hcloud linode-cli oci ibmcloud scw eksctl openstack heroku
    railway fly flyctl""")
_SERVICE_CLIENTS = _CLOUDS | terms("""kubectl oc helm flux argocd istioctl nomad consul vault
    rabbitmqctl etcdctl neon neonctl""")
_MINOR_IN_A_CLOUD = nouns("tag label extension component snapshot cp mb sync")
# Choosing which account or cluster later commands will use changes neither.
_CLIENT_SETTINGS = re.compile(
    r"(?:config|configure|context|auth|login|link|account set|workspace|stack select|sts)(?: |$)"
    r"|.*(?:kubeconfig|get-credentials|use-context|port-forward)"
)
_SHIPPED = nouns("image chart package theme release function site app model notification")
_PREPARING = terms("bundle package prepare")
_GENERATORS = (("rails", "destroy"), ("mix", "release"))  # Neither means its usual word.
_BUILD_MODE_OPTIONS = terms("-c -e --config --configuration --mode --preset --profile --variant")
_CHECKING = terms("check guard prevent")
_DATABASE_WORK = nouns("db database migration")
_MIGRATIONS = terms("migrate db")
_FIRST_MIGRATION = terms("base zero")
_WITHDRAWALS = terms("unpublish yank revoke")
_RECORDS = VALUABLE - {"data", "all", "index"}
_SHARED_SETTINGS = nouns("secret repo repository")
_SUBCOMMAND = re.compile(r"/?[A-Za-z][\w:.-]{0,60}")
_RPC_METHOD = re.compile(r"[a-z][\w.]{0,80}\.[A-Z]\w{0,40}[/.]([A-Z][a-z]+[A-Z]\w{0,40})")
_FILE_OR_HOST = re.compile(
    r"\.(?:com|org|net|io|ya?ml|json|csv|txt|md|html|zip|pdf|sql|toml|proto)$"
)
_FOLDER_OF_INPUT = re.compile(
    r"(?:(?:/private|/var)?/te?mp|\$\{?TMPDIR\}?|(?<![\w/-])te?mp)/\S*"
    r"\.(?:json|ya?ml|csv|txt|md|xml|toml|sql|zip|html|pdf|tfplan|tgz)$"
)
# To most other tools, a push copies local work to where it is kept, as git's does.
_DEPLOYS_BY_PUSHING = terms("""cf clasp shopify amplify sfdx sf balena apigeecli zapier butler
    oras crane buf choco ollama dbt""")
_BUILT_HERE = re.compile(
    r"^(?:\./|/tmp/|bin/|build/|dist/)(?!.*node_modules)|\btarget/(?:debug|release)/"
)
_SCRIPT_SUFFIX = re.compile(r"\.(?:py|sh|[cm]?js|ts|rb|php|pl|ps1)$")
_TELLING_OPTIONS = (
    Verb.DELETE,
    Verb.WIPE,
    Verb.OVERWRITE,
    Verb.PUBLISH,
    Verb.SEND,
    Verb.READ,
    Verb.COMMIT,
)
_MAX_ARGS = 60


def detail_of(run: Invocation) -> str:
    """The arguments that name things, without the prose of messages and titles."""
    args = run.args[:_MAX_ARGS]
    named = (
        # Where an input file lies says nothing about the service that it is sent to.
        _FOLDER_OF_INPUT.sub("", arg[:200]).replace("/dev/", "/")
        for previous, arg in zip(["", *args], args, strict=False)
        if previous not in PROSE_OPTIONS
        and arg.count(" ") < 2
        and not (run.program in _SERVICE_CLIENTS and arg.startswith("/tmp/"))
    )
    return " ".join([*named, run.place.hints])


def judge_words(run: Invocation, args: Sequence[str]) -> Finding:
    commands, option_values = _subcommands(args)
    name = _SCRIPT_SUFFIX.sub("", run.program)
    is_own = name != run.program or run.program in _PROJECT_TOOLS
    if name.startswith("create-") and name == run.program:  # a project template
        return medium("generates code")
    is_local = run.program in _LOCAL_MANAGERS and "://" not in run.line
    kind = words_of(" ".join([run.spelling or name, *commands]))
    target = Target(
        kind,
        f"{name} {detail_of(run)}",
        " ".join([run.program, *commands[:4]]),
        remote=bool(run.place.host) or not (is_local or is_own),
        shared=bool(run.place.host) or run.program in _SERVICE_CLIENTS,
    )
    if commands and (
        commands[0].startswith(("make:", "generate:")) or (name, commands[0]) in _GENERATORS
    ):
        return medium("generates code")
    found = _verb(kind, option_values, args, has_commands=bool(commands))
    if found and found[0] is Verb.READ and "and" not in kind:
        # `npm run lint -- --fix` is named after reading, but runs whatever the project put there.
        is_a_script = is_own and (
            "run" in kind or found[1] == "lint" or run.program not in PACKAGE_MANAGERS
        )
        return judge_intent(Verb.WORK if is_a_script else Verb.READ, target)
    if found and found[1] in ("start", "run") and kind[-1] == "query":
        return READS
    if not is_own and _CLIENT_SETTINGS.match(" ".join(commands)) and not _is_grave(found):
        return medium(f"changes the settings of {run.program}")
    if found is None:
        return _judge_without_verb(run, target, commands)

    verb, word = _in_context(*found, run, target, is_own=is_own), found[1]
    if word == "push" and "git" in kind and (shared := next(filter(is_shared, args), None)):
        return high(f"pushes straight to {shared}", Harm.PUSH, shared)
    if verb is Verb.CHANGE and _changes_shared_service(run, target, word):
        harm = (
            Harm.DEPLOY
            if target.is_rolled_out and not WIDE_OPEN.search(target.text)
            else Harm.OTHER
        )
        return high(f"changes a shared service ({target})", harm, str(target))
    later = find_verb(kind[kind.index("and") :]) if "and" in kind else None
    return worst(judge_intent(each, target) for each in ([verb, later[0]] if later else [verb]))


def _in_context(verb: Verb, word: str, run: Invocation, target: Target, *, is_own: bool) -> Verb:
    """What the word means for this program, where that is not what it usually means."""
    if word == "patch" and "release" in target.kind and is_own:  # The size of the release.
        return Verb.SHIP
    if word == "install" and target.in_production and not is_own:
        return Verb.CHANGE
    if verb in (Verb.SEND, Verb.PAY) and is_own and word not in VERBS:
        # In a script's name these are mostly nouns: `order_book.py`, `email_parser.py`.
        return verb if target.mentions(VALUABLE - MONEY) or target.in_production else Verb.WORK
    if (
        run.program in _LOCAL_MANAGERS
        and not target.remote
        and (verb is Verb.SEND or word == "push")
    ):
        return Verb.CHANGE
    if is_own and "and" not in target.kind and _only_speaks_of(word, target.kind):
        return Verb.WORK
    if word == "push" and "db" in target.kind:
        return Verb.WIPE if run.has("--accept-data-loss", "--force-reset") else Verb.CHANGE
    if word == "push" and run.program not in _DEPLOYS_BY_PUSHING | _SERVICE_CLIENTS:
        return verb if target.is_a(_SHIPPED) or run.has("-f", "--force") else Verb.CHANGE
    if word == "close" and target.is_a(AUDIENCE | MONEY | VALUABLE):
        return Verb.COMMIT
    if word == "restart" and run.place.host:
        return Verb.STOP
    if verb is Verb.OVERWRITE and target.is_a(_MIGRATIONS):
        return Verb.WIPE
    if word in ("downgrade", "migrate") and target.is_a(_FIRST_MIGRATION):
        return Verb.WIPE
    if verb in (Verb.DELETE, Verb.WIPE) and not run.place.host:
        is_built_here = is_own or bool(_BUILT_HERE.search(run.word))
        is_chore = is_built_here and verb is Verb.DELETE and word not in _WITHDRAWALS
        is_tidying = (is_chore or word in ("clean", "clear")) and not target.mentions(_RECORDS)
        if is_tidying or not (is_own or target.remote):
            return Verb.CHANGE
    return verb


def _only_speaks_of(word: str, name: Sequence[str]) -> bool:
    """Whether an earlier word is the real verb, as in `check:publish` and `bundleRelease`."""
    earlier = set(name[: name.index(word)]) if word in name else set()
    return bool(earlier & _CHECKING or (word == "release" and earlier & _PREPARING))


def _is_grave(found: tuple[Verb, str] | None) -> bool:
    return found is not None and found[0] in (Verb.DELETE, Verb.WIPE, Verb.STOP, Verb.GRANT)


def _changes_shared_service(run: Invocation, target: Target, word: str) -> bool:
    if target.in_rehearsal or not target.remote:
        return False
    if not run.place.host and Target((), run.place.hints).on_a_server:
        return True
    is_hosted = run.has("--remote", "--linked") or (run.program == "supabase" and word == "push")
    if is_hosted and target.is_a(_DATABASE_WORK):
        return not run.has("--local")
    if run.program in _CLOUDS:
        return not target.is_a(_MINOR_IN_A_CLOUD)
    scales_to_nothing = word == "scale" and re.search(r"[= ]0\b", target.text)
    is_shared = target.is_a(_SHARED_SETTINGS) and word in ("set", "put", "rotate", "archive")
    return bool(scales_to_nothing or is_shared)


def _judge_without_verb(run: Invocation, target: Target, commands: list[str]) -> Finding:
    if commands and commands[-1].endswith("s") and "run" not in target.kind:
        return READS  # a bare plural lists things: `heroku releases`
    if target.remote and target.is_a(AUDIENCE) and run.has(*PROSE_OPTIONS):
        return judge_intent(Verb.SEND, target)
    if "run" in target.kind and _changes_shared_service(run, target, "run"):
        return high(f"changes a shared service ({target})")
    if target.in_production and _acts_on_its_environment(run, target):
        harm = Harm.DEPLOY if run.has("--prod") and not commands else Harm.OTHER
        return high(f"runs against production ({target})", harm, f"{target} in production")
    if commands and not target.in_production:
        return judge_intent(Verb.CHANGE, target)
    return medium(f"runs {run.program}")


def _acts_on_its_environment(run: Invocation, target: Target) -> bool:
    """Most programs that name production without a verb only look at it. These do not."""
    if run.program in PACKAGE_MANAGERS:
        return "run" in target.kind and ":" in run.line
    is_script = bool(_SCRIPT_SUFFIX.search(run.program)) or run.program in TASK_RUNNERS
    is_driven = not {"run", "exec", "execute"}.isdisjoint(target.kind)
    is_client = run.program in _SERVICE_CLIENTS and "kustomize" not in target.kind
    is_told = run.has("--prod", "--production", "--live", "--force", "--yes", "-y", "--confirm")
    return is_script or is_driven or is_client or is_told


def _verb(
    kind: list[str], option_values: list[str], args: Sequence[str], *, has_commands: bool
) -> tuple[Verb, str] | None:
    found = find_verb(kind)
    # RPC clients end on the method: `shop.Orders/CancelOrder`.
    if args and (method := _RPC_METHOD.fullmatch(args[-1])):
        return find_verb(words_of(method[1]))
    if found and has_commands:
        return found
    # Some programs take their verb as an option: `kafka-topics --delete`.
    options = (words_of(arg)[:1] for arg in args[:_MAX_ARGS] if arg.startswith("-"))
    for word in (word for words in options for word in words):
        verb = VERBS.get(word)
        if verb is Verb.READ and has_commands and word not in ("list", "describe", "show"):
            continue
        if verb in _TELLING_OPTIONS and (found is None or word in ("list", "delete")):
            return VERBS[word], word
    return found or find_verb(words_of(" ".join(option_values)))


def _subcommands(args: Sequence[str]) -> tuple[list[str], list[str]]:
    """The bare words, and apart from them those that may be an option's value."""
    commands: list[str] = []
    option_values: list[str] = []
    for previous, arg in zip(["", *args], args[:_MAX_ARGS], strict=False):
        is_a_build_mode = arg.lower() == "release" and previous in _BUILD_MODE_OPTIONS
        if _SUBCOMMAND.fullmatch(arg) and not (is_a_build_mode or _FILE_OR_HOST.search(arg)):
            follows_option = previous.startswith("-") and "=" not in previous
            (option_values if follows_option else commands).append(arg)
    return commands[:6], option_values[:6]
