import os

import pytest

from sayso.system.desktop_entries import add_to_menu
from tests.support.homes import SCRIPTS


@pytest.fixture
def entry(home, monkeypatch):
    monkeypatch.setenv("XDG_DATA_DIRS", str(home.folder / "system"))
    return home.user / ".local/share/applications/app.sayso.desktop"


def test_the_entry_names_this_program_and_an_icon_that_is_there(home, entry):
    add_to_menu()
    keys = dict(line.split("=", 1) for line in entry.read_text().splitlines()[1:])
    assert os.path.samefile(keys["TryExec"], SCRIPTS / "sayso")
    assert keys["Exec"] == f'"{keys["TryExec"]}"'
    assert list(home.user.glob(f".local/share/icons/hicolor/*/apps/{keys['Icon']}.svg"))


def test_the_person_s_edit_is_kept_until_its_program_has_gone(entry):
    add_to_menu()
    written = entry.read_text()
    entry.write_text(edited := written + "NoDisplay=true\n")
    add_to_menu()
    assert entry.read_text() == edited
    entry.write_text(written.replace("TryExec=", "TryExec=/gone"))
    add_to_menu()
    assert entry.read_text() == written


def test_a_package_s_entry_is_not_hidden(home, entry):
    (packaged := home.folder / "system/applications/app.sayso.desktop").parent.mkdir(parents=True)
    packaged.write_text("[Desktop Entry]\nExec=sayso\n")
    add_to_menu()
    assert not entry.exists()


def test_a_folder_that_cannot_be_written_is_only_logged(home, entry, caplog):
    (home.user / ".local").write_text("in the way")
    add_to_menu()
    assert "no menu entry" in caplog.text
