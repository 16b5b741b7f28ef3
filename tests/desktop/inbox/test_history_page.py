import csv

from sayso.desktop.evidence.frame import FileFrame
from tests.support.screens import texts


def open_history(screen):
    screen.desktop.show_inbox()
    window = screen.desktop.inbox
    window.tabs.setCurrentWidget(window.history)
    return window.history


def test_history_is_searched_and_shows_the_evidence_and_who_decided(screen, hub):
    wanted = hub.ask("Größe ändern?", evidence={"files": [{"name": "a.txt", "text": "proof"}]})
    hub.answer(wanted, "no", note="Too risky")
    hub.answer(hub.ask("Another"))
    hub.ask("Still open")
    page = open_history(screen)
    screen.until(lambda: [row.gist for row in page.list.rows] == ["Another", "Größe ändern?"])
    page.search.setText("ÄNDERN risky")
    screen.until(lambda: page.list.count() == 1)
    page.list.setCurrentRow(0)
    screen.until(lambda: page.detail.findChild(FileFrame))
    assert "Denied by you" in page.detail.view.banner.text
    assert "Note: Too risky" in page.detail.view.banner.text


def test_history_loads_more_at_its_end(screen, hub):
    for number in range(210):
        hub.notify(f"Number {number}", kind="delegation-settled")
    page = open_history(screen)
    screen.until(lambda: page.list.count() == 200)
    page.list.scrollToBottom()
    screen.until(lambda: page.list.count() == 210)


def test_history_exports_what_the_search_finds(screen, hub, tmp_path):
    hub.answer(hub.ask("=SUM(A1)"))
    hub.answer(hub.ask("Another"))
    page = open_history(screen)
    page.search.setText("sum")
    page.export_to(path := tmp_path / "history.csv")
    screen.until(lambda: page.exported.text() == "1 row saved")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert [row["title"] for row in csv.DictReader(file)] == ["'=SUM(A1)"]


def test_a_run_that_finished_blocked_says_so(screen, hub):
    hub.home.switch("taskOutcome", True)
    assert hub.person.post("/v1/model/test", timeout=300).status_code == 204
    notice = hub.notify("I could not sign in to the mailbox, so nothing was filed.")
    hub.person.post(f"/v1/notices/{notice['id']}/open")
    page = open_history(screen)
    screen.until(lambda: [row.flag for row in page.list.rows] == ["Needs attention"])
    page.list.setCurrentRow(0)
    screen.until(lambda: "reads as blocked" in texts(page.detail))
