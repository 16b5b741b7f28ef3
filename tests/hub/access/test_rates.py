import pytest

from sayso.core.errors import RateLimited
from sayso.hub.access.rates import RateLimit


def test_a_bucket_refills_at_its_rate_and_never_past_its_burst():
    now = [0]
    limit = RateLimit(2, 3, lambda: now[0])
    for now[0], allowed in ((0, 3), (1, 2), (1_000, 3)):
        for _ in range(allowed):
            limit.take("ann")
        with pytest.raises(RateLimited, match="2 a second"):
            limit.take("ann")
