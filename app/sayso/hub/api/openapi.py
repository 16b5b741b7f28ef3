"""The OpenAPI document, made from the routes' own declarations."""

import inspect
import re
from functools import cache
from importlib import metadata
from types import NoneType
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode
from starlette.responses import Response

from sayso.core.values import Value
from sayso.hub.api import ENDPOINTS
from sayso.hub.api.routing import Endpoint
from sayso.hub.api.streaming import Stream

Json = dict[str, Any]

_NUMBERS = ("wait", "after", "before", "all")
_REFUSALS = {
    "400": "The body is not JSON.",
    "401": "The token is missing, unknown, expired or revoked.",
    "403": "The token's role may not do this.",
    "404": "There is no such thing, or the token may not see it.",
    "409": "It is too late, or a key was used for other content.",
    "413": "The body is too large.",
    "422": "A value is wrong, or nested too deeply.",
    "429": "A limit was reached. Retry-After says when to try again.",
    "503": "The database, or something else that the hub needs, is out of order.",
}


class Cause(Value):
    code: str
    message: str


class Refusal(Value):
    error: Cause


@cache
def document() -> Json:
    wanted: set[tuple[Any, JsonSchemaMode]] = {(Refusal, "serialization")}
    wanted |= {(each.takes, "validation") for each in ENDPOINTS if each.takes}
    wanted |= {(kind, "serialization") for kind in map(_gives, ENDPOINTS) if _is_json(kind)}
    schemas, definitions = TypeAdapter.json_schemas(
        [(kind, mode, TypeAdapter(kind)) for kind, mode in sorted(wanted, key=str)],
        ref_template="#/components/schemas/{model}",
    )
    paths: dict[str, Json] = {}
    for endpoint in ENDPOINTS:
        operations = paths.setdefault(re.sub(r":\w+}", "}", endpoint.path), {})
        operations[endpoint.method.lower()] = _operation(endpoint, schemas, definitions["$defs"])
    refusal = _as_json(schemas[Refusal, "serialization"])
    return {
        "openapi": "3.1.0",
        "info": {"title": "Sayso", "version": metadata.version("sayso")},
        "paths": paths,
        "components": {
            "schemas": definitions["$defs"],
            "responses": {
                status: {"description": meaning, "content": refusal}
                for status, meaning in _REFUSALS.items()
            },
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(endpoint: Endpoint, schemas: dict[Any, Json], definitions: Json) -> Json:
    area = endpoint.handler.__module__.rpartition(".")[2]
    roles = " or ".join(endpoint.roles)
    refusals = _REFUSALS if roles else ["503"]
    operation = {
        "operationId": f"{area}.{endpoint.handler.__name__}",
        "tags": [area],
        "summary": inspect.getdoc(endpoint.handler) or "",
        "description": f"Needs a token with the role {roles}." if roles else "Needs no token.",
        "security": [{"token": []}] if roles else [],
        "parameters": _parameters(endpoint),
        "responses": _successes(endpoint, schemas)
        | {status: {"$ref": f"#/components/responses/{status}"} for status in refusals},
    }
    if endpoint.takes:
        body = definitions[schemas[endpoint.takes, "validation"]["$ref"].rpartition("/")[2]]
        # A token names its bot, and unknown fields are taken for typos.
        required = [name for name in body.get("required", ()) if name != "bot"]
        body = body | {"required": required, "additionalProperties": False}
        operation["requestBody"] = {"required": True, "content": _as_json(body)}
    return operation


def _parameters(endpoint: Endpoint) -> list[Json]:
    text, number = {"type": "string"}, {"type": "number", "minimum": 0}
    return [
        *(
            {"name": name, "in": "path", "required": True, "schema": text}
            for name in re.findall(r"{(\w+)", endpoint.path)
        ),
        *(
            {"name": name, "in": "query", "schema": number if name in _NUMBERS else text}
            for name in endpoint.query
        ),
    ]


def _successes(endpoint: Endpoint, schemas: dict[Any, Json]) -> Json:
    kind, nothing = _gives(endpoint), {"204": {"description": "There is nothing to give."}}
    if kind is NoneType:
        return nothing
    if not _is_json(kind):
        return {"2XX": {"description": "A stream of lines." if kind is Stream else "Done."}}
    content = _as_json(schemas[kind, "serialization"])
    done = {"200": {"description": "Done.", "content": content}}
    if endpoint.gives:
        return done | {"201": {"description": "Created.", "content": content}}
    return done | nothing if NoneType in getattr(kind, "__args__", ()) else done


def _gives(endpoint: Endpoint) -> Any:
    return endpoint.gives or get_type_hints(endpoint.handler)["return"]


def _is_json(kind: Any) -> bool:
    return kind not in (NoneType, Response, Stream)


def _as_json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}
