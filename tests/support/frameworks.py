"""For testing the adapters: a person who gives answers in order, and a call that is held."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

RISKY = "git push --force origin main"  # Only ever a string: no tool in these tests runs it.
NO = ("no", "Open a pull request.")


@contextmanager
def person(hub, *replies):
    """Yields the requests as they come. There must be as many as there are replies.

    A reply is an answer, an answer and a note, a function of the request that gives either,
    or None to let the request expire.
    """
    before, asked = len(hub.person.get("/v1/history").json()), []

    def attend():
        for nth, reply in enumerate(replies, start=before + 1):
            asked.append(request := hub.opened(nth))
            reply = reply(request) if callable(reply) else reply
            if reply is None:
                hub.clock.skip(days=1)
                assert hub.get(request)["status"] == "expired"
                continue
            answers, note = reply if isinstance(reply, tuple) else (reply, "")
            response = hub.answer(request, answers, note=note)
            assert response.status_code == 200, response.text

    with ThreadPoolExecutor() as pool:
        attending = pool.submit(attend)
        yield asked
        attending.result()


def add_rule(hub, effect, key):
    hub.person.post("/v1/rules", json={"effect": effect, "key": key}).raise_for_status()
