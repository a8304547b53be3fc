"""A build from start to finish."""

from collections.abc import Sequence

import numpy as np

from recommender.ids import id_array
from recommender.learned import timing, tuning
from recommender.learned.assembly import assemble
from recommender.learned.content import Content
from recommender.learned.model import Learned
from recommender.learned.settings import SETTINGS
from recommender.model import Film
from recommender.progress import Progress, stage
from recommender.ratings import Ratings


def solved_films(ratings: Ratings) -> int:
    """Return how many of the most rated films get ridge weights: 2,500 at 100,000 ratings."""
    return min(len(ratings.items), int(8 * len(ratings.stars) ** 0.5), SETTINGS.max_solved)


def train(
    ratings: Ratings,
    neighbors: int | None,
    films: Sequence[Film],
    progress: Progress,
    solved: int | None = None,
) -> Learned:
    """Describe the films, make the choices that depend on the data, and assemble the model."""
    neighbors, solved = neighbors or SETTINGS.neighbors, solved or solved_films(ratings)
    unrated = {film.item: film for film in films}
    rated = [unrated.pop(item, Film(item)) for item in ratings.items.tolist()]
    items = np.concatenate([ratings.items, id_array(unrated)])
    content = Content.of([*rated, *unrated.values()])
    choices = tuning.choose(ratings, content, neighbors, stage(progress, 0.02, 0.3))
    progress(0.3)
    choices = timing.choose(ratings, content, choices, neighbors, stage(progress, 0.3, 0.42))
    report = stage(progress, 0.42, 1)
    return assemble(
        ratings, items, content, choices, solved=solved, neighbors=neighbors, progress=report
    )
