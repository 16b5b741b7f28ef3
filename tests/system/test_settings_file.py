"""The settings file, as a person edits it."""

import tomllib
from datetime import UTC, datetime
from functools import reduce
from itertools import permutations

import pytest

from sayso.core.errors import InvalidInput
from sayso.system.settings_file import SettingsFile

WRITTEN = "# Mine\n[general]\nsounds = false  # The office is quiet\n"


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "settings.toml").write_text(WRITTEN)
    return SettingsFile(path)


def test_comments_survive_a_change(file):
    file.set(["general", "sounds"], True)
    file.set(["bots", "Claude Code · a.b", "muted"], True)
    assert file.path.read_text().startswith(WRITTEN.replace("false", "true"))
    assert file.current.general.sounds
    assert file.current.bot("Claude Code · a.b").muted


@pytest.mark.parametrize("text", ["", "bots = {}", "bots.a.muted = true", "[bots]\na = 3"])
def test_mute_and_hide_do_not_undo_each_other_in_any_layout(file, text):
    file.path.write_text(text)
    file.set(["bots", "a", "muted"], True)
    file.set(["bots", "a", "hidden"], True)
    file.set(["bots", "b", "hidden"], True)
    file.set(["bots", "a", "hidden"], None)
    assert (file.current.bot("a").muted, file.current.bot("a").hidden) == (True, False)


LAYOUTS = [
    "",
    "bots.a.muted = true\ngeneral.sounds = false\nbots.c.muted = true\n",
    "phone.delay = 60\ngeneral.sounds = false\n[bots.a]\nmuted = true\n",
    "[bots.a]\nmuted = true\n[general]\nsounds = false\n[bots.c]\nmuted = true\n",
    "[bots]\na.muted = true\nc = { muted = true }\n[phone.telegram]\nenabled = false",
    "bots = { a.muted = true }\ndecision_model.jobs.riskCheck = true\ngeneral.sounds = false\n",
]
KEYS = ["bots.a.hidden", "bots.b.muted", "bots.c.hidden", "general.sounds", "phone.ntfy.enabled"]


@pytest.mark.parametrize("text", LAYOUTS)
def test_a_change_touches_no_other_setting_in_any_layout(file, text):
    for order in permutations([*KEYS, "decision_model.jobs.stuckCheck"], 2):
        file.path.write_text(text)
        expected = tomllib.loads(text)
        for *tables, last in (keys.split(".") for keys in order):
            file.set([*tables, last], True)
            reduce(lambda table, key: table.setdefault(key, {}), tables, expected)[last] = True
        assert tomllib.loads(file.path.read_text()) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_edit_applies_at_once_however_it_was_saved(file, encoding):
    assert not file.current.bot("café").muted
    file.path.write_bytes('[bots."café"]\r\nmuted = true\r\n'.encode(encoding))
    assert file.current.bot("café").muted


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("quiet_hours = ", "line 4"),
        ('quiet_hours = "', "line 4"),
        ('quiet_hours = "late"', "general.quiet_hours"),
        ("soundz = 1", "general: unknown field 'soundz'"),
        ('agent_timeout = "2d"', "general.agent_timeout"),
    ],
)
def test_a_broken_file_names_the_place_and_the_last_good_settings_stay(file, line, place):
    good, broken = file.current, f"{WRITTEN}{line}\nkeep_evidence_days = 3\n"
    file.path.write_text(broken)
    assert place in file.problem
    assert file.current == good
    with pytest.raises(InvalidInput, match=place):
        file.set(["general", "sounds"], True)
    assert file.path.read_text() == broken
    file.path.write_text(WRITTEN)
    assert file.problem is None


def test_a_file_too_deep_to_parse_is_merely_broken(file):
    file.path.write_text("a = " + "[" * 5_000)
    assert "nested" in file.problem


def test_a_bad_value_is_not_saved(file):
    with pytest.raises(InvalidInput, match="keep_evidence_days"):
        file.set(["general", "keep_evidence_days"], 0)
    assert file.path.read_text() == WRITTEN


@pytest.mark.parametrize("setting", ['a.muted = "true"', "a.muted = 1", "a = true", "a.muted = t"])
def test_an_unreadable_mute_is_not_muted(file, setting):
    file.path.write_text(f"[bots]\n{setting}\n")
    assert not file.current.bot("a").muted


@pytest.mark.parametrize(
    ("hours", "hour", "until"),
    [
        ("22:00-07:00", 22, (2, 7)),
        ("22:00-07:00", 3, (1, 7)),
        ("22:00-07:00", 7, None),
        ("9:00 – 17:00", 12, (1, 17)),
        ("9:00 – 17:00", 8, None),
        ("", 3, None),
    ],
)
def test_quiet_hours_may_span_midnight(file, hours, hour, until):
    file.set(["general", "quiet_hours"], hours)
    end = file.current.general.quiet_until(datetime(2030, 1, 1, hour, tzinfo=UTC))
    assert (end and (end.day, end.hour)) == until
