"""What the first release stored opens whole, and can be carried on with."""

import shutil

from sayso.core.requests import Ask, Content
from sayso.store.backups import restore
from sayso.system.settings_file import SettingsFile


def differences(released, current, where=""):
    """New fields may appear. None may go or change."""
    if isinstance(released, dict) and isinstance(current, dict):
        for name, value in released.items():
            yield from differences(value, current.get(name, "<gone>"), f"{where} {name}")
    elif isinstance(released, list) and isinstance(current, list) and len(released) == len(current):
        for index, pair in enumerate(zip(released, current, strict=True)):
            yield from differences(*pair, f"{where}[{index}]")
    elif released != current:
        yield f"{where}: {released!r} became {current!r}"


def changed_replies(hub, release):
    released = release.json("replies")
    for day in released["/v1/insight"]["days"]:
        del day["waited"]  # SQLite, which recorded it, adds up whole seconds. PostgreSQL does not.
    return list(differences(released, {path: hub.person.get(path).json() for path in released}))


def stored_requests(release):
    return release.json("replies")["/v1/requests?all=1"]


def test_the_api_gives_what_the_release_gave(upgraded, release):
    assert changed_replies(upgraded, release) == []
    facts = release.json("facts")
    as_ann = upgraded.client(facts["tokens"]["approver"]).get("/v1/requests").json()
    assert list(differences(facts["team_requests"], as_ann)) == []


def test_a_backup_is_restored_through_the_migrations(home, release, open_hub):
    shutil.copyfile(release.folder / "settings.toml", home.paths.settings)
    restore(release.unpack("backup", home.folder / "backup.db"), home.database, replace=False)
    with open_hub(home) as hub:
        assert changed_replies(hub, release) == []
        assert hub.ask()["seq"] > max(each["seq"] for each in stored_requests(release))


def test_work_goes_on_where_the_release_left_it(upgraded, release):
    by_title = {each["title"]: each for each in stored_requests(release)}
    shipped = by_title["Ship Straße 🚧?"]
    file = f"/v1/requests/{shipped['id']}/files/{shipped['evidence']['files'][1]['sha256']}"
    assert upgraded.person.get(file).content == b"\0\1\2\xff"

    retry = {"bot": "nightly", "title": "Deploy?", "key": "deploy-41", "timeout": "2h"}
    assert upgraded.bot.post("/v1/requests", json=retry).json()["id"] == by_title["Deploy?"]["id"]

    waiting = [each for each in stored_requests(release) if each["status"] == "open"]
    assert len(waiting) == 6
    for request in waiting:
        question = request["questions"][0]
        answers = {question["id"]: [question["options"][0]["value"]]}
        assert upgraded.answer(request, answers).json().get("status") == "answered", request

    check = {"bot": "nightly", "tool": "shell", "input": {"command": "terraform plan"}}
    assert upgraded.bot.post("/v1/calls", json=check).json()["refusal"]
    stopped = {"bot": "nightly", "run": "stopped", "tool": "shell", "input": {"command": "ls"}}
    assert upgraded.bot.post("/v1/calls", json=stopped).json()["refusal"]
    claim = {"bot": "triage", "claim": "first"}
    assert upgraded.bot.post("/v1/actions/claim", json=claim).json()["payload"] == {"issue": 7}
    hints = upgraded.bot.post("/v1/messages/hints", json={"bot": "any", "run": "working"}).json()
    assert [hint["text"] for hint in hints] == ["Leave the lock file alone."]


def test_a_stored_request_has_the_digest_that_it_was_shown_with(release):
    for stored in stored_requests(release):
        content = {name: stored[name] for name in stored.keys() & Content.model_fields.keys()}
        assert Ask.model_validate(content).digest == stored["digest"], stored["title"]


def test_the_settings_mean_the_same(release, tmp_path):
    settings = SettingsFile(tmp_path / "settings.toml")
    shutil.copyfile(release.folder / "settings.toml", tmp_path / "settings.toml")
    assert list(differences(release.json("facts")["settings"], settings.current.to_json())) == []
    assert not settings.problem
