"""Show terminal, and alerts for a terminal in use, on a real X11 desktop with xterm and tmux."""

import os
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from sayso.core.bots.origins import Origin
from sayso.core.errors import Unavailable
from sayso.desktop.alerts import focused_terminal
from sayso.system import terminals
from tests.support.agents import Codex
from tests.support.claude import MANUAL, Claude
from tests.support.mock_models import shell, text
from tests.support.waiting import eventually


def test_the_button_raises_the_window_and_the_pane_of_claude_code(home, desktop, xterm, screen):
    with closing(Claude(home, shell("touch made"))) as claude:
        server = ("tmux", "-S", claude.tmux_socket)
        claude.connect()
        claude.terminal(*MANUAL)
        button = screen.open(screen.hub.opened()).terminal
        runs = screen.desktop.link.runs
        screen.until(lambda: runs.by_id)
        (run,) = runs.by_id.values()
        assert not terminals.can_show(run.origin)  # Nobody is attached yet.

        for change in ("split-window", "new-window"):
            desktop.tool(*server, change, "cat")
        _, window = xterm("agents", *server, "attach")
        eventually(lambda: desktop.tool(*server, "list-clients"))
        xterm("other", "cat")
        assert desktop.tool(*server, "display", "-p", "#{pane_id}") == "%2"
        screen.desktop.inbox.hide()
        screen.desktop.show_inbox(screen.view.item.id)
        screen.until(button.isVisible)
        screen.press(button)
        eventually(lambda: desktop.active_window == window)
        assert desktop.tool(*server, "display", "-p", "#{pane_id}") == "%0"


def test_a_bare_terminal_comes_back_from_another_workspace_until_it_closes(home, desktop, xterm):
    terminals.can_show(Origin(pid=os.getpid()))  # The tray is older than most terminals.
    process, window = xterm("agent", "cat")
    _, other = xterm("other", "cat")
    (agent,) = eventually(psutil.Process(process.pid).children)
    desktop.tool("xdotool", "windowminimize", "--sync", window, "set_desktop", "1")
    origin = Origin(pid=agent.pid, terminal={"WINDOWID": other})  # As if inherited.
    terminals.show(origin)
    eventually(lambda: desktop.active_window == window)
    assert desktop.tool("xdotool", "get_desktop") == "0"

    headless = home.start("cat", start_new_session=True)
    assert not terminals.can_show(Origin(pid=headless.pid, terminal={"WINDOWID": window}))
    for pane in ({"TMUX_PANE": "%0"}, {"TMUX_PANE": "; new", "TMUX": f"{home.folder},1,0"}):
        assert not terminals.can_show(Origin(pid=agent.pid, terminal=pane))
    process.terminate()
    eventually(lambda: not terminals.can_show(origin))
    with pytest.raises(Unavailable, match="its terminal"):
        terminals.show(origin)


def test_codex_is_found_by_its_folder_though_its_hooks_come_from_a_daemon(
    home, desktop, xterm, hub
):
    outside = {"sandbox_permissions": "require_escalated", "justification": "It writes."}
    with closing(Codex(home, shell("touch made", **outside))) as codex:
        codex.connect()
        terminal = codex.terminal()
        terminal.shows("Hooks need review")
        terminal.choose("2", "› 2. Trust all")
        hub.opened()
        (run,) = hub.person.get("/v1/roster").json()
        origin = Origin.model_validate(run["origin"])
        server = ("tmux", "-S", codex.tmux_socket)
        _, window = xterm("codex", *server, "attach")
        eventually(lambda: desktop.tool(*server, "list-clients"))
        xterm("other", "cat")
        assert not terminals.can_show(origin, str(home.user / "another-project"))
        terminals.show(origin, run["project"])
        eventually(lambda: desktop.active_window == window)


def test_a_terminal_is_in_use_only_with_the_focus_and_recent_input(desktop, xterm, monkeypatch):
    process, _ = xterm("agent", "cat")
    (agent,) = eventually(psutil.Process(process.pid).children)
    origin = Origin(pid=agent.pid)
    desktop.tool("xdotool", "mousemove_relative", "5", "5")
    assert terminals.is_in_use(origin)
    with monkeypatch.context() as patch:
        patch.setattr(terminals, "MAX_IDLE_SECONDS", 0.5)
        eventually(lambda: not terminals.is_in_use(origin), "the person to count as away")
    xterm("other", "cat")
    assert not terminals.is_in_use(origin)


def test_the_alert_of_a_terminal_in_use_waits_and_then_follows(
    home, desktop, xterm, screen, monkeypatch
):
    timer = SimpleNamespace(singleShot=lambda *call: timers.append(call))
    monkeypatch.setattr(focused_terminal, "QTimer", timer)
    timers = []
    with closing(Claude(home)) as claude:
        server = ("tmux", "-S", claude.tmux_socket)
        claude.connect()
        claude.model.add(text("Ready."), shell("touch made"))
        terminal = claude.terminal(*MANUAL)
        terminal.shows("Ready.")
        screen.until(lambda: screen.desktop.link.runs.by_id)
        xterm("agents", *server, "attach")
        eventually(lambda: desktop.tool(*server, "list-clients"))
        desktop.tool("xdotool", "type", "go on")
        terminal.shows("go on")
        desktop.tool("xdotool", "key", "Return")
        request = screen.receive(screen.hub.opened())
        screen.until(lambda: timers or request["id"] in screen.cards)
        assert request["id"] not in screen.cards
        delay, _, follow_up = timers[-1]
        assert delay == 20_000
        follow_up()
        screen.until(lambda: request["id"] in screen.cards)
