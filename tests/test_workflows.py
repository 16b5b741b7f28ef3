from tests.support.homes import ROOT
from tests.support.installs import tool


def test_the_workflows_pass_actionlint(home):
    workflows = list((ROOT / ".github" / "workflows").iterdir())
    assert workflows
    done = home.run(tool("actionlint"), *workflows)
    assert (done.returncode, done.stdout) == (0, "")
