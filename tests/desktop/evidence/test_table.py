import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QTableView

from sayso.core.formats.tables import read_table
from sayso.desktop.evidence.readers.tables import sort_rows
from tests.desktop.evidence.looking import words


def column(frame, number, rows=3):
    model = frame.findChild(QTableView).model()
    return [model.index(row, number).data() for row in range(rows)]


def table_of(cells, delimiter=","):
    return read_table(f"a{delimiter}b\n" + "".join(f'x{delimiter}"{cell}"\n' for cell in cells))


def test_cells_and_titles_show_as_written(show):
    text = 'Läufe 2024;\r\n\r\nid;note\r\n007;<b>a</b>\r\n\r\n1,50;=1+1\r\n3;"b\r\n\u202ec"\r\n'
    frame = show("a.csv", text.encode("utf-16"))
    assert column(frame, 0) == ["007", "1,50", "3"]
    assert column(frame, 1) == ["<b>a</b>", "=1+1", "b ↵ ‹U+202E›c"]
    assert "Läufe 2024" in words(frame)
    assert "3 rows · 2 columns · 1 blank row left out" in words(frame)


def test_a_click_on_the_header_sorts_a_big_table(qtbot, show, settle):
    frame = show("a.csv", "n,name\n" + "".join(f"{n},x\n" for n in range(9000, 0, -1)))
    header = frame.findChild(QTableView).horizontalHeader().viewport()
    qtbot.mouseClick(header, Qt.MouseButton.LeftButton, pos=QPoint(12, 5))
    settle(frame)
    assert column(frame, 0) == ["1", "2", "3"]


def test_space_sorts_up_then_down_then_not_at_all(qtbot, show, settle):
    frame = show("a.csv", "n,name\n10,a\n9,b\n100,c\n")
    for expected in (["9", "10", "100"], ["100", "10", "9"], ["10", "9", "100"]):
        qtbot.keyClick(frame.findChild(QTableView), Qt.Key.Key_Space)
        settle(frame)
        assert column(frame, 0) == expected


def test_a_long_cell_can_be_read_and_copied_whole(qtbot, show):
    long = "word " * 100 + "end"
    frame = show("a.csv", f"a,b\n{long},1\n")
    grid = frame.findChild(QTableView)
    grid.setFocus()
    grid.setCurrentIndex(grid.model().index(0, 0))
    qtbot.keyClick(grid, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert long in words(frame)
    assert QApplication.clipboard().text() == long


def test_a_table_past_the_limits_is_shown_as_text(show):
    assert "more than 1,000 columns. It is shown as" in words(show("a.csv", "a," * 1001))


@pytest.mark.parametrize(
    "cells",
    [
        ["-inf", "-3", "2", "007", "10", "1e3", "n/a", ""],
        ["(12.5)", "5-", "−1", ".5", "１２", "$1,200.50", "1,000,000"],
        ["0,25", "0,5", "9,5 €", "1.234", "1.234,5", "2\u00a0000"],
        ["9007199254740992", "9007199254740993"],
        ["12.25 kg", "12.5 kg", "100 kg"],
        ["5%", "12.25%", "12.5%"],
        ["Äpfel", "node2", "Node10", "zoo"],
        ["1.2.3", "1.2.10", "1.10.0"],
        ["30.12.2023", "05.01.2024", "01.02.2024"],
        ["30/12/2023", "05/01/2024", "01/02/2024"],
        ["12/30/2023", "1/5/2024", "2/1/2024"],
        ["30 Dec 2023", "January 5, 2024", "01-Feb-2024"],
    ],
    ids=lambda cells: cells[1],
)
def test_cells_sort_by_what_they_mean(cells):
    order = sort_rows(table_of(reversed(cells)), 1)
    assert [cells[::-1][row] for row in order.rows] == cells
    assert not order.assumption


def test_gaps_stay_last_when_sorting_down():
    assert list(sort_rows(table_of(["", "n/a", "1", "2"]), 1, True).rows) == [3, 2, 1, 0]


@pytest.mark.parametrize(
    ("cells", "delimiter", "assumption"),
    [
        (["1,234", "5"], ",", "1,234 read as 1234"),
        (["1.234", "5"], ";", "1.234 read as 1234"),
        (["02/01/2024", "01/02/2024"], ",", "02/01/2024 read as month, day, year"),
    ],
)
def test_a_guess_is_owned_up_to(cells, delimiter, assumption):
    order = sort_rows(table_of(cells, delimiter), 1)
    assert list(order.rows) == [1, 0]
    assert assumption in order.assumption
