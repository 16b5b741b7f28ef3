from sayso.desktop.rules.dialog import RuleDialog
from tests.hub.permits.test_rules import check, verdict
from tests.support.screens import texts


def test_an_approval_that_keeps_being_asked_becomes_a_rule(hub, screen):
    for name in "abc":
        hub.answer(check(hub, f"npm test -- {name}")["request"])
    (page := screen.turn_to("activity")).show_insight()
    insight = page.insight
    screen.until(lambda: insight.rule_buttons)
    assert "Asked 3 times, allowed 3" in texts(insight)
    screen.press(insight.rule_buttons[0])
    screen.press(insight.findChild(RuleDialog).save)
    screen.until(lambda: not insight.rule_buttons)
    assert verdict(hub, "npm test -- d") == "allow"
