import pytest

from sayso.core.bots.rooms import Room

SHOP, BLOG = "Claude Code · shop-api", "Claude Code · blog"
ROOM = Room(name="r", roles=dict.fromkeys(["Ann", "Ann Marie", SHOP, BLOG], "A role"), lead="Ann")


@pytest.mark.parametrize(
    ("text", "mentioned"),
    [
        ("@ann, look.", ["Ann"]),
        ("(@Ann Marie) and @Ann.", ["Ann Marie", "Ann"]),
        ("@shop-api and @Claude Code · blog", [SHOP, BLOG]),
        ("@everyone", list(ROOM.roles)),
        ("@Claude Code, either of you", []),
        ("Ann wrote to me@ann.example", []),
        ("@annotation, @all-hands and @blog/core", []),
    ],
)
def test_a_mention_is_a_whole_name_that_is_one_bots_alone(text, mentioned):
    assert ROOM.mentioned_in(text) == mentioned
