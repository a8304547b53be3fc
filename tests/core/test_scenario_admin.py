import json

import pytest

from movies.models import Experiment, Scenario
from movies.services.ratings import ratings
from movies.services.service_api import items, users
from movies.services.usage import shown
from tests.support.sample import ALIEN

PAGES = "/admin/movies/scenario/"
KIDS = [{"field": "kids", "op": "is", "value": True}]


@pytest.fixture
def editor(client, site, make_member):
    """Staff with no further rights, on a site whose service has three items and the user ann."""
    items.upsert([{"id": id, "attributes": {"kids": id != "saw"}} for id in ("up", "cars", "saw")])
    users.rate([{"user": "ann", "item": "cars", "stars": 5}])
    client.force_login(make_member("editor", is_staff=True).user)
    return client


def previewed(client, **asked):
    page = client.get(f"{PAGES}{Scenario.objects.get().pk}/preview/", asked)
    return [item for item, _ in page.context.get("results") or []], page.text


def test_staff_save_a_scenario_and_preview_it_without_logging(editor, member):
    form = {"name": "kids", "conditions": json.dumps(KIDS), "rotation": "{}", "_preview": "1"}
    assert editor.post(f"{PAGES}add/", form).url.endswith("/preview/")
    stored = Scenario.objects.values_list("conditions", "pins", "rotation").get()
    assert stored == (KIDS, [], {})
    shown.buffer.take_all()
    assert previewed(editor, user="ann")[0] == ["up"]
    assert shown.buffer.take_all() == []
    assert "Name the item" in previewed(editor, kind="similar")[1]
    assert "no item" in previewed(editor, kind="similar", like="nope")[1]

    ratings.rate(member, ALIEN, 5)
    for name in ("member", member.pk, member.key or "x"):
        listed, text = previewed(editor, user=name)
        assert listed == previewed(editor)[0] and "has no user" in text


def test_each_fault_is_shown_at_its_section_and_nothing_is_saved(editor):
    old = Scenario.objects.create(name="old")
    for section, text, message in [
        ("conditions", '[{"field": "kids",]', "not valid JSON"),
        ("conditions", "[" * 5000, "not valid JSON"),
        ("conditions", json.dumps(KIDS[0]), "Must be a list."),
        ("conditions", "false", "Must be a list."),
        ("conditions", json.dumps(KIDS).replace("kids", "kidz"), "No. 1: No item has an attribute"),
        ("pins", '[{"item": "up", "place": 0}]', "No. 1, place: Ensure"),
        ("rotation", '{"after": NaN}', "not valid JSON"),
    ]:
        for address in ("add/", f"{old.pk}/change/"):
            page = editor.post(PAGES + address, {"name": "kids", section: text})
            errors = page.context["adminform"].form.errors
            assert list(errors) == [section] and message in errors[section][0], text[:40]
    assert list(Scenario.objects.values_list("name", "conditions")) == [("old", [])]


def test_saving_the_form_as_it_is_shown_changes_nothing(editor):
    scenario = Scenario.objects.create(name="kids", conditions=KIDS, rotation={})
    before, address = Scenario.objects.values().get(), f"{PAGES}{scenario.pk}/change/"
    form = editor.get(address).context["adminform"].form
    assert editor.post(address, {field.name: field.value() for field in form}).status_code == 302
    assert Scenario.objects.values().get() == before


def test_the_list_flags_a_vanished_attribute(editor):
    Scenario.objects.create(name="kids", conditions=KIDS)
    assert "Needs attention" not in editor.get(PAGES).text
    items.upsert([{"id": id, "attributes": {"kids": None}} for id in ("up", "cars", "saw")])
    assert "Needs attention" in editor.get(PAGES).text


def test_a_scenario_in_a_running_experiment_is_not_deleted(editor):
    scenario = Scenario.objects.create(name="kids")
    Experiment.objects.create(name="trial", a_scenario="kids")
    assert "experiment trial" in editor.post(f"{PAGES}{scenario.pk}/delete/", {"post": "yes"}).text
    assert Scenario.objects.exists()
