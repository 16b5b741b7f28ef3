import csv
import shutil
import time

from PySide6.QtCore import Qt

from sayso.desktop.activity.restore_dialog import RestoreDialog
from sayso.desktop.activity.wording import Offer
from sayso.desktop.evidence.frame import FileFrame
from tests.support.screens import texts
from tests.support.workdays import Agent


def shown(page):
    return [line.text for line in page.table.lines]


def take_offer(screen, page, offer):
    screen.until(lambda: offer in [line.offer for line in page.table.lines])
    items = map(page.table.item, range(page.table.count()))
    spoken = Qt.ItemDataRole.AccessibleTextRole
    page.table.setCurrentItem(next(i for i in items if i.data(spoken).endswith(offer.value)))
    screen.qtbot.keyClick(page.table, Qt.Key.Key_Return)


def test_it_opens_on_the_time_away_and_counts_only_that(screen, hub):
    hub.clock.skip(hours=-2)
    hub.notify("Before lunch.", bot="early")
    hub.clock.skip(hours=2)
    hub.notify("During lunch.", bot="late")
    screen.desktop.pause.begin(float("inf"))  # Off screen, a card would take the focus.
    screen.desktop.memory.keep("away/seen", time.time() - 3_600)
    page = screen.turn_to("activity")
    screen.until(lambda: page.summary.text() == "1 finished" and " to " in page.period.text())
    screen.until(lambda: shown(page) == ["During lunch.", "Before lunch."])
    assert page.table.item(1).flags() == Qt.ItemFlag.NoItemFlags  # The earlier day's name.


def test_it_says_why_calls_passed_and_filters_by_kind_and_project(screen, hub):
    web = Agent(hub, "web", "fix", "Fix it, then run npm publish").begin()
    web.step("Bash", command="npm publish")
    docs = Agent(hub, "docs", "main", "Proofread").begin()
    for _ in range(3):
        docs.step("Bash", command="npm test")
    page = screen.turn_to("activity")
    screen.until(lambda: shown(page) == ["npm publish"])
    assert page.table.lines[0].why.startswith("as you asked: “")
    page.kind.setCurrentText("Everything")
    screen.until(lambda: page.project.findText("docs") > 0)
    page.project.setCurrentText("docs")
    screen.until(lambda: shown(page) == ["npm test"])
    assert page.table.lines[0].why.startswith("×3")


def test_restore_shows_its_plan_before_it_brings_the_files_back(screen, hub):
    lab = Agent(hub, "lab", "main", "Try the parser").begin()
    lab.write("experiment/notes.md", "Only here")
    lab.step("Bash", command="rm -rf experiment")
    shutil.rmtree(lab.folder / "experiment")
    page = screen.turn_to("activity")
    take_offer(screen, page, Offer.RESTORE)
    dialog = page.findChild(RestoreDialog)
    screen.until(lambda: "experiment/notes.md" in texts(dialog))
    assert not (lab.folder / "experiment").exists()
    screen.press(dialog.restore)
    screen.until(lambda: screen.desktop.inbox.bar.confirmation.text().startswith("Restored"))
    assert (lab.folder / "experiment/notes.md").read_text() == "Only here"


def test_ctrl_f_searches_from_the_inbox_and_finds_the_evidence_and_who_decided(screen, hub):
    wanted = hub.ask("Größe ändern?", evidence={"files": [{"name": "a.txt", "text": "proof"}]})
    hub.answer(wanted, "no", note="Too risky")
    hub.answer(hub.ask("Another"))
    screen.desktop.pause.begin(float("inf"))
    screen.desktop.show_inbox()
    inbox, page = screen.desktop.inbox, screen.desktop.inbox.activity
    screen.until(inbox.isActiveWindow)
    screen.qtbot.keyClick(inbox, Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    assert page.search.hasFocus()
    page.search.setText("ÄNDERN risky")
    screen.until(lambda: shown(page) == ["Größe ändern?"])
    take_offer(screen, page, Offer.SHOW)
    screen.until(lambda: page.detail.findChild(FileFrame))
    assert "Denied by you" in page.detail.view.banner.text
    assert "Note\nToo risky" in texts(page.detail.view)


def test_it_loads_more_at_its_end(screen, hub):
    for number in range(210):
        hub.notify(f"Number {number}", kind="delegation-settled")
    page = screen.turn_to("activity")
    screen.until(page.table.count)
    assert len(shown(page)) < 210
    screen.until(lambda: page.table.scrollToBottom() or len(shown(page)) == 210)


def test_it_exports_what_the_search_finds(screen, hub, tmp_path):
    hub.answer(hub.ask("=SUM(A1)"))
    hub.answer(hub.ask("Another"))
    page = screen.turn_to("activity")
    page.search.setText("sum")
    page.export_to(path := tmp_path / "activity.csv")
    screen.until(lambda: page.banner.text == "1 row saved to activity.csv.")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)] == ["'=SUM(A1)"]


def test_a_run_that_finished_blocked_says_so_without_a_probability(screen, hub):
    hub.home.switch("taskOutcome", True)
    assert hub.person.post("/v1/model/test", timeout=300).status_code == 204
    notice = hub.notify("I could not sign in to the mailbox, so nothing was filed.")
    hub.person.post(f"/v1/notices/{notice['id']}/open")
    page = screen.turn_to("activity")
    take_offer(screen, page, Offer.SHOW)
    screen.until(lambda: "stopped before the work was done" in texts(page.detail))
    assert "%" not in texts(page.detail)


def test_the_summary_follows_the_count_while_the_pointer_keeps_the_lines_still(
    screen, hub, monkeypatch
):
    first = screen.receive(hub.ask("First"))
    screen.receive(hub.ask("Second"))
    page = screen.turn_to("activity")
    screen.until(lambda: "2 need you" in page.summary.text())
    monkeypatch.setattr(page.table, "underMouse", lambda: True)
    hub.answer(first)
    screen.until(lambda: "1 needs you" in page.summary.text())
