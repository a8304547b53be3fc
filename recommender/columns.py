"""The columns of a frame of ratings, under the names that data sets give them."""

import pandas as pd

REQUIRED = ("user", "item", "rating")
# Letter case, spaces and underscores do not matter, so "movieid" is also movieId and movie_id.
SPELLINGS = {
    "user": ("user", "userid"),
    "item": ("item", "itemid", "movie", "movieid"),
    "rating": ("rating",),
    "timestamp": ("timestamp",),
}


def with_standard_names(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the frame with its columns named user, item, rating and, if it has one, timestamp.

    A column that has the standard name already is preferred to one that is spelled another way.
    """
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(f"Ratings must be a pandas DataFrame, not {type(frame).__name__}.")
    new_names = {}
    for name, spellings in SPELLINGS.items():
        matches = [column for column in frame.columns if column == name] or [
            column for column in frame.columns if _simplified(str(column)) in spellings
        ]
        if len(matches) > 1 or (not matches and name in REQUIRED):
            present = ", ".join(map(str, frame.columns)) or "none"
            raise ValueError(f"The ratings need one column named {name}. Their columns: {present}.")
        if matches and matches != [name]:
            new_names[matches[0]] = name
    return frame.rename(columns=new_names) if new_names else frame


def _simplified(heading: str) -> str:
    return "".join(filter(str.isalnum, heading)).lower()
