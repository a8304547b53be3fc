"""Reads every rating and watch that counts into a frame."""

from collections.abc import Callable, Iterator
from itertools import chain
from uuid import UUID

import numpy as np
import pandas as pd
from django.db.models import Q

from movies.models import Contribution, Rater, Rating
from movies.services.base import sql
from movies.services.builds import activity
from movies.services.catalogue import crowd
from movies.services.catalogue.arrays import Catalogue

# Rows read at a time: few enough for steady progress and little memory.
BATCH_ROWS = 500_000
COLUMNS = ("user", "item", "rating", "timestamp")
ALONE = -1  # stands for the group of a contribution that has none


def of_members(catalogue: Catalogue) -> np.ndarray:
    """Return the members' ratings and watches that count, as rows with `activity`'s four columns.

    All rows of a group get its median date, so that a trend says nothing of when one member saw
    a film. A row with no date counts as the oldest, so that one new row cannot date the other four.
    """
    fields = ("rater", "movie", "half_stars", "at", "group")
    contributions = Contribution.objects.counting().order_by("pk").values_list(*fields)
    numbers: dict[UUID | None, int] = {None: ALONE}
    rows = np.fromiter(
        (
            (
                rater,
                film,
                half_stars or activity.NO_STARS,
                at.timestamp() if at else 0,
                numbers.setdefault(group, len(numbers)),
            )
            for rater, film, half_stars, at, group in contributions.iterator()
        ),
        np.dtype((np.int64, 5)),
    )
    seconds, groups = rows[:, 3], rows[:, 4]
    medians = pd.Series(seconds).groupby(groups).transform("quantile", interpolation="lower")
    rows[:, 3] = np.where(groups == ALONE, seconds, medians)
    return rows[np.isin(rows[:, 1], catalogue.ids), :4]


def read(
    catalogue: Catalogue,
    progress: Callable[[float], None] = lambda done: None,
    members: np.ndarray | None = None,
) -> pd.DataFrame:
    """Return a frame of user, item, rating (NaN for a watch) and timestamp (0 for no date).

    `members` is what `of_members` returned, for a caller that has read it already.
    """
    if members is None:
        members = of_members(catalogue)
    raters = np.fromiter(
        Rater.objects.non_members().order_by("pk").values_list("pk", flat=True), np.int64
    )
    largest_rater = max(raters.max(initial=0), members[:, 0].max(initial=0))
    kinds = (np.int32 if largest_rater < 2**31 else np.int64, np.int64, np.float32, np.int64)
    columns: list[list[np.ndarray]] = [[] for _ in COLUMNS]
    for user, item, half_stars, seconds in chain(
        _in_batches(raters, catalogue, progress), [list(members.T)]
    ):
        for column, kind, values in zip(
            columns, kinds, (user, item, activity.stars_of(half_stars), seconds), strict=True
        ):
            column.append(values.astype(kind, copy=False))
    # Each column's pieces are let go as soon as they are joined, to keep the peak of memory low.
    return pd.DataFrame({name: np.concatenate(columns.pop(0)) for name in COLUMNS}, copy=False)


def _in_batches(
    raters: np.ndarray, catalogue: Catalogue, progress: Callable[[float], None]
) -> Iterator[activity.Columns]:
    """Yield these raters' ratings and watches, a range of raters at a time."""
    watches = activity.watches()
    total = crowd.total_ratings() + sum(table.count() for table in watches)
    step = max(1, min(5000, BATCH_ROWS * len(raters) // max(1, total)))
    # Ranges never span a gap in the ids, where a data set that is not in use may lie.
    runs = np.split(raters, np.flatnonzero(np.diff(raters) > 1000) + 1)
    done = 0
    for batch in (batch for run in runs for batch in sql.batches(run.tolist(), step)):
        in_range = Q(rater__gte=batch[0], rater__lte=batch[-1])
        for columns in (
            activity.read_ratings(Rating.objects.filter(in_range)),
            *(activity.read_watches(table.filter(in_range)) for table in watches),
        ):
            # A range may hold members too, whose own rows must stay out.
            keep = np.isin(columns[0], batch) & np.isin(columns[1], catalogue.ids)
            yield [column[keep] for column in columns]
        done += len(batch)
        progress(done / len(raters))
