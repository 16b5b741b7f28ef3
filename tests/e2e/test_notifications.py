"""The tray against the real notification server."""

import os
import signal
from contextlib import closing

from tests.support.desktops import Tray, hold_force_push
from tests.support.homes import payload, reply_of
from tests.support.hubs import ProcessHub
from tests.support.waiting import PATIENCE, eventually


def test_a_button_answers_and_closing_does_not(home, desktop, tray):
    command = {"command": "cat <secret.txt >out && echo '<span size=\"0\">x</span>'"}
    hook = home.hook(payload("PermissionRequest", tool_input=command))
    popup = desktop.popup()
    assert "cat &lt;secret.txt &gt;out &amp;&amp; echo '&lt;span" in popup.body
    assert popup.buttons == ["Deny", "Allow"]
    desktop.press("Allow")
    assert reply_of(hook)["hookSpecificOutput"]["decision"] == {"behavior": "allow"}
    assert tray.get(tray.opened())["decision"]["via"] == "notification"
    eventually(lambda: desktop.showing == 0, "the pressed notification to go")

    closed = tray.ask("Closed")
    desktop.popup(2)
    desktop.tool("dunstctl", "close-all")
    elsewhere = tray.ask("Answered elsewhere")
    desktop.popup(3)
    tray.answer(elsewhere)
    eventually(lambda: desktop.showing == 0, "the answered notification to go")
    assert tray.get(closed)["status"] == "open"


def test_only_routine_news_arrives_with_no_sound(home, desktop):
    home.switch("notifyUrgency", True)
    assert home.sayso("decide", "notifyUrgency").stderr.count("fallback") == 0  # Fetches the model.
    with closing(Tray(home)) as tray:
        routine = "The weekly cleanup finished as usual. Nothing needs your attention."
        eventually(lambda: tray.notify(routine)["loudness"] == "quiet", "the model to be warm")
        quiet = eventually(lambda: [p for p in desktop.popups if p.hints["urgency"] == "0"])[0]
        assert quiet.hints == {
            "urgency": "0",
            "suppress-sound": "true",
            "desktop-entry": "app.sayso",
        }
        tray.notify(routine, kind="failed")
        failed = eventually(
            lambda: [p for p in desktop.popups if "Failed" in p.title or "waiting" in p.title]
        )
        assert failed[0].hints == {
            "urgency": "1",
            "sound-name": "default",
            "desktop-entry": "app.sayso",
        }


def test_a_burst_is_one_summary_which_goes_with_its_last_request(desktop, tray):
    requests = [tray.ask(f"Job {number}?") for number in range(50)]
    eventually(lambda: any(p.title == "50 waiting for you" for p in desktop.popups), "the summary")
    eventually(lambda: desktop.showing == 1, "the summary to stand alone")
    assert len(desktop.popups) <= 5
    desktop.screenshot("burst")
    for request in requests[:3]:
        tray.answer(request)
    eventually(lambda: desktop.popups[-1].title == "47 waiting for you", "the summary to follow")
    assert (desktop.showing, desktop.popups[-1].hints["suppress-sound"]) == (1, "true")
    for request in requests[3:]:
        tray.answer(request)
    eventually(lambda: desktop.showing == 0, "the summary to go")


def test_what_came_while_the_tray_was_down_is_announced_once(home, desktop):
    with closing(ProcessHub(home)) as hub:
        hub.ask("While away")
        first = home.start("sayso")
        assert desktop.popup().body == "While away"
        first.terminate()
        assert first.wait(PATIENCE) == 0
        assert desktop.showing == 0

        home.start("sayso")
        hub.ask("After the restart")
        desktop.popup(2)
        assert [popup.body for popup in desktop.popups] == ["While away", "After the restart"]


def test_a_frozen_notification_server_gets_a_card_instead(desktop, tray):
    os.kill(desktop.pid("DUNST"), signal.SIGSTOP)
    try:
        tray.ask()
        assert desktop.window("Sayso card")
    finally:
        os.kill(desktop.pid("DUNST"), signal.SIGCONT)
    tray.ask("Thawed")
    assert desktop.popup().body == "Thawed"


def test_a_request_whose_server_dies_comes_back_as_a_card_and_doctor_says_why(home, desktop, tray):
    hold_force_push(tray)
    assert desktop.popup().hints["urgency"] == "2"
    os.kill(desktop.pid("DUNST"), signal.SIGKILL)
    assert desktop.window("Sayso card")
    desktop.screenshot("grave-card")
    assert "no notification server is running" in home.sayso("doctor").stdout
