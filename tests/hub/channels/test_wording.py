"""A phone is told what the window warns of, or that there is more to see."""

from datetime import UTC, datetime

import pytest

from sayso.core.requests import Request
from sayso.hub.channels.wording import message_for

NOW = datetime(2026, 1, 1, tzinfo=UTC)
NO_COPY = {"headline": "Delete data/?", "copy_status": "cannot-keep", "remark": "It is too large."}
SCRIPT = {"headline": "Run clean?", "scripts": [{"name": "clean", "text": "private line"}]}


@pytest.mark.parametrize(
    ("fields", "said", "buttons"),
    [
        ({"leaves_sandbox": True}, "outside the agent's sandbox", ["Allow", "Deny"]),
        ({"preview": NO_COPY}, "This cannot be undone", ["Allow", "Deny"]),
        ({"preview": SCRIPT}, "Not shown here: the script that it runs", ["Deny"]),
    ],
)
def test_a_message_leaves_out_no_warning_in_silence(fields, said, buttons):
    asked = {"id": "k3f9", "seq": 1, "kind": "approval", "digest": "d", "status": "open"}
    shown = {"bot": "ci", "title": "Run a command", "action": {"tool": "Bash", "text": "make"}}
    request = Request(**asked, **shown, **fields, created_at=NOW, expires_at=NOW)
    message, _ = message_for(request, NOW, 3_000)
    assert said in message.footer
    assert [each.label for each in message.buttons] == buttons
    assert "private" not in str(message)
