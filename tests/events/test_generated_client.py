"""A client that a standard generator makes from the schema runs the guide's main path."""

import json
import subprocess
from importlib import import_module

import pytest

from tests.api.client import document
from tests.support import sample
from tests.support.processes import PROJECT, find_program


@pytest.fixture
def generated(tmp_path, monkeypatch):
    """The name of the generated package. The generator pins other versions, so it lives apart."""
    generator = find_program("openapi-python-client", folders=[PROJECT / ".venv-generator/bin"])
    (tmp_path / "schema.json").write_text(json.dumps(document()))
    (tmp_path / "config.json").write_text('{"post_hooks": []}')
    options = "--path schema.json --config config.json --meta none --output-path shop_client"
    done = subprocess.run(
        [generator, "generate", *options.split()], cwd=tmp_path, capture_output=True, text=True
    )
    said = done.stdout + done.stderr
    assert done.returncode == 0 and "/service/" not in said, said
    monkeypatch.syspath_prepend(tmp_path)
    return "shop_client"


@pytest.mark.slow
def test_from_plays_to_an_experiment(generated, live_server, transactional_db, service):
    models = import_module(f"{generated}.models")
    client = import_module(generated).AuthenticatedClient(
        live_server.url, token=service.key, httpx_args={"trust_env": False}
    )

    def call(name, *path, **arguments):
        operation = import_module(f"{generated}.api.service.service_{name}")
        answer = operation.sync_detailed(*path, client=client, **arguments)
        assert answer.status_code < 300, answer.content
        return answer.parsed

    def send(*plays, **more):
        events = [models.Event(user, item, models.EventType.PLAY, **more) for user, item in plays]
        return call("send_events", body=models.EventRows(events))

    with client:
        call("upsert_items", body=models.ItemRows([models.Item(name) for name in "abcd"]))
        assert send("Aa", "Ab", "Ba", "Bb", "Cc", "Cd", "Ea", progress=0.95).changed == 7
        sample.rebuild()
        call("set_scenario", "home", body=models.Rules())
        call("set_scenario", "rotating", body=models.Rules(rotation=models.Rotation()))
        a, b = models.NewArm(scenario="home"), models.NewArm(scenario="rotating")
        call("start_experiment", body=models.NewExperiment(name="trial", a=a, b=b))

        shown = call("recommend", user="E", scenario="home", n=1)
        assert shown.results[0].item == "b"
        send("Eb", list_id=shown.list_id)

        (usage,) = call("usage", days=7).days
        assert (usage.scenario, usage.plays_per_list, usage.coverage) == (shown.scenario, 1, 0.25)
        report = call("stop_experiment", "trial")
        assert (report.verdict, report.a.plays + report.b.plays) == ("too_few_users", 1)
