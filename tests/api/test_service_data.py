import pytest
from django.db import connection
from django.db.models import Sum
from django.test.utils import CaptureQueriesContext

from movies.models import Movie, Rater, Rating, Site, Tally
from tests.api import shop
from tests.api.client import ids


def stored(service, user):
    found = service.get(f"service/ratings/?user={user}")["results"]
    return {each["item"]: each["stars"] for each in found}


def rate(service, *rows, **options):
    return service.post("service/ratings/", {"ratings": rows, **options})


def tallies_are_right():
    return Tally.objects.aggregate(all=Sum("count", default=0))["all"] == Rating.objects.count()


@pytest.fixture
def stocked(service):
    service.post("service/items/", {"items": [{"id": id} for id in "abcd"]})
    return service


def test_items_are_added_and_then_change_only_in_the_fields_given(service):
    alien = {"id": "a", "title": "Alien", "year": 1979, "genres": ["Horror"], "tags": ["space"]}
    assert service.post("service/items/", {"items": [alien, {"id": "007"}]})["changed"] == 2
    assert service.post("service/items/", {"items": [{"id": "a", "year": None}]})["changed"] == 1
    assert service.get("service/items/")["results"] == [
        alien | {"year": None},
        {"id": "007", "title": "007", "year": None, "genres": [], "tags": []},
    ]


def test_repeating_a_call_changes_nothing(service):
    def state():
        return list(Site.objects.values()), list(Rating.objects.order_by("id").values())

    rows = shop.stock(service, users=5)
    before = state()
    assert shop.stock(service, users=5) == rows and state() == before
    assert rate(service, *rows) == {"accepted": 30, "changed": 0, "errors": []}


def test_ids_are_exact_strings(service):
    names = ["7", "007", "7.0", " 7", "A", "a", "é/?&=,%", "'; --", "x" * 200]
    service.post("service/items/", {"items": [{"id": name} for name in names]})
    assert rate(service, *({"user": name, "item": name, "like": True} for name in names))["changed"]
    assert Rater.objects.filter(user=None).count() == Movie.objects.count() == len(names)
    for name in names:
        answer = service.client.get("/api/v1/service/ratings/", {"user": name}).json()
        assert [each["item"] for each in answer["results"]] == [name]


def test_bad_items_are_reported_by_row_and_the_rest_go_in(service):
    bad = [
        ({"id": 7}, "must be a string"),
        ({"id": "a\0"}, "printable"),
        ({"id": "x" * 201}, "1 to 200"),
        ({"title": "No id"}, "id: This field is required"),
        ({"id": "a", "year": 99999}, "year"),
        ({"id": "a", "year": "1979"}, "year"),
        ({"id": "a", "title": ""}, "title"),
        ({"id": "a", "genres": "Horror"}, "list"),
        ({"id": "a", "tags": [["deep"]]}, "tags.0: Must be a string"),
        ({"id": "a", "name": "Alien"}, "name: Unknown field"),
        (None, "object"),
    ]
    outcome = service.post("service/items/", {"items": [row for row, _ in bad] + [{"id": "ok"}]})
    assert [error["row"] for error in outcome["errors"]] == list(range(len(bad)))
    assert all(
        cause in each["detail"] for each, (_, cause) in zip(outcome["errors"], bad, strict=True)
    )
    assert (outcome["accepted"], ids(service.get("service/items/"))) == (1, ["ok"])


def test_genres_are_few_and_the_error_points_to_tags(service):
    rows = [{"id": f"i{n}", "genres": [f"g{n}"]} for n in range(501)]
    (error,) = service.post("service/items/", {"items": rows})["errors"]
    assert error["row"] == 500 and "tags" in error["detail"]


def test_stars_thumbs_and_likes_share_one_scale_and_the_last_row_wins(stocked):
    values = [{"stars": 3.5}, {"thumb": "up"}, {"thumb": "down"}, {"like": True}]
    rate(
        stocked,
        *({"user": "u", "item": id, **each} for id, each in zip("abcd", values, strict=True)),
    )
    assert stored(stocked, "u") == {"a": 3.5, "b": 5, "c": 1, "d": 5}
    rate(stocked, *({"user": "v", "item": "a", "stars": stars} for stars in (2, 7)), out_of=10)
    assert stored(stocked, "v") == {"a": 3.5} and tallies_are_right()


def test_dates_are_iso_or_unix_and_set_the_order(stocked):
    dates = {"a": "2020-01-01T12:00:00+02:00", "b": 86400, "c": "2010-05-06"}
    rate(
        stocked, *({"user": "u", "item": k, "like": True, "rated_at": v} for k, v in dates.items())
    )
    assert [each["rated_at"] for each in stocked.get("service/ratings/?user=u")["results"]] == [
        "1970-01-02T00:00:00Z",
        "2010-05-06T00:00:00Z",
        "2020-01-01T10:00:00Z",
    ]


@pytest.mark.parametrize(
    ("row", "code", "cause"),
    [
        ({"item": "nope", "stars": 4}, "not_found", "no item 'nope'"),
        ({"item": ["a"], "stars": 4}, "invalid", "item: It must be"),
        ({"user": "\0", "stars": 4}, "invalid", "user: It must be"),
        ({}, "invalid", "exactly one"),
        ({"stars": 4, "like": True}, "invalid", "exactly one"),
        ({"stars": 6}, "invalid", "0 to 5"),
        ({"stars": -1e308}, "invalid", "0 to 5"),
        ({"stars": "4"}, "invalid", "a number"),
        ({"stars": True}, "invalid", "a number"),
        ({"thumb": {}}, "invalid", "'up' or 'down'"),
        ({"like": False}, "invalid", "thumb for a dislike"),
        ({"like": True, "rated_at": "03/04/2020"}, "invalid", "ISO 8601"),
        ({"like": True, "rated_at": 1.7e12}, "invalid", "Unix seconds"),
        ({"like": True, "rated_at": 1e300}, "invalid", "Unix seconds"),
        ({"like": True, "rated_at": "0001-01-01T00:00+10:00"}, "invalid", "from 1970"),
    ],
)
def test_a_bad_rating_is_reported_by_row_and_adds_no_user(stocked, row, code, cause):
    outcome = rate(
        stocked, {"user": "u", "item": "a", "stars": 4}, {"user": "v", "item": "a"} | row
    )
    (error,) = outcome["errors"]
    assert (outcome["accepted"], error["row"], error["code"]) == (1, 1, code)
    assert cause in error["detail"] and not Rater.objects.filter(key="v").exists()


@pytest.mark.slow
def test_ten_thousand_rows_take_few_queries_and_one_more_is_refused(service):
    catalogue = [{"id": f"i{n}", "genres": [f"g{n % 9}"]} for n in range(10_000)]
    rows = [{"user": f"u{n % 6000}", "item": f"i{n}", "stars": 4} for n in range(10_000)]
    with CaptureQueriesContext(connection) as queries:
        assert service.post("service/items/", {"items": catalogue})["changed"] == 10_000
        assert rate(service, *rows)["changed"] == 10_000
    assert len(queries) < 150
    refused = service.post("service/ratings/", {"ratings": [*rows, rows[0]]}, status=400)
    assert "at most 10,000" in refused["detail"]


@pytest.mark.parametrize(
    ("kind", "rows", "left"),
    [
        ("ratings", [{"user": "u", "item": "a"}, {"user": "nobody", "item": "a"}, 5], ["b", "ab"]),
        ("items", ["a", "nothing", 5], ["b", "b"]),
        ("users", ["u", "nobody", 5], ["", "ab"]),
    ],
)
def test_deleting_is_idempotent_and_keeps_the_tallies_right(stocked, kind, rows, left):
    rate(stocked, *({"user": user, "item": item, "stars": 4} for user in "uv" for item in "ab"))
    for changed in (1, 0):
        outcome = stocked.post(f"service/{kind}/delete/", {kind: rows})
        assert (outcome["accepted"], outcome["changed"], outcome["errors"][0]["row"]) == (
            2,
            changed,
            2,
        )
    assert ["".join(stored(stocked, user)) for user in "uv"] == left and tallies_are_right()


def test_no_name_lets_a_service_reach_a_member_or_a_data_set_s_user(fan, member, stocked):
    names = ["member", "member:member", member.key, f"members:{member.key}", str(member.pk), "320"]
    before = Rating.objects.count()
    for name in names:
        assert stored(stocked, name) == {}
        assert stocked.get(f"service/recommendations/?user={name}")["basis"] == "popular"
    assert stocked.post("service/users/delete/", {"users": names})["changed"] == 0
    assert stocked.post("service/items/delete/", {"items": ["260"]})["changed"] == 0
    rate(stocked, *({"user": name, "item": "a", "stars": 1} for name in names))
    assert (fan.get("me/")["ratings"], Rating.objects.count()) == (4, before + len(set(names)))


def test_deleting_an_item_leaves_members_what_they_said_of_it(me, stocked):
    rate(stocked, {"user": "u", "item": "a", "stars": 4})
    me.put("me/ratings/service:a/", {"stars": 5})
    me.put("me/marks/watchlist/service:b/")
    me.post("collections/", {"name": "Shelf", "movies": ["service:c"]})
    assert stocked.post("service/items/delete/", {"items": list("abcd")})["changed"] == 4
    assert stocked.get("service/items/")["count"] == 0 and tallies_are_right()
    assert not Rating.objects.filter(rater__key="u").exists()
    assert [each["stars"] for each in me.get("me/ratings/")["results"]] == [5]
    assert set(Movie.objects.filter(pk__gte=10**9).values_list("title", flat=True)) == set("abc")


def test_a_collection_is_set_added_to_and_deleted_by_name(me, stocked):
    me.post("collections/", {"name": "Private", "shared": True})
    stocked.get("service/collections/Private/", status=404)
    region = "service/collections/Région 1/"
    outcome = stocked.put(region, {"items": ["a", "b", "nope"]})
    assert (outcome["changed"], outcome["errors"][0]["code"]) == (2, "not_found")
    assert stocked.put(region, {"items": ["b", "c"]})["changed"] == 2
    assert stocked.post(f"{region}add/", {"items": ["c", "d"]})["changed"] == 1
    assert stocked.post(f"{region}remove/", {"items": ["a", "b"]})["changed"] == 1
    assert stocked.get(region)["results"] == ["c", "d"]
    assert stocked.get("service/collections/")["results"] == ["Région 1"]
    stocked.delete(region)
    stocked.get(region, status=404)
