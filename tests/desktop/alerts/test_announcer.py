import time
from datetime import datetime, timedelta

import pytest

from sayso.desktop.alerts.cards import LIFE_MS
from sayso.desktop.alerts.wording import Choice
from sayso.desktop.icons import State
from tests.support.homes import payload, reply_of
from tests.support.teams import Company


def announced(screen, item):
    screen.until(lambda: item["id"] in screen.cards)
    return screen.cards[item["id"]]


def test_each_card_has_its_own_timer_and_its_going_answers_nothing(screen, hub):
    first, second = hub.ask("One"), hub.ask("Two")
    older, newer = announced(screen, first), announced(screen, second)
    assert older.timer is not newer.timer
    assert older.timer.interval() == newer.timer.interval() == LIFE_MS == 12_000
    older.timer.start(0)
    screen.until(lambda: list(screen.cards) == [second["id"]])
    assert set(screen.desktop.link.waiting) == {first["id"], second["id"]}


def test_a_card_ignores_a_click_that_comes_at_once_and_takes_a_later_one(screen, hub):
    request = hub.ask()
    deny = announced(screen, request).buttons[Choice.DENY]
    assert not deny.isEnabled()
    screen.press(deny)
    assert screen.ended(request)["answers"] == {"approve": ["no"]}
    assert not screen.cards


def test_a_muted_bot_is_listed_but_not_announced(screen, hub):
    hub.home.set("bots.quiet.muted", True)
    muted, loud = hub.ask(bot="quiet"), hub.ask(bot="loud")
    announced(screen, loud)
    assert list(screen.cards) == [loud["id"]]
    assert muted["id"] in screen.desktop.link.waiting


@pytest.mark.parametrize("setting", ['muted = "yes"', "muted = 1", "muted = tru", "hidden = true"])
def test_what_is_not_a_plain_mute_does_not_silence(screen, hub, setting):
    hub.home.paths.settings.write_text(f"[bots.nightly]\n{setting}\n")
    assert announced(screen, hub.ask())


def test_a_pause_delays_alerts_even_across_a_restart(screen, hub):
    screen.desktop.pause.begin(float("inf"))
    assert screen.desktop.tray.state is State.PAUSED
    kept, settled = screen.receive(hub.ask("Kept")), screen.receive(hub.ask("Settled"))
    hub.answer(settled)
    screen.restart()
    screen.receive(kept)
    assert not screen.cards
    screen.desktop.pause.resume()
    announced(screen, kept)
    assert list(screen.cards) == [kept["id"]]


def test_a_timed_pause_ends_by_itself(screen, hub):
    screen.desktop.pause.begin(0.3)
    ends_at = time.time() + 0.29
    announced(screen, hub.ask())
    assert time.time() >= ends_at


def test_quiet_hours_delay_alerts(screen, hub):
    now, hour = datetime.now().astimezone(), timedelta(hours=1)
    hub.home.set("general.quiet_hours", f"{now - hour:%H:%M}-{now + hour:%H:%M}")
    screen.until(lambda: screen.desktop.pause.description.startswith("Quiet until"))
    request = screen.receive(hub.ask())
    screen.until(lambda: "1 waiting" in screen.desktop.tray.icon.toolTip())
    assert not screen.cards
    hub.home.set("general.quiet_hours", None)
    assert announced(screen, request)


def test_a_short_turn_raises_no_popup_but_a_long_one_does(screen, hub):
    for seconds in (0, 31):
        reply_of(hub.home.hook(payload("UserPromptSubmit")))
        hub.clock.skip(seconds=seconds)
        reply_of(hub.home.hook(payload("Stop")))
    long_turn = hub.posted(2)
    announced(screen, long_turn)
    assert list(screen.cards) == [long_turn["id"]]


@pytest.mark.parametrize("kind", ["stuck", "failed", "needs-attention"])
def test_a_blocked_notice_counts_until_it_is_opened(screen, hub, kind):
    hub.notify(kind="done")
    notice = screen.receive(hub.notify(kind=kind))
    screen.restart()
    assert list(screen.desktop.link.waiting) == [notice["id"]]
    screen.open(notice)
    screen.until(lambda: not screen.desktop.link.waiting)
    assert screen.view.item.id == notice["id"]


def test_a_maintainer_is_alerted_only_to_what_is_addressed_to_the_team(screen, hub):
    company = Company(hub)
    hub.approver_token = company.tokens["maintainer"]
    screen.restart()
    _private, owned = company.ask(), company.ask(team="ops")
    addressed = company.ask(team="ops", to_team=True)
    announced(screen, addressed)
    assert list(screen.cards) == [addressed["id"]]
    assert list(screen.desktop.link.waiting) == [owned["id"], addressed["id"]]
    company.put("ops", "mia", is_maintainer=False)
    screen.until(lambda: not screen.desktop.link.waiting)
