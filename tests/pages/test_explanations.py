import html
import re

import pytest

import recommender
from movies.models import Movie
from movies.services.lists import recommending
from movies.services.lists.queries import Query
from movies.services.ratings import ratings, tastes
from movies.views import charts
from tests.pages.reading import HTMX, films, link, picks, rate, text
from tests.support.sample import ALIEN, ALIENS, HEAT, TOY_STORY


@pytest.fixture
def seasoned(me, member):
    ids = Movie.objects.exclude(pk=ALIENS).order_by("pk").values_list("pk", flat=True)[:150]
    ratings.apply([ratings.Change(member.pk, id, id % 10 + 1) for id in ids])
    return me


def printed(response):
    """Each table's terms and total, as a reader sees them."""
    return [
        (
            [float(n) for n in re.findall(r'class="number (?:up|down)">([-+\d.]+)<', table)],
            float(re.search(r">([-\d.]+)</td></tr></tfoot>", table)[1]),
        )
        for table in response.text.split('<table class="sum">')[1:]
    ]


@pytest.mark.parametrize("method", recommender.METHODS)
@pytest.mark.parametrize("page", ["", "1", "2"])
def test_the_rows_add_up_to_the_score(seasoned, member, method, page):
    answer = seasoned.get(f"/films/{ALIENS}/why/", {"method": method, "page": page})
    entry = recommending.explain(tastes.of(member), ALIENS, Query(method=method))
    totals = [entry.score] if method == "centered" else [entry.score, entry.stars]
    tables = printed(answer)
    assert [total for _, total in tables] == pytest.approx(totals, abs=0.001)
    for terms, total in tables:
        assert sum(terms) == pytest.approx(total, abs=0.0005 * (len(terms) + 1))


def test_a_long_sum_is_abridged_and_can_be_read_in_full(seasoned, member):
    short = seasoned.get(f"/films/{ALIENS}/why/?method=binary", headers=HTMX)
    assert "<html" not in short.text
    assert "other films that raise it" in text(short) and "that lower it" in text(short)
    first = seasoned.get(link(short, "List every term"))
    second = seasoned.get(link(first, 'rel="next"'))
    named = [
        line.term.film.id
        for page in (first, second)
        for line, _ in page.context["score"].lines
        if line.term
    ]
    parts = recommending.explain(tastes.of(member), ALIENS, Query(method="binary")).parts
    assert sorted(named) == sorted(term.film.id for term in parts)
    assert 'rel="next"' not in second.text


def test_a_basket_result_opens_to_the_baskets_sum(visitor):
    page = visitor.get(f"/similar/?like={ALIEN},{HEAT}&unlike={TOY_STORY}&method=binary")
    why = visitor.get(link(page, "/why/"))
    [best] = recommending.similar(
        [ALIEN, HEAT], Query(1, method="binary"), unlike=[TOY_STORY]
    ).entries
    [(terms, total)] = printed(why)
    assert len(terms) == 3 and total == pytest.approx(best.score, abs=0.001)
    assert "Toy Story unlike" in text(why)


@pytest.mark.parametrize("method", recommender.METHODS)
@pytest.mark.parametrize("path", ["/?", "/films/1/?", "/similar/?like=1&", "/films/?"])
def test_the_stars_on_every_card_open_to_their_sum(seasoned, method, path):
    page = seasoned.get(f"{path}method={method}")
    badges = re.findall(r'<a class="predicted" href="(.*?)".*?>([\d.]+) for you', page.text)
    assert len(badges) == page.text.count('class="predicted"') - page.text.count('<b class="pre')
    for address, stars in (badges[0], badges[len(badges) // 2], badges[-1]):
        terms, total = printed(seasoned.get(html.unescape(address)))[0]
        assert sum(terms) == pytest.approx(total, abs=0.01)
        assert min(5, max(0.5, total)) == pytest.approx(float(stars), abs=0.051)


def test_centered_shows_shares_that_multiply_out_and_says_where_the_scale_ends(me):
    rate(me, HEAT, 5)
    rate(me, 1917, 5)  # Armageddon, which most people think middling
    page = me.get("/?method=centered")
    assert page.context["listing"].entries[0].score > 5
    why = me.get(link(page, "5.0 for you"))
    assert "so the film’s card shows this sum as 5.0" in text(why)
    rows = re.findall(r'wide-only">([\d.]+) . ([-\d.]+)</td>.*?">([-+][\d.]+)<', why.text, re.S)
    assert sum(float(weight) for weight, _, _ in rows) == pytest.approx(1, abs=0.002)
    for weight, factor, adds in rows:
        assert float(weight) * float(factor) == pytest.approx(float(adds), abs=0.003)


@pytest.mark.parametrize("method", recommender.METHODS)
def test_no_pick_is_said_to_be_like_a_film_that_the_basket_is_not_like(visitor, method):
    for basket in (f"unlike={TOY_STORY}", f"like={ALIEN}&unlike={TOY_STORY}"):
        reasons = re.findall(
            r'class="reason">(.*?)</p>', visitor.get(f"/similar/?{basket}&method={method}").text
        )
        assert all(
            ">Unlike <b>Toy Story</b></a>" in each for each in reasons if "Toy Story" in each
        )
    assert reasons


def test_a_shared_basket_gives_the_same_list_whatever_method_the_friend_chose(me, visitor):
    me.post("/methods/", {"method": "centered"})
    for sender, friend in ((me, visitor), (visitor, me)):
        page = sender.get(f"/similar/?like={ALIEN}")
        assert films(friend.get(page.context["share"])) == films(page)
        assert films(friend.get(f"/similar/?like={ALIEN}")) != films(page)


def test_the_methods_stand_side_by_side_and_one_can_be_chosen(anyone):
    rate(anyone, ALIEN, 5)
    rate(anyone, HEAT, 2)
    columns = dict(anyone.get("/methods/").context["columns"])
    assert list(columns) == list(recommender.METHODS)
    for method, entries in columns.items():
        scores = [score for _, score in entries]
        assert len(scores) == 10 and scores == sorted(scores, reverse=True), method
    anyone.post("/methods/", {"method": "centered"})
    page = anyone.get("/")
    assert picks(page)[:10] == [card.film.id for card, _ in columns["centered"]]
    assert "by the centered method" in text(page)


def test_bars_share_one_axis():
    assert charts.bars([3, -1, 0]) == [
        charts.Bar("25.0%", "75.0%", "up"),
        charts.Bar("0.0%", "25.0%", "down"),
        charts.Bar("25.0%", "0.0%", "up"),
    ]
