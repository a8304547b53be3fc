"""Comparing the methods on the site's own ratings."""

from movies.errors import Conflict
from movies.services.builds import training_data
from movies.services.catalogue import films, snapshots
from recommender import evaluation
from recommender.progress import Progress, silent, stage


def evaluate(progress: Progress = silent) -> list[evaluation.Row]:
    catalogue = snapshots.current().catalogue
    frame = training_data.read(catalogue, stage(progress, 0, 0.1))
    described = films.descriptions(catalogue, catalogue.ids.tolist())
    try:
        return evaluation.evaluate(frame, films=described, progress=stage(progress, 0.1, 1))
    except ValueError as error:
        raise Conflict(str(error)) from error
