import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget

from tests.desktop.evidence.looking import words


def rows(item):
    return [(item.child(i).text(0), item.child(i).text(1)) for i in range(item.childCount())]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"a": 1.10, "a": 1e400, "b": null}', [("a", "1.10"), ("a", "1e400"), ("b", "null")]),
        (
            '["<b>\\u202e\\ud800", [], {}]',
            [("0", '"<b>‹U+202E›‹U+D800›"'), ("1", "0 items"), ("2", "0 keys")],
        ),
        ('{"a": 1}\n\n[1, 2]\n', [("0", "1 key"), ("1", "2 items")]),
        ("true", [("", "true")]),
        ("[]", [("", "0 items")]),
    ],
)
def test_values_show_as_written(show, text, expected):
    assert rows(show("a.json", text).findChild(QTreeWidget).invisibleRootItem()) == expected


def test_a_long_array_opens_in_parts_from_the_keyboard(qtbot, show):
    tree = show("a.json", json.dumps(list(range(20_050)))).findChild(QTreeWidget)
    tree.setFocus()
    for key in (Qt.Key.Key_End, Qt.Key.Key_Asterisk, Qt.Key.Key_Right, Qt.Key.Key_End):
        qtbot.keyClick(tree, key)
    assert tree.topLevelItem(1).text(0) == "10,000 – 19,999"
    assert tree.currentItem().text(1) == "20049"


@pytest.mark.parametrize(
    ("text", "reason"),
    [('{"a": 1,\n,}', "not valid JSON (line 2, column 1)"), ("[" * 200_000, "nested too deeply")],
    ids=["broken", "deep"],
)
def test_what_is_no_tree_is_shown_as_text(show, text, reason):
    shown = words(show("a.json", text))
    assert reason in shown
    assert text[:20] in shown
