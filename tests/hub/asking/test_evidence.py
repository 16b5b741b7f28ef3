"""Evidence files: kept by content, and pruned."""

import pytest
import sqlalchemy as sa

from sayso.store import schema


def ask_with(hub, text, **fields):
    return hub.ask(evidence={"files": [{"name": "log.txt", "text": text}]}, **fields)


def download(hub, request):
    sha256 = request["evidence"]["files"][0]["sha256"]
    return hub.person.get(f"/v1/requests/{request['id']}/files/{sha256}")


def files_kept(hub):
    with hub.database.read() as db:
        return sorted(db.scalars(sa.select(schema.requests.files.c.data)))


def prune_after(hub, **span):
    hub.clock.skip(**span)
    hub.core.retention.prune()


def test_a_file_is_stored_once_and_covered_by_the_digest(hub):
    uploaded = hub.bot.post("/v1/files", content=b"one").json()
    named = hub.ask(evidence={"files": [{"name": "log.txt", **uploaded}]})
    inline, other = ask_with(hub, "one"), ask_with(hub, "two")
    assert named["digest"] == inline["digest"] != other["digest"]
    assert download(hub, named).content == b"one"
    assert download(hub, named | {"id": other["id"]}).status_code == 404
    assert files_kept(hub) == [b"one", b"two"]


def test_files_go_after_the_retention_unless_an_open_request_shows_them(hub, home):
    home.set("general.keep_evidence_days", 5)
    ended, sharing = ask_with(hub, "ended"), ask_with(hub, "shared")
    waiting = ask_with(hub, "shared", timeout="20d")
    hub.answer(ended)
    hub.answer(sharing)
    hub.bot.post("/v1/files", content=b"unused")

    prune_after(hub, days=4)
    assert files_kept(hub) == [b"ended", b"shared"]
    prune_after(hub, days=2)
    assert files_kept(hub) == [b"shared"]
    assert "pruned" in download(hub, ended).text
    assert download(hub, waiting).content == b"shared"


@pytest.mark.parametrize(("settings", "kept"), [("", []), ("[general", [b"old"])])
def test_nothing_is_pruned_while_the_settings_are_broken(hub, home, settings, kept):
    hub.answer(ask_with(hub, "old"))
    home.paths.settings.write_text(settings)
    prune_after(hub, days=31)
    assert files_kept(hub) == kept
