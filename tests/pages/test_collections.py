import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from movies.errors import Conflict
from movies.models import Collection, ExternalId
from movies.services.ratings import ratings
from movies.services.sharing import collections, feeds
from tests.pages.reading import films, mark, picks, post, rate, text, undo
from tests.support.sample import ALIEN, ALIENS, AMELIE, HEAT, MATRIX


@pytest.fixture
def shelf(me):
    return me.post("/collections/new/", {"name": "On our shelf"}).url


def upload(client, shelf, content, **fields):
    file = SimpleUploadedFile("films.txt", content)
    return client.post(f"{shelf}file/", {"file": file, **fields}, follow=True)


def test_a_collection_is_kept_by_hand(me, shelf):
    assert f'name="add" value="{HEAT}"' in me.get(f"{shelf}?q=heat").text
    post(me, f"{shelf}films/", add=HEAT)
    post(me, f"{shelf}films/", add=ALIEN)
    assert f'name="remove" value="{HEAT}"' in me.get(f"/films/{HEAT}/").text
    receipt = post(me, f"{shelf}films/", remove=HEAT)
    assert films(me.get(shelf)) == [ALIEN]
    undo(me, receipt)
    assert set(films(me.get(shelf))) == {ALIEN, HEAT}
    me.post(f"{shelf}edit/", {"name": "Attic"})
    assert "Attic 2 films" in text(me.get("/collections/"))
    me.post(f"{shelf}edit/", {"delete": 1})
    assert me.get(shelf).status_code == 404


def test_a_file_fills_a_collection_and_every_row_left_out_is_named(me, shelf):
    report = upload(me, shelf, "Matrix, The\nAmélie (2001)\nNo Such Picture\n".encode("cp1252"))
    assert "Found 2 films" in text(report) and "No Such Picture Line 3" in text(report)
    assert set(films(me.get(shelf))) == {MATRIX, AMELIE}
    assert films(upload(me, shelf, b"%d\n" % HEAT, replace="on")) == [HEAT]


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\0\0\0", b"No Such Picture"])
def test_a_useless_file_replaces_nothing(me, shelf, content):
    post(me, f"{shelf}films/", add=HEAT)
    assert upload(me, shelf, content, replace="on").status_code == 400
    assert films(me.get(shelf)) == [HEAT]


def test_titles_can_be_pasted_and_the_report_can_be_returned_to(me, shelf):
    report = me.post(f"{shelf}file/", {"titles": "1. Alien\r\n2. No Such Picture"}).url
    assert films(me.get(shelf)) == [ALIEN]
    assert "No Such Picture Line 2" in text(me.get(report))


def test_names_are_checked(me, shelf):
    for name, status in {"On our shelf": 409, " ": 400, "x" * 101: 400}.items():
        assert me.post("/collections/new/", {"name": name}).status_code == status


def test_others_see_a_collection_only_when_shared_and_never_change_it(
    me, shelf, staff, client_of, visitor
):
    other, pk = client_of(staff), Collection.objects.get().pk
    post(me, f"{shelf}films/", add=HEAT)
    assert other.get(shelf).status_code == other.get(f"/?collection={pk}").status_code == 404
    me.post(f"{shelf}edit/", {"name": "Ours", "shared": "on"})
    assert films(other.get(f"/?collection={pk}")) == [HEAT]
    assert "Add a film" not in other.get(shelf).text
    assert visitor.get(shelf).status_code == 404
    for action, fields in {"films": {"add": ALIEN}, "edit": {"delete": 1}, "file": {}}.items():
        assert other.post(f"{shelf}{action}/", fields).status_code == 404
    assert collections.film_ids(Collection.objects.get()) == [HEAT]


def test_only_staff_make_the_sites_collections(me, staff, client_of, visitor):
    fields = {"name": "For children", "audience": "site"}
    assert me.post("/collections/new/", fields).status_code == 403
    public = client_of(staff).post("/collections/new/", fields).url
    assert visitor.get(public).status_code == 200
    assert me.post(f"{public}films/", {"add": HEAT}).status_code == 404


def test_a_feed_is_what_radarr_reads_until_it_is_revoked(me, member, visitor, staff, client_of):
    ExternalId.objects.create(movie_id=MATRIX, source="imdb", key="tt0133093")
    ExternalId.objects.create(movie_id=MATRIX, source="tmdb", key="603")
    mark(me, MATRIX, "watchlist")
    mark(me, AMELIE, "watchlist")
    page = me.post("/feeds/", {"kind": "watchlist"}, follow=True)
    [(feed, address)] = page.context["feeds"]
    assert visitor.get(address).json() == [
        {"id": 603, "title": "The Matrix", "year": 1999, "imdb_id": "tt0133093"},
        {"title": "Amelie 2001", "year": 2001, "imdb_id": None},
    ]
    assert visitor.post(address).status_code == 405
    assert client_of(staff).post(f"/feeds/{feed.pk}/revoke/").status_code == 404
    me.post(f"/feeds/{feed.pk}/revoke/")
    assert visitor.get(address).status_code == 404


def test_a_feed_of_top_picks_follows_the_list(me, member, visitor):
    feed = feeds.create(member, "top", 5)
    rate(me, ALIEN, 5)
    ratings.rate(member, ALIENS, 5)
    page = me.get("/")
    titles = [f"{entry.film.title} {entry.film.year}" for entry in page.context["listing"].entries]
    assert [item["title"] for item in visitor.get(f"/feeds/{feed.token}.json").json()] == titles[:5]
    assert ALIENS not in picks(page)


@pytest.mark.parametrize("host", ["web:8000", "host.docker.internal:8000", "double_feature"])
def test_only_a_feed_answers_under_any_host_name(member, visitor, host):
    token = feeds.create(member, "watchlist").token
    statuses = {
        f"/feeds/{token}.json": 200,
        f"/api/v1/feeds/{token}/": 200,
        "/feeds/revoked.json": 404,
        "/feeds/": 400,
        "/api/v1/movies/": 400,
    }
    assert {path: visitor.get(path, HTTP_HOST=host).status_code for path in statuses} == statuses


@pytest.mark.parametrize(
    ("public", "served_at", "shown"),
    [
        ("", "http://127.0.0.1:8000", "http://localhost:8000"),
        ("", "http://192.0.2.5:8000", "http://192.0.2.5:8000"),
        ("https://films.example.org", "http://192.0.2.5:8000", "https://films.example.org"),
    ],
)
def test_a_feeds_address_is_one_that_other_machines_can_use(
    me, member, settings, public, served_at, shown
):
    settings.PUBLIC_URL, settings.SITE_URL = public, served_at
    token = feeds.create(member, "watchlist").token
    page = me.get("/feeds/", HTTP_HOST="localhost:8000").text
    assert f">{shown}/feeds/{token}.json<" in page
    assert ("Is Radarr in a container" in page) == ("localhost" in shown)
    assert "every 24 hours" in page and "Clean Library" in page


def test_a_name_that_is_taken_is_reported_on_the_form(me, member):
    collections.create(member, "Shelf")
    other = collections.create(member, "Other")
    page = me.post("/collections/new/", {"name": "Shelf", "audience": "members"}).text
    assert "already a collection named" in page
    assert 'value="Shelf"' in page and 'value="members" selected' in page
    page = me.post(f"/collections/{other.pk}/edit/", {"name": "Shelf"}, follow=True)
    assert "already a collection named" in page.text and page.context["collection"].name == "Other"


def test_names_differ_by_more_than_letter_case(member):
    summer, other = collections.create(member, "Été"), collections.create(member, "Other")
    with pytest.raises(Conflict, match="named 'Été'"):
        collections.create(member, "ÉTÉ")
    with pytest.raises(Conflict, match="named 'Été'"):
        collections.update(other, name="été")
    assert collections.update(summer, name="ÉTÉ").name == "ÉTÉ"
    # An export from an earlier version may hold both, and each can still be saved.
    restored = collections.create(member, "été", exact=True)
    assert collections.update(restored, name="été", shared=True).shared
