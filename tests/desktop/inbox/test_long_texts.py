"""Long texts in the smallest window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QTextEdit

from sayso.desktop.widgets import cut_to_fit
from tests.support.screens import texts
from tests.support.workdays import LONG_PATH, long_requests


def test_no_request_is_wider_than_the_smallest_window(screen, hub):
    inbox = screen.desktop.inbox
    inbox.resize(inbox.minimumSize())
    for name, request in long_requests(hub).items():
        scroller = screen.open(request).scroller
        QApplication.processEvents()
        assert scroller.widget().minimumSizeHint().width() <= scroller.minimumWidth(), name


def test_a_long_option_is_shown_once_and_chosen_by_a_click_on_its_words(screen, hub):
    option = "Keep the old table until every reader has moved to the new one, then drop it. " * 2
    view = screen.open(hub.ask(questions=[{"id": "way", "options": [option.strip(), "Drop it"]}]))
    [label] = [each for each in view.findChildren(QTextEdit) if "Keep" in each.toPlainText()]
    screen.qtbot.mouseClick(label.viewport(), Qt.MouseButton.LeftButton)
    assert view.form.answers == {"way": [option.strip()]}


def test_many_answers_and_a_long_note_scroll_with_their_request(screen, hub):
    questions = [{"id": f"q{number}", "type": "text"} for number in range(30)]
    view = screen.open(request := hub.ask(questions=questions))
    answer = {"answers": {each["id"]: ["a\nb"] for each in questions}, "note": "no\n" * 99 + "end"}
    path = f"/v1/requests/{request['id']}/answer"
    hub.person.post(path, json=answer | {"digest": request["digest"]}).raise_for_status()
    screen.until(lambda: view.banner.text)
    assert "\n" not in view.banner.text
    assert "q29\na\nb\nNote\nno" in texts(view.scroller)


def test_a_path_that_is_cut_keeps_its_file_s_name(qapp):
    metrics = QFontMetrics(qapp.font())
    width = metrics.horizontalAdvance(LONG_PATH) // 2
    path = cut_to_fit(f"Edit {LONG_PATH}?", metrics, width)
    assert "…" in path
    assert path.endswith("List.test.tsx?")
    assert cut_to_fit("and/or some words " * 20, metrics, width).endswith("…")
