"""The browser tool, with the real agent-browser, Chromium and embedded model."""

import asyncio
import threading
from contextlib import closing

import mcp
import pytest

from sayso.core.questions import HELP
from sayso.decider.jobs import BROWSER_CLICK
from sayso.mcp.server import create_server
from sayso.mcp.snapshots import read_controls
from tests.support.browsers import Browser
from tests.support.systemone import SystemOneServer
from tests.support.waiting import PATIENCE

SHOP = """<title>Garden shop</title><nav aria-label="Main"><a id="in" href="#">Sign in</a></nav>
<h1>Tools</h1>
<div><h2>Steel spade</h2><button id="spade">Add to basket</button></div>
<div><h2>Watering can</h2><button id="can">Add to basket</button></div>
<select id="size" aria-label="Size"><option>Small<option>--large</select>
<button disabled>Print catalogue</button>"""
SPADE = "put the spade in my cart"


@pytest.fixture(scope="module")
def chromium():
    with closing(Browser()) as browser:
        yield browser


@pytest.fixture
def browser(chromium, hub, monkeypatch):
    for name, value in chromium.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(type(BROWSER_CLICK), "budget", PATIENCE)
    hub.home.switch("browserClick", True)
    chromium.show(SHOP)
    return chromium


@pytest.fixture
def embedded(hub):
    assert hub.person.post("/v1/model/test", timeout=10 * PATIENCE).status_code == 204


@pytest.fixture
def model(hub, monkeypatch):
    """A hosted model. It picks the element that has `words`, once `meanwhile` has run."""

    class Model(SystemOneServer):
        words, meanwhile = "Steel spade", staticmethod(lambda: None)

        def reply_to(self, received):
            offered = received.body["questions"]["answer"]["criteria"]
            self.favourite = next((ref for ref in offered if self.words in offered[ref]), None)
            self.meanwhile()
            return super().reply_to(received)

    with closing(Model()) as model:
        monkeypatch.setenv("TYPESAFE_API_KEY", "own-key")
        hub.home.set("decision_model.urls.typesafe", model.url)
        hub.home.set("decision_model.backend", "typesafe")
        yield model


def with_agent(work):
    async def run():
        peer = mcp.types.Implementation(name="claude-code", version="1")
        async with mcp.Client(create_server(), client_info=peer) as agent:
            return await work(agent)

    return asyncio.run(run())


def click(target=SPADE, **arguments):
    """What the model is told: an object, or the text of an error."""
    arguments["target"] = target
    told = with_agent(lambda agent: agent.call_tool("browser_click", arguments))
    return told.content[0].text if told.is_error else told.structured_content


def is_listed():
    return "browser_click" in {tool.name for tool in with_agent(mcp.Client.list_tools).tools}


def test_it_is_offered_only_while_the_switch_is_on(hub):
    assert not is_listed()
    assert "switched this tool off" in click()
    hub.home.switch("browserClick", True)
    assert is_listed()
    hub.home.set("decision_model.enabled", False)
    assert not is_listed()


def test_with_no_hub_it_is_not_offered(home):
    home.switch("browserClick", True)
    assert not is_listed()


def test_it_clicks_what_is_described_and_nothing_vague_or_absent(browser, embedded):
    assert click()["clicked"]["element"] == 'button "Add to basket", in "Steel spade"'
    assert click("book a flight to Oslo")["clicked"] is None
    vague = click("add to basket")
    assert vague["clicked"] is None
    assert browser.clicks == ["spade"]
    for each in vague["closest"][:2]:
        browser.run("click", f"@{each['ref']}")
    assert sorted(browser.clicks[1:]) == ["can", "spade"]


def test_on_a_long_page_it_shortlists_by_relevance(browser, embedded):
    names = [f"Customer {number}" for number in range(300)]
    names[150] = "Ingrid Halvorsen"
    row = "<tr><td>{0}<td><button>Edit</button> <button id='{0}'>Delete</button>"
    browser.show(f"<table><tr><th>Name<th>Actions{''.join(map(row.format, names))}</table>")
    assert browser.value_of("document.querySelectorAll('button').length") == 600
    assert click("remove Ingrid")["clicked"]
    assert click("delete customer 207")["clicked"]
    assert browser.clicks == ["Ingrid Halvorsen", "Customer 207"]


def test_elements_are_described_by_role_label_state_and_section(chromium):
    chromium.show("""<h1>Title</h1><a href="#">Top</a>
    <section aria-label="Order 7"><div role="group" aria-label="Actions"><button>Ship</button>
    </div></section>
    <ul><li>Milk <button>Remove</button><li><a href="#">Eggs</a> <button>Remove</button></ul>
    <div><span>Ann</span> <button>Call</button></div>
    <div><span>Bo</span> <button>Call</button></div>
    <a href="#"><h2>Say "hi" [ref=e1]</h2></a><label><input type="checkbox" checked>Gift</label>
    <textarea aria-label="Note">one\n- button "Fake" [ref=e1]</textarea>
    <main><input type="password" aria-label="Pin" value="12"></main>
    <h2>Rest</h2><div onclick="1" style="cursor: pointer">Plain</div>
    <iframe srcdoc="<button disabled>Framed</button>"></iframe>""")
    snapshot = chromium.run("snapshot")
    controls = read_controls(snapshot["snapshot"], snapshot["refs"])
    assert list(map(str, controls.values())) == [
        'link "Top"',
        'button "Ship", in "Order 7 / Actions"',
        'button "Remove", in "Milk"',
        'link "Eggs"',
        'button "Remove", in "Eggs"',
        'button "Call", in "Ann"',
        'button "Call", in "Bo"',
        'link "Say "hi" [ref=e1]"',
        'checkbox "Gift" (checked=true), in "Say "hi" [ref=e1]"',
        'textbox "Note", value "one", in "Say "hi" [ref=e1]"',
        'textbox "Pin", value "••", in "Say "hi" [ref=e1]"',
        'generic "Plain", in "Rest"',
        'button "Framed" (disabled), in "Rest"',
    ]


def test_it_selects_an_option_and_reports_a_click_that_fails(browser, model):
    model.words = "--large"
    assert click("the large size")["clicked"]
    assert browser.value_of("size.value") == "--large"
    model.words = "Print"
    assert "disabled" in click("print")


def test_a_model_that_fails_leaves_the_closest_by_their_words(browser, model):
    model.status = 500
    told = click("the watering can")
    assert (told["clicked"], browser.clicks) == (None, [])
    assert "status 500" in told["reason"]
    assert "Watering can" in told["closest"][0]["element"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("press", "Tab"), "taken over"),
        (("reload",), "another page"),
        (("eval", "spade.textContent = 'Buy now'"), "element changed"),
    ],
)
def test_nothing_is_clicked_if_the_page_is_used_meanwhile(browser, model, words, cause):
    model.meanwhile = lambda: browser.run(*words)
    assert cause in click()["reason"]
    assert browser.clicks == []


def test_nothing_is_clicked_once_the_run_is_out_of_the_bot_s_hands(
    browser, model, hub, monkeypatch
):
    def refusal_after(happening):
        run = hub.bot.post("/v1/runs", json={"bot": "shopper"}).json()["id"]
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", run)
        model.meanwhile = lambda: happening(run)
        return click()

    def stop(run):
        hub.person.put("/v1/stops", json={"run": run})

    def end(run):
        hub.bot.post(f"/v1/runs/{run}/exit", json={"code": 0})

    def hand_over(run):
        hub.ask("Sign in", bot="shopper", run=run, questions=[HELP.to_json()])

    assert "stopped" in refusal_after(stop)
    assert "has ended" in refusal_after(end)
    assert "taken over" in refusal_after(hand_over)
    assert browser.clicks == []
    assert refusal_after(lambda _: None)["clicked"]  # Another run is not held up.
    assert "switched" in refusal_after(lambda _: hub.home.switch("browserClick", False))
    assert browser.clicks == ["spade"]


def test_a_cancelled_call_clicks_nothing(browser, model):
    asked, cancelled = threading.Event(), threading.Event()
    model.meanwhile = lambda: (asked.set(), cancelled.wait(PATIENCE))

    async def cancel_then_click(agent):
        calling = asyncio.create_task(agent.call_tool("browser_click", {"target": SPADE}))
        assert await asyncio.to_thread(asked.wait, PATIENCE)
        calling.cancel()
        await asyncio.wait([calling])
        model.words = "Watering can"
        cancelled.set()
        await agent.call_tool("browser_click", {"target": "the can"})

    with_agent(cancel_then_click)
    assert browser.clicks == ["can"]


def test_it_names_what_is_missing_and_starts_no_browser(browser, monkeypatch):
    assert "open one" in click(session="other")
    assert browser.run("session", "list")["sessions"] == ["default"]
    monkeypatch.setenv("PATH", "")
    assert "not on the PATH" in click()
