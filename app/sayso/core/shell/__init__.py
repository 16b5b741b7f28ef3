"""A command line as the simple commands that it would run."""

from sayso.core.shell.commands import Command, Condition, Redirect, Script
from sayso.core.shell.parser import parse
from sayso.core.shell.windows.cmd import parse_cmd
from sayso.core.shell.windows.powershell import parse_powershell
from sayso.core.shell.windows.words import means_the_same_in_bash

__all__ = [
    "Command",
    "Condition",
    "Redirect",
    "Script",
    "means_the_same_in_bash",
    "parse",
    "parse_cmd",
    "parse_powershell",
]
