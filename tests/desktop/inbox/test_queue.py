"""An agent that needs the person stays in the list, and the list holds still for them."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHoverEvent
from PySide6.QtWidgets import QApplication

from tests.support.homes import reply_of
from tests.support.rosters import detail
from tests.support.screens import texts
from tests.support.workdays import Agent, force_push


def listed(screen):
    return [(row.title, row.state) for row in screen.page.list.rows]


def hover(rows, kind, position):
    QApplication.sendEvent(rows.viewport(), QHoverEvent(kind, *[QPointF(position)] * 3))


def test_the_gravest_comes_first_and_is_what_the_inbox_opens_on(screen, hub):
    hub.notify("No more disk.", "failed", bot="backup")
    hub.ask("Which?", bot="planner", questions=[{"id": "a", "options": ["x"]}])
    hub.ask("Go on?", bot="trainer")
    push = screen.receive(force_push(hub))
    screen.desktop.show_inbox()
    assert [row.title for row in screen.page.list.rows] == ["infra", "trainer", "planner", "backup"]
    assert screen.view.item.id == push["id"]


def test_ten_rows_fit_without_scrolling(screen, hub):
    for number in range(4):
        hub.ask(bot=f"asking-{number}")
        hub.bot.post("/v1/messages/begin", json={"bot": f"working-{number}", "task": "Work"})
    for name in ("first", "second"):
        hub.notify(bot=name)
    rows = screen.turn_to("queue").list
    screen.until(lambda: len(rows.rows) == 10)
    assert len({row.section for row in rows.rows}) == 3
    assert rows.verticalScrollBar().maximum() == 0


def test_an_arrival_waits_while_it_would_move_the_row_under_the_pointer(screen, hub):
    question = hub.ask(bot="first", questions=[{"id": "a", "options": ["x"]}])
    screen.open(question)
    rows = screen.page.list
    pointer = rows.visualItemRect(rows.currentItem()).center()
    hover(rows, QEvent.Type.HoverMove, pointer)
    hub.notify("It broke.", "failed", bot="below")
    screen.until(lambda: [title for title, _ in listed(screen)] == ["first", "below"])
    hub.ask(bot="above")
    screen.until(rows.arrivals.isVisible)
    assert (rows.arrivals.text(), rows.rows[0].title) == ("1 new", "first")
    hover(rows, QEvent.Type.HoverLeave, pointer)
    assert [title for title, _ in listed(screen)] == ["above", "first", "below"]
    assert (rows.current_id, rows.selected_ids) == (question["id"], [question["id"]])


def test_looking_at_a_notice_only_marks_it_read(screen, hub):
    screen.desktop.pause.begin(float("inf"))  # Off screen, a card would take the focus.
    notices = [screen.receive(hub.notify("Help.", "needs-attention", bot=bot)) for bot in "abc"]
    screen.open(notices[0])
    rows = screen.page.list
    screen.qtbot.keyClick(rows, Qt.Key.Key_Down)
    screen.until(lambda: [row.is_unread for row in rows.rows] == [False, False, True])
    assert screen.desktop.hubs.count == 3
    screen.press(screen.view.dismiss)
    screen.until(lambda: [row.title for row in rows.rows] == ["a", "c"])
    assert rows.current_id == notices[2]["id"]


def test_a_prompt_that_outlives_its_request_needs_the_person_until_the_agent_moves_on(screen, hub):
    web = Agent(hub, "web", "main", "Install it").begin()
    request = web.ask("PermissionRequest", command="npm install")
    screen.open(request)
    hub.clock.skip(minutes=11)
    hub.ended(request)
    screen.until(lambda: listed(screen) == [("web", "At prompt")])
    assert screen.desktop.hubs.count == 1
    assert "npm install" in texts(screen.view)
    web.say("Installed.")
    screen.until(lambda: listed(screen) == [("web", "Finished")])
    assert screen.desktop.hubs.count == 0


def test_a_standing_prompt_can_be_dismissed(screen, hub):
    request = Agent(hub, "web", "main", "Install it").begin().ask("PermissionRequest", command="ls")
    hub.person.post(f"/v1/requests/{request['id']}/withdraw")
    screen.turn_to("queue")
    screen.until(lambda: listed(screen) == [("web", "At prompt")])
    screen.press(screen.view.dismiss)
    screen.until(lambda: listed(screen) == [("web", "Working")])


def test_a_prompt_that_was_answered_in_the_terminal_gives_way_to_its_agent(screen, hub):
    web = Agent(hub, "web", "main", "Install it").begin()
    web.step("Bash", ends=False, command="npm install")
    screen.open(web.ask("PermissionRequest", command="npm install"))
    web.send("PostToolUse", tool_input={"command": "npm install"}, tool_use_id="call-1")
    screen.until(lambda: listed(screen) == [("web", "Working")])
    assert "Withdrawn" not in texts(screen.view)


def test_a_request_does_not_replace_the_box_in_which_the_person_writes(screen, hub):
    web = Agent(hub, "web", "main", "Install it").begin()
    view = screen.choose("web")
    view.composer.line.setText("Use pn")
    web.ask("PermissionRequest", command="npm install")
    screen.until(lambda: ("web", "Approval") in listed(screen))
    assert screen.view is view


def test_a_failed_agent_shows_its_error_and_is_told_to_retry(screen, hub):
    web = Agent(hub, "web", "main", "Install it").begin()
    web.send("StopFailure", last_assistant_message="Credit balance is too low")
    view = screen.open(hub.posted())
    assert "Credit balance is too low" in view.headline.toPlainText()
    screen.until(view.retry.isVisible)
    screen.press(view.retry)
    screen.until(lambda: screen.desktop.hubs.count == 0)
    assert ["try again" in each["text"] for each in detail(hub, "web")["messages"]] == [True]


def test_a_hold_that_expired_is_shown_whole_and_may_be_retried_once(screen, hub):
    web = Agent(hub, "web", "main", "Fix the tests").begin()
    request = web.ask("PreToolUse", command="npm publish")
    hub.clock.skip(minutes=11)
    hub.ended(request)
    screen.until(lambda: [step["status"] for step in detail(hub, "web")["steps"]] == ["not-run"])
    web.say("I could not publish.")
    screen.turn_to("queue")
    screen.until(lambda: listed(screen) == [("web", "Expired hold")])
    screen.until(screen.view.let_retry.isVisible)
    assert "npm publish" in texts(screen.view)
    assert not screen.view.let_retry.isEnabled()
    screen.press(screen.view.let_retry)
    screen.until(lambda: screen.desktop.hubs.count == 0)
    retried = reply_of(web.hook("PreToolUse", command="npm publish"))
    assert retried["hookSpecificOutput"]["permissionDecision"] == "allow"
    assert web.ask("PreToolUse", command="npm publish")["status"] == "open"


def test_a_finished_agent_shows_its_reply_its_files_and_its_steps_in_words(screen, hub):
    blog = Agent(hub, "blog", "main", "Add a dark theme").begin()
    blog.step("TodoWrite", todos=[]).step("Write", file_path=blog.write("src/a.css"), content="")
    blog.say("Dark theme is in.\n\n- It uses **variables**")
    rows = screen.turn_to("queue").list
    screen.until(
        lambda: [(row.gist, row.is_unread) for row in rows.rows] == [("Dark theme is in.", True)]
    )
    view = screen.choose("blog")
    screen.until(lambda: "Changed in this turn" in texts(view))
    for shown in ("Add a dark theme", "It uses variables", "\nsrc/a.css", "Update its plan"):
        assert shown in texts(view)
    assert "{" not in texts(view)
    assert view.steering.stop.isHidden()
    screen.until(lambda: not rows.rows[0].is_unread)
