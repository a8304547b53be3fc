"""No parameter is passed over in silence, and no answer is larger than its limit."""

import io
import json
import re

import pytest
from django.core.management import call_command

from movies.services.lists import payloads
from movies.services.sharing import collections
from tests.api.client import document, ids
from tests.api.test_access import operations
from tests.pages.reading import films
from tests.support.sample import ALIEN, ALIENS, HEAT, MATRIX, STAR_WARS


def test_every_operation_refuses_an_unknown_parameter_or_field(admin):
    for method, path, _ in operations():
        answer = admin.send(method, f"{path}?colection=1")
        assert answer.status_code == 400, (method, path)
        assert list(answer.json()["fields"]) == ["colection"]
    assert list(admin.post("rebuilds/", {"force": True}, status=400)["fields"]) == ["force"]


@pytest.mark.parametrize("pair", ["n=1&n=2", "sort=title&sort=newest", "q=a&q=b"])
def test_a_single_valued_parameter_cannot_have_two_values(visitor, pair):
    assert "more than once" in visitor.get(f"movies/?{pair}", status=400)["detail"]
    assert len(ids(visitor.get("movies/?n=2&n=2&sort=title&sort=title"))) == 2


def test_repeated_filters_all_apply_in_every_interface(visitor, client):
    first, second = collections.create(None, "first"), collections.create(None, "second")
    collections.add_films(first, [ALIEN, ALIENS, HEAT])
    collections.add_films(second, [ALIEN, ALIENS, MATRIX])
    both = [("collection", first.pk), ("collection", second.pk)]
    for pairs, expected in [
        (both, {ALIEN, ALIENS}),
        ([*both, ("year_from", 1980), ("year_from", 1900)], {ALIENS}),
        ([*both, ("decade", 1970)], {ALIEN}),
        ([*both, ("exclude", ALIEN)], {ALIENS}),
        ([("fame", "famous"), ("fame", "obscure")], set()),
    ]:
        address = "&".join(f"{name}={value}" for name, value in pairs)
        assert set(ids(visitor.get(f"movies/?{address}"))) == expected
        assert set(films(client.get(f"/films/?{address}"))) == expected
        body = {"ratings": {STAR_WARS: 5}, pairs[0][0]: pairs[0][1]}
        assert (
            set(ids(visitor.post(f"recommendations/?{address.partition('&')[2]}", body)))
            == expected
        )
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in pairs]
        call_command(
            "recommend", "--ratings=260=5", "--json", *flags, stdout=(out := io.StringIO())
        )
        assert set(ids(json.loads(out.getvalue()))) == expected
    page = client.get(f"/films/?collection={first.pk}&collection={second.pk}")
    assert f'type="hidden" name="collection" value="{second.pk}"' in page.text


def test_an_answer_with_too_many_parts_is_refused(fan, monkeypatch):
    monkeypatch.setattr(payloads, "MAX_PARTS", 30)
    for path in ("me/recommendations/?n=100", "me/comparison/?n=100"):
        assert "at most 30 parts" in fan.get(f"{path}&parts=true", status=400)["detail"]
    assert fan.get("me/recommendations/?n=1&parts=true")["results"][0]["parts"]


def test_every_body_that_the_reference_page_prefills_works(admin):
    shelf = admin.post("collections/", {"name": "Mine"})["id"]
    upload = io.BytesIO(b"Title,Rating\nHeat,4\n")
    batch = admin.client.post("/api/v1/me/imports/", {"file": upload}).json()["id"]
    for path, methods in document()["paths"].items():
        for method, described in methods.items():
            content = described.get("requestBody", {}).get("content", {})
            # These need a connected service, which no example can name.
            if "application/json" not in content or re.search("/(servers|links|letterboxd)/", path):
                continue
            names = {"id": batch if "imports" in path else shelf, "movie": ALIEN, "name": "x"}
            if "{number}" in path:
                names["number"] = admin.get(f"me/imports/{batch}/rows/")["results"][0]["number"]
            example = content["application/json"]["example"]
            # A merge cannot be undone, so its example is one that the site refuses.
            status = 409 if path.endswith("twins/merge/") else None
            answer = admin.call(method.upper(), path.format(**names), example, status=status)
            assert not (answer or {}).get("errors"), path
