"""Delimited text as people save it, read into a table whose cells stay as written."""

import csv
import io
import itertools
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from sayso.core.errors import TooLarge

MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_ROW_CHARS = 200_000

Cells: TypeAlias = list[str]

_SAMPLE_CHARS = 8_000
_SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 30
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n|\Z)', re.IGNORECASE)
_CODE_FENCE = re.compile(r"\s*```\w*\r?\n(.*\n)```\s*", re.DOTALL)  # as a model writes a table
# WORKAROUND: CleverCSV refuses a null, and takes seconds over a long cell that looks like a URL.
_UNFIT_FOR_DETECTION = re.compile(r'\0|(?<=[^,;\t|"\r\n]{30})[^,;\t|"\r\n]+')
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽]|USD|EUR|GBP|CHF)?"
NUMBER = re.compile(
    rf"(?P<sign>[-−+(]?){_CURRENCY}\s?(?P<late_sign>[-−]?)"
    r"(?P<digits>[.,]?[0-9]+(?:[.,][0-9]+|[\s'’][0-9]{3})*\.?)(?P<exponent>[eE][-+]?[0-9]{1,4})?"
    rf"\s?%?{_CURRENCY}(?P<last_sign>[-)]?)"
)


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    is_spaced: bool = False  # `a, "b, c"`

    def rows(self, text: str, start: int = 0) -> Iterator[tuple[int, int, Cells]]:
        """The start, end and cells of each row. Quotes that do not pair up stay as written."""
        csv.field_size_limit(MAX_ROW_CHARS)
        lines = io.StringIO(text, newline="")
        lines.seek(start)
        reader = csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=self.is_spaced, strict=True
        )
        while start < len(text):
            try:
                cells = next(reader)
            except csv.Error:
                lines.seek(start)
                cells = lines.readline().rstrip("\r\n").split(self.delimiter)
            yield start, lines.tell(), cells
            start = lines.tell()


@dataclass(frozen=True)
class Table:
    """Keeps the text and where each row lies in it: a million cells would cost far more."""

    titles: list[str]  # the lines above the header
    header: Cells  # as wide as the widest row; "" for a column without a name
    blank_rows: int  # those among the data, which are left out
    _text: str
    _dialect: _Dialect
    _starts: Sequence[int]
    _ends: Sequence[int]

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def delimiter(self) -> str:
        return self._dialect.delimiter

    def row(self, index: int) -> Cells:
        """A row's cells, as many as the header's."""
        _, _, cells = next(self._dialect.rows(self._text[self._starts[index] : self._ends[index]]))
        return (cells + [""] * len(self.header))[: len(self.header)]

    def column(self, index: int) -> Cells:
        rows = self._dialect.rows(self._text, self._starts[0]) if self._starts else ()
        return [cells[index] if index < len(cells) else "" for _, _, cells in rows if _width(cells)]

    def numeric_columns(self) -> set[int]:
        """The columns whose first rows hold mostly numbers."""
        rows = map(self.row, range(min(len(self), 50)))
        columns = [[cell for cell in column if cell.strip()] for column in zip(*rows, strict=True)]
        return {i for i, cells in enumerate(columns) if 2 * _count_numbers(cells) > len(cells)}


def read_table(text: str) -> Table:
    """Find the delimiter and the header. Raises TooLarge past the limits above."""
    if fenced := _CODE_FENCE.fullmatch(text):
        text = fenced[1]
    if declared := _DECLARED_DELIMITER.match(text):
        text = text[declared.end() :]
    delimiter = declared[1] if declared and declared[1] not in '"\r' else None
    sample = text[:_SAMPLE_CHARS]
    dialect = _dialect(sample, delimiter or _detect_delimiter(sample))

    rows = dialect.rows(text)
    head = list(itertools.islice(rows, _SAMPLE_ROWS))
    first = _first_table_row([cells for _, _, cells in head])
    titles = [_title(cells, dialect) for _, _, cells in head[:first] if _width(cells)]
    header = head[first][2] if first < len(head) else []
    if _count_numbers(header) == _width(header):
        header = []  # nothing but numbers: this is data already

    starts, ends = array("I"), array("I")
    width, blank_rows, blank_run = _width(header), 0, 0
    for start, end, cells in itertools.chain(head[first + bool(header) :], rows):
        if not (filled := _width(cells)):
            blank_run += 1
            continue
        blank_rows, blank_run = blank_rows + blank_run, 0
        width = max(width, filled)
        starts.append(start)
        ends.append(end)
        if len(starts) > MAX_ROWS:
            raise TooLarge(f"This table has more than {MAX_ROWS:,} rows.")
        if end - start > MAX_ROW_CHARS:
            raise TooLarge(f"This table has a row of more than {MAX_ROW_CHARS:,} characters.")
    if width > MAX_COLUMNS:
        raise TooLarge(f"This table has more than {MAX_COLUMNS:,} columns.")
    return Table(titles, (header + [""] * width)[:width], blank_rows, text, dialect, starts, ends)


def _detect_delimiter(sample: str) -> str:
    present = [each for each in ",;\t|" if each in sample] or [","]
    delimiter = present[0]
    if len(present) > 1:
        delimiter = _likeliest(present, _UNFIT_FOR_DETECTION.sub("", sample))
    return "\t" if _is_one_column(sample, delimiter) else delimiter


def _likeliest(delimiters: list[str], sample: str) -> str:
    try:
        import clevercsv  # Late, since it takes 0.2 s.
    except ModuleNotFoundError:  # It has no wheel for the newest Python, or for Windows on Arm.
        return max(reversed(delimiters), key=lambda delimiter: _even_rows(sample, delimiter))
    found = clevercsv.Detector().detect(sample, delimiters)
    return (found and found.delimiter) or "\t"


def _even_rows(sample: str, delimiter: str) -> int:
    """The most rows that share a width of two cells or more."""
    widths = Counter(map(len, csv.reader(sample.splitlines(), delimiter=delimiter)))
    return max((rows for width, rows in widths.items() if width > 1), default=0)


def _dialect(sample: str, delimiter: str) -> _Dialect:
    is_spaced = delimiter != " " and sample.count(delimiter + " ") > 0.9 * sample.count(delimiter)
    return _Dialect(delimiter, is_spaced)


def _is_one_column(sample: str, delimiter: str) -> bool:
    """Whether a lone heading stands above decimal commas, or above a list with a few commas."""
    heading, *lines = sample.strip().splitlines() or [""]
    if delimiter in heading or not lines:
        return False
    is_rare = delimiter not in lines[-1] and 3 * sum(delimiter in x for x in lines) <= len(lines)
    return is_rare or all(re.fullmatch(r"(-?[0-9.]+(,[0-9]+)?)?", line) for line in lines)


def _first_table_row(rows: list[Cells]) -> int:
    """Where the header is. Titles are narrower than the table, or set off by a blank row."""
    widths = [_width(cells) for cells in rows]
    filled = [index for index, width in enumerate(widths) if width][:_MAX_TITLE_ROWS]
    if not filled:
        return len(rows)
    counts = Counter(width for width in widths if width > 1)
    if not counts:
        return filled[0]
    usual = max(counts, key=lambda width: (counts[width], width))
    wide = next((index for index in filled if widths[index] >= usual), filled[0])

    for above, index in itertools.pairwise(filled[:6]):
        is_set_off = index - above > 1 and above >= wide and widths[index] >= usual
        if is_set_off and _heads_numbers(rows[index : index + 2]):
            is_table_above = _heads_numbers(rows[wide : wide + 2])
            return wide if is_table_above else index
    # A header may be narrower than its rows, but unlike them it holds no numbers.
    above = max((index for index in filled if index < wide and widths[index] > 1), default=wide)
    if not _count_numbers(rows[above]) and not _heads_numbers(rows[wide : wide + 2]):
        return above if wide - above == 1 or _count_numbers(rows[wide]) else wide
    return wide


def _heads_numbers(rows: list[Cells]) -> bool:
    return len(rows) == 2 and not _count_numbers(rows[0]) and _count_numbers(rows[1]) > 0


def _title(cells: Cells, dialect: _Dialect) -> str:
    return (dialect.delimiter + " " * dialect.is_spaced).join(cells[: _width(cells)])


def _width(cells: Cells) -> int:
    """How many cells there are, without the empty ones that spreadsheets pad a row with."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _count_numbers(cells: Iterable[str]) -> int:
    return sum(bool(NUMBER.fullmatch(cell.strip())) for cell in cells)
