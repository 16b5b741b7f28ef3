"""The examples in the pages on asking and on the decision model run as written."""

import re
import runpy
from concurrent.futures import ThreadPoolExecutor

import pytest

from sayso.system.settings_file import SettingsFile
from tests.support.homes import ROOT


def examples(language):
    pages = [ROOT / "docs" / name for name in ("asking.md", "decision-model.md")]
    text = "".join(page.read_text() for page in pages)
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


@pytest.mark.parametrize("example", examples("toml"))
def test_a_settings_example_is_valid(home, example):
    home.paths.settings.write_text(example)
    assert SettingsFile(home.paths.settings).problem is None
