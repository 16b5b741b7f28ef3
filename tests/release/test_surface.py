"""What was public in the first release is still there."""

from tests.release.surface import breaks, surface


def test_nothing_public_has_gone(release):
    assert list(breaks(release.json("surface"), surface())) == []


def test_what_counts_as_a_break():
    released = {"ask": ["title", "!title", "bot"], "notify": ["body", "!body"], "reply": []}
    current = {"ask": ["title", "!title", "run", "!run"], "notify": ["body", "kind"], "new": []}
    assert list(breaks(released, current)) == ["ask requires run", "ask lost bot", "reply is gone"]
