import pytest

from tests.support.homes import payload, reply_of

PUSH = {"command": "git push --force origin main"}


def test_a_prompt_that_codex_hides_is_handed_back_to_it(home, hub, screen):
    hook = home.hook(payload("PermissionRequest", "codex", tool_input=PUSH), "codex")
    view = screen.open(request := hub.opened())
    assert view.to_terminal.isVisible()
    screen.press(view.to_terminal)
    assert screen.ended(request)["status"] == "withdrawn"
    assert reply_of(hook) is None


@pytest.mark.parametrize(
    ("agent", "event"), [("codex", "PreToolUse"), ("claude-code", "PermissionRequest")]
)
def test_it_is_offered_for_no_held_call_and_no_prompt_that_shows(home, hub, screen, agent, event):
    home.hook(payload(event, agent, tool_input=PUSH), agent)
    view = screen.open(hub.opened())
    assert (view.yes.isVisible(), view.to_terminal.isVisible()) == (True, False)
