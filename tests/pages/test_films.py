import pytest
from django.utils import timezone

from movies.models import Artwork, ExternalId, Movie, Rater, Rating
from movies.services.catalogue import snapshots
from movies.services.ratings import ratings
from tests.pages.reading import HTMX, films, link, rate, text
from tests.support import sample
from tests.support.sample import ALIEN, ALIENS, AMELIE, HEAT, MATRIX, PULP_FICTION, TOY_STORY


@pytest.mark.parametrize(
    ("words", "film"), [("amelie", AMELIE), ("pulp fiktion", PULP_FICTION), ("heat 1995", HEAT)]
)
def test_search_and_its_type_ahead_find_the_same_film(visitor, words, film):
    assert films(visitor.get("/films/", {"q": words}))[0] == film
    assert link(visitor.get("/search/", {"q": words}), "match") == f"/films/{film}/"


def test_a_search_with_no_match_says_so(visitor):
    for path in ("/films/", "/search/", "/similar/", "/start/"):
        assert "“qqqqqq”" in text(visitor.get(path, {"q": "qqqqqq"}))


def test_browsing_sorts(visitor):
    def first(sort):
        return snapshots.current().catalogue.films(films(visitor.get("/films/", {"sort": sort})))

    years = sorted(Movie.objects.values_list("year", flat=True))
    assert [film.year for film in first("oldest")] == years[:24]
    assert [film.year for film in first("newest")] == years[::-1][:24]
    counts = [Rating.objects.filter(movie=film.id).count() for film in first("popular")]
    assert counts == sorted(counts, reverse=True)
    titles = [film.title for film in first("title")]
    assert titles.index("The Abyss") < titles.index("Alien")


def test_a_films_page_has_its_spread_prediction_and_neighbours(me):
    rate(me, ALIENS, 5)
    page = me.get(f"/films/{ALIEN}/")
    given = [rating.stars for rating in Rating.objects.filter(movie=ALIEN)]
    assert f"{sum(given) / len(given):.1f}average of {len(given)} ratings" in text(page)
    assert f"4 stars: {given.count(4)}" in text(page)
    assert "We predict" in text(page)
    assert ALIENS in films(page)[:3] and ALIEN not in films(page)


def test_an_average_shows_only_from_three_ratings(visitor):
    sample.add_films({900_000: "Home Movie (2020)"})
    for count, rater in enumerate(Rater.objects.non_members()[:3], start=1):
        ratings.rate(rater, 900_000, 1.5)
        for page in (visitor.get("/films/900000/"), visitor.get("/films/?q=home+movie+2020")):
            assert ("1.5average" in text(page).replace(" average", "average")) == (count == 3)


def test_known_ids_become_links(visitor):
    ExternalId.objects.create(movie_id=MATRIX, source="imdb", key="tt0133093")
    ExternalId.objects.create(movie_id=MATRIX, source="tmdb", key="603")
    page = visitor.get(f"/films/{MATRIX}/")
    assert link(page, "IMDb") == "https://www.imdb.com/title/tt0133093/"
    assert link(page, "TMDB") == "https://www.themoviedb.org/movie/603"
    assert link(page, "Letterboxd") == "https://letterboxd.com/imdb/tt0133093/"


def test_without_ids_the_links_are_searches(visitor):
    sample.add_films({900_000: "Face/Off & On? (1997)"})
    page, words = visitor.get("/films/900000/"), "Face+Off+%26+On%3F+1997"
    assert link(page, "IMDb") == f"https://www.imdb.com/find/?q={words}&s=tt"
    assert link(page, "Letterboxd") == f"https://letterboxd.com/search/films/{words}/"
    assert link(page, "Trailer") == f"https://www.youtube.com/results?search_query={words}+trailer"
    assert "TMDB" not in page.text and "Directed" not in page.text


def test_posters_plots_and_the_notice_come_only_with_a_key(visitor, settings):
    now = timezone.now()
    Artwork.objects.create(
        movie_id=HEAT, poster_path="/heat.jpg", plot="A last job.", fetched_at=now, due_at=now
    )
    for key in ("", "a key"):
        settings.TMDB_KEY = key
        page, listed = visitor.get(f"/films/{HEAT}/"), visitor.get("/films/?q=heat")
        found = ["w500/heat.jpg", "A last job.", "not endorsed"]
        assert [words in page.text for words in found] == [bool(key)] * 3
        assert ("w342/heat.jpg" in listed.text) == bool(key)


def test_a_basket_is_built_by_links_and_its_address_can_be_shared(me, visitor):
    page = me.get(link(me.get("/similar/?q=alien"), "Like this: Alien (1979)"))
    assert ALIENS in films(page)[:3]
    matches = me.get(
        f"/similar/?like={ALIEN}&q=toy+story", headers={**HTMX, "HX-Target": "matches"}
    )
    assert "<html" not in matches.text
    page = me.get(link(matches, "Like this: Toy Story (1995)"))
    assert "Like Alien" in text(page) and "Like Toy Story" in text(page)
    assert not {ALIEN, TOY_STORY} & set(films(page))
    assert (
        page.context["share"]
        == f"http://testserver/similar/?like={ALIEN},{TOY_STORY}&method=learned"
    )
    assert films(visitor.get(page.context["share"])) == films(page)

    assert 3114 in films(page)  # Toy Story 2
    page = me.get(link(page, "“not like this”: Toy Story"))
    assert 3114 not in films(page)
    assert link(page, "Remove Toy Story") == f"/similar/?like={ALIEN}"


def test_changing_a_basket_keeps_its_filters(visitor):
    page = visitor.get(f"/similar/?like={ALIEN},{HEAT}&genre=Comedy&page=2")
    assert link(page, "Remove Heat") == f"/similar/?like={ALIEN}&genre=Comedy"
