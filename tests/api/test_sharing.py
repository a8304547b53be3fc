"""Collections, feeds and movie night."""

from django.core.files.uploadedfile import SimpleUploadedFile

from movies.models import ExternalId
from tests.api.client import conforms, ids
from tests.api.conftest import SPACE_FAN
from tests.support.sample import ALIEN, HEAT, MATRIX, PULP_FICTION, SEVEN, TOY_STORY


def test_a_collection_is_kept_by_hand(me):
    shelf = me.post("collections/", {"name": "Shelf", "movies": [HEAT, "movielens:47"]}, status=201)
    assert set(ids(me.get(shelf["movies"]))) == {HEAT, SEVEN}
    assert me.patch(f"{shelf['url']}movies/", {"add": [ALIEN], "remove": [HEAT]})["size"] == 2
    me.put(f"{shelf['url']}movies/", {"movies": [MATRIX, 999999]}, status=404)
    assert set(ids(me.get(shelf["movies"]))) == {ALIEN, SEVEN}
    assert me.put(f"{shelf['url']}movies/", {"movies": []})["size"] == 0
    me.post("collections/", {"name": " Shelf"}, status=409)
    assert me.patch(shelf["url"], {"name": "Attic"})["name"] == "Attic"
    me.delete(shelf["url"])
    assert me.get("collections/")["count"] == 0


def test_a_collection_is_filled_from_a_file(me):
    shelf = me.post("collections/", {"name": "Shelf"})
    upload = SimpleUploadedFile("shelf.txt", b"The Matrix\nHeat (1995)\nNo Such Film At All\n")
    response = me.client.post(f"{shelf['url']}file/", {"file": upload})
    conforms(response)
    assert [line["text"] for line in response.json()["unmatched"]] == ["No Such Film At All"]
    assert set(ids(me.get(shelf["movies"]))) == {MATRIX, HEAT}


def test_a_collection_is_private_until_shared_and_then_read_only(me, other, visitor, service):
    shelf = me.post("collections/", {"name": "Shelf", "movies": [HEAT]})
    other.get(shelf["url"], status=404)
    other.get(shelf["movies"], status=404)
    me.patch(shelf["url"], {"shared": True})
    assert ids(other.get(shelf["movies"])) == [HEAT] and not other.get(shelf["url"])["can_edit"]
    other.delete(shelf["url"], status=404)
    other.put(f"{shelf['url']}movies/", {"movies": []}, status=404)
    for outsider in (visitor, service):
        outsider.get(shelf["movies"], status=404)
        assert outsider.get("collections/")["count"] == 0


def test_staff_keep_the_site_s_collections_for_everyone(admin, me, visitor):
    kids = admin.post("collections/", {"name": "Children", "site": True, "movies": [TOY_STORY]})
    assert ids(visitor.get(kids["movies"])) == [TOY_STORY]
    me.delete(kids["url"], status=404)
    admin.delete(kids["url"])


def test_a_feed_is_read_without_a_key_until_its_owner_revokes_it(fan, other, visitor):
    ExternalId.objects.create(movie_id=HEAT, source="tmdb", key="949")
    fan.put(f"me/marks/watchlist/{HEAT}/")
    feed = fan.post("me/feeds/", {"kind": "watchlist"}, status=201)
    (film,) = visitor.get(feed["url"])
    assert film == {"title": "Heat 1995", "year": 1995, "imdb_id": None, "id": 949}
    assert len(visitor.get(fan.post("me/feeds/", {"kind": "top", "size": 7})["url"])) == 7
    assert (fan.get("me/feeds/")["count"], other.get("me/feeds/")["count"]) == (2, 0)
    other.delete(f"me/feeds/{feed['id']}/", status=404)
    fan.delete(f"me/feeds/{feed['id']}/")
    visitor.get(feed["url"], status=404)


def test_movie_night_from_start_to_end(fan, other):
    other.post("me/ratings/", {"ratings": {PULP_FICTION: 5, MATRIX: 1}})
    night = fan.post("nights/", {"name": "Friday"}, status=201)
    assert night["page"].startswith("http://testserver/") and night["token"] in night["page"]
    films = f"{night['url']}recommendations/?n=300"
    other.get(films, status=409)
    assert other.put(f"{night['url']}me/")["people"] == ["member", "other"]
    assert other.get("nights/")["results"] == [other.get(night["url"])]

    unseen = other.get(films)
    assert not {*SPACE_FAN, PULP_FICTION, MATRIX} & set(ids(unseen))
    assert [fit["name"] for fit in unseen["results"][0]["fits"]] == ["member", "other"]
    assert set(unseen["results"][0]) == {"movie", "score", "fits"}
    again = set(ids(other.get(f"{films}&unseen=false")))
    assert PULP_FICTION in again and not {MATRIX, TOY_STORY} & again

    other.delete(night["url"], status=409)
    other.delete(f"{night['url']}me/")
    assert fan.get(night["url"])["people"] == ["member"]
    fan.delete(night["url"])
    other.put(f"{night['url']}me/", status=404)
