from sayso.desktop.inbox.rule_dialog import RuleDialog
from tests.hub.permits.test_rules import check, verdict
from tests.support.screens import texts


def test_an_approval_that_keeps_being_asked_becomes_a_rule(hub, screen):
    for name in "abc":
        hub.answer(check(hub, f"npm test -- {name}")["request"])
    screen.desktop.show_inbox()
    inbox = screen.desktop.inbox
    inbox.tabs.setCurrentWidget(inbox.history)
    insight = inbox.history.insight
    screen.until(lambda: insight.rule_buttons)
    assert "Asked 3 times, allowed 3, in /shop" in texts(insight)
    screen.press(insight.rule_buttons[0])
    screen.press(insight.findChild(RuleDialog).save)
    screen.until(lambda: not insight.rule_buttons)
    assert verdict(hub, "npm test -- d") == "allow"
