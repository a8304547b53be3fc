"""The textbook methods' tables for a data set. They show ratings, so members' are never read."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from movies.errors import InvalidInput, NotFound
from movies.models import Dataset, Rating
from movies.services.base.inputs import as_id
from movies.services.catalogue import films, snapshots
from movies.services.datasets import inventory
from recommender import datasets, tables
from recommender.ids import Id


def as_text(name: str, film_names: Sequence[str], users: int) -> str:
    """Return the tables of shipped or imported data, for some of its films or else all."""
    try:
        if name in datasets.NAMES:
            shipped = datasets.load(name)
            ratings, titles = shipped.ratings, shipped.titles
            chosen = [_plain_id(film) for film in film_names] or None
        else:
            ratings, titles = _imported(_find(name), film_names)
            chosen = list(titles)
        return tables.tables(ratings, chosen).to_text(users, titles)
    except ValueError as error:
        raise InvalidInput(str(error)) from error


def _find(name: str) -> Dataset:
    dataset = inventory.in_use().filter(name=name).first()
    if dataset is None:
        names = dict.fromkeys([*datasets.NAMES, *inventory.in_use().values_list("name", flat=True)])
        raise NotFound(
            f"There is no data set named {name[:80]!r}. Choose from {', '.join(names)},"
            " or load a file with import_dataset first."
        )
    return dataset


def _imported(dataset: Dataset, film_names: Sequence[str]) -> tuple[pd.DataFrame, dict[Id, str]]:
    """Return a data set's ratings of these films and their titles, under its own ids."""
    catalogue = snapshots.current().catalogue
    rated = dataset.tallies.filter(count__gt=0).order_by("movie").values_list("movie", flat=True)
    movie_ids = films.resolve(film_names, catalogue) or list(rated.distinct())
    tables.check_film_count(len(movie_ids))
    film_labels = {
        movie_id: _plain_id(keys.get(inventory.id_source(dataset), str(movie_id)))
        for movie_id, keys in films.outside_ids(movie_ids).items()
    }
    user_labels = {pk: _plain_id(key) for pk, key in dataset.raters.values_list("pk", "key")}
    rows = Rating.objects.filter(rater__dataset=dataset, movie__in=movie_ids)
    numbers = rows.values_list("rater", "movie", "half_stars").iterator()
    raters, movies, half_stars = np.fromiter(numbers, np.dtype((np.int64, 3))).T
    ratings = pd.DataFrame(
        {
            "user": pd.Series(raters).map(user_labels),
            "item": pd.Series(movies).map(film_labels),
            "rating": half_stars / 2,
        }
    )
    return ratings, {film_labels[film.id]: str(film) for film in catalogue.films(movie_ids)}


def _plain_id(key: str) -> Id:
    """Return the number that a key spells, so that 9 comes before 10, or else the key."""
    number = as_id(key)
    return key if number is None or str(number) != key else number
