import pytest


@pytest.fixture(autouse=True)
def scratch_project(home, monkeypatch):
    monkeypatch.chdir(home.user)
    for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.delenv(name, raising=False)
