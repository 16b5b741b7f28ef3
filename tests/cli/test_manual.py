"""The examples of the README and of the general pages run as written."""

import re
import runpy
from concurrent.futures import ThreadPoolExecutor

import pytest

from sayso.system.settings_file import SettingsFile
from tests.support.homes import ROOT

FOR_BOTS = ("README.md", "docs/asking.md", "docs/decision-model.md")


def examples(language, pages=FOR_BOTS):
    text = "".join((ROOT / page).read_text() for page in pages)
    found = re.findall(f"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return [pytest.param(example, id=str(number)) for number, example in enumerate(found)]


@pytest.fixture
def agreeable_person(hub):
    """Gives the first option of every question, until a request says "Stop"."""

    def attend():
        for nth in range(1, 100):
            if (request := hub.opened(nth))["title"] == "Stop":
                return
            answers = {
                question["id"]: [option["value"] for option in question["options"][:1]] or ["text"]
                for question in request["questions"]
            }
            assert hub.answer(request, answers).status_code == 200

    with ThreadPoolExecutor() as pool:
        attending = pool.submit(attend)
        yield
        hub.ask("Stop")
        attending.result()


@pytest.mark.parametrize("example", examples("python"))
def test_a_python_example_asks_and_gets_its_answer(hub, agreeable_person, example):
    (script := hub.home.user / "example.py").write_text(example)
    runpy.run_path(str(script))
    assert hub.get(hub.opened())["status"] == "answered"


@pytest.mark.parametrize("example", examples("sh"))
def test_a_shell_example_runs_cleanly(hub, agreeable_person, example):
    done = hub.home.run("sh", "-ec", example)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("example", examples("toml", [*FOR_BOTS, "docs/desktop.md"]))
def test_a_settings_example_is_valid(home, example):
    home.paths.settings.write_text(example)
    assert SettingsFile(home.paths.settings).problem is None


def test_the_examples_on_rules_make_rules_and_queue_an_action(hub, capsys):
    [commands], [program] = (examples(each, ["docs/rules.md"]) for each in ("sh", "python"))
    done = hub.home.run("sh", "-ec", *commands.values, env={"SAYSO_TOKEN": hub.approver_token})
    assert done.stdout.count("deny   shell:terraform destroy …") == 2, done.stderr
    exec(*program.values, {})
    assert capsys.readouterr().out == "Count the open issues\n1 done, 1 pending\n"
    hub.answer(hub.opened())
    assert hub.person.get("/v1/history").json()[0]["gist"] == "Label issue 41 as a bug"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_every_link_between_pages_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
