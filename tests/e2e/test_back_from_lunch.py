"""Real agents are left blocked or failed, and the person comes back to the window."""

import time
from contextlib import ExitStack, closing

import pytest

from sayso.desktop.activity.wording import Offer
from sayso.desktop.queue import Section
from tests.support.agents import Claude, Codex, Gemini, OpenCode
from tests.support.mock_models import fail, shell, text
from tests.support.repositories import Diverged
from tests.support.screens import texts
from tests.support.waiting import eventually

FORCE = "git push --force origin main"
ESCALATED = {"sandbox_permissions": "require_escalated", "justification": "It writes."}
SCRIPTS = {
    "web": (Claude, shell("touch made"), text("Made.")),
    "api": (Codex, shell("touch made", **ESCALATED), text("Made.")),
    "docs": (Gemini, shell("touch made"), text("Made.")),
    "infra": (
        OpenCode,
        shell(FORCE),
        text("It waits."),
        shell(FORCE),
        text("Pushed."),
        text("Ok."),
    ),
}


@pytest.fixture
def agents(home, hub):
    with ExitStack() as stack:
        made = {
            project: stack.enter_context(closing(kind(home, *steps, project=project)))
            for project, (kind, *steps) in SCRIPTS.items()
        }
        for agent in made.values():
            agent.connect()
        yield made


def needing_you(screen):
    rows = screen.page.list.rows
    return {row.title: row.state for row in rows if row.section == Section.NEEDS_YOU.value}


def open_row(screen, project):
    (entry,) = (each for each in screen.desktop.hubs.queue if each.project == project)
    return screen.choose(entry.run_id)


@pytest.mark.timeout(600)  # Four CLIs start at once.
def test_each_is_listed_told_of_and_can_be_reached_retried_or_answered(
    home, hub, desktop, xterm, agents, screen
):
    origin = Diverged(home, agents["infra"].project, "main")
    terminals = {project: agent.terminal(*agent.ASKING) for project, agent in agents.items()}
    terminals["api"].shows("Hooks need review")
    terminals["api"].choose("2", "› 2. Trust all")
    terminals["docs"].shows("Allow once")
    assert all(agent.has_asked_model() for agent in agents.values())
    requests = [hub.opened(nth) for nth in (1, 2, 3)]

    screen.desktop.memory.keep("away/seen", time.time() - 660)
    hub.clock.skip(minutes=11)
    assert [hub.ended(each)["status"] for each in requests] == ["expired"] * 3
    terminals["api"].shows("Would you like to run")
    terminals["web"].shows("Do you want to proceed")
    terminals["infra"].shows("It waits.")

    screen.desktop.show_inbox()
    blocked = dict.fromkeys(("web", "api", "docs"), "At prompt") | {"infra": "Expired hold"}
    screen.until(lambda: needing_you(screen) == blocked)
    assert screen.desktop.inbox.windowTitle() == "Sayso (4)"

    activity = screen.turn_to("activity")
    screen.until(lambda: "4 need you" in activity.summary.text())
    assert "1 held · 3 unanswered" in activity.summary.text()
    screen.until(lambda: {line.project for line in activity.table.lines} == set(agents))
    (held,) = (line for line in activity.table.lines if line.offer is Offer.RETRY)
    assert held.text == FORCE

    activity.table.chosen.emit(held)
    screen.until(lambda: activity.detail.view and FORCE in texts(activity.detail.view))
    assert origin.heads() == ["original"]
    screen.press(activity.detail.view.retry)
    terminals["infra"].shows("Pushed.")
    assert origin.heads() == ["rewritten"]

    screen.turn_to("queue")
    screen.until(lambda: "infra" not in needing_you(screen))
    screen.until(lambda: "Pushed." in texts(open_row(screen, "infra")))
    screen.view.composer.line.setText("Now tag the release.")
    screen.press(screen.view.composer.button)
    eventually(lambda: agents["infra"].model.saw("Now tag the release."), "the reply")

    for project, yes in (("web", "Enter"), ("api", "y"), ("docs", "Enter")):
        _, window = xterm(project, "tmux", "-S", agents[project].tmux_socket, "attach")
        xterm(f"over-{project}", "cat")
        button = open_row(screen, project).steering.terminal
        screen.until(button.isVisible)
        screen.press(button)
        eventually(lambda: desktop.active_window == window, f"{project}'s terminal")  # noqa: B023
        terminals[project].press(yes)
        screen.until(lambda: project not in needing_you(screen))  # noqa: B023
        assert (agents[project].project / "made").exists()
    assert screen.desktop.hubs.count == 0


def test_retry_makes_a_failed_claude_code_go_on(home, hub, screen):
    with closing(Claude(home, fail(400, "Your credit balance is too low"))) as claude:
        claude.connect()
        terminal = claude.terminal(*claude.ASKING)
        assert claude.has_asked_model()
        view = screen.open(hub.posted())
        assert view.headline.toPlainText() == "Failed: Credit balance is too low"
        claude.model.add(text("Back at work."))
        screen.until(view.retry.isVisible)
        screen.press(view.retry)
        terminal.shows("Back at work.")
        screen.until(lambda: screen.desktop.hubs.count == 0)
