"""A person who answers while the test itself is the bot that waits."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager


@contextmanager
def answering(hub, answers="yes", nth=1, **fields):
    """Answer the hub's nth request once it opens."""

    def answer():
        response = hub.answer(hub.opened(nth), answers, **fields)
        assert response.status_code == 200, response.text

    with ThreadPoolExecutor() as pool:
        answered = pool.submit(answer)
        yield
        answered.result()
