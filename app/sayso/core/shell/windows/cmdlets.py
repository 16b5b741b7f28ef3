"""One spelling for each cmdlet that touches files, whatever alias or abbreviation was written.

`ri -r -fo -Path a,b` becomes `Remove-Item a b -Recurse -Force`: the paths, then the destination,
then the switches and each other parameter as `-Name=value`.
"""

import re
from dataclasses import dataclass

from sayso.core.shell.commands import Command

Argument = list[str]  # An array has several values.

_COMMON_VALUES = "ErrorAction WarningAction ErrorVariable OutVariable Credential"
_SWITCHES = "Recurse Force WhatIf Confirm Verbose Append NoClobber NoNewline PassThru"
_FILTERS = "Filter Include Exclude"
_SHORT_NAMES = {"ea": "ErrorAction", "wa": "WarningAction", "wi": "WhatIf", "args": "ArgumentList"}
_PATH_NAMES = ("LiteralPath", "LP", "PSPath", "FilePath")
_CMD_SWITCHES = re.compile(r"(?:/[a-zA-Z])+")
_PARAMETER = re.compile(r"-([A-Za-z]+)(?::(.*))?", re.DOTALL)


@dataclass(frozen=True)
class _Cmdlet:
    name: str
    aliases: str
    positional: str = "Path"  # Its parameters that need no name, in order.
    valued: str = _FILTERS
    switches: str = ""

    def full_name(self, written: str) -> tuple[str, bool] | None:
        """The parameter that begins so, and whether it takes a value."""
        switches = f"{_SWITCHES} {self.switches}".split()
        valued = [*f"{self.positional} {self.valued} {_COMMON_VALUES}".split(), *_PATH_NAMES]
        start = _SHORT_NAMES.get(written.lower(), written).lower()
        names = [
            name for name in (*valued[:1], *switches, *valued) if name.lower().startswith(start)
        ]
        name = next((each for each in names if each.lower() == start), names[0] if names else None)
        if name is None:
            return None
        return "Path" if name in _PATH_NAMES else name, name not in switches


_CMDLETS = (
    _Cmdlet("Remove-Item", "ri rm del erase rd rmdir"),
    _Cmdlet("Copy-Item", "cpi cp copy", "Path Destination"),
    _Cmdlet("Move-Item", "mi mv move", "Path Destination"),
    _Cmdlet("Rename-Item", "rni ren", "Path NewName"),
    _Cmdlet("New-Item", "ni", "Path", "Name ItemType Type Value Target"),
    _Cmdlet("Get-Item", "gi"),
    _Cmdlet("Get-ChildItem", "gci ls dir", "Path Filter", f"{_FILTERS} Depth", "File Directory"),
    _Cmdlet(
        "Get-Content", "gc cat type", "Path", "Encoding TotalCount Tail Head First Last", "Raw"
    ),
    _Cmdlet("Set-Content", "", "Path Value", "Encoding"),
    _Cmdlet("Add-Content", "ac", "Path Value", "Encoding"),
    _Cmdlet("Clear-Content", "clc"),
    _Cmdlet("Out-File", "", "Path Encoding", "InputObject Width"),
    _Cmdlet("Tee-Object", "tee", "Path", "Variable Encoding"),
    _Cmdlet("Set-Location", "sl cd chdir push-location pushd", "Path", "StackName"),
    _Cmdlet(
        "Start-Process",
        "saps start",
        "Path ArgumentList",
        "WorkingDirectory Verb WindowStyle RedirectStandardOutput RedirectStandardError",
        "Wait NoNewWindow",
    ),
)
_BY_NAME = {name: each for each in _CMDLETS for name in (each.name.lower(), *each.aliases.split())}
_OTHER_ALIASES = {
    **dict.fromkeys(("%", "foreach", "foreach-object"), "ForEach-Object"),
    **dict.fromkeys(("?", "where", "where-object"), "Where-Object"),
    **dict.fromkeys(("write", "write-output"), "echo"),
    "pop-location": "popd",
    "icm": "Invoke-Command",
    "select": "Select-Object",
    "sls": "Select-String",
    "spps": "Stop-Process",
}


def set_words(command: Command, name: str, arguments: list[Argument]) -> None:
    """Give the command its words, and as its `stdin` the text that it is to write."""
    flat = [value for argument in arguments for value in argument]
    cmdlet = _BY_NAME.get(name.lower().removeprefix("microsoft.powershell.management\\"))
    if cmdlet is None or any(map(_CMD_SWITCHES.fullmatch, flat)):  # `rd /s` was meant for cmd.
        command.words = [_OTHER_ALIASES.get(name.lower(), name), *flat]
        return
    bound, options = _bind(cmdlet, arguments)
    paths = bound.pop("Path", [])
    if cmdlet.name == "Start-Process":
        command.words = [*paths[:1], *_split(" ".join(bound.get("ArgumentList", [])))]
        return
    if "Value" in bound or "InputObject" in bound:
        command.stdin = "\n".join(bound.pop("Value", []) + bound.pop("InputObject", []))
    if new_name := bound.pop("NewName", []) + bound.pop("Name", []):
        base = paths[0] if paths else "."
        if cmdlet.name == "New-Item":
            paths = [f"{base}/{new_name[0]}"]
        else:
            paths = [*paths, re.sub(r"[^\\/]*\Z", "", base) + new_name[0]]
    if "Destination" in bound:
        paths = [*(paths or ["{}"]), *bound.pop("Destination")]  # `{}` is what is piped in.
    options += [f"-{name}={value}" for name, values in bound.items() for value in values]
    command.words = [cmdlet.name, *paths, *options]


def _bind(cmdlet: _Cmdlet, arguments: list[Argument]) -> tuple[dict[str, Argument], list[str]]:
    """The parameters with a value, and the switches that are on."""
    bound: dict[str, Argument] = {}
    options, unnamed = [], []
    rest = iter(arguments)
    for argument in rest:
        if not (argument and (parameter := _PARAMETER.fullmatch(argument[0]))):
            unnamed.append(argument)
            continue
        known, attached = cmdlet.full_name(parameter[1]), parameter[2]
        if known is None:
            options.append(argument[0])  # Such as `rm -rf`, which is the real `rm` on Linux.
        elif known[1]:
            bound[known[0]] = [attached, *argument[1:]] if attached else next(rest, [])
        elif (attached or "").lower() not in ("$false", "0"):
            options.append(f"-{known[0]}")
    free = [name for name in cmdlet.positional.split() if name not in bound]
    if cmdlet.positional == "Path Destination" and len(free) == 2 < len(unnamed):
        unnamed = [[value for each in unnamed[:-1] for value in each], unnamed[-1]]
    for index, argument in enumerate(unnamed):
        bound.setdefault(free[index] if index < len(free) else "Path", []).extend(argument)
    return bound, options


def _split(line: str) -> list[str]:
    """A Windows program's command line as its arguments."""
    return [word.replace('"', "") for word in re.findall(r'(?:[^\s"]++|"[^"]*+"?)++', line)]
