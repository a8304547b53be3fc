import pandas as pd
import pytest

import recommender
from recommender import Film


@pytest.fixture(scope="session")
def demo_ratings(pytestconfig):
    path = pytestconfig.rootpath / "movies" / "demo" / "ratings.csv.xz"
    return pd.read_csv(path, header=0, names=["user", "item", "rating", "timestamp"])


@pytest.fixture(scope="session")
def demo_films(pytestconfig):
    rows = pd.read_csv(pytestconfig.rootpath / "movies" / "demo" / "movies.csv.xz")
    years = rows.title.str.extract(r"\((\d{4})\)$")[0].fillna("0").astype(int)
    return {
        item: Film(item, tuple(genres.split("|")), year or None, title=title)
        for (item, title, genres), year in zip(rows.fillna("").to_numpy(), years, strict=True)
    }


@pytest.fixture(scope="session")
def demo_model(demo_ratings, demo_films):
    """Built without the users whose id ends in 0 or 5."""
    frame = demo_ratings[demo_ratings.user % 5 > 0]
    return recommender.train(frame, films=list(demo_films.values()))


@pytest.fixture(scope="session")
def sample(demo_ratings):
    """The 300 most rated films, as rated by 150 users."""
    famous = demo_ratings.item.value_counts().index[:300]
    return demo_ratings[demo_ratings.item.isin(famous) & (demo_ratings.user <= 150)]


@pytest.fixture(scope="session")
def sample_model(sample):
    return recommender.train(sample)
