from concurrent.futures import ThreadPoolExecutor

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

import sayso
from sayso.desktop.evidence.frame import FileFrame
from sayso.desktop.inbox.evidence_tabs import EvidenceTabs
from tests.support.screens import pick, texts

QUESTIONS = [
    {"id": "plan", "options": [{"value": "a", "starts": "Starts tonight"}, "b"], "other": True},
    {"id": "extras", "options": ["x", "y", "z"], "multiple": True},
    {"id": "nodes", "type": "pick", "multiple": True, "options": [f"n{i}" for i in range(5_000)]},
    {"id": "sure", "type": "score", "options": ["low", "mid", "high"]},
    {"id": "why", "type": "text"},
]


def test_a_half_filled_form_survives_a_switch_and_is_sent_as_filled(screen, hub):
    request, other = hub.ask(questions=QUESTIONS), hub.ask("Another")
    view = screen.open(request)
    assert "Starts tonight" in texts(view)
    fields = view.form.fields
    screen.qtbot.keyClicks(fields["plan"].other, "my own")
    for name in ("x", "z"):
        fields["extras"].buttons[name].click()
    pick(fields["nodes"], "n4999", "n1234")
    screen.qtbot.keyClicks(view.note, "Thanks")
    screen.until(view.no.isEnabled)
    assert not view.yes.isEnabled()

    screen.open(other)
    view = screen.open(request)
    view.form.fields["sure"].buttons["high"].click()
    view.form.fields["why"].editor.setPlainText("Two\nlines")
    screen.press(view.yes)
    ended = screen.ended(request)
    assert ended["answers"] == {
        "plan": ["my own"],
        "extras": ["x", "z"],
        "nodes": ["n1234", "n4999"],
        "sure": ["high"],
        "why": ["Two\nlines"],
    }
    assert (ended["decision"]["positions"], ended["decision"]["note"]) == ({"sure": 2}, "Thanks")


def test_a_single_pick_keeps_the_last_and_works_from_the_keyboard(screen, hub):
    request = hub.ask(questions=[{"id": "node", "type": "pick", "options": ["a1", "b2", "c3"]}])
    view = screen.open(request)
    field = view.form.fields["node"]
    pick(field, "a1")
    field.search.setText("c")
    field.list.setCurrentIndex(field.list.model().index(0))
    screen.qtbot.keyClick(field.list, Qt.Key.Key_Space)
    assert field.values() == ["c3"]


@pytest.mark.parametrize(
    ("button", "label", "value"), [("yes", "Done", "done"), ("no", "Can't", "cant")]
)
def test_help_is_answered_with_done_or_cant(screen, hub, button, label, value):
    request = hub.ask(questions=[{"id": "help", "options": ["done", "cant"]}])
    pressed = getattr(screen.open(request), button)
    assert pressed.text() == label
    screen.press(pressed)
    assert screen.ended(request)["answers"] == {"help": [value]}


def test_a_secret_is_masked_shows_its_destination_and_reaches_the_asker(screen, hub):
    with sayso.Client() as client, ThreadPoolExecutor() as pool:
        asking = pool.submit(client.ask_secret, "The token", timeout=60)
        view = screen.open(hub.opened())
        editor = view.form.fields["secret"].editor
        assert editor.echoMode() == QLineEdit.EchoMode.Password
        assert "Goes to the asking program's memory" in texts(view)
        editor.setText(" hunter2 ")
        screen.press(view.yes)
        assert asking.result().secret() == " hunter2 "


def test_a_request_whose_evidence_cannot_be_drawn_can_still_be_answered(screen, hub):
    request = hub.ask(evidence={"files": [{"name": "broken.png", "base64": "iVBORw0KGgo="}]})
    view = screen.open(request)
    tabs = view.findChild(EvidenceTabs)
    screen.until(lambda: (frame := tabs.findChild(FileFrame)) and not frame.is_loading)
    screen.press(view.yes)
    assert screen.ended(request)["status"] == "answered"
