"""What the live trend, films' facts and a list cost the site, in CPU time, on generated data.

Run it as `python -m benchmarks.today [FILMS]`. Each film brings 5 credits and 10 new ratings.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from tempfile import TemporaryDirectory

import django
import numpy as np
from django.core.management import call_command

from benchmarks.report import Row, duration, table

RATINGS_A_USER = 20


def cpu_time(call: Callable[[], object], runs: int = 1) -> float:
    started = time.process_time()
    for _ in range(runs):
        call()
    return (time.process_time() - started) / runs


def add_films(count: int) -> None:
    from movies.models import Movie, Person
    from movies.services.base import bulk_writer
    from movies.services.catalogue import films

    ids = films.new_ids(count)
    Movie.objects.bulk_create(Movie(id=id, title=f"Film {id}", year=1950 + id % 75) for id in ids)
    people = Person.objects.bulk_create(Person(name=f"P {id}", key=str(id)) for id in ids)
    credits = [
        (id, people[(id * 7 + place) % count].pk, "cast" if place else "directors", place)
        for id in ids
        for place in range(5)
    ]
    bulk_writer.insert("movies_credit", ["movie_id", "person_id", "role", "place"], credits)
    films.changed()


def add_ratings(movie_ids: np.ndarray, count: int) -> None:
    """Add ratings from the last week, most of them of a few films."""
    from movies.models import Rater
    from movies.services.base import bulk_writer
    from movies.services.ratings import raters

    shop, rng = raters.active_dataset("shop"), np.random.default_rng(0)
    users = Rater.objects.bulk_create(
        Rater(dataset=shop, key=str(key)) for key in range(count // RATINGS_A_USER)
    )
    films = movie_ids[(len(movie_ids) * rng.random(count) ** 3).astype(int)]
    user_ids = np.repeat([user.pk for user in users], RATINGS_A_USER)
    pairs = np.unique(np.column_stack([user_ids, films]), axis=0)
    times = int(time.time()) - rng.integers(0, 7 * 24 * 3600, len(pairs))
    bulk_writer.insert_ratings(np.column_stack([pairs, rng.integers(1, 11, len(pairs)), times]))


def run(film_count: int) -> Iterator[Row]:
    from django.db import transaction

    from movies.services.builds import live_trend, rankers, versions
    from movies.services.catalogue import films, snapshots
    from movies.services.lists import recommending
    from movies.services.lists.queries import Query
    from movies.services.ratings.tastes import Taste

    call_command("migrate", verbosity=0)
    call_command("import_dataset", "demo")
    version = versions.active()
    idle = cpu_time(lambda: live_trend.refresh(version), 10)
    yield Row("Refreshing the trend, with nothing new", duration(idle))
    with transaction.atomic():
        add_films(film_count)
        catalogue = snapshots.current().catalogue
        add_ratings(catalogue.ids, 10 * film_count)
    describing = cpu_time(lambda: films.descriptions(catalogue, catalogue.ids.tolist()))
    yield Row(f"Reading the facts of {len(catalogue):,} films", duration(describing))
    rankers.find(snapshots.current())
    refreshing = cpu_time(lambda: live_trend.refresh(version))
    yield Row(f"Refreshing the trend, {10 * film_count:,} new ratings", duration(refreshing))
    snapshot = snapshots.current()
    yield Row("Loading it in a web process", duration(cpu_time(lambda: rankers.find(snapshot))))

    model, query = rankers.require(snapshot, "learned").model, Query()
    rng, known = np.random.default_rng(0), model.items[:2000]

    def new_taste() -> Taste:
        chosen = rng.choice(known, 200, replace=False).tolist()
        return Taste(dict.fromkeys(chosen[:100], 4.5), dict.fromkeys(chosen[100:], 1.0))

    def engine_alone() -> None:
        taste = new_taste()
        picks = model.recommend(taste.ratings, query.n, watched=taste.watched, at=snapshot.at)
        model.predict(taste.ratings, [pick.item for pick in picks])

    engine_alone()
    engine = cpu_time(engine_alone, 100)
    site = cpu_time(lambda: recommending.recommend(new_taste(), query), 100)
    what = "A fresh list for 100 ratings and 100 watches"
    yield Row(what, duration(site), f"the engine: {duration(engine)}", f"{site / engine:.2f}")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):  # never write to a real site
            os.environ.pop(name, None)
        os.environ.update(RECSITE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="recsite.settings")
        django.setup()
        print(table(list(run(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000))))
