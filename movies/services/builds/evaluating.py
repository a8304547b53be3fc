"""Compares the methods on the site's own ratings."""

from collections.abc import Sequence

from movies.errors import Conflict
from movies.services.builds import training_data
from movies.services.catalogue import films, snapshots
from recommender import evaluation
from recommender.progress import Progress, silent, stage


def evaluate(
    methods: Sequence[str] | None = None,
    neighbors_used: Sequence[int] | None = None,
    min_ratings: int = 0,
    progress: Progress = silent,
) -> list[evaluation.Row]:
    """Return the figures of `recommender.evaluation.evaluate` for all the data that counts."""
    catalogue = snapshots.current().catalogue
    try:
        return evaluation.evaluate(
            training_data.read(catalogue, stage(progress, 0, 0.1)),
            films=films.descriptions(catalogue, catalogue.ids.tolist()),
            methods=methods,
            neighbors_used=neighbors_used,
            min_ratings=min_ratings,
            progress=stage(progress, 0.1, 1),
        )
    except ValueError as error:
        raise Conflict(str(error)) from error
