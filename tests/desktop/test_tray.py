import sys

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from sayso.desktop.icons import State, icon
from tests.support.desktops import hold_force_push
from tests.support.homes import payload, reply_of
from tests.support.screens import texts


def actions(screen):
    return {each.text(): each for each in screen.desktop.tray.menu.actions() if each.text()}


def test_the_menu_lists_what_waits_gravest_first_as_plain_text_and_opens_it(screen, hub):
    request = hub.ask("Tom & <b>Jerry</b>\nagain")
    screen.receive(hold_force_push(hub, 2))
    grave = f"▲ infra · {screen.desktop.hubs.needs_you[0].headline}"
    label = "nightly · Tom && <b>Jerry</b> again"
    fixed = ["Inbox", "Pause alerts", "Connect agents", "Settings", "Quit"]
    screen.until(lambda: list(actions(screen)) == [grave, label, *fixed])
    pauses = [each.text() for each in actions(screen)["Pause alerts"].menu().actions()]
    assert pauses == ["For 30 minutes", "For 1 hour", "Until resumed"]
    actions(screen)[label].trigger()
    assert screen.view.item.id == request["id"]


def test_the_menu_lists_working_agents(screen, hub):
    reply_of(hub.home.hook(payload("UserPromptSubmit")))
    screen.until(lambda: "1 working" in actions(screen))
    (line,) = actions(screen)["1 working"].menu().actions()
    assert line.text().startswith(f"{screen.desktop.hubs.queue[0].project} · ")


def test_the_icon_shows_a_switched_off_check_and_that_raises_no_alert(screen, hub):
    tray = screen.desktop.tray
    hub.home.switch("riskCheck", False)
    screen.until(lambda: tray.state is State.NOT_GUARDING)
    screen.until(lambda: "⚠ Not guarding: the risk check is switched off" in actions(screen))
    assert not screen.desktop.guard_warning.timer.isActive()
    hub.home.switch("riskCheck", True)
    screen.until(lambda: tray.state is State.IDLE)


def test_a_failing_backend_is_a_warning_and_with_no_fallback_an_alert(screen, hub):
    desktop = screen.desktop
    hub.home.switch("riskCheck", True)
    hub.home.set("decision_model.backend", "ollama")
    hub.home.set("decision_model.urls.ollama", f"{hub.url}/not-a-model")
    for _ in range(3):
        hub.bot.post("/v1/jobs/riskCheck", json={"state": {"action": "ls"}})
    screen.until(lambda: "built-in risk check answers" in desktop.tray.icon.toolTip())
    assert desktop.tray.state is State.IDLE

    hub.home.set("decision_model.built_in_fallback", False)
    screen.until(desktop.guard_warning.timer.isActive)
    assert desktop.tray.state is State.NOT_GUARDING
    desktop.guard_warning.timer.start(0)
    screen.until(lambda: "not guarding" in texts(desktop.cards))
    hub.home.set("decision_model.backend", "embedded")
    screen.until(lambda: not screen.cards)


def test_the_tray_says_when_the_settings_are_broken(screen, hub):
    hub.home.paths.settings.write_text("[general\n")
    screen.until(lambda: "⚠ The settings file has an error" in actions(screen))


def test_quit_asks_first_while_an_agent_is_live(screen, hub, monkeypatch):
    exits = []
    monkeypatch.setattr(QApplication, "exit", lambda: exits.append(True))
    actions(screen)["Quit"].trigger()
    assert len(exits) == 1
    reply_of(hub.home.hook(payload("UserPromptSubmit")))
    screen.until(lambda: "1 working" in actions(screen))
    for button, count in (("keep", 1), ("quit", 2)):
        actions(screen)["Quit"].trigger()
        dialog = screen.desktop.quit_dialog
        assert "1 agent is live" in texts(dialog)
        screen.press(getattr(dialog, button))
        assert len(exits) == count


@pytest.mark.parametrize(("platform", "opens"), [("linux", True), ("darwin", False)])
def test_a_click_opens_the_inbox_except_where_it_opens_the_menu(
    screen, monkeypatch, platform, opens
):
    inbox = screen.desktop.inbox
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        screen.desktop.tray.icon.activated.emit(QSystemTrayIcon.ActivationReason.Trigger)
    assert inbox.isVisible() == opens


def test_no_two_states_differ_by_colour_alone(qapp):
    def white_pixels(state, count):
        image = icon(state, count).pixmap(QSize(16, 16)).toImage()
        points = ((x, y) for x in range(16) for y in range(16))
        return frozenset(point for point in points if image.pixelColor(*point).lightness() > 200)

    states = [(state, 1) for state in State] + [(State.WAITING, 2), (State.WAITING, 100)]
    assert len({white_pixels(*each) for each in states}) == len(states)


def test_an_agent_at_its_own_prompt_stays_in_the_count_and_the_menu(screen, hub):
    hook = hub.home.hook(payload("PermissionRequest", "codex"), "codex")
    request = screen.receive(hub.opened())
    hub.person.post(f"/v1/requests/{request['id']}/withdraw")
    reply_of(hook)
    screen.until(lambda: any("Waits in its terminal" in label for label in actions(screen)))
    assert screen.desktop.tray.state is State.WAITING
    assert "1 waiting" in screen.desktop.tray.icon.toolTip()
