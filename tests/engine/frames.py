"""Frames of ratings for tests."""

import numpy as np
import pandas as pd


def frame_of(rows):
    return pd.DataFrame(rows, columns=["user", "item", "rating"])


def random_frame(seed, users, films, density=0.3, any_stars=False):
    """Shuffled ratings in which some films are famous and some users heavy."""
    rng = np.random.default_rng(seed)
    chances = density * np.outer(rng.lognormal(-0.5, 1, users), rng.lognormal(-1, 1.4, films))
    chances[0, 0] = 1
    user, film = np.nonzero(rng.random(chances.shape) < chances)
    stars = rng.uniform(0.5, 5, len(user)) if any_stars else rng.integers(1, 11, len(user)) / 2
    ids = rng.choice(np.arange(-films, 3 * films), films, replace=False)
    columns = {"user": user * 3 - 5, "item": ids[film], "rating": stars.astype("f4").astype("f8")}
    return pd.DataFrame(columns).sample(frac=1, random_state=seed)
