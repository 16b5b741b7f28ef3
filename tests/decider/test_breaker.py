from sayso.decider.breaker import FAILURES_TO_TRIP, REST_SECONDS, Breaker


def test_it_trips_rests_admits_one_trial_and_recovers():
    now, changes = [0], []
    breaker = Breaker(lambda: changes.append(breaker.trouble), lambda: now[0])
    for _ in range(FAILURES_TO_TRIP):
        assert breaker.admits()
        breaker.failed("it is down")
    assert not breaker.admits()
    now[0] = REST_SECONDS
    assert [breaker.admits(), breaker.admits()] == [True, False]
    breaker.succeeded()
    assert breaker.admits()
    assert changes == ["it is down, so its checks are skipped for now", None]


def test_only_failures_in_a_row_count():
    breaker = Breaker(lambda: None)
    for _ in range(2 * FAILURES_TO_TRIP):
        breaker.failed("it is down")
        breaker.succeeded()
    breaker.failed("it is down")
    assert breaker.trouble is None
