"""Which data sets give way to a new one, so that no rating is counted twice."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from movies.errors import Conflict
from movies.formats.datasets.options import NeedsAnswer
from movies.formats.datasets.ratings import RatingRows
from movies.formats.datasets.reading import Contents
from movies.models import Dataset, Rating, Viewing
from movies.services.builds.activity import NO_STARS
from movies.services.catalogue import releases
from movies.services.datasets import inventory
from movies.services.datasets.inventory import SERVICE
from movies.services.datasets.joining import MOVIELENS, Join, KnownFilms
from movies.services.datasets.requests import DEMO, ImportRequest
from movies.services.datasets.sources import DatasetFiles

# MovieLens data of this size under another name is still a release, not a club's few ratings.
RELEASE_RATINGS = 50_000
# Two data sets are copies if these many users have mostly the same ratings in both.
SAMPLE_USERS = 50
SAME_SHARE = 0.8
ENOUGH_IN_COMMON = 10

# The half stars of some users, by user id and then by the file's number for the film.
Sample = Mapping[str, Mapping[int, int]]


def replaced_names(
    contents: Contents, source: DatasetFiles, request: ImportRequest, join: Join, known: KnownFilms
) -> list[str]:
    """Return the names of the data sets whose raters give way to this one's.

    Where the operator may not expect that, it asks first.
    """
    if not contents.ratings:
        return []
    _check_name(source, request, join.source)
    like_a_release = (
        join.source == MOVIELENS
        and not contents.ratings.has_colons
        and (contents.has_links or len(contents.ratings.rows) >= RELEASE_RATINGS)
    )
    release = releases.named(source.name)
    replaces_demo = release.replaces_demo if release else like_a_release
    names = [source.name, DEMO] if replaces_demo else [source.name]
    names += request.supersedes
    sample = _sample(contents.ratings)
    for other in inventory.in_use().exclude(name__in=[*names, DEMO]):
        # Films without titles join nothing, but a copy gives them the same ids.
        by_key = known.owners[inventory.id_source(other)]
        film_ids = {
            number: (join.film_of[film.key] if film.title else by_key.get(film.key))
            or join.film_of[film.key]
            for number, film in contents.rated.items()
        }
        if _holds(other, sample, film_ids):
            doubt = f"These ratings are here already, as “{other.name}”, and would count twice."
            if other.name == SERVICE:
                raise Conflict(f"{doubt} To replace the service's, import them under that name.")
            if not request.replace:
                raise NeedsAnswer(f"{doubt} Say if they should replace it.", "replace")
            names.append(other.name)
    return names


def _check_name(source: DatasetFiles, request: ImportRequest, id_source: str) -> None:
    """Ask before other files take over a name that is in use."""
    earlier = inventory.in_use().filter(name=source.name).first()
    if request.replace or not (earlier and earlier.raters.exists()):
        return
    same_files = source.origin == earlier.details.get("origin") and not request.upload
    both_movielens = id_source == earlier.details.get("ids") == MOVIELENS
    same_release = both_movielens and releases.named(source.name)
    if not (same_files or same_release) or source.name == SERVICE:
        raise NeedsAnswer(
            f"A data set named “{source.name}” is here already. Choose another name, or say that"
            " this one replaces its raters and their ratings.",
            "name",
            "replace",
        )


def _sample(ratings: RatingRows) -> Sample:
    """Return the ratings, views and plays of a few users, taken evenly from all of them."""
    users = np.linspace(0, len(ratings.users) - 1, SAMPLE_USERS).astype(int)
    sample: dict[str, dict[int, int]] = defaultdict(dict)
    for user, film, value, _ in ratings.rows.of_users(np.unique(users).tolist()).tolist():
        if half_stars := ratings.half_stars.item(value):
            sample[ratings.users[user]][film] = half_stars
        elif ratings.kinds.item(value):
            sample[ratings.users[user]].setdefault(film, NO_STARS)
    return sample


def _holds(dataset: Dataset, sample: Sample, film_ids: Mapping[int, int]) -> bool:
    """Say whether a data set's users of the same ids have mostly the sample's ratings."""
    new = {
        (user, film_ids[film], half_stars)
        for user, ratings in sample.items()
        for film, half_stars in ratings.items()
    }
    raters = dataset.raters.filter(key__in=list(sample))
    rated = Rating.objects.filter(rater__in=raters).values_list("rater__key", "movie", "half_stars")
    viewed = Viewing.objects.filter(rater__in=raters).values_list("rater__key", "movie")
    stored = {*rated, *((user, film, NO_STARS) for user, film in viewed)}
    needed = max(SAME_SHARE * min(len(new), len(stored)), min(len(new), ENOUGH_IN_COMMON), 1)
    return len(new & stored) >= needed
