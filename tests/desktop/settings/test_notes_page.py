import pytest
from PySide6.QtWidgets import QFileDialog

from tests.support.screens import texts
from tests.support.turns import write_skills


@pytest.fixture
def page(screen):
    screen.desktop.show_settings()
    window = screen.desktop.settings
    window.go_to("Notes and skills")
    return window.notes


def test_notes_arrive_and_are_searched_and_deleted(screen, hub, page):
    screen.until(lambda: "No notes yet" in page.status.text())
    for text in ("Staging needs the <b>VPN</b>.", "Releases go out on Tuesdays."):
        hub.bot.post("/v1/notes", json={"bot": "nightly", "project": "/code/shop", "text": text})
    hub.answer(hub.ask("Drop Python 3.10?", project="/code/shop"), "no", note="Not before May.")
    screen.until(lambda: len(page.rows) == 3)
    assert ["your answer" in texts(row) for row in page.rows] == [True, False, False]

    page.search.setText("vpn")
    screen.until(lambda: len(page.rows) == 1)
    assert page.rows[0].text.toPlainText() == "Staging needs the <b>VPN</b>."
    screen.press(page.rows[0].delete)
    screen.until(lambda: not page.rows)
    assert len(hub.person.get("/v1/notes").json()) == 2


def test_folders_are_added_described_and_removed(screen, hub, page, monkeypatch):
    user, folders = hub.home.user, page.folders
    skills = write_skills(user / "skills")
    (notes := user / "wiki").mkdir()
    (notes / "deploying.md").write_text("Staging needs the VPN.")
    (notes / "scan.md").write_bytes(bytes(range(256)) * 9)
    chosen = map(str, [notes, user, skills])
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: next(chosen))
    screen.press(folders.add_notes)
    screen.press(folders.add_skills)
    hub.answer(hub.ask("Drop Python 3.10?", project=str(user)), "no", note="Not before May.")
    screen.until(lambda: len(folders.lines) == 2 and page.rows)
    assert f"1 Markdown file for {user}\nscan.md: not text" in texts(folders.lines[0])
    assert "3 skills" in texts(folders.lines[1])
    assert "Pick skills" in folders.advice.text()

    search = {"project": str(user), "query": "VPN"}
    assert len(hub.bot.post("/v1/notes/search", json=search).json()) == 1
    screen.press(folders.lines[0].remove)
    screen.until(lambda: len(folders.lines) == 1)
    assert hub.bot.post("/v1/notes/search", json=search).json() == []
