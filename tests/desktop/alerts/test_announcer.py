import time
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QApplication

from sayso.desktop.alerts import native
from sayso.desktop.alerts.cards import LIFE_MS, MAX_VISIBLE_CARDS
from sayso.desktop.alerts.wording import Alert, Choice
from sayso.desktop.icons import State
from tests.support.desktops import hold_force_push
from tests.support.homes import payload, reply_of
from tests.support.screens import texts
from tests.support.teams import Company


def announced(screen, item):
    screen.until(lambda: item["id"] in screen.cards)
    return screen.cards[item["id"]]


def test_a_card_stays_while_its_request_is_open_and_news_goes_by_itself(screen, hub):
    request, news = hub.ask("One"), hub.notify(kind="done")
    staying, passing = announced(screen, request), announced(screen, news)
    assert not staying.timer.isActive()
    assert (passing.timer.isActive(), passing.timer.interval()) == (True, LIFE_MS)
    passing.timer.start(0)
    screen.until(lambda: list(screen.cards) == [request["id"]])
    hub.answer(request)
    screen.until(lambda: not screen.desktop.cards.isVisible())


def test_cards_share_a_window_with_the_grave_one_on_top_and_the_rest_counted(screen):
    cards = screen.desktop.cards
    for number in range(MAX_VISIBLE_CARDS + 2):
        cards.add(Alert(str(number), "infra", "ls", is_grave=number == 5, stays=True))
    QApplication.processEvents()
    visible = [key for key, card in cards.showing.items() if card.isVisibleTo(cards)]
    assert sorted(visible, key=lambda key: cards.showing[key].y()) == ["5", "0", "1", "2"]
    assert "and 2 more" in texts(cards)


def test_a_summary_follows_the_count_until_the_person_closes_it(screen, hub):
    screen.desktop.pause.begin(float("inf"))
    requests = [screen.receive(hub.ask(f"Job {number}?")) for number in range(5)]
    grave = screen.receive(hold_force_push(hub, 6))
    screen.desktop.pause.resume()

    def summaries():
        return [(card.alert.title, card.alert.body) for card in screen.cards.values()]

    headline = screen.desktop.hubs.needs_you[0].headline
    lines = f"▲ infra · {headline}\nnightly · Job 0?\nnightly · Job 1?\nand 3 more"
    screen.until(lambda: summaries() == [("▲ 6 waiting for you, 1 high risk", lines)])
    hub.answer(grave)
    screen.until(lambda: summaries()[0][0] == "5 waiting for you")
    next(iter(screen.cards.values())).finished.emit()
    hub.answer(requests[0])
    screen.ended(requests[0])
    screen.desktop.announcers[screen.desktop.link]._update_summary()
    assert not screen.cards


@pytest.mark.parametrize("step", ["create_notifier", "show"])
def test_a_notifier_that_raises_gives_a_card_and_its_cause(screen, hub, monkeypatch, step):
    def fail(*_, **__):
        raise OSError("Notification platform not available")

    broken = SimpleNamespace(check=fail, show=fail, remove=fail)
    monkeypatch.setattr(native, "create_notifier", {"show": lambda _: broken}.get(step, fail))
    screen.restart()
    assert announced(screen, hub.ask())
    assert native.find_problem().endswith("OSError: Notification platform not available")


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


def test_a_short_turn_that_ends_on_a_question_is_announced_with_it(screen, hub):
    reply_of(hub.home.hook(payload("UserPromptSubmit")))
    reply = "I found the cause. Want me to apply the fix?"
    reply_of(hub.home.hook(payload("Stop", last_assistant_message=reply)))
    alert = announced(screen, hub.posted()).alert
    assert (alert.body, alert.is_quiet) == ("Want me to apply the fix?", False)


def test_a_short_turn_raises_no_popup_but_a_long_one_does(screen, hub):
    for seconds in (0, 31):
        reply_of(hub.home.hook(payload("UserPromptSubmit")))
        hub.clock.skip(seconds=seconds)
        reply_of(hub.home.hook(payload("Stop")))
    long_turn = hub.posted(2)
    announced(screen, long_turn)
    assert list(screen.cards) == [long_turn["id"]]


@pytest.mark.parametrize("kind", ["stuck", "failed", "needs-attention"])
def test_a_blocked_notice_counts_until_it_is_dismissed(screen, hub, kind):
    hub.notify(kind="done")
    notice = screen.receive(hub.notify(kind=kind))
    screen.restart()
    assert list(screen.desktop.link.waiting) == [notice["id"]]
    screen.press(screen.open(notice).dismiss)
    screen.until(lambda: not screen.desktop.link.waiting)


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
