"""What a call would do, as far as the disk and git show it."""

from datetime import datetime
from typing import Literal

from sayso.core.values import Flag, Line, LongText, Text, Value


class LostFile(Value):
    path: Text  # Relative to the project, if it is inside.
    size: int
    note: Line  # Why nothing else has it, such as "not in git".


class Commit(Value):
    id: Line
    subject: Text
    author: Text
    at: datetime


class BranchChange(Value):
    """The commits that a branch or a stash would lose and gain."""

    name: Line
    lost: tuple[Commit, ...] = ()
    gained: tuple[Commit, ...] = ()
    lost_count: int = 0  # The lists hold only the first of them.
    gained_count: int = 0
    fetched_at: datetime | None = None  # A remote branch is known as of this time.


class Script(Value):
    """The text that a name in the command stands for."""

    name: Line
    text: LongText
    first_line: int = 1
    marked_line: int | None = None  # The line that does the harm.


class Preview(Value):
    headline: Line  # The consequence, as a question.
    files: tuple[LostFile, ...] = ()
    file_count: int = 0  # `files` holds only the first of them.
    total_size: int = 0
    diff: LongText | None = None  # Of the changes that would be discarded.
    branches: tuple[BranchChange, ...] = ()
    scripts: tuple[Script, ...] = ()
    copy_status: Literal["will-keep", "cannot-keep"] | None = None
    is_complete: Flag = True  # False if the look ran out of time.
    remark: Line | None = None  # Why no copy can be kept, or why only the text was judged.
