"""Schemathesis makes up calls from the OpenAPI document, and none may fail the hub."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from sayso.hub.api import ENDPOINTS
from tests.support.teams import Company

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "4"))
CHECKS = [not_a_server_error, response_schema_conformance, status_code_conformance]
ENDLESS = ("/v1/events", "/v1/runs/{run}/hold")


@pytest.mark.postgres_only  # It refuses more values than SQLite does.
def test_no_call_fails_the_hub_or_gets_an_undocumented_reply(hub):
    company = Company(hub)
    things = company.belongings()
    schema = schemathesis.openapi.from_url(f"{hub.url}/openapi.json")
    schema.validate()
    # Not the local person, whose calls could make the hub contact a model's provider.
    callers = {"agent": "agent", "approver": "owner", "relay": "relay"}
    for endpoint in ENDPOINTS:
        if endpoint.path not in ENDLESS:
            token = company.tokens[callers[endpoint.roles[0]] if endpoint.roles else "nobody"]
            fuzz(schema[endpoint.path.replace(":path", "")][endpoint.method], token, things)
    assert company["owner"].get("/v1/inbox").is_success


def fuzz(operation, token, things):
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(cases)
    def check(case):
        if isinstance(case.query, dict):
            case.query.pop("wait", None)
        made_up = case.path_parameters or {}
        real = {name: things.get(name, value) for name, value in made_up.items()}
        for case.path_parameters in [made_up, real] if real != made_up else [made_up]:
            case.call_and_validate(headers={"Authorization": f"Bearer {token}"}, checks=CHECKS)

    check()
