"""The queries and the reading of their answers, on a real SPARQL engine."""

import re
import time
from datetime import date

import pytest

from movies.formats.facts import Facts
from movies.models import UpdateState
from movies.services.updates import pacing, wikidata, wikipedia
from movies.services.updates.pacing import SourceIsDown
from tests.support.wikimedia import HOUR, MINUTE, SECOND, UNKNOWN_VALUE, text


@pytest.fixture
def source(wikimedia):
    with wikidata.connect(lambda reason: None) as source:
        yield source


def read(source, item):
    return source.films([item])[item]


def test_everything_about_a_film(wikimedia, source):
    item = wikimedia.item
    bong = item("Bong Joon-ho", 70, label_in="mul")
    english, korean = item("English", 300, P218='"en"'), item("Korean", 200, P218='"ko"')
    film = read(
        source,
        wikimedia.film(
            "Parasite",
            "2020-02-07 2019-05-21 2019",
            90,
            imdb="tt6751668",
            length=[(132, MINUTE)],
            plot="",
            P4947='"496243"',
            P1476=text("기생충", "ko"),
            P57=bong,
            P58=[item("Han Jin-won", 9), bong],
            P161=[item(f"Actor {fame}", fame) for fame in range(1, 15)],
            P136=[item("black comedy film"), item("psychological thriller"), item("art film")],
            P364=[english, korean],
            P179=[item("Neon filmography", 50), item("Seoul trilogy", 2)],
            P1657=[item("PG-13"), item("R")],
            P1651='"5xH0HfJHsaY"',
        ),
    )
    described = film.described
    assert (described.title, described.year, described.genres) == (
        "Parasite",
        2019,
        ("Comedy", "Thriller"),
    )
    assert "기생충" in described.aliases
    assert described.ids == {"imdb": "tt6751668", "tmdb": "496243", "wikidata": film.item}
    assert described.facts == Facts(
        directors=("Bong Joon-ho",),
        writers=("Bong Joon-ho", "Han Jin-won"),
        cast=tuple(f"Actor {fame}" for fame in range(14, 4, -1)),
        series="Seoul trilogy",
        language="ko",
        runtime=132,
        age_rating="R",
        trailer="5xH0HfJHsaY",
    )
    assert (film.sitelinks, film.article, film.is_feature) == (90, "Parasite (film)", True)


def test_odd_values_are_left_out_and_cost_the_film_nothing_else(wikimedia, source):
    item = wikimedia.item
    id = wikimedia.film(
        None,
        "2024-03-01",
        length=[(-5, MINUTE), (10**12, MINUTE), (2700, "Q11573")],
        P345=['"nm0000001"', '"tt12"', '"tt7654321"', '"tt1234567"', UNKNOWN_VALUE],
        P4947='"tv/12"',
        P57=[UNKNOWN_VALUE, "Q1", item(None), item("Nur deutsch", label_in="de"), item("x" * 300)],
        P58=item("  Ann\n Lee "),
        P364=item("Standard Mandarin"),
        P577=[UNKNOWN_VALUE, '"-0500-01-01T00:00:00Z"^^xsd:dateTime', '"soon"'],
        P2047=UNKNOWN_VALUE,
        P1657=item("not rated"),
        P2629=item("15 certificate"),
        P1651='"https://youtu.be/5xH0HfJHsaY"',
    )
    wikimedia.article(id, "Amélie? (2024 film)", "")
    described = read(source, id).described
    assert (described.title, described.year) == ("Amélie?", 2024)
    assert described.ids == {"imdb": "tt1234567", "wikidata": id}
    assert described.facts == Facts(writers=("Ann Lee",), language="zh", age_rating="15")
    assert source.films(["Q1", "not an id }"]) == {}


@pytest.mark.parametrize(
    ("length", "minutes"),
    [
        ([(5460, SECOND)], 91),
        ([(1.5, HOUR)], 90),
        ([(97, "Q199")], 97),
        ([(228, MINUTE), (178, MINUTE)], 178),
    ],
)
def test_a_length_is_read_in_its_unit(wikimedia, source, length, minutes):
    film = read(source, wikimedia.film("A", "2024", length=length))
    assert film.described.facts.runtime == minutes


def test_genres_are_mapped_by_their_words(wikimedia, source):
    def genres(name, **more):
        item = wikimedia.film("A", "2024", P136=wikimedia.item(name), **more)
        return read(source, item).described.genres

    assert genres("romantic comedy") == ("Comedy", "Romance")
    assert genres("science fiction action film") == ("Action", "Sci-Fi")
    assert genres("family drama") == ("Drama",)
    assert genres("family film", P31="Q202866") == ("Animation", "Children")
    assert genres("award-winning film") == ()


def test_a_title_is_only_ever_text_in_a_query(wikimedia, source):
    title = 'Say "Hi" } . ?a ?b ?c # é'
    item = wikimedia.film(title, "1999-05-01 2001-01-01", label_in="mul")
    assert source.with_titles([title, 'x\\u0022\n\0"']) == {title: {item: 1999}}


def time_out(request, answer):
    request.reply(b"java.util.concurrent.TimeoutException", 500)


def cut_short(request, answer):
    request.reply(answer[: len(answer) // 2] + b"SPARQL-QUERY: TimeoutException")


def break_off(request, answer):
    request.reply(answer[:20], 200, {"Content-Length": len(answer)})


@pytest.mark.parametrize("fail", [time_out, cut_short, break_off])
def test_a_query_that_times_out_is_split(wikimedia, source, fail):
    items = [wikimedia.film(f"Film {n}", f"2024-01-{n:02}", 40 - n) for n in range(1, 32, 3)]

    def only_small_answers(request, query):
        answer = wikimedia.answer(query)
        is_large = len(set(re.findall(rb"entity/Q9\d+", answer))) > 3
        return is_large and not fail(request, answer)

    wikimedia.trouble = only_small_answers
    assert source.released_between(date(2024, 1, 1), date(2024, 2, 1), 3) == items
    assert sorted(source.films(items)) == items


@pytest.mark.parametrize(("status", "queries"), [(500, 7), (503, 2), (403, 1)])
def test_a_service_that_is_down_is_not_pressed(wikimedia, source, status, queries):
    wikimedia.trouble = lambda request, query: not request.reply(b"", status)
    with pytest.raises(SourceIsDown, match=f"Wikidata is not available.* status {status}"):
        source.released_between(date(2024, 1, 1), date(2024, 4, 1), 3)
    assert len(wikimedia.queries) == queries


class FakeTime:
    """Time that passes only by sleeping."""

    def __init__(self):
        self.now = time.time()
        self.time = self.monotonic = lambda: self.now

    def sleep(self, seconds):
        self.now += max(seconds, 0.001)


@pytest.fixture
def fake_time(monkeypatch):
    monkeypatch.setattr(pacing, "time", fake := FakeTime())
    return fake


@pytest.mark.parametrize(("headers", "seconds"), [({"Retry-After": 120}, 120), ({}, 60)])
def test_a_pause_is_sat_out(wikimedia, source, fake_time, headers, seconds):
    item, times = wikimedia.film("A", "2024", imdb="tt0000001"), []

    def busy_at_first(request, query):
        times.append(fake_time.now)
        return len(times) == 1 and not request.reply(b"", 429, headers)

    wikimedia.trouble = busy_at_first
    assert source.with_ids("imdb", ["tt0000001"]) == {"tt0000001": [item]}
    assert seconds <= times[1] - times[0] < seconds + 1


def test_a_long_pause_outlasts_the_connection(wikimedia, fake_time):
    wikimedia.trouble = lambda request, query: not request.reply(b"", 429, {"Retry-After": 86400})
    for _ in range(2):
        with (
            wikidata.connect(lambda reason: None) as source,
            pytest.raises(SourceIsDown, match="has asked not to be called before"),
        ):
            source.with_ids("imdb", ["tt0000001"])
    assert len(wikimedia.queries) == 1
    assert UpdateState.load().pauses == {"Wikidata": fake_time.now + 86400}


def test_queries_take_half_of_the_time(wikimedia, source, fake_time, monkeypatch):
    monkeypatch.setattr(pacing, "REST_FACTOR", 1)
    wikimedia.trouble = lambda request, query: fake_time.sleep(20)
    began = fake_time.now
    for _ in range(3):
        source.with_ids("imdb", ["tt0000001"])
    assert fake_time.now - began == pytest.approx(3 * 20 + 2 * 20, abs=0.1)


def test_plots(wikimedia):
    wikimedia.extracts_an_answer = 2
    wikimedia.articles = {
        "Up (2009 film)": "Up is a film.\nA house flies.",
        "New name?": "It was moved.",
        "Ann Lee": "Ann Lee is a director.",
        "Long": "Ten letter. " * 200 + "\nIt won prizes.",
        "Empty": "",
    }
    wikimedia.redirects = {
        "Old name": {"to": "New name?"},
        "Minor film": {"to": "Ann Lee", "tofragment": "Films"},
    }
    with wikipedia.connect(lambda reason: None) as articles:
        plots = articles.plots(
            ["Up (2009 film)", "Old name", "Minor film", "Gone", "Long", "Empty"]
        )
    assert {name: (each.plot, each.plot_url) for name, each in plots.items()} == {
        "Up (2009 film)": (
            "Up is a film. A house flies.",
            "https://en.wikipedia.org/wiki/Up_(2009_film)",
        ),
        "Old name": ("It was moved.", "https://en.wikipedia.org/wiki/New_name%3F"),
        "Long": (("Ten letter. " * 100).strip(), "https://en.wikipedia.org/wiki/Long"),
    }
