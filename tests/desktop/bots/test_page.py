"""The Bots page, the stuck notice and the tray, against a real hub."""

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
from sayso.desktop.bots.rows import run_key
from sayso.desktop.icons import State
from tests.support.crowds import crowd
from tests.support.rosters import Talk, hosted_model
from tests.support.screens import texts


@pytest.fixture
def page(screen):
    inbox = screen.desktop.inbox
    inbox.tabs.setCurrentWidget(inbox.bots)
    inbox.show()
    return inbox.bots


@pytest.fixture
def shows(screen, page):
    """Wait until the text is in the view on the page. Its old parts linger until deleted."""
    return lambda text: screen.until(lambda: page.view and text in texts(page.view))


def listed(page):
    return [(row.lines[0], row.flag.split(" ")[0]) for row in page.list.rows]


def choose(screen, page, run):
    screen.until(lambda: run_key(run) in [row.id for row in page.list.rows])
    page.list.setCurrentRow([row.id for row in page.list.rows].index(run_key(run)))
    return page.view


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
    assert "sayso connect" in texts(page)
    crowd(hub)
    expected = [
        ("Claude Code", "Waiting"),
        ("Claude Code", "Stuck"),
        ("receipts", "Needs"),
        ("Claude Code", "Working"),
        ("↳ Explore", "Working"),
        ("nightly-train", "Until"),
        ("Claude Code", "Finished"),
        ("Shop", ""),
    ]
    screen.until(lambda: listed(page) == expected)
    view = choose(screen, page, "far")
    shows("Claude Code · infra on build-box")
    assert view.steering.terminal.isHidden()
    assert unnamed_controls(page) == []
    screen.until(view.open.isVisible)
    screen.press(view.open)
    assert screen.view.item.title == "Restart the proxy?"

    screen.desktop.preferences.set(["bots", "receipts", "hidden"], True)
    screen.desktop.inbox.tabs.setCurrentWidget(page)
    assert listed(page) == expected[:2] + expected[3:]


def test_steps_appear_as_text_while_a_draft_and_the_selection_stay(screen, hub, page, shows):
    claude = Talk(hub).prompt("Fix <b>it</b>")
    choose(screen, page, "conversation").composer.line.setText("Half a thou")
    claude.step("echo '<img src=x>'")
    shows("echo '<img src=x>'")
    shows("Fix <b>it</b>")
    Talk(hub, "other", "blog").prompt().circle()
    screen.until(lambda: listed(page)[0] == ("Claude Code", "Stuck"))
    assert page.list.current_id == run_key("conversation")
    assert choose(screen, page, "other").composer.line.text() == ""
    assert choose(screen, page, "conversation").composer.line.text() == "Half a thou"
    claude.send("SessionEnd")
    screen.until(lambda: len(listed(page)) == 1)
    assert page.view.composer.line.text() == ""


def test_a_hint_steers_or_shows_as_queued(screen, home, hub, page, shows, monkeypatch):
    claude = Talk(hub).prompt()
    composer = choose(screen, page, "conversation").composer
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
    screen.until(steering.stop.isVisible)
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
    screen.until(lambda: steering.stop.isHidden() and steering.composer.isHidden())


def test_a_room_is_set_up_used_changed_and_removed(screen, home, hub, page, shows, monkeypatch):
    page.new_room.click()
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
    shows("Otto (lead)")

    with hosted_model(home, monkeypatch, "roomRouting") as model:
        model.favourite, model.probability = "Iris", 0.84
        write(screen, page.view.composer, "The app crashes.")
        shows("To Iris, 84% sure")
    assert hub.bot.post("/v1/messages/next", json={"bot": "Iris"}).json()["room"] == "Team"

    screen.until(lambda: not page.findChild(RoomDialog))
    screen.press(page.view.edit)
    dialog = page.findChild(RoomDialog)
    dialog.members[0].remove.click()
    dialog.save()
    assert dialog.banner.text == "Choose the lead"
    dialog.members[0].lead.click()
    dialog.save()
    shows("Iris (lead)")
    screen.press(page.view.remove)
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
