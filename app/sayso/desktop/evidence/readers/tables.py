"""Delimited text, for the table view."""

from sayso.core.errors import TooLarge
from sayso.core.formats.decoding import decode_text
from sayso.core.formats.tables import Table, read_table
from sayso.desktop.evidence.readers import Unreadable


def read_rows(data: bytes) -> tuple[Table, set[int]]:
    """The table, and which of its columns hold numbers."""
    try:
        table = read_table(decode_text(data))
    except TooLarge as error:
        raise Unreadable(str(error)) from None
    if not table.header:
        raise Unreadable("This table has no rows.")
    return table, table.numeric_columns()
