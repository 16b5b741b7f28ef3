import json
import re
from contextlib import closing

import pytest

import sayso as sdk
from sayso.core.replies import parse_reply
from sayso.system.settings_file import SettingsFile
from tests.support.homes import ROOT
from tests.support.ntfy import PAIRING_ENVIRONMENT, NtfyPhone, NtfyServer


def test_reply_acknowledges_and_its_exit_status_says_whether_it_decided(hub, person):
    first, second = hub.ask("Deploy\x1b[2J?")["id"], hub.ask()["id"]
    unseen, prose = person("reply", "yes all"), person("reply", f"don't approve {first}")
    assert (unseen.returncode, prose.returncode) == (5, 2)
    assert "`sayso list` shows what waits" in unseen.stdout
    assert "Nothing was decided" in prose.stdout

    denied = person("reply", f"[{first}]", "No")
    assert (denied.returncode, denied.stdout.partition(".")[0]) == (0, f"{first}: Denied")
    assert "\x1b" not in denied.stdout
    person("list")
    late = hub.ask()["id"]
    remarks = json.loads(person("reply", "yes all", "--json").stdout)["remarks"]
    assert [each["request"] for each in remarks if each["decided"]] == [second]
    assert [each["id"] for each in hub.waiting()] == [late]


def test_the_sdk_replies_as_the_person_and_never_as_a_bot(hub):
    asked = hub.ask()["id"]
    with pytest.raises(sdk.SaysoError, match="approver"):
        sdk.reply(f"yes {asked}", token=hub.home.paths.agent_token.read_text())
    assert not sdk.reply("yes, all good", token=hub.approver_token).understood
    assert sdk.reply(f"{{{asked}}} approve", token=hub.approver_token).decided == [asked]


def test_a_phone_is_paired_and_unpaired_without_a_window(hub, person, monkeypatch):
    monkeypatch.setenv(*next(iter(PAIRING_ENVIRONMENT.items())))
    assert person("phone").stdout == "ntfy      Off\ntelegram  Off\n"
    assert "ntfy is off" in person("phone", "pair", "ntfy").stderr
    with closing(NtfyServer()) as server:
        server.switch_on(hub.home)
        phone = NtfyPhone(server, person("phone", "pair", "ntfy").stdout.split()[0])
        assert "Paired" in phone.tap(phone.receive("Pair with Sayso"), "Pair")
        assert "ntfy      Paired" in person("phone").stdout
        person("phone", "unpair", "ntfy")
        assert "No phone is paired" in person("phone").stdout


def test_the_manuals_replies_and_settings_are_valid(home):
    page = (ROOT / "docs" / "replies.md").read_text()
    table = page.partition("## What to write")[2].partition("Sayso acknowledges")[0]
    replies = re.findall("`(.+?)`", "".join(re.findall(r"^\| (`.+?) \|", table, re.MULTILINE)))
    assert [len(parse_reply(each)) for each in replies] == [1] * 8 + [3]
    home.paths.settings.write_text(page.partition("```toml")[2].partition("```")[0])
    settings = SettingsFile(home.paths.settings)
    assert (settings.current.phone.ntfy.enabled, settings.problem) == (True, None)
