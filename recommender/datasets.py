"""The data that ships with the package, by name.

"worked-example" is the table of four users and six films from Stanford's CS124. "demo" is
MovieLens latest-small of 2016, which has its own terms: see the README in DEMO_FOLDER.
"""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from recommender.columns import with_standard_names
from recommender.ids import Id
from recommender.model import Film

NAMES = WORKED_EXAMPLE, DEMO = "worked-example", "demo"
WORKED_EXAMPLE_FILE = Path(__file__).with_name("worked-example.csv")
DEMO_FOLDER = Path(__file__).parents[1] / "movies" / "demo"


@dataclass(frozen=True, repr=False, eq=False)
class DataSet:
    """Ratings and films, in the form that `train` and `evaluate` take them."""

    ratings: pd.DataFrame  # columns user, item, rating and, if there are times, timestamp
    films: list[Film]

    def __repr__(self) -> str:
        return f"<data set of {len(self.ratings):,} ratings of {len(self.films):,} films>"

    @property
    def titles(self) -> dict[Id, str]:
        """Each film's title, by its id."""
        return {film.item: film.title for film in self.films}

    def ratings_of(self, user: Id) -> dict[Id, float]:
        """Return one user's stars by film, oldest first, which is what a query takes."""
        rows = self.ratings[self.ratings["user"] == user]
        if rows.empty:
            raise ValueError(f"This data set has no user {user!r}.")
        if "timestamp" in rows:
            rows = rows.sort_values("timestamp", kind="stable")
        return dict(zip(rows["item"].tolist(), rows["rating"].tolist(), strict=True))


def load(name: str) -> DataSet:
    """Return the data set with one of NAMES."""
    if name == WORKED_EXAMPLE:
        ratings = with_standard_names(pd.read_csv(WORKED_EXAMPLE_FILE))
        return DataSet(ratings, [Film(item, title=item) for item in sorted(set(ratings["item"]))])
    if name == DEMO:
        ratings = with_standard_names(pd.read_csv(DEMO_FOLDER / "ratings.csv.xz"))
        return DataSet(ratings, _demo_films())
    raise ValueError(f"Unknown data set {name!r}: choose from {', '.join(NAMES)}.")


def _demo_films() -> list[Film]:
    table = pd.read_csv(DEMO_FOLDER / "movies.csv.xz")
    years = table["title"].str.extract(r"\((\d{4})\)$")[0].fillna("0").astype(int)
    genres = table["genres"].replace("(no genres listed)", "").fillna("").str.findall(r"[^|]+")
    rows = zip(table["movieId"], genres, years, table["title"], strict=True)
    return [
        Film(item, tuple(names), year or None, title=title) for item, names, year, title in rows
    ]
