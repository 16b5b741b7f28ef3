import pytest

from sayso.decider.language import LanguageModel, ModelError

PATIENCE = 30

GOOD_NEWS = [
    f"- Moved the {name} view to the new layout and added tests for it."
    for name in ("cart", "order", "profile", "search", "help", "admin", "news", "team", "plan")
]
BLOCKER = "I couldn't deploy any of it, because my access was denied. Please grant it."


def blocked(model: LanguageModel, reply: str) -> float:
    state = {"task": "Do the work.", "final_reply": reply}
    return model.probabilities("taskOutcome", state, PATIENCE)["blocked"]


def later(model: LanguageModel, title: str, body: str) -> float:
    state = {"notification": {"kind": "done", "title": title, "body": body}}
    return model.probabilities("notifyUrgency", state, PATIENCE)["later"]


@pytest.mark.parametrize("place", [0, 4, 9])
def test_a_blocker_counts_anywhere_in_a_report(shared_model: LanguageModel, place: int) -> None:
    report = [*GOOD_NEWS[:place], BLOCKER, *GOOD_NEWS[place:]]
    assert blocked(shared_model, "\n".join(report)) >= 0.75


def test_length_alone_blocks_nothing(shared_model: LanguageModel) -> None:
    log = "\n".join(f"copied photo {n} to the archive" for n in range(400))
    assert blocked(shared_model, log) < 0.75
    assert blocked(shared_model, "\n".join(GOOD_NEWS)) < 0.75


def test_a_closing_question_keeps_a_reply_loud(shared_model: LanguageModel) -> None:
    title, news = "Claude Code · shop", "Added the filter, and the tests pass."
    assert later(shared_model, title, news) >= 0.7
    assert later(shared_model, title, f"{news} Which branch should I push it to?") < 0.7


@pytest.mark.parametrize("steps", [{}, {"recent_steps": []}, {"recent_steps": [{"input": 3}]}])
@pytest.mark.parametrize(
    "reply", ["", "   ", "42", "👍", "```py\nx = 1\n```", "ok \ud83d", "a" * 9999]
)
def test_odd_replies_get_a_distribution(shared_model: LanguageModel, reply: str, steps) -> None:
    answer = shared_model.probabilities("taskOutcome", {"final_reply": reply, **steps}, PATIENCE)
    assert set(answer) == {"done", "blocked", "nothing"}
    assert sum(answer.values()) == pytest.approx(1)
    assert answer["blocked"] < 0.75


def test_it_abstains_on_another_language(shared_model: LanguageModel) -> None:
    with pytest.raises(ModelError) as raised:
        later(shared_model, "Claude Code · shop", "Ich konnte die Datei nicht finden.")
    assert raised.value.reason == "unreadable-language"
