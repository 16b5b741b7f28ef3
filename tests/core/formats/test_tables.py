import csv
import io
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.core.errors import TooLarge
from sayso.core.formats import tables
from sayso.core.formats.tables import read_table


def grid(text):
    table = read_table(text)
    return [table.header, *map(table.row, range(len(table)))]


@pytest.mark.parametrize(
    "text",
    [
        "id,cost\n007,1.5\n8,2\n",
        "id;cost\r\n007;1.5\r\n8;2",
        "id\tcost\r007\t1.5\r8\t2\r",
        "id|cost\n007|1.5\n8|2\n",
        'id, cost\n"007", "1.5"\n8, 2\n',
        "sep=:\nid:cost\n007:1.5\n8:2\n",
        '"sep=;"\r\nid;cost\r\n007;1.5\r\n8;2\r\n',
        "\n\nid,cost,,\n007,1.5,,\n,,,\n8,2,,\n\n",
        "```csv\nid,cost\n007,1.5\n8,2\n```\n",
    ],
)
def test_every_way_of_saving_gives_the_same_table(text):
    assert grid(text) == [["id", "cost"], ["007", "1.5"], ["8", "2"]]


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_the_delimiter_is_found_where_clevercsv_has_no_wheel(monkeypatch, delimiter):
    monkeypatch.setitem(sys.modules, "clevercsv", None)
    rows = [["name", "cost, in EUR"], ["a; b", "1,5"], ["c|d", "2,5"]]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert grid(text.getvalue()) == rows


@pytest.mark.parametrize(
    ("above", "titles"),
    [
        ("Runs\n", ["Runs"]),
        ("Runs,,\n,,\n", ["Runs"]),
        ("Runs; all of them\nby Ann, for Bo\n\n", ["Runs; all of them", "by Ann, for Bo"]),
        ("Exported,2024\n", ["Exported,2024"]),
        ("Runs, costs, nodes\n\n", ["Runs, costs, nodes"]),
    ],
)
def test_lines_above_the_header_are_titles(above, titles):
    table = read_table(above + "id,name,cost\n1,a,2\n3,b,4\n")
    assert (table.titles, table.header, len(table)) == (titles, ["id", "name", "cost"], 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b,c\n1\n2,3,4,5\n", [["a", "b", "c", ""], ["1", "", "", ""], ["2", "3", "4", "5"]]),
        ("a,b\n1,2,3\n4,5,6\n", [["a", "b", ""], ["1", "2", "3"], ["4", "5", "6"]]),
        ('a,b\n"x\n\ny","say ""hi"""\n', [["a", "b"], ["x\n\ny", 'say "hi"']]),
        (
            'a,b\n"open,1\n"x"y,2\n5" nail,3',
            [["a", "b"], ['"open', "1"], ['"x"y', "2"], ['5" nail', "3"]],
        ),
        ("a;b\n1,5;2,5\n3,5;4\n", [["a", "b"], ["1,5", "2,5"], ["3,5", "4"]]),
        ("cost\n1,5\n2,25\n", [["cost"], ["1,5"], ["2,25"]]),
        ("a,tags\n1,x;y;z\n2,x;y\n", [["a", "tags"], ["1", "x;y;z"], ["2", "x;y"]]),
        ("name\nAnn\nSmith, Bo\nCy\n", [["name"], ["Ann"], ["Smith, Bo"], ["Cy"]]),
        (",a\n0,x\n1,y\n", [["", "a"], ["0", "x"], ["1", "y"]]),
        ("1,2\n3,4\n", [["", ""], ["1", "2"], ["3", "4"]]),
        ("a,b\n", [["a", "b"]]),
        ("\n", [[]]),
    ],
)
def test_cells_stay_as_written(text, expected):
    assert grid(text) == expected


def test_only_blank_rows_among_the_data_are_counted():
    assert read_table("\na,b\n1,2\n\n,\n3,4\n\n").blank_rows == 2


def test_columns_of_mostly_numbers_are_known():
    assert read_table("a;b;c\nx;1,5;\ny;n/a;\n7;3 €;1\n").numeric_columns() == {1, 2}


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_ROW_CHARS"])
def test_limits_are_refused_by_name(monkeypatch, limit):
    monkeypatch.setattr(tables, limit, 2)
    with pytest.raises(TooLarge, match="more than 2 "):
        read_table("a,b,c\n" * 4)


@given(
    st.lists(st.tuples(st.integers().map(str), st.text('ab1,;\t"\n '), st.just("z")), min_size=1),
    st.sampled_from(",;\t"),
)
def test_what_a_spreadsheet_writes_is_read_back(rows, delimiter):
    rows = [["id", "note", "end"], *map(list, rows)]
    csv.writer(buffer := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert grid(buffer.getvalue()) == rows


@given(st.text('a1,;\t"\r\n '))
def test_no_text_is_lost(text):
    table = read_table(text)
    rows = list(map(table.row, range(len(table))))
    shown = "".join(table.titles + table.header + [cell for row in rows for cell in row])
    assert [each for each in shown if each in "a1"] == [each for each in text if each in "a1"]
    for index in range(len(table.header)):
        assert table.column(index) == [row[index] for row in rows]
