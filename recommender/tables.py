"""The tables that a student fills in by hand, computed by `recommender.textbook`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from recommender import textbook
from recommender.ids import Id, Index, id_list, id_order
from recommender.ratings import prepare

MAX_FILMS = 50
USERS_PRINTED = 20


@dataclass(frozen=True, repr=False, eq=False)
class Tables:
    """Each step of both methods, with a column for each film. Print it to see them all."""

    ratings: pd.DataFrame  # a row for each user; NaN where there is no rating
    binarized: pd.DataFrame
    binary_similarities: pd.DataFrame  # a row for each film
    means: pd.Series
    centered: pd.DataFrame
    centered_similarities: pd.DataFrame  # with the negative ones, which `centered` then drops

    def __repr__(self) -> str:
        return self.to_text()

    def to_text(self, users: int = USERS_PRINTED, titles: Mapping[Id, str] | None = None) -> str:
        """Return the tables as text, with rows for the users who rated most of the films."""
        films_rated = self.ratings.count(axis="columns")
        printed = films_rated.rank(method="first", ascending=False) <= users

        def with_lengths(table: pd.DataFrame, style: str) -> str:
            lengths = pd.Series(np.linalg.norm(table, axis=0), table.columns)
            return _text(_cells(table[printed], style), _footer("length", lengths))

        sections = {
            "Ratings": _text(_cells(self.ratings[printed], "g"), _footer("mean", self.means)),
            "Binarized: +1 above 2.5 stars, -1 otherwise, 0 for no rating": with_lengths(
                self.binarized, "g"
            ),
            "Similarities for binary: cosines of the binarized columns": _text(
                _cells(self.binary_similarities)
            ),
            "Centred: each rating less its film's mean, 0 for no rating": with_lengths(
                self.centered, ".3f"
            ),
            "Similarities for centered: cosines of the centred columns; it uses those above 0": (
                _text(_cells(self.centered_similarities))
            ),
        }
        paragraphs = [
            _legend(self.ratings.columns, titles or {}),
            *(f"{heading}\n{table}" for heading, table in sections.items()),
        ]
        if not printed.all():
            paragraphs.append(
                f"{printed.sum():,} of the {len(printed):,} users who rated these films are shown."
                " Means, lengths and similarities are over all of them."
            )
        return "\n\n".join(filter(None, paragraphs))


def tables(frame: pd.DataFrame, films: Iterable[Id] | None = None) -> Tables:
    """Return the tables for the chosen films, or for all the films of a small set of ratings.

    A similarity depends on only its own two films, so these are the ones that a model trained on
    the whole frame uses.
    """
    ratings = rating_table(frame, films, max_films=MAX_FILMS)
    stars, columns = ratings.to_numpy(), ratings.columns
    binarized, centered = textbook.binarize(stars), textbook.center(stars)
    return Tables(
        ratings,
        pd.DataFrame(binarized, ratings.index, columns),
        pd.DataFrame(textbook.cosines(binarized), columns, columns),
        pd.Series(textbook.film_means(stars), columns),
        pd.DataFrame(centered, ratings.index, columns),
        pd.DataFrame(textbook.cosines(centered), columns, columns),
    )


def rating_table(
    frame: pd.DataFrame, films: Iterable[Id] | None = None, *, max_films: int = 10_000
) -> pd.DataFrame:
    """Return stars as a users x films table, with NaN where there is no rating.

    The columns are `films`, or else all films by id. The rows are the users who rated any of them.
    """
    ratings = prepare(frame)
    if films is None:
        columns = id_order(ratings.items)
    else:
        chosen = list(dict.fromkeys(id_list(films)))
        columns = Index(ratings.items).positions(chosen)
        if (columns < 0).any():
            raise ValueError(
                f"Nobody in this data has rated the film {chosen[columns.argmin()]!r}."
            )
    check_film_count(len(columns), max_films)
    matrix = ratings.matrix(ratings.stars)[:, columns]
    rows = np.flatnonzero(np.diff(matrix.indptr))
    rows = rows[id_order(ratings.user_ids[rows])]
    # Stars are stored as float32, in which 3.3 is 3.29999995.
    stars = matrix[rows].toarray().astype(np.float64).round(6)
    stars[stars == 0] = np.nan
    return pd.DataFrame(stars, ratings.user_ids[rows], ratings.items[columns])


def check_film_count(count: int, most: int = MAX_FILMS) -> None:
    """Refuse a table that would be empty or too wide."""
    if not 1 <= count <= most:
        raise ValueError(f"A table takes 1 to {most:,} films, not {count:,}. Choose some films.")


def _cells(table: pd.DataFrame, style: str = ".3f") -> pd.DataFrame:
    """Return the numbers as text. NaN is left blank, and nothing shows as -0.000."""
    return table.map(lambda value: "" if np.isnan(value) else format(value, f"z{style}"))


def _footer(label: str, values: pd.Series) -> pd.DataFrame:
    return _cells(values.to_frame(label).T)


def _text(*parts: pd.DataFrame) -> str:
    return "\n".join(map(str.rstrip, pd.concat(parts).to_string().splitlines()))


def _legend(films: Iterable[Id], titles: Mapping[Id, str]) -> str:
    """Return a line for each film whose title says more than its id."""
    titled = [film for film in films if titles.get(film, str(film)) != str(film)]
    return "\n".join(f"{film}: {titles[film]}" for film in titled)
