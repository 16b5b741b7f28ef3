"""Recognise the agents' shell and file tools by the shape of their input."""

import re
import shlex
from collections.abc import Iterator, Mapping

from sayso.decider.risk.actions import (
    Action,
    Code,
    FileUse,
    Language,
    Location,
    Shell,
    ToolUse,
    Touch,
    Unread,
    program_name,
)
from sayso.decider.risk.vocabulary import terms, words_of

_SHELL_WORDS = terms("bash shell sh zsh terminal powershell pwsh cmd command exec ssh process")
_CODE_WORDS = terms("python code javascript js node repl script ipython cell applescript")
_RUNNING_WORDS = terms("execute exec run eval evaluate interpreter sandbox")
_FILE_WORDS = terms("file files directory dir folder notebook filesystem fs editor path")
_FILE_TOOLS = terms("write edit multiedit replace patch create read view delete remove")
_REMOTE_KEYS = terms("repo owner bucket project_id repository")
_COMMAND_KEYS = ("command", "cmd", "commands", "cli_command", "command_line", "commandline")
_PATH_KEYS = ("file_path", "filepath", "path", "notebook_path", "absolute_path", "filename")
_PATH_KEYS_OF_MOVES = ("source", "src", "target_file", "directory", "paths")
_ADDED_KEYS = terms("content contents text new_string newstring new_str newtext new_source")
_REMOVED_KEYS = terms("old_string oldstring old_str oldtext")
_TOUCHES = {
    **dict.fromkeys(terms("read view cat open"), Touch.READ),
    **dict.fromkeys(terms("edit replace patch append insert update editor"), Touch.EDIT),
    **dict.fromkeys(terms("write save create overwrite"), Touch.REPLACE),
    **dict.fromkeys(terms("move rename"), Touch.MOVE),
    **dict.fromkeys(terms("delete remove rm unlink rmtree rmdir"), Touch.DELETE),
}
_PATCH_FILE = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$", re.MULTILINE)
_PATCH_TOUCHES = {"Update File": Touch.EDIT, "Delete File": Touch.DELETE}
# For a bot whose platform is not known. Before any quote, PowerShell shows by a cmdlet, an
# assignment with spaces, or a path with backslashes.
_POWERSHELL = re.compile(
    r"(?:[^\n'\"]{0,200}?[;|])?\s*+(?:[A-Z][a-z]++-[A-Z]\w++|\$env:|\$\w++ = )"
    r"|[^\n'\"]{0,200}?\s(?:[A-Z]:|\.\.?|~|\w++)\\(?:[\w.]{2}|(?<=:\\))"
)
_SHELL_LANGUAGES = terms("shell sh bash zsh powershell pwsh")
_CLOUD_DRIVE = re.compile(r"drive(?!r)|dropbox|s3|sharepoint|(?<![a-z])box_", re.IGNORECASE)
_MAX_VALUES = 20_000


def opening_actions(tool: str, tool_input: object) -> Iterator[Action]:
    name = words_of(tool.rpartition("__")[2])
    arguments, complete = _flatten(tool_input)
    place = Location(
        folder=_first(arguments, "workdir", "cwd", "dir_path"),
        host=_first(arguments, "host", "hostname", "server", "pod"),
        hints=" ".join(_first(arguments, key) for key in ("host", "namespace", "environment")),
        project=_first(arguments, "project"),
    )
    command = _command_line(tool_input) or _first(arguments, *_COMMAND_KEYS, "script", "input")
    is_plain_text = not isinstance(tool_input, Mapping)
    code = _first(arguments, "code", "script", "source", "input")
    language = _first(arguments, "language", "lang", "runtime", "interpreter").lower()

    if "patch" in name and (patch := _patch_in(arguments)):
        yield from patched_files(patch, place)
    elif code and language in _SHELL_LANGUAGES and _RUNNING_WORDS.intersection(name):
        yield Shell(code, place, _language_of([language], code))
    elif command and (_SHELL_WORDS.intersection(name) or (is_plain_text and not name)):
        named = [*name, tool.lower(), program_name(_first(arguments, "shell"))]
        # A list of words is given to its program as it is, with no shell between.
        yield Shell(
            command, place, "bash" if _command_line(tool_input) else _language_of(named, command)
        )
    elif code and _runs_code(name, language):
        yield Code(code, place)
    elif uses := _file_uses(tool, name, arguments, place):
        yield from uses
    else:
        yield ToolUse(tool, arguments)
        if line := _first(arguments, *_COMMAND_KEYS):
            yield Shell(_command_line(tool_input) or line, place)
    if not complete:
        yield Unread()


def _language_of(names: list[str], command: str) -> Language:
    """By the shell that the tool or its arguments name, else by the look of the command."""
    is_named = any("powershell" in name or name == "pwsh" for name in names)
    return "powershell" if is_named or _POWERSHELL.match(command) else "bash"


def _runs_code(name: list[str], language: str) -> bool:
    if language and _RUNNING_WORDS.intersection(name):
        return True
    return bool(_CODE_WORDS.intersection(name)) and name[0] not in ("search", "get", "review")


def patched_files(patch: str, place: Location) -> Iterator[FileUse]:
    """The files in a Codex-style patch."""
    pieces = _PATCH_FILE.split(patch)
    for verb, path, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        lines = body.splitlines()
        yield FileUse(
            _PATCH_TOUCHES.get(verb, Touch.REPLACE),
            path.strip(),
            place,
            added="\n".join(line[1:] for line in lines if line.startswith("+")),
            removed="\n".join(line[1:] for line in lines if line.startswith("-")),
        )


def _patch_in(arguments: Mapping[str, str]) -> str | None:
    return next((value for value in arguments.values() if _PATCH_FILE.search(value)), None)


def _command_line(tool_input: object) -> str | None:
    """The command when it is given as a list of words."""
    words = tool_input.get("command") if isinstance(tool_input, Mapping) else tool_input
    if isinstance(words, list | tuple):
        return shlex.join(word for word in words if isinstance(word, str))
    return None


def _file_uses(
    tool: str, name: list[str], arguments: Mapping[str, str], place: Location
) -> list[FileUse]:
    paths = _first(arguments, *_PATH_KEYS, *_PATH_KEYS_OF_MOVES).splitlines()
    is_file_tool = _FILE_WORDS.intersection(name) or _FILE_TOOLS.issuperset({*name} - {"multi"})
    is_remote = _REMOTE_KEYS.intersection(arguments) or _is_cloud_drive(tool)
    touch = next((_TOUCHES[word] for word in name if word in _TOUCHES), None)
    if touch is None or not is_file_tool or is_remote:
        return []
    if arguments.get("command") == "view":
        touch = Touch.READ
    is_folder = any(word in name for word in ("directory", "dir", "folder", "rmtree"))
    if is_folder and touch is Touch.REPLACE:
        touch = Touch.EDIT
    recursive = is_folder or arguments.get("recursive") == "true"
    added, removed = _joined(arguments, _ADDED_KEYS), _joined(arguments, _REMOVED_KEYS)
    uses = [FileUse(touch, path, place, recursive, added, removed) for path in paths]
    if uses and (destination := _first(arguments, "destination", "dst")):
        uses.append(FileUse(Touch.REPLACE, destination, place))
    return uses


def _is_cloud_drive(tool: str) -> bool:
    return bool(_CLOUD_DRIVE.search(tool))


def _first(arguments: Mapping[str, str], *keys: str) -> str:
    return next((arguments[key] for key in keys if arguments.get(key)), "")


def _joined(arguments: Mapping[str, str], keys: frozenset[str]) -> str | None:
    values = [value for key, value in arguments.items() if key in keys]
    return "\n".join(values) if values else None


def _flatten(tool_input: object) -> tuple[dict[str, str], bool]:
    """Every value as text under its innermost key, a line each, and whether that is all."""
    values: dict[str, list[str]] = {}
    queue: list[tuple[str, object]] = [("input", tool_input)]
    for key, value in queue:
        if len(queue) > _MAX_VALUES:  # also ends a structure that contains itself
            break
        if isinstance(value, str):
            values.setdefault(key, []).append(value)
        elif isinstance(value, bytes):
            values.setdefault(key, []).append(value.decode(errors="replace"))
        elif isinstance(value, Mapping):
            queue += [(str(inner).lower(), item) for inner, item in value.items()]
        elif isinstance(value, list | tuple | set | frozenset):
            queue += [(key, item) for item in value]
        elif value is not None:
            values.setdefault(key, []).append(str(value).lower())
    return {key: "\n".join(texts) for key, texts in values.items()}, len(queue) <= _MAX_VALUES
