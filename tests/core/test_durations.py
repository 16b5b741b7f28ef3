import pytest

from sayso.core.durations import countdown, parse_duration


@pytest.mark.parametrize(
    ("text", "seconds"), [("90", 90), ("20m", 1_200), ("1H 30min", 5_400), ("1.5 days", 129_600)]
)
def test_a_duration_is_read_as_people_write_it(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["", "-5", "5ms", "1h30", "1,5h", "inf", "2 months"])
def test_anything_else_is_not_guessed_at(text):
    with pytest.raises(ValueError, match="not a duration"):
        parse_duration(text)


@pytest.mark.parametrize(("seconds", "shown"), [(581.9, "9:41"), (-3, "0:00"), (7_300, "2 h")])
def test_the_time_left_is_exact_only_in_the_last_hour(seconds, shown):
    assert countdown(seconds) == shown
