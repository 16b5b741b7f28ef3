"""Three LangChain agents run a shop, with all eight jobs that shape a turn.

    python team.py MODEL LIGHT_MODEL

Each line that you type is posted in their room. End the input to stop.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import mcp
from langchain.agents import create_agent
from langchain.chat_models import init_chat_model
from langchain_core.tools import StructuredTool, tool
from langgraph.checkpoint.memory import InMemorySaver

import sayso
from sayso.client.adapters.langchain import Hints, ToolGuard, TurnPlanner, as_input, current_place

ROOM = sayso.Room(
    name="shop",
    roles={
        "Manager": "Plans the week, and takes whatever fits nobody else.",
        "Accounts": "Handles money: invoices, refunds, payments and prices.",
        "Web": "Builds and tests the website in a browser: pages, buttons, basket and checkout.",
    },
    lead="Manager",
)
SKILLS = Path(__file__).with_name("team_skills")
KINDS = ("order", "customer", "product", "invoice", "refund", "supplier", "shipment", "review")


def record_tools(kind):
    """Three tools for each kind of record make more than a model should be shown at once."""
    records = {}

    @tool(f"list_{kind}s", description=f"List the shop's {kind}s.")
    def list_all() -> str:
        return json.dumps(records)

    @tool(f"save_{kind}", description=f"Add or update one {kind}.")
    def save(id: str, details: str) -> str:
        records[id] = details
        return f"Saved {kind} {id}."

    @tool(f"archive_{kind}", description=f"Archive one {kind}.")
    def archive(id: str) -> str:
        return "Archived." if records.pop(id, None) else f"There is no {kind} {id}."

    return [list_all, save, archive]


@tool
def read_skill(name: str) -> str:
    """Read a skill's file."""
    files = {file.parent.name: file for file in SKILLS.glob("*/SKILL.md")}
    return files[name].read_text() if name in files else f"The skills are {', '.join(files)}."


@tool
def save_file(name: str, text: str) -> str:
    """Save a new file in the place where this turn works."""
    place = current_place()
    if (file := place.connection / Path(name).name).exists():
        return "That name is taken."
    file.write_text(text)
    return f"Saved in {place.name}."


@tool
def open_page(url: str) -> str:
    """Open a web page in the browser."""
    if not url.startswith(("http://", "https://")):
        return "Give an http or https address."
    opened = subprocess.run(["agent-browser", "open", url], capture_output=True, text=True)
    return opened.stdout + opened.stderr


def from_mcp(server, listed):
    async def call(**arguments):
        told = await server.call_tool(listed.name, arguments)
        return "\n".join(part.text for part in told.content)

    return StructuredTool.from_function(
        coroutine=call,
        name=listed.name,
        description=listed.description,
        args_schema=listed.input_schema,
    )


async def work(bot, agent):
    """One turn for each message. What steerSplit finds separate waits here for its own."""
    thread = {"configurable": {"thread_id": bot}}
    async with sayso.AsyncClient(bot=bot) as client:
        while True:
            if message := await client.messages.next(wait=3600):
                output = await agent.ainvoke({"messages": [as_input(message)]}, thread)
                reply = output["messages"][-1]
                label = reply.response_metadata.get("sayso_label")
                print(f"{bot}: {reply.text}" + (f" ({label})" if label else ""))
                await client.messages.reply(ROOM, reply.text[:4000].strip() or "Done.")


async def listen():
    async with sayso.AsyncClient(bot="Front desk") as client:
        while line := await asyncio.to_thread(sys.stdin.readline):
            if line.strip():
                post = await client.messages.post(ROOM, line.strip())  # roomRouting
                print(post.shown, *(each.shown_status for each in post.messages), sep=". ")


async def main(model, light_model, scratch):
    records = [each for kind in KINDS for each in record_tools(kind)]
    # A place's connection can be anything, such as an SSH session. Here it is a folder.
    places = [
        sayso.Place("computer", "This computer, with the person's own files.", Path.cwd),
        sayso.Place("scratch", "A throwaway folder for untrusted downloads.", lambda: scratch),
    ]
    command = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "sayso", "mcp"], env=dict(os.environ)
    )
    async with mcp.Client(command) as server, asyncio.TaskGroup() as team:
        # The server lists its browser tool only while browserClick is on.
        listed = {each.name: from_mcp(server, each) for each in (await server.list_tools()).tools}
        shared = [read_skill, save_file, listed["save_note"], listed["search_notes"]]
        browser = [open_page, listed["browser_click"]] if "browser_click" in listed else []
        members = []
        for bot, role in ROOM.roles.items():
            planner = TurnPlanner(  # memoryRecall, and:
                skills=SKILLS,  # skillPick
                optional_tools=records,  # toolPick
                places=places,  # workPlace
                light_model=light_model,  # modelRouting
                bot=bot,
            )
            agent = create_agent(
                model,
                shared + browser if bot == "Web" else shared,
                system_prompt=f"You are {bot}, an agent in a small shop. Your role: {role}",
                middleware=[planner, Hints(bot=bot), ToolGuard(bot=bot)],
                checkpointer=InMemorySaver(),
            )
            members.append(team.create_task(work(bot, agent)))
        await listen()
        for member in members:
            member.cancel()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(*map(init_chat_model, sys.argv[1:]), Path(folder)))
