from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit

from sayso.desktop.inbox.command_box import CommandBox
from sayso.desktop.widgets import GUARD_MS
from tests.hub.permits.test_rules import FORCE, check
from tests.support.homes import payload
from tests.support.screens import texts
from tests.support.workdays import CART, Agent, force_push


def key(screen, *keys):
    screen.qtbot.keyClick(QApplication.focusWidget(), *keys)


def test_a_command_is_shown_whole_with_its_hidden_characters_and_its_project(screen, hub):
    hub.home.hook(
        payload("PermissionRequest", tool_input={"command": "ls \u202e<b>\r\nrm\u200b x"})
    )
    view = screen.open(hub.opened())
    assert view.findChild(CommandBox).toPlainText() == "ls ‹U+202E›<b>‹U+000D›\nrm‹U+200B› x"
    assert "project · Claude Code" in texts(view)
    assert "left" in texts(view)
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in view.findChildren(QLabel))


def test_an_edit_is_headed_by_its_file_and_shown_as_a_numbered_diff(screen, hub):
    shop = Agent(hub, "shop", "main", "Lower the tax").begin()
    edit = {
        "file_path": shop.write("src/cart.py", CART),
        "old_string": "0.19",
        "new_string": "0.07",
    }
    view = screen.open(shop.ask("PermissionRequest", "Edit", **edit))
    assert view.headline.toPlainText() == "Edit src/cart.py?"
    diff = view.findChild(QPlainTextEdit).toPlainText()
    assert diff.startswith("src/cart.py\n")
    assert '+TAX_RATE = Decimal("0.07")' in diff
    assert str(shop.folder) not in diff + texts(view)


def test_a_long_command_is_shown_to_its_end(screen, hub):
    hub.home.hook(payload("PermissionRequest", tool_input={"command": "ls" + "\n" * 100 + "rm x"}))
    view = screen.open(hub.opened())
    assert "101 lines" in texts(view)
    screen.until(lambda: view.findChild(QPlainTextEdit).toPlainText().endswith("rm x"))


def test_a_tool_s_arguments_are_shown_by_name_under_the_tool(screen, hub):
    call = {"tool_name": "mcp__db__run_sql", "tool_input": {"sql": "DROP TABLE users", "dry": None}}
    hub.home.hook(payload("PreToolUse", **call))
    shown = texts(screen.open(hub.opened()))
    assert all(each in shown for each in ("Use run_sql of db", "DROP TABLE users", "dry", "null"))
    assert "{" not in shown


def test_arguments_that_names_would_not_show_whole_stay_as_they_were_sent(screen, hub):
    twice = '{"path": "/etc", "path": "/tmp"}'
    view = screen.open(hub.ask(action={"tool": "delete", "text": twice, "folder": "/srv"}))
    assert view.findChild(CommandBox).toPlainText() == twice
    assert "In /srv" in texts(view)


def test_a_force_push_shows_the_commits_that_it_erases_and_what_led_to_it(screen, hub):
    view = screen.open(force_push(hub))
    screen.until(lambda: "Tidy the commit history" in texts(view))
    for shown in ("infra · main", "Rotate the signing key", "I squashed", "git rebase -i"):
        screen.until(lambda: shown in texts(view))  # noqa: B023
    assert "origin/main" in view.headline.toPlainText()
    assert "Only the text" not in texts(view)
    assert (view.no.rank, view.yes.rank) == ("primary", "danger")
    assert view.no.x() < view.yes.x()


def test_a_call_that_leaves_the_sandbox_says_so_and_offers_no_rule(screen, hub):
    call = {"command": "npm install", "dangerouslyDisableSandbox": True}
    hub.home.hook(payload("PermissionRequest", tool_input=call))
    view = screen.open(hub.opened())
    assert view.headline.toPlainText() == "Run “npm install” outside the sandbox?"
    assert "outside the agent's sandbox" in texts(view)
    assert view.remembering is None


def test_a_request_says_when_only_its_text_was_judged(screen, hub):
    view = screen.open(check(hub, FORCE)["request"])
    assert "origin/main" in view.headline.toPlainText()
    assert "only the text" in texts(view).lower()


def test_an_arriving_request_opens_no_window_and_moves_no_selection(screen, hub):
    first = screen.receive(hub.ask("First"))
    assert not screen.desktop.inbox.isVisible()
    view = screen.open(first)
    hub.ask("Second")
    screen.until(lambda: len(screen.page.list.rows) == 2)
    assert (screen.view, screen.page.list.current_id) == (view, first["id"])


def test_the_buttons_ignore_input_whenever_the_shown_request_changes(screen, hub):
    first, second = hub.ask("First"), screen.receive(hub.ask("Second"))
    screen.press(screen.open(first).yes)
    screen.until(lambda: screen.view.item.id == second["id"])
    screen.qtbot.mouseClick(screen.view.yes, Qt.MouseButton.LeftButton)  # A double click's second.
    screen.until(screen.view.yes.isEnabled)
    assert [hub.get(each)["status"] for each in (first, second)] == ["answered", "open"]
    screen.desktop.inbox.close()
    screen.desktop.show_inbox()
    assert not screen.view.yes.isEnabled()
    assert GUARD_MS == 700


def test_the_keyboard_does_it_all_but_enter_never_allows(screen, hub):
    screen.desktop.pause.begin(float("inf"))  # Off screen, a card would take the focus.
    first, second = hub.ask("First"), screen.receive(hub.ask("Second"))
    screen.open(first)
    screen.until(screen.page.list.hasFocus)
    key(screen, Qt.Key.Key_Down)
    view = screen.view
    screen.until(view.yes.isEnabled)
    visited = []
    while not view.yes.hasFocus():
        key(screen, Qt.Key.Key_Tab)
        visited.append(QApplication.focusWidget())
        if view.note.hasFocus():
            screen.qtbot.keyClicks(view.note, "Not today")
        assert len(visited) < 10
    assert visited[-3:] == [view.note, view.no, view.yes]
    for widget in (screen.page.list, view.note, view.yes):
        for enter in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            screen.qtbot.keyClick(widget, enter)
    key(screen, Qt.Key.Key_D, Qt.KeyboardModifier.AltModifier)
    ended = screen.ended(second)
    assert (ended["answers"], ended["decision"]["note"]) == ({"approve": ["no"]}, "Not today")


def test_number_keys_pick_choices_in_turn_but_send_nothing(screen, hub):
    screen.desktop.pause.begin(float("inf"))
    questions = [{"id": name, "options": ["x", "y", "z"]} for name in "ab"]
    view = screen.open(request := hub.ask(questions=questions))
    screen.until(lambda: screen.page.list.hasFocus() and view.no.isEnabled())
    for each in (Qt.Key.Key_2, Qt.Key.Key_9, Qt.Key.Key_3, Qt.Key.Key_Return):
        key(screen, each)
    view.note.setFocus()
    key(screen, Qt.Key.Key_1)
    assert (view.form.answers, view.note.text()) == ({"a": ["y"], "b": ["z"]}, "1")
    assert hub.get(request)["status"] == "open"
    key(screen, Qt.Key.Key_S, Qt.KeyboardModifier.AltModifier)
    assert screen.ended(request)["answers"] == {"a": ["y"], "b": ["z"]}
    screen.until(lambda: screen.desktop.inbox.bar.confirmation.text().startswith("Answered"))


def test_an_answer_that_comes_too_late_says_so(screen, hub):
    request = hub.ask()
    view = screen.open(request)
    screen.until(view.yes.isEnabled)
    hub.answer(request, "no")
    view.yes.click()  # Before Qt has heard of it.
    screen.until(lambda: "Too late" in view.banner.text and "Denied" in view.banner.text)
    assert hub.get(request)["answers"] == {"approve": ["no"]}


def test_a_request_that_ends_elsewhere_stays_until_the_person_moves_on(screen, hub):
    first, second = hub.ask("First"), screen.receive(hub.ask("Second"))
    view = screen.open(first)
    hub.bot.post(f"/v1/requests/{first['id']}/withdraw")
    screen.until(lambda: view.banner.text)
    assert view.banner.text == hub.get(first)["remark"]
    assert not view.yes.isVisible()
    screen.open(second)
    screen.until(lambda: len(screen.page.list.rows) == 1)
