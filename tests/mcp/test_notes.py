import asyncio

import mcp

from sayso.mcp.server import create_server


def test_an_agent_saves_a_note_and_finds_it_in_that_project_alone(hub, monkeypatch):
    for folder in ("shop/.git", "shop/src", "blog"):
        (hub.home.user / folder).mkdir(parents=True)

    def call(folder, tool, **arguments):
        async def run():
            async with mcp.Client(create_server()) as agent:
                return await agent.call_tool(tool, arguments)

        monkeypatch.chdir(hub.home.user / folder)
        return asyncio.run(run()).content[0].text

    assert "Saved as" in call("shop/src", "save_note", text="Deploys need the VPN.")
    assert "must not be blank" in call("shop", "save_note", text=" ")
    told = call("shop", "search_notes", query="How to deploy?")
    assert told.startswith("<recalled-notes>")
    assert "Deploys need the VPN." in told
    assert "No note" in call("blog", "search_notes", query="How to deploy?")
