import subprocess
import sys

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFileDialog, QTabWidget

from sayso.desktop.evidence import file_view
from sayso.desktop.evidence.files import File, Kind
from sayso.desktop.evidence.readers.colouring import Role
from sayso.desktop.evidence.views.table import TableView
from sayso.desktop.theme import AA_CONTRAST, Theme, contrast
from tests.desktop.evidence.looking import buttons, press, shows_colour, words

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
SAMPLES = {
    "a.md": "[one](https://example.com) and [two](https://example.org)",
    "a.csv": "Title\na,b\n1,2\n",
    "a.json": '{"a": [1]}',
    "a.diff": "-a\n+b\n",
    "a.svg": SVG,
    "a.bin": bytes(9),
}


def palette(paper, text):
    made = QPalette(QColor(paper))
    made.setColor(QPalette.ColorRole.Base, QColor(paper))
    made.setColor(QPalette.ColorRole.Text, QColor(text))
    return made


def workers():
    return [each for each in psutil.Process().children() if "evidence" in " ".join(each.cmdline())]


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("README.MD", b"# a", Kind.MARKDOWN),
        ("a.tsv", "a\tb\n".encode("utf-16"), Kind.TABLE),
        ("a.jsonl", b"{}", Kind.JSON),
        ("a.rs", b"fn a() {}", Kind.CODE),
        ("chart.txt", b"\x89PNG\r\n\x1a\n", Kind.IMAGE),
        ("chart.png", SVG.encode(), Kind.CODE),
        ("chart", SVG.encode(), Kind.SVG),
        ("report", b"<!DOCTYPE html>", Kind.HTML),
        ("changes", b"diff --git a/a b/a\n", Kind.DIFF),
        ("result", b'[{"a": 1}]', Kind.JSON),
        ("a.csv", bytes(100), Kind.OTHER),
        ("a.pdf", b"%PDF-1.4", Kind.OTHER),
    ],
)
def test_the_kind_follows_name_and_content(name, data, kind):
    assert File(name, data).kind is kind


def test_any_other_file_shows_its_name_and_size(show):
    frame = show("<b>model</b>.bin", bytes(2048))
    assert "<b>model</b>.bin\n2 KB" in words(frame)
    assert list(buttons(frame)) == ["Save as"]


def test_an_empty_file_says_so(show):
    assert "This file is empty." in words(show("a.csv", b""))


def test_a_review_has_no_bar_and_is_there_at_once(show):
    frame = show("review.md", "Ship it?", savable=False, wait=False)
    assert (words(frame), buttons(frame)) == ("Ship it?", {})


def save(qtbot, frame, path):
    press(frame, "Save as")
    dialog = frame.findChild(QFileDialog)
    suggested = dialog.selectedFiles()[0]
    dialog.fileSelected.emit(str(path))
    dialog.close()
    qtbot.waitUntil(lambda: "Saved as" in words(frame) or "Could not save" in words(frame))
    return suggested


@pytest.mark.qt_log_ignore("propagateSizeHints", extend=True)
def test_save_as_writes_the_very_bytes(qtbot, show, tmp_path):
    data = "a;b\r\n".encode("utf-16")
    suggested = save(qtbot, show("../../.config\\runs.csv", data), tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == data
    assert suggested.endswith("/runs.csv")
    assert ".config" not in suggested


@pytest.mark.qt_log_ignore("propagateSizeHints", extend=True)
def test_a_failure_to_save_is_shown(qtbot, show, tmp_path):
    frame = show("a.txt", "a")
    save(qtbot, frame, tmp_path / "missing" / "copy")
    assert "Could not save" in words(frame)


def throw_at_once(self, *_):
    raise KeyError("<b>oops</b>")


def throw_later(self):
    yield from original_load(self)
    raise KeyError("<b>oops</b>")


original_load = TableView.load


@pytest.mark.parametrize(
    ("method", "broken", "rows"),
    [("__init__", throw_at_once, 1), ("load", throw_later, 1), ("load", throw_later, 9000)],
)
def test_a_view_that_throws_shows_the_error(show, monkeypatch, method, broken, rows):
    monkeypatch.setattr(TableView, method, broken)
    frame = show("a.csv", "a,b\n" * rows)
    assert "KeyError: '<b>oops</b>'" in words(frame)
    assert list(buttons(frame)) == ["Save as"]


def test_a_child_that_cannot_start_is_an_error(show, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    assert "could not be shown" in words(show("a.svg", SVG))


def test_a_child_that_dies_leaves_the_text(show, settle):
    frame = show("a.svg", SVG, wait=False)
    workers()[0].kill()
    settle(frame)
    assert "could not be read" in words(frame)
    assert SVG in words(frame)


def test_a_child_imports_nothing_from_the_current_folder(show, monkeypatch, tmp_path):
    (tmp_path / "pickle.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert show("a.svg", SVG).view.summary == "9 × 9"


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.md", "a.html", "a.svg", "a.py", "a.log"])
def test_deleting_a_view_ends_its_work(qtbot, show, name):
    frame = show(name, "1,2\n" * 50_000, wait=False)
    with qtbot.waitSignal(frame.destroyed):
        frame.deleteLater()
    assert not workers()


def test_quitting_in_mid_load_is_quiet():
    program = f"""if True:
        from PySide6.QtWidgets import QApplication, QWidget
        from sayso.desktop.evidence import file_view
        application, window = QApplication([]), QWidget()
        file_view("a.svg", {SVG.encode()}).setParent(window)
    """
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_source_shows_the_file_as_it_is(show):
    frame = show("a.md", "**bold**")
    press(frame, "Source")
    assert "**bold**" in words(frame)
    press(frame, "Source")
    assert "**" not in words(frame)


@pytest.mark.parametrize("name", SAMPLES)
def test_tab_passes_through_named_parts_and_moves_on(qtbot, window, show, name):
    frame = show(name, SAMPLES[name])
    window.before.setFocus()
    stops = []
    while len(stops) < 20:
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        if window.after.hasFocus():
            break
        stops.append(QApplication.focusWidget())
    assert window.after.hasFocus()
    assert all(frame.isAncestorOf(stop) and stop.accessibleName() for stop in stops)
    assert stops[-1] is buttons(frame)["Save as"]


def test_a_page_added_later_comes_right_after_its_tabs(qtbot, window):
    window.place.addWidget(tabs := QTabWidget())
    tabs.addTab(frame := file_view("a.txt", b"a"), "a.txt")
    tabs.show()
    tabs.tabBar().setFocus()
    qtbot.keyClick(tabs.tabBar(), Qt.Key.Key_Tab)
    assert frame.view.isAncestorOf(QApplication.focusWidget())


@pytest.mark.parametrize(
    ("name", "content", "colour"),
    [
        ("a.diff", "+new\n", lambda theme: theme.wash(Role.ADDED)),
        ("a.md", "```\ncode\n```", lambda theme: theme.shade),
        ("a.json", '"████"', lambda theme: theme.ink(Role.STRING)),
        ("a.py", '"████"', lambda theme: theme.ink(Role.STRING)),
    ],
)
def test_views_follow_a_change_of_palette_and_font(window, show, name, content, colour):
    frame = show(name, content)
    assert shows_colour(frame, colour(Theme(window.palette())))
    window.setPalette(palette("#202020", "#eeeeee"))
    window.setFont(QFont(window.font().family(), 17))
    assert shows_colour(frame, colour(Theme(window.palette())))
    assert frame.view.findChild(QAbstractScrollArea).font().pointSize() == 17


@pytest.mark.parametrize(
    ("paper", "text"),
    [("white", "black"), ("#fdf6e3", "#073642"), ("#1e1e1e", "#ddd"), ("#3c3c3c", "#eee")],
)
def test_every_colour_has_aa_contrast(paper, text):
    theme = Theme(palette(paper, text))
    inks = [theme.muted, theme.link, *map(theme.ink, Role)]
    washes = map(theme.wash, (Role.ADDED, Role.REMOVED, Role.MARK))
    grounds = [theme.paper, theme.shade, theme.sidebar, theme.hover, theme.selection, *washes]
    pairs = [(ink, ground) for ink in (theme.text, *inks) for ground in grounds]
    pairs.append((theme.on_accent, theme.accent))
    assert contrast(theme.outline, theme.paper) >= 3  # For a control that has no text.
    assert min(contrast(*pair) for pair in pairs) >= AA_CONTRAST
