"""Following a Letterboxd diary."""

from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from movies.models import ImportRow, Job, Server
from movies.services.connections import syncing
from movies.services.imports import missing
from movies.services.ratings import ratings
from tests.connections.steps import api_of, run
from tests.support.other_services import diary_entry, feed
from tests.support.sample import ALIEN, HEAT, MATRIX

FEED = "/ann_b/rss/"


@pytest.fixture
def letterboxd(outside, member, settings):
    settings.LETTERBOXD_URL = outside.url
    outside.answers[FEED] = feed()
    run("connect", "letterboxd", "--user=member", "--account=https://letterboxd.com/Ann_B/films/")
    return outside


def account_of(member):
    seen = {mark.movie_id: str(mark.marked_at.date()) for mark in member.marks.all()}
    return seen, {rating.movie_id: rating.stars for rating in member.ratings.all()}


def test_new_entries_arrive_and_lists_and_television_do_not(letterboxd, member):
    ratings.rate(member, MATRIX, 2)
    letterboxd.answers[FEED] = feed(
        diary_entry("Heat", 1995, "2024-03-09", 4.5, movieId=949),
        diary_entry("Alien", 1979, "2024-03-05", movieId=348),
        {"title": "My best films", "link": "https://letterboxd.com/ann_b/list/best/"},
        diary_entry("Fargo", 1996, "2024-03-04", 5, tvId=60622),
        diary_entry("The Matrix", 1999, "2024-03-03", 5, movieId=603),
        diary_entry("Heat", 1995, "2024-03-01", 3, movieId=949),
    )
    run("sync")
    seen = {HEAT: "2024-03-09", ALIEN: "2024-03-05", MATRIX: "2024-03-03"}
    assert account_of(member) == (seen, {HEAT: 4.5, MATRIX: 2})

    ratings.unrate(member, HEAT)
    run("sync")
    letterboxd.answers[FEED] = feed(diary_entry("Alien", 1979, "2024-04-01", 4, movieId=348))
    run("sync")
    assert account_of(member) == (seen | {ALIEN: "2024-04-01"}, {ALIEN: 4, MATRIX: 2})


def test_an_entry_waits_for_its_film_even_after_it_has_left_the_feed(letterboxd, member):
    letterboxd.answers[FEED] = feed(diary_entry("The Long Tide", 2026, "2026-03-09", 4, movieId=9))
    run("sync")
    run("sync")
    assert (account_of(member), ImportRow.objects.count()) == (({}, {}), 2)
    assert api_of(member).get("me/links/")["results"][0]["waiting"] == 1
    letterboxd.answers[FEED] = feed()
    assert missing.add().films == 1
    run("sync")
    assert [list(each.values()) for each in account_of(member)] == [["2026-03-09"], [4]]
    assert not ImportRow.objects.waiting()


def test_a_wrong_name_or_a_broken_feed_is_named(letterboxd, member, client):
    me = api_of(member)
    assert "no public diary" in me.put("me/letterboxd/", {"name": "nobody"}, status=409)["detail"]
    me.put("me/letterboxd/", {"name": "two words"}, status=400)
    letterboxd.answers[FEED] = b"<html><body>Just a moment"
    with pytest.raises(CommandError, match="did not answer with a feed"):
        run("sync")

    letterboxd.answers["/bob/rss/"] = feed()
    client.force_login(member.user)
    page = client.post("/connections/letterboxd/", {"name": " @Bob "}, follow=True).text
    assert "bob on Letterboxd" in page and "playlist" not in page
    assert member.links.get().account_name == "bob"


def test_letterboxd_is_asked_once_an_hour_and_only_if_staff_switched_it_on(letterboxd, member):
    run("sync")
    for minutes, is_due in ((30, False), (61, True)):
        Server.objects.update(tried_at=timezone.now() - timedelta(minutes=minutes))
        syncing.start_if_due()
        assert Job.objects.filter(kind="sync", state="queued").exists() == is_due
    Server.objects.all().delete()
    letterboxd.requests.clear()
    api_of(member).put("me/letterboxd/", {"name": "ann_b"}, status=409)
    assert not letterboxd.requests
