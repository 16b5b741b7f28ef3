"""The whole way, with a real mouse: Claude Code, notification, window, and back."""

from contextlib import closing

from tests.support.claude import BYPASS, MANUAL, Claude, output_of
from tests.support.mock_models import shell
from tests.support.waiting import eventually

ALLOW, DENY, NOTE = (-50, -28), (-140, -28), (0.6, -60)


def open_from_notification(desktop, nth):
    popup = desktop.popup(nth)
    desktop.screenshot(f"notification-{nth}")
    desktop.click_popup()
    window = desktop.window()
    eventually(lambda: desktop.active_window == window, "the window to get the focus")
    return popup, window


def press(desktop, tray, window, button, request):
    """As a person would, press again if the first press came too early to count."""

    def pressed():
        desktop.click(window, *button)
        path = f"/v1/requests/{request['id']}"
        return tray.person.get(path, params={"wait": 1}).json()["decision"]

    return eventually(pressed, "the button to take the press")


def test_allow_runs_the_command_and_deny_hands_the_note_to_the_model(home, desktop, tray):
    first = "mkdir -p build && printf '%s\\n' one two > build/allowed.txt\ntouch build/second-line"
    with closing(Claude(home, shell(first), shell("touch denied.txt"))) as claude:
        claude.connect()
        process = claude.headless(*MANUAL)

        request = tray.opened()
        assert request["action"]["text"] == first
        assert not desktop.windows("Sayso.*")
        popup, window = open_from_notification(desktop, 1)
        assert (popup.title, popup.buttons) == ("shop-api · Run a command", ["Review"])
        assert not (claude.project / "build").exists()
        desktop.screenshot("allow")
        assert press(desktop, tray, window, ALLOW, request)["via"] == "window"

        request = tray.opened(2)
        assert (claude.project / "build" / "allowed.txt").read_text() == "one\ntwo\n"
        open_from_notification(desktop, 2)
        desktop.click(window, *NOTE)
        desktop.tool("xdotool", "type", "Use the fixtures folder instead")
        desktop.tool("xdotool", "key", "Return")
        desktop.screenshot("deny")
        assert tray.get(request)["status"] == "open"
        press(desktop, tray, window, DENY, request)

        output_of(process)
        assert not (claude.project / "denied.txt").exists()
        assert claude.model.saw("Use the fixtures folder instead")
        assert tray.posted()["kind"] == "done"
        eventually(lambda: desktop.showing == 0, "the notifications to go")
        assert len(desktop.popups) == 2
    tray.quit()


def test_in_bypass_mode_a_force_push_is_held_for_a_click_and_ls_passes(home, desktop, tray):
    with closing(Claude(home, shell("ls"), shell("git push --force origin main"))) as claude:
        remote = home.user / "remote.git"
        setup = (
            f"git init -q --bare {remote} && git init -q -b main &&"
            f" git remote add origin {remote} &&"
            " git -c user.name=Test -c user.email=test@example.com commit -q --allow-empty -m One"
        )
        assert home.run("sh", "-c", setup, cwd=claude.project).returncode == 0
        claude.connect()
        process = claude.headless(*BYPASS)

        request = tray.opened()
        assert request["action"]["text"] == "git push --force origin main"
        popup, window = open_from_notification(desktop, 1)
        assert popup.title.startswith("▲ shop-api · ")
        assert popup.body.startswith("git push --force origin main")
        desktop.screenshot("held")
        assert not (remote / "refs" / "heads" / "main").exists()
        press(desktop, tray, window, ALLOW, request)

        output_of(process)
        assert (remote / "refs" / "heads" / "main").exists()
