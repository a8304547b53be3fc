"""Generated requests, sound and unsound, find no 500 and no answer that the schema rules out."""

from contextlib import contextmanager

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.api import shop
from tests.api.client import document

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
EXAMPLES = 5


@contextmanager
def application():
    # As Django's test client does: the test's transaction has to outlive each request.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    try:
        yield WSGIHandler()
    finally:
        for signal in (signals.request_started, signals.request_finished):
            signal.connect(close_old_connections)


@pytest.mark.slow
def test_the_schema_is_valid_and_made_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")


@pytest.mark.slow
def test_the_schema_is_served_as_json_and_yaml(client):
    assert client.get("/api/schema/").json()["paths"].keys() == document()["paths"].keys()
    assert client.get("/api/schema/?format=yaml").text.startswith("openapi: 3.")


@pytest.mark.slow
@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_generated_requests(admin, mode):
    shop.stock(admin, users=4)
    admin.post("me/ratings/", {"ratings": {"260": 5, "1": 2}})
    admin.put("service/collections/region/", {"items": shop.SPACE})
    real = {
        "movie": "1214",
        "user": "320",
        "name": "region",
        "token": admin.post("nights/", {})["token"],
        "id": admin.post("collections/", {"name": "Shelf"})["id"],
    }
    schema = schemathesis.openapi.from_dict(document())
    headers = {"Authorization": f"Bearer {admin.key}", "Host": "testserver"}

    with application() as schema.app:
        for operation in schema.get_all_operations():
            try:
                try_out(operation.ok(), mode, real, headers)
            except Unsatisfiable:
                # Nothing can be wrong about a request that takes no input, or any text.
                assert mode.is_negative and not operation.ok().query and not operation.ok().body


def try_out(operation, mode, real, headers):
    @seed(0)
    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode), st.booleans())
    def check(case, keep_made_up_names):
        # Made-up names stop at a 404, and so would leave most of the code unreached.
        if case.path_parameters and not keep_made_up_names:
            case.path_parameters |= {k: real[k] for k in case.path_parameters if k in real}
        with transaction.atomic():
            case.call_and_validate(headers=headers, checks=CHECKS)
            transaction.set_rollback(True)

    check()
