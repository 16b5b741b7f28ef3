from tests.hub.permits.test_rules import FORCE, check, rules
from tests.support.screens import texts
from tests.support.workdays import Agent


def test_always_with_an_edited_prefix_makes_a_rule(hub, screen):
    request = check(hub, "npm run test:unit -- --ci")["request"]
    view = screen.open(request)
    choices = view.remembering
    choices.always.setChecked(True)
    assert not choices.prefix.isVisible()
    choices.extent.setCurrentIndex(1)
    assert choices.prefix.text() == "npm run test:unit"
    choices.prefix.setText("npm run")
    screen.press(view.yes)
    screen.until(lambda: "can run anything" in view.banner.text)
    choices.prefix.setText("npm run test:unit --")
    screen.press(view.yes)
    screen.ended(request)
    assert check(hub, "npm run test:unit -- other")["request"] is None


def test_a_held_command_can_only_be_marked_a_false_alarm(hub, screen):
    assert screen.open(check(hub, "sayso answer k3f9 yes")["request"]).remembering is None
    view = screen.open(request := check(hub, FORCE)["request"])
    assert view.yes.text() == "Allow once"
    view.remembering.always.setChecked(True)
    assert view.yes.text() == "Allow"
    screen.press(view.yes)
    screen.ended(request)
    assert [rule["false_alarm"] for rule in rules(hub)] == [True]


def test_an_edit_can_allow_all_edits_in_its_conversation(hub, screen):
    shop = Agent(hub, "shop", "main", "Write the docs").begin()
    request = shop.ask("PermissionRequest", "Write", file_path=shop.write("a.md"), content="new")
    choices = screen.open(request).remembering
    choices.always.setChecked(True)
    assert choices.extent.currentText() == "edits to a.md"
    choices.extent.setCurrentText("all edits")
    choices.scope.setCurrentText("in this conversation")
    screen.press(screen.view.yes)
    screen.ended(request)
    assert [(rule["key"], rule["within"]) for rule in rules(hub)] == [("kind:edit", "shop")]


def test_several_are_allowed_at_once_but_not_high_ones_or_late_arrivals(hub, screen):
    asked = [screen.receive(check(hub, each)["request"]) for each in ("make a", FORCE, "make b")]
    screen.open(asked[0])
    screen.page.list.selectAll()
    bulk = screen.page.detail.view
    assert "make b" in texts(bulk)
    assert "1 left out" in bulk.banner.text
    late = screen.receive(check(hub, "make c")["request"])
    screen.press(bulk.yes)
    screen.until(lambda: screen.view is not bulk)
    assert [request["id"] for request in hub.waiting()] == [asked[1]["id"], late["id"]]
    assert hub.get(asked[2])["answers"] == {"approve": ["yes"]}


def test_a_selection_with_no_plain_approval_offers_no_answer(hub, screen):
    screen.receive(hub.ask(questions=[{"id": "why", "type": "text"}]))
    screen.open(check(hub, FORCE)["request"])
    screen.until(lambda: len(screen.page.list.rows) >= 2)
    screen.page.list.selectAll()
    assert "cannot be answered together" in texts(screen.view)
    assert not screen.view.yes.isVisible()
