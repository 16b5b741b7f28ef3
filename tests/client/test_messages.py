"""`client.messages`: steering and rooms for a bot that has no hooks."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from sayso import Client, InvalidInput
from sayso.core.bots.rooms import Room
from sayso.core.errors import NotFound
from sayso.decider.wire import EVERYONE
from tests.support.rosters import detail, hosted_model, states
from tests.support.waiting import eventually

ROLES = {"Iris": "Builds the mobile apps.", "Bruno": "Runs the servers.", "Otto": "Plans."}
ROOM = Room(name="team", roles=ROLES, lead="Otto")


@pytest.fixture
def model(home, monkeypatch):
    with hosted_model(home, monkeypatch, "roomRouting") as server:
        home.switch("steerSplit", True)
        yield server


@pytest.fixture
def bot(hub):
    with ExitStack() as clients:
        yield lambda name, **options: clients.enter_context(Client(bot=name, **options)).messages


@pytest.fixture
def person(hub, bot):
    return bot(None, token=hub.approver_token)


def inboxes(bot):
    return {name: message.text for name in ROLES if (message := bot(name).next())}


@pytest.mark.parametrize("switch", ["on", "off", "failing"])
def test_a_busy_bot_gets_a_separate_request_as_its_next_turn(model, home, bot, person, switch):
    home.switch("steerSplit", switch != "off")
    model.status = 500 if switch == "failing" else 200
    iris = bot("Iris")
    iris.begin("Fix the crash on rotation")
    sent = [person.send("Iris", text) for text in ("Book a room.", "Write a poem.")]
    hints = [each.text for each in iris.hints()]
    turns = [each.text for each in iter(iris.next, None)]
    texts = [each.text for each in sent]
    assert (hints, turns) == (([], texts) if switch == "on" else (texts, []))
    assert (sent[0].shown_status == "Queued as a separate request") == (switch == "on")


def test_a_bots_steps_are_listed_and_a_hint_frees_it_when_it_is_stuck(hub, bot, person):
    iris = bot("Iris")

    def circle():
        return [iris.step("shell", {"command": "npm test"}, "No such module") for _ in range(5)]

    iris.begin("Fix the crash")
    assert (circle(), states(hub)) == ([[]] * 5, {"Iris": "stuck"})
    assert hub.posted()["task"] == "Fix the crash"
    assert [step["gist"] for step in detail(hub, "Iris")["steps"]] == ["npm test"] * 5
    person.send("Iris", "Use pnpm.")
    hub.bot.post("/v1/steps", json={"bot": "Iris", "tool": "ls"})  # It does not ask for hints.
    assert [each.text for each in iris.step("ls", {}, "")] == ["Use pnpm."]
    assert circle() == [[]] * 5
    assert hub.posted(2)["kind"] == "stuck"


def test_stop_refuses_the_calls_that_a_bot_has_checked(hub, bot):
    bot("Iris").begin("Fix the crash")
    hub.person.put("/v1/stops", json={"run": "Iris"})
    checked = hub.bot.post("/v1/calls", json={"bot": "Iris", "tool": "ls"}).json()
    assert "has stopped this run" in checked["refusal"]


def test_a_waiting_bot_is_idle_until_a_message_makes_it_busy(hub, bot):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(bot("Iris").next, wait=25)
        eventually(lambda: states(hub) == {"Iris": "finished"})
        bot("Otto").send("Iris", "Fix the crash.")
        message = waiting.result(20)
    assert (message.text, message.from_bot) == ("Fix the crash.", "Otto")
    assert states(hub) == {"Iris": "working"}


def test_a_message_to_a_bot_outlives_the_run_that_did_not_take_it(hub, bot, person):
    iris = bot("Iris")
    iris.begin("Fix the crash", run="first")
    person.send("Iris", "For Iris.")
    person.send("first", "For that run.")
    assert iris.next(run="second") is None
    hub.notify(bot="Iris", run="first")
    assert iris.next(run="second").text == "For Iris."
    assert iris.next(run="second") is None


def test_a_room_sends_a_message_to_the_one_that_fits_and_says_how_surely(model, bot, person):
    model.favourite, model.probability = "Iris", 0.84
    post = person.post(ROOM, "The app crashes.")
    assert (post.picked, post.shown) == (("Iris",), "To Iris, 84% sure")
    assert inboxes(bot) == {"Iris": "The app crashes."}

    assert bot("Iris").reply(ROOM, "On which phone?").picked == ()
    model.favourite = EVERYONE
    assert person.post(ROOM, "Thanks, all.").shown == "To everyone, 84% sure"
    asked = next(
        each.body for each in model.received if "Thanks" in each.body["state"].get("message", "")
    )
    assert [each["role"] for each in asked["state"]["recent_messages"]] == ["user", "Iris"]
    assert inboxes(bot) == dict.fromkeys(ROLES, "Thanks, all.")


@pytest.mark.parametrize(
    ("trouble", "why"), [("off", "switched off"), ("failing", "500"), ("unsure", "59% sure")]
)
def test_without_a_sure_pick_it_goes_to_the_lead(model, home, bot, person, trouble, why):
    home.switch("roomRouting", trouble != "off")
    model.favourite, model.probability = "Iris", 0.59
    model.status = 500 if trouble == "failing" else 200
    post = person.post(ROOM, "The app crashes.")
    assert post.shown.startswith("To Otto, the lead")
    assert why in post.shown
    assert inboxes(bot) == {"Otto": "The app crashes."}


def test_a_mention_never_asks_and_a_bot_never_gets_its_own_words(model, bot):
    post = bot("Otto").post(ROOM, "@all stand-up in five")
    assert (post.picked, post.by, model.received) == (("Iris", "Bruno"), "mention", [])
    assert "not the person's words" in bot("Iris").next().for_model


def test_only_the_person_sets_up_a_room_and_any_bot_posts_in_it(hub, bot):
    with pytest.raises(NotFound, match="no room named team"):
        bot("ci").post("team", "@Bruno the build is red")
    assert hub.bot.put("/v1/rooms", json=ROOM.to_json()).status_code == 403
    assert hub.person.put("/v1/rooms", json=ROOM.to_json()).is_success
    assert bot("ci").post("team", "@Bruno the build is red").picked == ("Bruno",)
    (post,) = hub.person.get("/v1/rooms/posts", params={"room": "team"}).json()
    assert post["from_bot"] == "ci"
    with pytest.raises(InvalidInput, match="lead must be one of"):
        bot("ci").post(ROOM.to_json() | {"lead": "Wren"}, "Hello")
