from PySide6.QtCore import QSize

from sayso.desktop.icons import State, icon


def actions(screen):
    return {each.text(): each for each in screen.desktop.tray.menu.actions() if each.text()}


def test_the_menu_lists_what_waits_as_plain_text_and_opens_it(screen, hub):
    hub.ask("First")
    request = hub.ask("Tom & <b>Jerry</b>\nagain")
    label = "nightly: Tom && <b>Jerry</b> again"
    screen.until(lambda: label in actions(screen))
    assert list(actions(screen)) == [
        "nightly: First",
        label,
        "Inbox",
        "Pause",
        "Connect agents",
        "Settings",
        "Quit",
    ]
    pauses = [each.text() for each in actions(screen)["Pause"].menu().actions()]
    assert pauses == ["For 30 minutes", "For 1 hour", "Until resumed"]
    actions(screen)[label].trigger()
    assert screen.view.item.id == request["id"]


def test_the_tray_says_when_the_backend_is_skipped_or_the_settings_are_broken(screen, hub):
    hub.home.set("decision_model.backend", "ollama")
    hub.home.set("decision_model.urls.ollama", f"{hub.url}/not-a-model")
    for _ in range(3):
        hub.bot.post("/v1/jobs/riskCheck", json={"state": {"action": "ls"}})
    screen.until(lambda: "skipped" in screen.desktop.tray.icon.toolTip())
    hub.home.paths.settings.write_text("[general\n")
    screen.until(lambda: "The settings file has an error" in actions(screen))


def test_no_two_states_differ_by_colour_alone(qapp):
    def white_pixels(state, count):
        image = icon(state, count).pixmap(QSize(16, 16)).toImage()
        points = ((x, y) for x in range(16) for y in range(16))
        return frozenset(point for point in points if image.pixelColor(*point).lightness() > 200)

    states = [(state, 1) for state in State] + [(State.WAITING, 2), (State.WAITING, 100)]
    assert len({white_pixels(*each) for each in states}) == len(states)
