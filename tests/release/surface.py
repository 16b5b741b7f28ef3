"""Lists Sayso's public surface, from whichever version of it is imported.

Each subject (an SDK name, a command, a route, a schema, an MCP tool) has a list of facts, such as
its parameters. A fact that starts with `!` is something that callers must give.
"""

import asyncio
import inspect
from collections import defaultdict
from importlib import import_module
from typing import Unpack, get_args, get_origin

import typer
from mcp.server import MCPServer

import sayso
from sayso.cli.exits import Exit
from sayso.cli.root import app
from sayso.core.settings import Settings
from sayso.decider.jobs import JOBS
from sayso.hub.api.openapi import document
from sayso.mcp.server import create_server

ADAPTERS = {
    "claude_agent_sdk": ["with_sayso"],
    "langchain": ["Hints", "ToolGuard", "TurnPlanner", "as_input", "current_place"],
    "langgraph": ["Interrupts"],
    "openai_agents": ["Approvals"],
    "pydantic_ai": ["Approvals"],
}
CLIENT_PARTS = ["actions", "wakes", "notes", "turns", "messages"]


def surface():
    found = {
        **dict(_sdk()),
        **dict(_commands("sayso", typer.main.get_command(app))),
        **dict(_routes()),
        **dict(_schemas("settings", Settings.model_json_schema(), "Settings")),
        **dict(_mcp_tools()),
        "exit statuses": [f"{status.name}={status.value}" for status in Exit],
        "jobs": list(JOBS),
    }
    return {subject: sorted(set(facts)) for subject, facts in sorted(found.items())}


def breaks(released, current):
    """What has gone from the released surface, and what callers newly have to give."""
    for subject, facts in released.items():
        if subject not in current:
            yield f"{subject} is gone"
            continue
        for fact in sorted(set(facts) ^ set(current[subject])):
            if fact.startswith("!") and fact not in facts:
                yield f"{subject} requires {fact[1:]}"
            elif not fact.startswith("!") and fact in facts:
                yield f"{subject} lost {fact}"


def _sdk():
    for name in sayso.__all__:
        yield from _python(f"sayso.{name}", getattr(sayso, name))
    with sayso.Client() as client:
        for owner in (client, sayso.AsyncClient()):
            for part in CLIENT_PARTS:
                yield from _methods(
                    f"sayso.{type(owner).__name__}.{part}", type(getattr(owner, part))
                )
    for adapter, names in ADAPTERS.items():
        module = import_module(f"sayso.client.adapters.{adapter}")
        for name in names:
            yield from _python(f"{module.__name__}.{name}", getattr(module, name))


def _python(name, thing):
    if hasattr(thing, "model_rebuild"):
        thing.model_rebuild()  # Until a model is first used, it has no signature.
    is_error = inspect.isclass(thing) and issubclass(thing, Exception)
    yield name, [] if is_error else _parameters(thing)
    if inspect.isclass(thing):
        yield from _methods(name, thing)


def _methods(name, kind):
    """And properties. What it inherits from other packages is left out."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("sayso.")]
    members = {member for base in own for member in vars(base) if not member.startswith("_")}
    for member in members - {"model_config", "model_post_init"}:
        found = getattr(kind, member)
        yield f"{name}.{member}", _parameters(found) if inspect.isroutine(found) else []


def _parameters(function):
    facts = ["async"] if inspect.iscoroutinefunction(function) else []
    parameters = inspect.signature(function).parameters.values()
    for position, each in enumerate(each for each in parameters if each.name != "self"):
        if get_origin(each.annotation) is Unpack:
            facts += get_args(each.annotation)[0].__annotations__
        elif each.kind is not each.VAR_KEYWORD:
            facts.append(each.name)
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            facts.append(f"{position}:{each.name}")
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            facts.append(f"!{each.name}")
    return facts


def _commands(name, command):
    flags = [flag for each in command.params for flag in (*each.opts, *each.secondary_opts)]
    variables = [f"${each.envvar}" for each in command.params if each.envvar]
    required = [f"!{each.opts[0]}" for each in command.params if each.required]
    yield f"command {name}", flags + variables + required
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", subcommand)


def _routes():
    for path, operations in document()["paths"].items():
        for method, operation in operations.items():
            facts = [f"id={operation['operationId']}", f"tag={operation['tags'][0]}"]
            facts += [f"?{each['name']}" for each in operation["parameters"]]
            facts += [f"status={code}" for code in operation["responses"] if code < "3"]
            if body := operation.get("requestBody"):
                facts += _fields(body["content"]["application/json"]["schema"])
            yield f"route {method.upper()} {path}", facts
    schemas = defaultdict(list)
    for name, schema in document()["components"]["schemas"].items():
        # One that is both sent and returned is listed twice, with these endings.
        name = name.removesuffix("-Input").removesuffix("-Output")
        # Many are only ever replies, where a new required field asks nothing of callers.
        schemas[f"schema {name}"] += _fields(schema | {"required": []})
    yield from schemas.items()


def _schemas(label, schema, root):
    for name, each in ({root: schema} | schema["$defs"]).items():
        yield f"{label} {name}", _fields(each)


def _mcp_tools():
    # The base class's list also has the tools that a setting hides.
    for tool in asyncio.run(MCPServer.list_tools(create_server())):
        yield f"mcp {tool.name}", _fields(tool.input_schema)


def _fields(schema):
    required = [f"!{name}" for name in schema.get("required", ())]
    return [*schema.get("properties", ()), *schema.get("enum", ()), *required]
