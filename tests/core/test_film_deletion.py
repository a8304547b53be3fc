"""Ratings have no foreign key to their film, so the services keep the two together."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
from django.db import connection

from movies.errors import NotFound
from movies.models import Rating, Tally
from movies.services.catalogue import films
from movies.services.ratings import ratings
from tests.support.sample import add_films


def test_a_film_deleted_since_it_was_looked_up_takes_no_rating(make_member):
    rater = make_member("ada")
    add_films({1: "Kept (2000)", 2: "Gone (2000)"})
    films.delete([2])
    with pytest.raises(NotFound, match="deleted"):
        ratings.apply([ratings.Change(rater.pk, film, 8) for film in (1, 2)])
    assert not Rating.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_rating_while_the_film_is_deleted_leaves_no_orphan(make_member):
    rater, ids, together = make_member("ada"), range(1, 31), Barrier(2, timeout=120)
    add_films({id: f"Film {id} (2000)" for id in ids})

    def each_film(act):
        for id in ids:
            together.wait()
            with suppress(NotFound):
                act(id)
        connection.close()

    acts = [
        lambda id: films.delete([id]),
        lambda id: ratings.apply([ratings.Change(rater.pk, id, 8)]),
    ]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(each_film, acts))
    assert (Rating.objects.count(), Tally.objects.count()) == (0, 0)
