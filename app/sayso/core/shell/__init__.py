"""A command line as the simple commands that it would run."""

from sayso.core.shell.commands import Command, Condition, Redirect, Script
from sayso.core.shell.parser import parse
from sayso.core.shell.skim import skim_windows

__all__ = ["Command", "Condition", "Redirect", "Script", "parse", "skim_windows"]
