"""The views that show a bot's files.

A *reader* turns bytes into plain data, in a child process unless that is sure to be quick. A
*view* shows that data. The *frame* around a view holds Save as, and falls back when a view fails.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sayso.desktop.evidence.frame import FileFrame

__all__ = ["file_view"]


def file_view(name: str, data: bytes, *, savable: bool = True) -> "FileFrame":
    """A widget that shows the file. Never raises; whatever it starts ends when it is deleted."""
    # Late, because the child processes import this package too and need no widgets.
    from sayso.desktop.evidence.files import File
    from sayso.desktop.evidence.frame import FileFrame

    return FileFrame(File(name, data), savable=savable)
