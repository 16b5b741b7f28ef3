"""Reading a table for its view, and sorting it: numbers as numbers, dates as dates."""

import re
import unicodedata
from array import array
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from sayso.core.errors import TooLarge
from sayso.core.formats.decoding import decode_text
from sayso.core.formats.tables import NUMBER, Table, read_table
from sayso.desktop.evidence.readers import Unreadable

_DIGITS = re.compile("[0-9]+")
_UNIT = re.compile(r"(?<=[0-9])\s?[^\W\d][^\d\s]{0,7}$")
_INFINITY = re.compile(r"[-+]?inf(inity)?")
_DATE = re.compile(r"([0-9]{1,2})([./-])([0-9]{1,2})\2([0-9]{4}|[0-9]{2})(?![0-9.])(.*)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR = r"(?P<year>[0-9]{4}|[0-9]{2})\b(?P<rest>.*)"
_WRITTEN_DATES = (
    re.compile(rf"(?P<day>[0-9]{{1,2}})\.?[ -]{_MONTH},?[ -]{_YEAR}"),
    re.compile(rf"{_MONTH} (?P<day>[0-9]{{1,2}}),? {_YEAR}"),
)


class Order(NamedTuple):
    rows: Sequence[int]
    assumption: str = ""  # where the column can be read in two ways, which one was taken


def read_rows(data: bytes) -> tuple[Table, set[int]]:
    """The table, and which of its columns hold numbers."""
    try:
        table = read_table(decode_text(data))
    except TooLarge as error:
        raise Unreadable(str(error)) from None
    if not table.header:
        raise Unreadable("This table has no rows.")
    return table, table.numeric_columns()


def sort_rows(table: Table, column: int, descending: bool = False) -> Order:
    """Either way numbers come first, then text, then empty cells. Equal cells keep their order."""
    cells = [unicodedata.normalize("NFKC", cell).strip() for cell in table.column(column)]
    point, number_assumption = _decimal_mark(cells, usual="," if table.delimiter == ";" else ".")
    is_day_first, date_assumption = _date_order(cells)
    numbers: dict[int, tuple[str, Decimal]] = {}
    words: dict[int, str] = {}
    empty = []
    for index, cell in enumerate(cells):
        if not cell:
            empty.append(index)
        elif quantity := _quantity(cell, point):
            numbers[index] = quantity
        else:  # padded, so that node2 comes before node10
            text = _year_first(unicodedata.normalize("NFD", cell.casefold()), is_day_first)
            words[index] = _DIGITS.sub(lambda digits: digits[0].zfill(20), text)
    by_number = sorted(numbers, key=numbers.__getitem__, reverse=descending)
    by_word = sorted(words, key=words.__getitem__, reverse=descending)
    return Order(array("I", by_number + by_word + empty), number_assumption or date_assumption)


def _match_number(cell: str) -> tuple[re.Match[str] | None, str]:
    """The number in `12.5 kg`, and its unit."""
    if (found := NUMBER.fullmatch(cell)) or not (unit := _UNIT.search(cell)):
        return found, ""
    return NUMBER.fullmatch(cell, 0, unit.start()), unit[0].strip()


def _quantity(cell: str, point: str) -> tuple[str, Decimal] | None:
    """The unit comes first: 5 ms and 2 s are grouped rather than compared."""
    found, unit = _match_number(cell)
    if not found:
        return ("", Decimal(cell)) if _INFINITY.fullmatch(cell.lower()) else None
    whole, _, fraction = found["digits"].partition(point)
    first, *groups = re.split("[^0-9]", whole)
    if (groups and len(groups[-1]) != 3) or not (fraction or "0").isdigit():
        return None  # a version, an address or a date
    is_negative = found["sign"] not in ("", "+") or found["late_sign"] or found["last_sign"] == "-"
    sign = "-" if is_negative else ""
    return unit, Decimal(f"{sign}0{first}{''.join(groups)}.{fraction}{found['exponent'] or ''}")


def _decimal_mark(cells: list[str], usual: str) -> tuple[str, str]:
    """What the column's first telling number uses. `1,234` alone tells nothing."""
    doubtful = ""
    for found in filter(None, (_match_number(cell)[0] for cell in cells)):
        whole, *rest = re.split("([.,])", found["digits"])
        if not rest:
            continue
        marks, last = rest[::2], rest[-1]
        if marks.count(marks[-1]) > 1:
            if len(last) == 3:
                return "." if marks[-1] == "," else ",", ""
        elif len(marks) > 1 or len(last) != 3 or not re.fullmatch("[1-9][0-9]{0,2}", whole):
            return marks[-1], ""
        else:
            doubtful = doubtful or found["digits"]
    if not doubtful or usual in doubtful:
        return usual, ""
    return usual, f"Sorted with {doubtful} read as {re.sub('[.,]', '', doubtful)}."


def _date_order(cells: list[str]) -> tuple[bool, str]:
    """Whether the day comes first. `01/02/2024` alone does not tell."""
    dates = list(filter(None, map(_DATE.fullmatch, cells)))
    if any(date[2] == "." or int(date[1]) > 12 for date in dates):
        return True, ""
    if not dates or any(int(date[3]) > 12 for date in dates):
        return False, ""
    return False, f"Sorted with {dates[0][0][:10]} read as month, day, year."


def _year_first(text: str, is_day_first: bool) -> str:
    # With points and a short year, it may as well be a version.
    if (date := _DATE.fullmatch(text)) and (date[2] != "." or len(date[4]) == 4):
        day, month = (date[1], date[3]) if is_day_first else (date[3], date[1])
        return f"{date[4]}-{month}-{day}{date[5]}"
    for form in _WRITTEN_DATES:
        if date := form.fullmatch(text):
            return f"{date['year']}-{_MONTHS.index(date['month']) + 1}-{date['day']}{date['rest']}"
    return text
