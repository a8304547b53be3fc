"""Whole updates, through the command, against the stand-ins."""

import hashlib
import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from movies.errors import Conflict
from movies.formats.facts import Facts
from movies.models import Job, Movie, Site
from movies.services.builds import versions
from movies.services.catalogue import facts, films, snapshots
from movies.services.datasets import inventory, loading
from movies.services.imports import applying, uploads
from movies.services.jobs import queue
from movies.services.ratings import ratings
from movies.services.updates import job, lookups, recent_films, schedule
from tests.datasets import samples
from tests.datasets.samples import MOVIELENS, film
from tests.support.wikimedia import FILM, MINUTE

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture(autouse=True)
def few_queries(monkeypatch, request):
    monkeypatch.setattr(recent_films, "SPAN", timedelta(days=1000))
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr(job, "_renew_model", lambda progress: None)


@pytest.fixture
def catalogue(wikimedia, tmp_path):
    """Load films, each given as "title (year),IMDb id"."""

    def load(*rows):
        table = "id,title,imdb_id\n" + "".join(f"{n},{row}\n" for n, row in enumerate(rows, 1))
        samples.run(samples.write(tmp_path / "shelf", {"films.csv": table}))

    return load


def update(*options):
    out = io.StringIO()
    call_command("update_catalogue", *options, stdout=out, stderr=io.StringIO())
    return out.getvalue()


def titles():
    return sorted(map(str, Movie.objects.all()))


def directors(movie_id):
    return [person.name for person in facts.people([movie_id])[movie_id]["directors"]]


def offer_release(wikimedia, name, files):
    archive = samples.zipped(files, f"{name}/")
    checksum = hashlib.md5(archive).hexdigest().encode()
    wikimedia.server.answers |= {f"/{name}.zip": archive, f"/{name}.zip.md5": checksum}


def test_only_recent_notable_released_features_are_added(wikimedia, catalogue):
    catalogue("Known (2023),tt0000001", "Same Title (2023),")
    add = wikimedia.film
    add("Known by Another Name", "2023-05-01", imdb="tt0000001")
    add("Same Title", "2023-06-01", imdb="tt0000002")
    add("New", "2024-12-01 2025-02-01", plot="It is new.", P57=wikimedia.item("Ann Lee"))
    add("Today", "2027-01-04", label_in="mul")
    add("Some Time Last Year", "2026")
    add("Cartoon", "2025-03", P31="Q202866")
    add("Tomorrow", "2027-01-05")
    add("Some Time This Year", "2027")
    add("Put Off", "2026 2027-06-01")
    add("Old", "1977-05-25 2025-05-04")
    add("Obscure", "2025-01-01", 2)
    add("Series", "2025-01-01", P31="Q5398426")
    add("Also a Series", "2025-01-01", P31=[FILM, "Q1259759"])
    add("Short", "2025-01-01", P31=[FILM, "Q24862"])
    add("Brief", "2025-01-01", length=[(12, MINUTE)])
    add(None, "2025-01-01")
    assert "Added 4 recent films. The catalogue has 6 films, and Wikidata knows 6" in update()
    assert titles() == [
        "Cartoon (2025)",
        "Known (2023)",
        "New (2024)",
        "Same Title (2023)",
        "Some Time Last Year (2026)",
        "Today (2027)",
    ]
    new = Movie.objects.get(title="New")
    assert (new.plot, new.plot_url) == ("It is new.", "https://en.wikipedia.org/wiki/New_(film)")
    assert (directors(new.pk), new.fact_sources["plot"]) == (["Ann Lee"], "wikidata")
    assert new.pk in snapshots.current().catalogue and not wikimedia.overlapped


def test_a_few_new_films_do_not_hide_where_the_catalogue_ends(wikimedia, catalogue):
    catalogue(*(f"Film {n} (2018)," for n in range(5)), "Added by Hand (2026),")
    wikimedia.film("In the Gap", "2019-05-01")
    update()
    assert "In the Gap (2019)" in titles()


def test_films_without_ids_are_identified_only_beyond_doubt(wikimedia, catalogue):
    names = ["Heat (1995)", "Emma (1996)", "Crash (2004)", "A Very Long Title (2001)"]
    names += ["Twice (2000)", "Twice (2001)", "Far (1980)", "The End (2026)"]
    catalogue(*(f"{name}," for name in names))
    for number, (title, year) in enumerate(
        [
            *(("Heat", 1995), ("Heat", 1986), ("Emma", 1996), ("Emma", 1996), ("Crash", 2005)),
            *(("A Very Long Title", 2000), ("Twice", 2000), ("Far", 1983)),
        ]
    ):
        wikimedia.film(title, f"{year}-06-01", 1, imdb=f"tt000001{number}")
    update()
    identified = Movie.objects.filter(external_ids__source="imdb")
    assert dict(identified.values_list("title", "external_ids__key")) == {
        "Heat": "tt0000010",
        "A Very Long Title": "tt0000015",
    }

    # A film that gains an id is sought again at once, and the better known of two items is taken.
    wikimedia.film("Emma", "1996", 30, imdb="tt0000012", P57=wikimedia.item("Ann Lee"))
    Movie.objects.get(pk=2).external_ids.create(source="imdb", key="tt0000012")
    update()
    assert directors(2) == ["Ann Lee"]


def test_fame_ranks_new_films_but_is_not_called_votes(wikimedia, catalogue, client):
    catalogue("Known (2026),")
    for title, sitelinks in (("Minor", 4), ("Hit", 60), ("Middling", 15)):
        wikimedia.film(title, f"2026-03-{sitelinks % 28:02}", sitelinks)
    update()
    snapshot = snapshots.current()
    by_fame = snapshot.catalogue.ids[snapshot.crowd.by_fame].tolist()
    described = films.descriptions(snapshot.catalogue, by_fame)
    assert [
        (each.title, each.public_votes and each.public_votes // 1000) for each in described
    ] == [
        ("Hit", 500),
        ("Middling", 22),
        ("Minor", 1),
        ("Known", None),
    ]
    assert not Movie.objects.exclude(public_votes=None).exists()
    assert "courtesy of IMDb" not in client.get("/films/").text


def test_an_interrupted_update_carries_on_with_the_best_known_first(
    wikimedia, tmp_path, monkeypatch
):
    monkeypatch.setattr(lookups, "FILMS_A_STEP", 1)
    samples.run(samples.write(tmp_path / "club", MOVIELENS))
    wikimedia.film("Toy Story", "1995", 1, imdb="tt0114709", plot="Toys.", length=[(81, MINUTE)])
    wikimedia.film("Heat", "1995", 1, imdb="tt0113277", length=[(170, MINUTE)])
    wikimedia.trouble = lambda request, query: "tt0113277" in query and not request.reply(b"", 503)
    before = Site.load().films_revision
    with pytest.raises(CommandError, match=r"Wikidata is not available.* 503"):
        update()
    assert (Movie.objects.get(pk=1).plot, Movie.objects.get(pk=6).runtime) == ("Toys.", None)
    assert Site.load().films_revision != before

    wikimedia.trouble, wikimedia.queries = None, []
    update()
    assert Movie.objects.get(pk=6).runtime == 170
    assert not [query for query in wikimedia.queries if "tt0114709" in query or "?date >" in query]
    assert wikimedia.titles_asked == [["Toy Story (film)"]]


def test_without_wikipedia_everything_else_comes_in(wikimedia, catalogue):
    catalogue("Known (2026),")
    wikimedia.film("New", "2026-03-01", plot="It is new.", imdb="tt0000002")
    working = wikimedia.server.answers.pop("/w/api.php")
    with pytest.raises(CommandError, match=r"Wikipedia is not available.* other facts are in"):
        update()
    wikimedia.server.answers["/w/api.php"], wikimedia.queries = working, []
    update()
    assert (film("imdb:tt0000002").plot, wikimedia.queries) == ("It is new.", [])


def test_weekly_updates_bring_waiting_rows_in_and_respect_staff(
    wikimedia, catalogue, clock, make_member
):
    catalogue("Known (2026),")
    ann = make_member("ann")
    applying.apply(uploads.start(ann, b"Title,Year,Stars\nNext Week,2027,4.5\n", "mine.csv"))
    schedule.start_if_due()
    assert not schedule.latest() and not wikimedia.server.requests

    edited = wikimedia.film("Edited", "2026-03-01", imdb="tt0000002", P57=wikimedia.item("Wrong"))
    wikimedia.film("Unwanted", "2026-03-01", imdb="tt0000003")
    wikimedia.film("Next Week", "2027-01-08")
    update()
    revision = Site.load().films_revision
    assert "Added 0 recent films" in update() and Site.load().films_revision == revision

    edited_id = film("imdb:tt0000002").pk
    facts.write({edited_id: Facts(directors=("Right",))}, facts.Source.STAFF)
    films.delete([film("imdb:tt0000003").pk])
    wikimedia.state(f"wd:{edited} wdt:P2047 99 .")
    clock.now += timedelta(days=6)
    schedule.start_if_due()
    assert not schedule.latest().is_live
    clock.now += timedelta(days=1)
    schedule.start_if_due()
    assert queue.wait(schedule.latest()).state == "succeeded"
    assert titles() == ["Edited (2026)", "Known (2026)", "Next Week (2027)"]
    assert (directors(edited_id), Movie.objects.get(pk=edited_id).runtime) == (["Right"], 99)
    assert [(each.movie.title, each.half_stars) for each in ann.ratings.all()] == [("Next Week", 9)]

    assert "is off" in update("--weekly", "off")
    assert "is off" in update()
    assert schedule.next_time() is None


def test_a_failure_is_tried_again_ever_more_slowly(wikimedia, clock):
    with pytest.raises(CommandError, match="status 404"):
        update("--small")
    for minutes in (10, 20, 40):
        assert schedule.next_time() == clock.now + timedelta(minutes=minutes)
        clock.now += timedelta(minutes=minutes)
        schedule.start_if_due()
        retry = queue.wait(schedule.latest())
        assert (retry.automatic, retry.params) == (True, {"choice": "small"})


def test_two_presses_make_one_job_and_another_choice_is_refused(wikimedia):
    assert schedule.start("small") == schedule.start("small") == schedule.start()
    with pytest.raises(Conflict, match="Another update is under way"):
        schedule.start("full")
    schedule.stop()
    assert Job.objects.get().state == "cancelled"


@pytest.mark.slow
def test_each_catalogue_replaces_the_one_before_and_keeps_members_ratings(
    wikimedia, tmp_path, make_member, monkeypatch, settings
):
    demo = {name: MOVIELENS[name] for name in ("movies.csv", "ratings.csv")}
    samples.run(samples.write(tmp_path / "demo", demo), "--name", "demo")
    ann = make_member("ann")
    ratings.rate(ann, 6, 3.5)
    # MovieLens gives the same people other ids in each release.
    for name, prefix in (("ml-latest-small", "7"), ("ml-32m", "8")):
        header, *rows = samples.RATINGS.splitlines(keepends=True)
        renamed = header + "".join(prefix + row for row in rows)
        offer_release(wikimedia, name, MOVIELENS | {"ratings.csv": renamed})
    wikimedia.film("New", "2026-03-01", imdb="tt0000002")

    def in_use():
        return {each.dataset.name: each.ratings for each in inventory.sizes()}

    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loading, "load", interrupt)
        update("--small")
    assert in_use() == {"demo": 5}
    update("--small")
    assert in_use() == {"ml-latest-small": 5}
    update("--full")
    update("--small")
    assert in_use() == {"ml-32m": 5}
    downloads = [each.route for each in wikimedia.server.requests if each.route.endswith(".zip")]
    assert downloads == ["/ml-latest-small.zip", "/ml-32m.zip"]
    assert not (settings.DATA_DIR / "downloads" / "ml-latest-small.zip").exists()
    assert list(ann.ratings.values_list("movie", "half_stars")) == [(6, 7)]
    assert Movie.objects.count() == 7
    assert versions.active().films_revision == Site.load().films_revision
