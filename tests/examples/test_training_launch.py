import sys

from sayso.desktop.evidence.frame import FileFrame
from sayso.desktop.inbox.evidence_tabs import EvidenceTabs
from tests.support.desktops import SCREENSHOTS
from tests.support.homes import ROOT
from tests.support.screens import pick, texts

EXAMPLE = ROOT / "docs" / "examples" / "training_launch.py"


def test_it_works_while_it_waits_and_fans_out_over_the_nodes_picked(screen, hub):
    bot = hub.home.start(sys.executable, EXAMPLE)
    request = hub.opened()
    assert [bot.stdout.readline() for _ in range(3)][-1] == "prepared shard 2\n"
    assert hub.get(request)["status"] == "open"

    view = screen.open(request)
    assert "307.20 of 400 USD" in texts(view)
    tabs = view.findChild(EvidenceTabs)
    titles = [tabs.tabText(index) for index in range(tabs.count())]
    assert titles == ["Review", "runs.csv", "loss.svg", "report.html"]
    pick(view.form.fields["nodes"], "gpu-117", "gpu-004")
    SCREENSHOTS.mkdir(exist_ok=True)
    for index, title in enumerate(titles):
        tabs.setCurrentIndex(index)
        screen.until(lambda: (f := tabs.currentWidget().findChild(FileFrame)) and not f.is_loading)
        screen.desktop.inbox.grab().save(str(SCREENSHOTS / f"launch-{title}.png"))
    assert "Sweep report" in texts(tabs.currentWidget())
    assert "lr_0.0003" in texts(tabs.widget(0))
    screen.press(view.yes)

    assert bot.stdout.read() == "training lr_0.0003 on gpu-004\ntraining lr_0.0003 on gpu-117\n"
    assert hub.posted()["body"] == "Training has started on gpu-004, gpu-117."


def test_it_launches_nothing_when_the_request_expires(hub):
    bot = hub.home.start(sys.executable, EXAMPLE)
    request = hub.opened()
    hub.clock.skip(hours=3)
    assert hub.get(request)["answers"] == {"nodes": ["uncertain"]}
    assert bot.stdout.read().splitlines()[-1].startswith("not launched: expired")
