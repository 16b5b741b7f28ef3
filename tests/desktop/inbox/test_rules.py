from tests.hub.permits.test_rules import FORCE, check, rules
from tests.support.screens import texts


def test_always_with_an_edited_prefix_makes_a_rule_that_the_page_lists_and_revokes(hub, screen):
    request = check(hub, "npm run test:unit -- --ci")["request"]
    view = screen.open(request)
    choices = view.remembering
    choices.always.setChecked(True)
    choices.extent.setCurrentIndex(1)
    assert choices.prefix.text() == "npm run test:unit"
    choices.prefix.setText("npm run")
    screen.press(view.yes)
    screen.until(lambda: "can run anything" in view.banner.text)
    choices.prefix.setText("npm run test:unit --")
    screen.press(view.yes)
    screen.ended(request)
    assert check(hub, "npm run test:unit -- other")["request"] is None

    inbox = screen.desktop.inbox
    inbox.tabs.setCurrentWidget(inbox.rules)
    screen.until(lambda: inbox.rules.view and "Decided 1 call" in texts(inbox.rules.view))
    assert "-- other" in texts(inbox.rules.view)
    screen.press(inbox.rules.view.revoke)
    screen.until(lambda: inbox.rules.view is None)
    assert rules(hub) == []


def test_a_held_command_can_only_be_marked_a_false_alarm(hub, screen):
    assert screen.open(check(hub, "sayso answer k3f9 yes")["request"]).remembering is None
    view = screen.open(request := check(hub, FORCE)["request"])
    view.remembering.setChecked(True)
    screen.press(view.yes)
    screen.ended(request)
    assert [rule["false_alarm"] for rule in rules(hub)] == [True]


def test_several_are_allowed_at_once_but_not_high_ones_or_late_arrivals(hub, screen):
    asked = [screen.receive(check(hub, each)["request"]) for each in ("make a", FORCE, "make b")]
    screen.open(asked[0])
    screen.page.list.selectAll()
    bulk = screen.page.detail.bulk
    assert "make b" in texts(bulk)
    assert "1 left out" in bulk.banner.text
    late = screen.receive(check(hub, "make c")["request"])
    screen.press(bulk.yes)
    screen.until(lambda: screen.view)
    assert [request["id"] for request in hub.waiting()] == [asked[1]["id"], late["id"]]
    assert hub.get(asked[2])["answers"] == {"approve": ["yes"]}
