"""What an operator can say about a data set's files, and the error that asks them to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from movies.errors import InvalidInput
from movies.formats.dates import DateOrder

THUMBS, LIKES, PLAYS = "thumbs", "likes", "plays"
SCALE_NAMES = (THUMBS, LIKES, PLAYS)
# In place of a heading, this says that the files have no such column.
NO_COLUMN = "none"
MIN_VOTES = 1000


@dataclass(frozen=True)
class ReadingOptions:
    scale: str = ""  # the highest rating, or one of SCALE_NAMES
    columns: Mapping[str, str] = field(default_factory=dict)  # for user, film, rating and time
    date_order: DateOrder | None = None
    min_votes: int = MIN_VOTES  # for IMDb's files
    exact_ids: bool = False  # another program knows these ids, so none may be tidied


class NeedsAnswer(InvalidInput):
    """The import cannot go on until the operator has set one of `options`, such as "scale".

    The message is in plain words. The command adds its flags, and the admin points to its fields.
    """

    def __init__(self, message: str, *options: str) -> None:
        super().__init__(message)
        self.options = options
