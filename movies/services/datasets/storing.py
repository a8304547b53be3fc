"""Writes the raters, ratings, viewings and tallies of a data set that is not in use yet."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from django.utils import timezone

from movies.formats.datasets import plays
from movies.formats.datasets.ratings import RatingRows
from movies.models import Dataset, Rater
from movies.services.base import bulk_writer
from movies.services.jobs.leases import Stopped
from movies.services.ratings import viewings


@dataclass
class Stored:
    raters: int = 0
    ratings: int = 0
    repeats: int = 0
    views: int = 0
    plays: int = 0


def store(
    dataset: Dataset,
    source: RatingRows,
    film_ids: Mapping[int, int],
    progress: Callable[[float], None],
) -> Stored:
    """Write the ratings and events, a group of users at a time, and return how many there were.

    `film_ids` has the catalogue's id for each of the source's film numbers.
    """
    films = np.unique(list(film_ids.values()))
    position_of = np.zeros(max(film_ids) + 1, np.int64)
    position_of[list(film_ids)] = films.searchsorted(list(film_ids.values()))
    tallies = np.zeros(len(films) * 10, np.int64)
    stored, done = Stored(), 0
    batches, small_batches = bulk_writer.AdaptiveBatches(20_000), bulk_writer.AdaptiveBatches(5000)
    for group in source.rows.groups():
        half_stars = source.half_stars[group["value"]]
        kinds = source.kinds[group["value"]]
        users = np.flatnonzero(np.bincount(group["user"][(half_stars > 0) | (kinds > 0)]))
        raters = _add_raters(dataset, [source.users[at] for at in users.tolist()], small_batches)
        usable = np.flatnonzero(half_stars)
        user, position = group["user"][usable], position_of[group["film"][usable]]
        newest = _newest(user, position, group["time"][usable])
        user, position, usable = user[newest], position[newest], usable[newest]
        rater = raters[users.searchsorted(user)]
        rows = np.column_stack([rater, films[position], half_stars[usable], group["time"][usable]])
        for part in batches.slices(len(rows)):
            with _batch(dataset, batches):
                bulk_writer.insert_ratings(rows[part])
            progress((done + part.stop) / len(source.rows))
        tallies += np.bincount(position * 10 + half_stars[usable] - 1, minlength=len(tallies))
        events = group[kinds > 0]
        pairs = raters[users.searchsorted(events["user"])], films[position_of[events["film"]]]
        folded = _folded(*pairs, kinds[kinds > 0], events["percent"], events["time"])
        for part in small_batches.slices(len(folded)):
            with _batch(dataset, small_batches):
                _add_viewings(folded[part])
            progress((done + len(rows) + part.stop) / len(source.rows))
        done += len(group)
        stored.views += int(np.count_nonzero(kinds == plays.VIEW))
        stored.plays += int(np.count_nonzero(kinds == plays.PLAY))
        stored.raters += len(users)
        stored.ratings += len(rows)
        stored.repeats += int(np.count_nonzero(half_stars)) - len(rows)
    _add_tallies(dataset, films, tallies, small_batches)
    bulk_writer.analyse("movies_rater", "movies_rating", "movies_viewing", "movies_tally")
    return stored


def hold(dataset: Dataset) -> None:
    """Stop if another job has given this data set up, as it does when this one seems dead."""
    if not Dataset.objects.select_for_update().filter(pk=dataset.pk, state="loading").values("pk"):
        raise Stopped


@contextmanager
def _batch(dataset: Dataset, batches: bulk_writer.AdaptiveBatches) -> Iterator[None]:
    with batches.take():
        hold(dataset)
        yield


def _newest(user: np.ndarray, film: np.ndarray, time: np.ndarray) -> np.ndarray:
    """Return the index of each user's latest rating of each film, in order of user and film.

    Of equally late ones, the last in the file counts.
    """
    pair = user.astype(np.int64) << 32 | film
    order = pair.argsort(kind="stable")
    last = np.diff(pair[order], append=-1) != 0
    return order if last.all() else np.lexsort((time, pair))[last]


def _folded(
    rater: np.ndarray, film: np.ndarray, kind: np.ndarray, percent: np.ndarray, time: np.ndarray
) -> np.ndarray:
    """Fold events as `viewings` does, into rows of rater, film, kind, percent and time."""
    events = np.column_stack([rater, film, kind, np.where(kind == plays.PLAY, percent, 0), time])
    # Each pair's last row is then its latest play, or else its latest view.
    events = events[np.lexsort((time, kind, film, rater))]
    starts = np.flatnonzero(np.diff(events[:, :2], axis=0, prepend=-1).any(axis=1))
    folded = events[np.append(starts, len(events))[1:] - 1]
    folded[:, 3] = np.maximum.reduceat(events[:, 3], starts)
    return folded


def _add_viewings(folded: np.ndarray) -> None:
    states = {
        (rater, film): viewings.ViewingState(
            percent if kind == plays.PLAY else None,
            datetime.fromtimestamp(seconds, UTC) if seconds else None,
        )
        for rater, film, kind, percent, seconds in folded.tolist()
    }
    viewings.insert(states, timezone.now())


def _add_raters(
    dataset: Dataset, keys: list[str], batches: bulk_writer.AdaptiveBatches
) -> np.ndarray:
    ids: list[int] = []
    for part in batches.slices(len(keys)):
        with _batch(dataset, batches):
            raters = Rater.objects.bulk_create(
                Rater(dataset=dataset, key=key) for key in keys[part]
            )
        ids += (rater.pk for rater in raters)
    return np.array(ids, np.int64)


def _add_tallies(
    dataset: Dataset, films: np.ndarray, counts: np.ndarray, batches: bulk_writer.AdaptiveBatches
) -> None:
    at = np.flatnonzero(counts)
    rows = np.column_stack([np.full(len(at), dataset.pk), films[at // 10], at % 10 + 1, counts[at]])
    for part in batches.slices(len(rows)):
        with _batch(dataset, batches):
            bulk_writer.insert(
                "movies_tally",
                ["dataset_id", "movie_id", "half_stars", "count"],
                rows[part].tolist(),
            )
