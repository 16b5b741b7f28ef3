import pytest

from sayso.decider.closing import MAX_QUESTION_CHARS, closing_question


@pytest.mark.parametrize(
    ("before", "question", "after"),
    [
        ("I found the cause. ", "Want me to apply the fix?", ""),
        ("## Done\n\n**", "Shall I push it?", "**"),
        ("Two ways. ", "Let me know which you prefer and I'll go ahead.", ""),
        ("Fixed.\n\n", "If you want, I can add a test.", ""),
        ("", "Merge it? Or wait for the review?", ""),
        ("", "Which one?", " I'd take the first. It is simpler."),
        ("", "Where should it go?", "\n\n1. In the menu. That's easy.\n2. On the page.\n3. Both."),
        ("Fertig. ", "Soll ich auch die Tests anpassen?", ""),
        ("完了しました。", "テストも追加しますか？", ""),
    ],
)
def test_the_closing_question_or_offer_is_found(before, question, after):
    assert closing_question(before + question + after) == question


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Fixed. Let me know if you need anything else.",
        'The dialog now asks "Delete this file?"',
        "The link is https://example.com/search?",
        "Use `value?` there.",
        "Done.\n\n```ruby\nuser.admin?\n```",
        "Why a lock? Two workers share the file.",
        "Was it the cache? It was. I cleared it. The build works. It is pushed.",
    ],
)
def test_other_replies_have_none(reply):
    assert closing_question(reply) is None


def test_a_long_question_is_cut():
    assert len(closing_question("Shall I " + "really " * 100 + "go on?")) <= MAX_QUESTION_CHARS
