import signal
import sys
from subprocess import CompletedProcess

import pytest

from sayso.cli import main


@pytest.fixture
def sayso(home, monkeypatch, capfd):
    """The command, run in this process, since starting another costs a second."""

    def run(*words, input=b"", token=None):
        (typed := home.folder / "stdin").write_bytes(
            input.encode() if isinstance(input, str) else input
        )
        handler = signal.getsignal(signal.SIGTERM)
        with monkeypatch.context() as patch, typed.open() as stdin:
            patch.setattr(sys, "argv", ["sayso", *map(str, words)])
            patch.setattr(sys, "stdin", stdin)
            patch.chdir(home.user)
            if token:
                patch.setenv("SAYSO_TOKEN", token)
            with pytest.raises(SystemExit) as ended:
                main()
        signal.signal(signal.SIGTERM, handler)
        return CompletedProcess(words, ended.value.code, *capfd.readouterr())

    return run


@pytest.fixture
def person(sayso, hub):
    """The command with an approver's token."""
    return lambda *words, **options: sayso(*words, token=hub.approver_token, **options)
