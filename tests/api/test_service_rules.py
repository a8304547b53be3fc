"""Items' facts, attributes and windows, and the conditions on them."""

import json
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

import pytest
from django.utils import timezone

from movies.models import ExternalId, Movie, Offer, Site
from movies.services.ratings import marks
from tests.api import shop
from tests.api.client import items
from tests.api.shop import when

CATALOGUE = [
    {
        "id": "bambi",
        "year": 1942,
        "genres": ["Animation"],
        "age_rating": "g",
        "attributes": {"age": 0, "free": True, "studio": "Disney", "warnings": []},
    },
    {
        "id": "alien",
        "year": 1979,
        "genres": ["Horror", "Sci-Fi"],
        "age_rating": "R",
        "runtime": 117,
        "directors": ["Ridley Scott"],
        "attributes": {"age": 15.5, "free": False, "studio": "Fox", "warnings": ["Gore", "fear"]},
    },
    {"id": "bare"},
]


def send(service, *rows):
    return service.post("service/items/", {"items": rows})


def passing(service, *conditions, **options):
    address = urlencode({"user": "new", "conditions": json.dumps(conditions)})
    answer = service.get(f"service/recommendations/?{address}", **options)
    return answer.get("detail") or set(items(answer))


@pytest.fixture
def stocked(service):
    assert send(service, *CATALOGUE) == {"accepted": 3, "changed": 3, "errors": []}
    return service


def test_facts_and_terms_read_back_and_change_only_where_given(stocked):
    revision = Site.load().films_revision
    assert send(stocked, *CATALOGUE)["changed"] == 0 and Site.load().films_revision == revision
    changes = {"runtime": None, "language": "EN", "attributes": {"free": None, "age": 16}}
    later = {"id": "alien", "available_until": "2999-01-01T01:00:00+01:00"}
    assert send(stocked, {"id": "alien", **changes}, later)["changed"] == 1
    assert stocked.get("service/items/")["results"][1] == {
        "id": "alien",
        "title": "alien",
        "year": 1979,
        "genres": ["Horror", "Sci-Fi"],
        "tags": [],
        "age_rating": "R",
        "language": "en",
        "directors": ["Ridley Scott"],
        "attributes": {"age": 16, "studio": "Fox", "warnings": ["Gore", "fear"]},
        "available_until": "2999-01-01T00:00:00Z",
    }


def test_what_staff_edited_stays(stocked):
    edited = {"title": "staff", "age_rating": "staff", "runtime": "staff"}
    Movie.objects.filter(title="alien").update(title="Alien", fact_sources=edited)
    row = {"id": "alien", "title": "ALIEN HD", "age_rating": "G", "runtime": None, "year": 1980}
    send(stocked, row)
    film = Movie.objects.get(year=1980)
    assert (film.title, film.age_rating, film.runtime) == ("Alien", "R", 117)


def test_a_bad_row_is_named_and_leaves_nothing_behind(stocked):
    bad = [
        ({"language": "Norwegian"}, "two-letter"),
        ({"runtime": 0}, "runtime"),
        ({"cast": "Someone"}, "cast: Must be a list"),
        ({"attributes": {"age": "12"}}, "'age' has the type number, not text"),
        ({"attributes": {"age": True}}, "'age' has the type number"),
        ({"attributes": {"year": 1999}}, "field of the item itself"),
        ({"attributes": {"a b": 1}}, "starts with a letter"),
        ({"attributes": {"deep": {"a": 1}}}, "attributes.deep: It must be text"),
        ({"attributes": {"numbers": [1]}}, "must be a string"),
        ({"attributes": {"long": "x" * 201}}, "1 to 200"),
        ({"attributes": {"huge": 1e300}}, "A number must be"),
        ({"attributes": {f"a{n}": n for n in range(97)}}, "at most 100 attributes"),
        ({"available_from": "soon"}, "ISO 8601"),
        ({"available_from": 1_800_000_000_000}, "Unix seconds"),
        ({"available_from": "2030-01-02", "available_until": "2030-01-01"}, "must be later"),
    ]
    outcome = send(stocked, *({"id": "bad", **row} for row, _ in bad), {"id": "good"})
    assert [error["row"] for error in outcome["errors"]] == list(range(len(bad)))
    for error, (_, cause) in zip(outcome["errors"], bad, strict=True):
        assert cause in error["detail"]
    assert not ExternalId.objects.filter(key="bad").exists() and outcome["changed"] == 1


def test_an_attribute_that_no_item_has_may_take_another_type(stocked):
    send(stocked, *({"id": id, "attributes": {"age": None}} for id in ("bambi", "alien")))
    assert send(stocked, {"id": "bare", "attributes": {"age": "adult"}})["errors"] == []
    assert stocked.get("service/fields/")["fields"]["age"] == "text"


def test_a_deleted_item_takes_its_terms_along_even_if_its_film_stays(stocked, make_member):
    marks.add(make_member("ann"), Movie.objects.get(title="alien").pk, "watchlist")
    stocked.post("service/items/delete/", {"items": ["alien", "bambi"]})
    assert Movie.objects.filter(title="alien").exists() and not Offer.objects.exists()


def test_each_test_passes_the_right_items_and_never_one_that_lacks_the_field(stocked):
    for condition, expected in [
        (when("age", "lte", 0), {"bambi"}),
        (when("age", "lt", 15.5), {"bambi"}),
        (when("age", "gte", 15.5), {"alien"}),
        (when("age", "gt", -1), {"bambi", "alien"}),
        (when("age", "is_not", 0), {"alien"}),
        (when("age", "in", [15.5, 3]), {"alien"}),
        (when("free", "is", False), {"alien"}),
        (when("free", "is_not", False), {"bambi"}),
        (when("studio", "is", "disney"), {"bambi"}),
        (when("studio", "not_in", ["Nobody"]), {"bambi", "alien"}),
        (when("warnings", "is", "fear"), {"alien"}),
        (when("warnings", "not_in", ["gore", "drugs"]), {"bambi"}),
        (when("genres", "is_not", "horror"), {"bambi"}),
        (when("age_rating", "not_in", ["r"]), {"bambi"}),
        (when("runtime", "lt", 200), {"alien"}),
        (when("year", "lt", 1950), {"bambi"}),
        (when("directors", "is", "RIDLEY-SCOTT"), {"alien"}),
        (when("tags", "is_not", "x"), set()),
        (when("id", "not_in", ["alien", "BARE"]), {"bambi", "bare"}),
    ]:
        assert passing(stocked, condition) == expected, condition
    assert passing(stocked, when("age", "gte", 0), when("year", "gt", 1950)) == {"alien"}
    send(stocked, {"id": "bare", "attributes": {"age": 0}})
    assert passing(stocked, when("age", "lte", 0)) == {"bambi", "bare"}


def test_a_faulty_condition_is_an_error_that_names_its_cause(stocked):
    for condition, cause in [
        (when("agee", "lte", 7), "No item has an attribute 'agee'"),
        (when("age", "lte", "7"), "'age' has the type number, which \"7\" does not fit"),
        (when("age", "is", True), "'age' has the type number"),
        (when("free", "is", 1), "'free' has the type true or false"),
        (when("warnings", "in", ["a", 1]), "'warnings' has the type list of text"),
        (when("age_rating", "lte", "PG"), "lte compares numbers"),
        (when("age", "in", 7), "in takes a list"),
        (when("age", "not_in", []), "Give 1 to"),
        (when("age", "<", 7), "'lte'"),
        ({"field": "age", "op": "is"}, "value: This field is required"),
        ({**when("age", "is", 1), "not": True}, "not: Unknown field"),
        ("age < 7", "Must be an object"),
    ]:
        assert cause in passing(stocked, condition, status=400), condition
    for text in ("age<7", "null", "{}", ""):
        stocked.get(f"service/recommendations/?user=u&conditions={text}", status=400)


def test_a_window_holds_in_every_list_from_the_very_second(transactional_db, service, monkeypatch):
    shop.open_for_business(service)
    change = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=30)
    leaving, coming = shop.SPACE[:2]
    send(
        service,
        {"id": leaving, "available_until": change.isoformat()},
        {"id": coming, "available_from": change.timestamp()},
    )
    pins = [{"item": leaving, "place": 1}, {"item": coming, "place": 2}]
    service.put("service/scenarios/pins/", {"pins": pins})
    service.put("service/scenarios/ads/", {"promotions": [{"items": shop.SPACE, "share": 1}]})
    for now, expected in [(change - timedelta(milliseconds=1), leaving), (change, coming)]:
        monkeypatch.setattr(timezone, "now", lambda now=now: now)
        for scenario in ({}, {"scenario": "pins"}, {"scenario": "ads"}):
            for kind, answer in shop.every_list(service, "u1", **scenario).items():
                assert {leaving, coming}.intersection(items(answer)) == {expected}, (kind, scenario)


def test_conditions_apply_before_the_cut_in_every_list(transactional_db, service):
    shop.open_for_business(service)
    send(service, *({"id": item, "attributes": {"kids": True}} for item in shop.SPACE[:3]))
    conditions = [when("kids", "is_not", False)]
    service.put("service/scenarios/kids/", {"conditions": conditions})
    for options in ({"conditions": conditions}, {"scenario": "kids"}):
        for kind, answer in shop.every_list(service, "u1", n=3, **options).items():
            assert set(items(answer)) == set(shop.SPACE[:3]) and not answer["has_more"], kind
