"""Agents and rooms in the inbox, against a real hub."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLineEdit,
    QListWidget,
    QMessageBox,
)

from sayso.desktop.bots.room_dialog import RoomDialog
from sayso.desktop.icons import State
from tests.support.crowds import crowd
from tests.support.rosters import Talk, hosted_model
from tests.support.screens import texts


@pytest.fixture
def page(screen):
    return screen.turn_to("queue")


@pytest.fixture
def shows(screen, page):
    """Wait until the text is in the view on the page. Its old parts linger until deleted."""
    return lambda text: screen.until(lambda: screen.view and text in texts(screen.view))


def listed(page):
    return [(row.title, row.state) for row in page.list.rows]


def write(screen, composer, text):
    composer.line.setText(text)
    screen.qtbot.keyClick(composer.line, Qt.Key.Key_Return)


def unnamed_controls(widget):
    controls = [
        each
        for kind in (QAbstractButton, QLineEdit, QComboBox, QListWidget)
        for each in widget.findChildren(kind)
        if each.isVisible() and not isinstance(each.parent(), QComboBox)
    ]
    assert controls
    return [
        each
        for each in controls
        if not (each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()[1:]))
    ]


def test_every_state_is_listed_with_those_that_need_the_person_first(screen, hub, page, shows):
    assert "Connect agents" in texts(page)
    crowd(hub)
    expected = [
        ("infra", "Approval"),
        ("receipts", "Needs attention"),
        ("blog", "Stuck"),
        ("shop-api", "Working"),
        ("nightly-train", "Scheduled"),
        ("docs", "Finished"),
        ("Shop", "Room"),
    ]
    screen.until(lambda: listed(page) == expected)
    assert screen.choose("far").terminal.isHidden()
    shows("infra · Claude Code on build-box")
    screen.choose("conversation")
    shows("Subagent: Explore")
    assert unnamed_controls(page) == []

    for bot in ("receipts", "nightly-train"):
        screen.desktop.preferences.set(["bots", bot, "hidden"], True)
    screen.until(lambda: listed(page) == expected[:4] + expected[5:])


def test_steps_appear_as_text_while_a_draft_and_the_selection_stay(screen, hub, page, shows):
    claude = Talk(hub).prompt("Fix <b>it</b>")
    screen.choose("conversation").composer.line.setText("Half a thou")
    claude.step("echo '<img src=x>'")
    shows("echo '<img src=x>'")
    shows("Fix <b>it</b>")
    Talk(hub, "other", "blog").prompt().circle()
    screen.until(lambda: listed(page)[0] == ("blog", "Stuck"))
    assert screen.view.composer.line.text() == "Half a thou"
    assert screen.choose("other").composer.line.text() == ""
    assert screen.choose("conversation").composer.line.text() == "Half a thou"
    claude.send("SessionEnd")
    screen.until(lambda: len(listed(page)) == 1)
    assert screen.view.composer.line.text() == ""


def test_a_hint_steers_or_shows_as_queued(screen, home, hub, page, shows, monkeypatch):
    claude = Talk(hub).prompt()
    composer = screen.choose("conversation").composer
    write(screen, composer, "x" * 4_001)
    screen.until(lambda: "at most 4,000" in composer.banner.text)
    assert len(composer.line.text()) == 4_001
    write(screen, composer, "Use pnpm.")
    shows("Arrives at its next step")
    assert claude.step("ls").endswith("Use pnpm.")
    shows("Delivered as a hint")
    with hosted_model(home, monkeypatch, "steerSplit"):
        write(screen, composer, "Book a room.")
        shows("Queued as a separate request")
    assert claude.step("ls") is None


def test_the_stuck_notice_offers_a_hint_and_stop(screen, hub):
    claude = Talk(hub).prompt().circle()
    steering = screen.open(hub.posted()).steering
    screen.until(lambda: steering.stop.isVisible() and "You said" in texts(screen.view))
    assert "Last steps" not in texts(screen.view)  # They would only repeat the notice.
    write(screen, steering.composer, "Install jest first.")
    screen.until(lambda: steering.composer.banner.text == "Sent. Arrives at its next step.")
    assert claude.step("ls").endswith("Install jest first.")

    screen.press(steering.stop)
    screen.until(steering.stopped.isVisible)
    assert "has stopped this run" in claude.propose("ls")
    screen.press(steering.stop)
    screen.until(steering.stopped.isHidden)
    assert claude.propose("ls") is None
    claude.send("SessionEnd")
    screen.until(lambda: screen.view is None)


def test_a_room_is_set_up_used_changed_and_removed(screen, home, hub, page, shows, monkeypatch):
    page.edit_room(screen.desktop.link)
    dialog = page.findChild(RoomDialog)
    assert unnamed_controls(dialog) == []
    dialog.name.setText("Team")
    for member in dialog.members:
        member.bot.setEditText("Otto")
        member.role.setText("Plans.")
    dialog.save()
    assert dialog.banner.text == "Otto is listed twice"
    dialog.members[1].bot.setEditText("Iris")
    dialog.save()
    shows("Otto\nPlans.\nlead")

    with hosted_model(home, monkeypatch, "roomRouting") as model:
        model.favourite, model.probability = "Iris", 0.84
        write(screen, screen.view.composer, "The app crashes.")
        shows("To Iris, by role")
    assert hub.bot.post("/v1/messages/next", json={"bot": "Iris"}).json()["room"] == "Team"

    screen.until(lambda: not page.findChild(RoomDialog))
    screen.press(screen.view.edit)
    dialog = page.findChild(RoomDialog)
    dialog.members[0].remove.click()
    dialog.save()
    assert dialog.banner.text == "Choose the lead"
    dialog.members[0].lead.click()
    dialog.save()
    shows("Iris\nPlans.\nlead")
    screen.press(screen.view.remove)
    next(each for each in page.findChild(QMessageBox).buttons() if each.text() == "Remove").click()
    screen.until(lambda: listed(page) == [("Iris", "Working")])
    assert hub.person.get("/v1/rooms").json() == []


def test_the_tray_shows_that_a_bot_works_until_its_process_is_killed(screen, home, hub):
    tray, process = screen.desktop.tray, home.start("cat")
    Talk(hub, pid=process.pid).prompt()
    screen.until(lambda: "1 bot working" in tray.icon.toolTip())
    assert tray.state is State.WORKING
    process.kill()
    screen.until(lambda: tray.state is State.IDLE)
