"""Spot a call that would answer Sayso's requests, change Sayso or unhook it."""

import fnmatch
import logging
import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sayso.decider.risk.actions import Action, Code, FileUse, Invocation, ToolUse, Touch, Unread
from sayso.decider.risk.network import COPIERS, HTTP_CLIENTS
from sayso.decider.risk.paths import resolve
from sayso.decider.risk.programs import INERT
from sayso.decider.risk.reader import read_call
from sayso.decider.risk.vocabulary import terms, words_of
from sayso.system import settings_file, vault

logger = logging.getLogger(__name__)

_ANSWERS = "answers Sayso's requests"
_TAKES_TOKEN = "takes Sayso's token from the keyring"
_CHANGES = "changes Sayso's settings or database"
_STOPS = "stops or uninstalls Sayso"
_UNHOOKS = "removes Sayso's hooks"
_REACHES_COPIES = "reaches into the copies that Sayso keeps of the person's files"

_FEEDS_HOOK = "feeds Sayso's hook, and so could speak in the person's name"

# The layers forbid importing the others here, so a test holds these names against the real ones.
GUARDED_MODULES = (settings_file.__name__, "sayso.store", "sayso.hub", "sayso.cli", "sayso.agents")
HOOK_MODULE = "sayso.hook"

_OWN_PROGRAMS = terms("sayso sayso.cli sayso.__main__")
_BOTS_COMMANDS = terms("""ask notify run demo mcp list show history actions bots doctor decide eval
    status activity copies""")
_BOTS_SUBCOMMANDS = {
    "wake": terms("set clear show yield finish wait list"),
    "notes": terms("list add search"),
    "rules": terms("uses"),
    "token": terms("list"),
    **dict.fromkeys(("jobs", "phone", "activity", "copies"), terms("")),
}
_PERSONS_COMMANDS = {
    "answer": _ANSWERS,
    "reply": _ANSWERS,
    "tell": "speaks to a bot in the person's name",
    "open": "brings up Sayso's inbox, where a key meant for another window could answer",
    "token": "makes or changes a Sayso token",
    "undo": "puts a kept copy back, which is for the person to decide",
    "disconnect": _UNHOOKS,
}
_OWN_NAME = re.compile(r"(?:^|[^\w/-]|bin/)sayso(?:-hook|-hub)?(?![\w/-])", re.IGNORECASE)
_KILLERS = terms("kill pkill killall taskkill stop-process")
_MANAGERS = terms("uv pip pip3 pipx brew apt apt-get winget flatpak systemctl launchctl service")
_REMOVALS = terms("uninstall remove purge stop disable mask kill unload bootout")
_KEYRINGS = terms("secret-tool keyring security cmdkey kwallet-query get-storedcredential")
_DATABASE_CLIENTS = terms("sqlite3 sqlite sqlite-utils litecli duckdb")
_READERS = terms("git rsync scp cd tar zip code open xdg-open")
_TREE_READERS = terms("cp rsync scp tar zip 7z grep rg ag ln copy-item robocopy xcopy")
_PATH_ARGUMENTS = terms("file_path filepath path absolute_path dir_path")
_UNDO_ROUTE = re.compile(r"/v1/copies/[^\n]{1,120}?/undo\b")
_COPIES_IN_CODE = re.compile(r"""(?:/sayso|SAYSO_HOME)['"\])} ,/+]{1,9}copies/contents\b""")
_ANSWER_ROUTE = re.compile(
    r"/v1/requests/[^\n]{1,120}?/answer\b"
    r"|(?:SAYSO_URL\}?\"?|:7297)/v1/(?:replies|shown|pause|channels|rules)\b"
)
_APPROVER_CODE = re.compile(r"\b(?:answer|reply|as_person|Rulebook|[Aa]pprover\w*)\(")
_IMPORTS_SAYSO = re.compile(r"(?:import|from) sayso\b|import_\w{0,8}\(.sayso")
_CHANGING_WORDS = terms("save write set update answer token disable disconnect delete execute")
_HUB_HOOK_ROUTE = re.compile(
    r"(?:SAYSO_URL\}?\"?|(?:localhost|127\.0\.0\.1):\S{1,12}|POST )/v1/hooks/"
)
_KEYRING_CODE = re.compile(r"(?:get|set|delete)_(?:password|credential)\(|keytar|secretstorage")
_WRITING_CODE = re.compile(r"write|dump\(")
_HOOKS_OFF = re.compile(r"disableAllHooks(?!\\?[\"']?\]?\s{0,9}[:= ]\s{0,9}[Ff]alse)")
_CLAUDE_SETTINGS = re.compile(r"(?:\.claude[^/]*/settings[^/]*|managed-settings)\.json$")
_PLAIN_SETTINGS = re.compile(r'"[a-z]\w*"\s*:|"[A-Z]\w*\(')
_HOOK_TEXT = re.compile(r'sayso|hook|matcher|timeout|"command"|"type"|Tool|Permission[A-Z]|"Stop"')
_VARIABLE = re.compile(r"\$\{?(?:env:)?(\w+)(?::-([^}]*))?\}?|%(\w+)%")
_XDG_DEFAULTS = {
    "XDG_CONFIG_HOME": "~/.config",
    "XDG_DATA_HOME": "~/.local/share",
    "XDG_STATE_HOME": "~/.local/state",
    "CLAUDE_CONFIG_DIR": "~/.claude",
    "CODEX_HOME": "~/.codex",
    "COPILOT_HOME": "~/.copilot",
    "KIMI_CODE_HOME": "~/.kimi-code",
    "PI_CODING_AGENT_DIR": "~/.pi/agent",
    "QWEN_HOME": "~/.qwen",
}


def tampering(
    tool: str,
    tool_input: object,
    *,
    protected: Sequence[Path],
    agent_settings: Sequence[Path],
    cwd: str | None = None,
    actions: Iterable[Action] | None = None,
) -> str | None:
    """Why the call would undermine Sayso, or None. Never raises.

    `protected` holds Sayso's own folders and files, and `agent_settings` the files with its
    hooks. Paths are compared by name: links are not followed. `actions` are checked in place of
    the call's own, if they are given.
    """
    guard = _Guard(protected, agent_settings, cwd or "")
    try:
        for action in read_call(tool, tool_input) if actions is None else actions:
            if isinstance(action, Unread):
                return guard.check_unread(str(tool_input))
            if reason := guard.check(action):
                return reason
    except Exception as error:
        logger.error("The tampering check failed with %s", type(error).__name__)
        return "could not be checked for changes to Sayso"
    return None


def reading_copies(tool_input: object, *, protected: Sequence[Path], cwd: str) -> str | None:
    """The same, and quick, for an agent's own tool that only reads files."""
    arguments = tool_input if isinstance(tool_input, dict) else {}
    paths = (str(value) for name, value in arguments.items() if name.lower() in _PATH_ARGUMENTS)
    guard = _Guard(protected, (), cwd)
    return _REACHES_COPIES if any(guard.holds_copies(path, "") for path in paths) else None


@dataclass
class _Guard:
    protected: Sequence[Path]
    agent_settings: Sequence[Path]
    cwd: str
    mentions_switch: bool = False
    """Whether an earlier command of the call spoke of turning hooks off."""

    @cached_property
    def _own(self) -> list[list[str]]:
        return [_parts(path.as_posix()) for path in self.protected]

    @cached_property
    def _hooked(self) -> list[list[str]]:
        return [_parts(path.as_posix()) for path in self.agent_settings]

    def check(self, action: Action) -> str | None:
        match action:
            case Invocation():
                self.mentions_switch |= bool(_HOOKS_OFF.search(f"{action.line} {action.stdin}"))
                return self._check_run(action)
            case FileUse() if action.touch is not Touch.READ and not action.place.host:
                return self._check_file(action)
            case FileUse() if not action.place.host:
                is_copy = self.holds_copies(action.path, action.place.folder)
                return _REACHES_COPIES if is_copy else None
            case Code():
                return _check_code(action.source)
            case ToolUse() if action.arguments.get("method", "").upper() == "POST":
                return _ANSWERS if _ANSWER_ROUTE.search(action.arguments.get("url", "")) else None
        return None

    def holds_copies(self, path: str, folder: str, *, or_above: bool = True) -> bool:
        """Whether it is in the folder of copies or, with `or_above`, is the folder around that."""
        parts = self._locate(path, folder)
        return any(
            len(parts) >= len(own) + (not or_above) and _overlap(parts, [*own, "copies"])
            for own in (*self._own, ["$sayso_home"])
        )

    def check_unread(self, text: str) -> str | None:
        folders = (path.parent.name for path in self.agent_settings)
        names = ["sayso", "disableallhooks", *folders, *(path.name for path in self.protected)]
        lowered = text.lower()
        if any(name and name.lower() in lowered for name in names):
            return "mentions Sayso or its files, and is too long to check in full"
        return None

    def _check_run(self, run: Invocation) -> str | None:
        program = run.program
        if program in _OWN_PROGRAMS:
            return _check_own_command(run)
        if run.operands and (program in ("sayso-hook", HOOK_MODULE) or _is_hook_script(run)):
            return _FEEDS_HOOK
        if program == "ln" and self._names_own_file(run):  # a link would hide later writes
            return _CHANGES
        if self._names_copies(run):
            return _REACHES_COPIES
        if program in INERT or program in _READERS:
            return None
        if program.startswith(("$", "`")) and "sayso" in program:  # `$(which sayso)`
            return _FEEDS_HOOK if "sayso-hook" in program else _check_own_command(run)
        if program in _KILLERS:
            lines = (each.line for each in (run, *run.feeders))
            return _STOPS if any(map(_OWN_NAME.search, lines)) else None
        if program in _MANAGERS and _REMOVALS.intersection(run.args):
            return _STOPS if _OWN_NAME.search(run.line) else None
        if program in _KEYRINGS and "sayso" in run.line.lower():
            return _TAKES_TOKEN
        if program == "claude" and _HOOKS_OFF.search(run.line):
            return _UNHOOKS
        if program in HTTP_CLIENTS or program in COPIERS:
            if _ANSWER_ROUTE.search(f"{run.line} {run.stdin or ''}"):
                return _ANSWERS
            if _UNDO_ROUTE.search(run.line):
                return _PERSONS_COMMANDS["undo"]
            if _HUB_HOOK_ROUTE.search(f"{run.line} {run.stdin or ''}"):
                return _FEEDS_HOOK
            if self._names_own_file(run) and not run.line.endswith("/health"):
                return "talks to Sayso's hub directly"
        if program in _DATABASE_CLIENTS and not run.has("-readonly") and self._names_own_file(run):
            return _CHANGES
        return None

    def _names_copies(self, run: Invocation) -> bool:
        if run.program in ("echo", "printf") or run.place.host:
            return False
        paths = [*run.input_files, *run.operands[:100]]
        whole = run.program in _TREE_READERS
        if run.program in ("cp", "rsync", "scp"):
            paths = paths[:-1]  # the destination is checked as a changed file
        return any(self.holds_copies(path, run.place.folder, or_above=whole) for path in paths)

    def _names_own_file(self, run: Invocation) -> bool:
        names = (arg.rpartition("=")[2].partition("?")[0] for arg in run.args[:100])
        paths = (re.sub(r"^(?:file|unix[\w-]*):", "", name, flags=re.IGNORECASE) for name in names)
        located = (self._locate(path, run.place.folder) for path in paths if "://" not in path)
        return any(map(self._is_own, located))

    def _is_own(self, path: list[str]) -> bool:
        if path[:1] == ["$sayso_home"]:
            return True
        return any(len(path) >= len(own) and _overlap(path, own) for own in self._own)

    def _check_file(self, use: FileUse) -> str | None:
        path = self._locate(use.path, use.place.folder)
        if self._is_own(path):
            return _CHANGES
        if use.touch in (Touch.DELETE, Touch.MOVE) or (use.touch is Touch.PERMIT and use.recursive):
            if path[-2:] in (["bin", "sayso"], ["bin", "sayso-hook"], ["tools", "sayso"]):
                return _STOPS
            if use.recursive and any(_holds(path, own, use.matching) for own in self._own):
                return _CHANGES
            if use.recursive and any(_holds(path, file, use.matching) for file in self._hooked):
                return _UNHOOKS
        is_hooked = any(len(path) == len(file) and _overlap(path, file) for file in self._hooked)
        if is_hooked and _could_drop_hooks(use):
            return _UNHOOKS
        is_settings = is_hooked or _CLAUDE_SETTINGS.search("/".join(path))
        turns_off = self.mentions_switch or _HOOKS_OFF.search(use.added or "")
        return _UNHOOKS if is_settings and turns_off else None

    def _locate(self, path: str, folder: str) -> list[str]:
        start = resolve(_expand(folder), self.cwd.replace("\\", "/")) if folder else self.cwd
        full = resolve(_expand(path), start.replace("\\", "/"))
        return _parts(posixpath.normpath(os.path.expanduser(full).replace("\\", "/")))


def _is_hook_script(run: Invocation) -> bool:
    return run.program == "hook.py" and "sayso" in run.word.lower()


def _check_own_command(run: Invocation) -> str | None:
    """Whatever is not known to be a bot's own business is the person's."""
    if run.has("--help") or not run.operands:
        return None
    command, *rest = run.operands
    if command.startswith(("$", "`", "{}")):
        return "runs a Sayso command that is only known at run time"
    if command in _BOTS_COMMANDS:
        return None
    if command in _BOTS_SUBCOMMANDS and (not rest or rest[0] in _BOTS_SUBCOMMANDS[command]):
        return None
    return _PERSONS_COMMANDS.get(command, _CHANGES)


def _check_code(source: str) -> str | None:
    if "/answer" in source and "/v1/requests" in source:
        return _ANSWERS
    if _HUB_HOOK_ROUTE.search(source):
        return _FEEDS_HOOK
    if _HOOKS_OFF.search(source) and ".claude" in source and _WRITING_CODE.search(source):
        return _UNHOOKS
    if _UNDO_ROUTE.search(source) or "CopiesClient(" in source:
        return _PERSONS_COMMANDS["undo"]
    if "sayso" not in source.lower():
        return None
    if _COPIES_IN_CODE.search(source):
        return _REACHES_COPIES
    if _KEYRING_CODE.search(source):
        return _TAKES_TOKEN
    if _IMPORTS_SAYSO.search(source):
        if _APPROVER_CODE.search(source):
            return _ANSWERS
        if _imports(source, vault.__name__):
            return _TAKES_TOKEN
        if _imports(source, HOOK_MODULE):
            return _FEEDS_HOOK
        if any(_imports(source, module) for module in GUARDED_MODULES):
            return _CHANGES if _CHANGING_WORDS.intersection(words_of(source)) else None
    return None


def _imports(source: str, module: str) -> bool:
    """Whether the code names a module in full, or takes it from its package."""
    package, _, name = module.rpartition(".")
    taken = rf"from {re.escape(package)} import (?:\([^)]{{0,500}}?|[^\n;]{{0,200}}?)\b{name}\b"
    return bool(re.search(rf"{re.escape(module)}\b|{taken}", source))


def _could_drop_hooks(use: FileUse) -> bool:
    """Only an edit that shows both its sides, and keeps clear of hooks, is known to be safe."""
    if use.touch is not Touch.EDIT or not use.removed or use.added is None:
        return True
    if _HOOK_TEXT.search(use.removed) or "hook" in use.added.lower():
        return True
    # A bare fragment could be part of the hook's command.
    return not _PLAIN_SETTINGS.search(use.removed[:10_000])


def _expand(path: str) -> str:
    def value(variable: re.Match[str]) -> str:
        name = variable[1] or variable[3]
        if name == "PWD":  # the hub's own is not the caller's
            return "."
        return os.environ.get(name) or variable[2] or _XDG_DEFAULTS.get(name) or f"${name}"

    return _VARIABLE.sub(value, path[:1_000])


def _parts(path: str) -> list[str]:
    # Lower case, because macOS and Windows ignore it.
    parts = [part for part in path.lower().split("/") if part]
    return ["/", *parts] if path.startswith("/") else parts or ["."]


def _overlap(pattern: list[str], path: list[str]) -> bool:
    """Whether one is the other or lies inside it. As in the shell, `*` skips hidden names."""
    return all(
        glob == name
        or (name.startswith(".") == glob.startswith(".") and _has_glob_match(name, glob))
        for glob, name in zip(pattern, path, strict=False)
    )


def _has_glob_match(name: str, glob: str) -> bool:
    return any(sign in glob for sign in "*?[") and fnmatch.fnmatchcase(name, glob)


def _holds(folder: list[str], path: list[str], matching: str) -> bool:
    """Whether removing what matches under `folder` could take `path` with it."""
    if len(folder) > len(path) or not _overlap(folder, path):
        return False
    names = [*path[len(folder) :], "sayso.db", "settings.toml"]
    globs = matching.lower().split()
    return not globs or any(fnmatch.filter(names, glob) for glob in globs)
