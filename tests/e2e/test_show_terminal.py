"""Show terminal, on a real X11 desktop with xterm and tmux."""

import os
from contextlib import closing

import psutil
import pytest

from sayso.core.bots.origins import Origin
from sayso.core.errors import Unavailable
from sayso.system import terminals
from tests.support.claude import MANUAL, Claude
from tests.support.mock_models import shell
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
