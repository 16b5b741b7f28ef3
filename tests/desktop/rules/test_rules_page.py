from sayso.desktop.rules.dialog import RuleDialog
from tests.hub.permits.test_rules import check, rules, verdict
from tests.support.screens import texts


def dialog_of(screen, page, button):
    screen.until(lambda: not page.findChild(RuleDialog))
    screen.press(button)
    return page.findChild(RuleDialog)


def test_a_rule_is_added_read_as_a_sentence_changed_and_revoked(hub, screen):
    page = screen.turn_to("rules")
    screen.until(lambda: "No rules yet" in texts(page))
    dialog = dialog_of(screen, page, page.add)
    dialog.words.setText("npm run")
    screen.press(dialog.save)
    assert dialog.banner.text == "Name the project"
    dialog.within.setEditText("/shop")
    screen.press(dialog.save)
    screen.until(lambda: "can run anything" in dialog.banner.text)
    dialog.words.setText("npm test")
    dialog.span.setCurrentText("for a day")
    screen.press(dialog.save)
    screen.until(lambda: page.edit_buttons and not page.findChild(RuleDialog))
    assert "Allow commands that begin with “npm test” in shop" in texts(page)
    assert verdict(hub, "npm test -- cart") == "allow"
    screen.until(lambda: "Decided 1 call" in texts(page))

    (before,) = rules(hub)
    dialog = dialog_of(screen, page, page.edit_buttons[before["id"]])
    screen.until(lambda: "npm test -- cart" in texts(dialog))
    dialog.effect.setCurrentText("Deny")
    screen.press(dialog.save)
    screen.until(lambda: "Always denied" in texts(page))
    (after,) = rules(hub)
    assert (after["key"], after["within"]) == (before["key"], before["within"])
    assert after["expires_at"][:13] >= before["expires_at"][:13]
    assert verdict(hub, "npm test") == "deny"

    screen.press(page.revoke_buttons[after["id"]])
    screen.until(lambda: not page.revoke_buttons)
    assert check(hub, "npm test")["request"]


def test_a_rule_by_kind_is_made_from_words_and_found_by_search(hub, screen):
    hub.person.post("/v1/rules", json={"effect": "deny", "key": "fetch:example.com"})
    page = screen.turn_to("rules")
    dialog = dialog_of(screen, page, page.add)
    dialog.subject.setCurrentText("pushes to")
    dialog.words.setText("main")
    dialog.within.setEditText("/shop")
    screen.press(dialog.save)
    screen.until(lambda: len(page.revoke_buttons) == 2)
    page.search.setText("PUSHES shop")
    assert list(page.revoke_buttons) == [
        r["id"] for r in rules(hub) if r["key"] == "kind:push main"
    ]
