from sayso.core.kinds import Kind


def test_blocked_earns_an_interruption_and_only_good_news_may_be_quiet():
    requests = {"approval", "question", "help", "secret"}
    assert {kind for kind in Kind if kind.takes_answer} == requests
    assert {kind for kind in Kind if kind.blocked} == {
        *requests,
        "failed",
        "stuck",
        "needs-attention",
    }
    assert {kind for kind in Kind if kind.may_be_quiet} == {"done", "delegation-settled"}
    assert all(kind.blocked != kind.may_be_quiet for kind in Kind)
