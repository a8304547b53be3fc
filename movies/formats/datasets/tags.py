"""The tags that a data set's users gave most often to each film."""

from collections.abc import Callable

import numpy as np

from movies.errors import InvalidInput
from movies.formats.datasets import columns, limits, tables
from movies.formats.datasets.files import DataFile
from movies.formats.datasets.films import FilmList, clean_tag
from movies.formats.datasets.ids import clean_id
from movies.formats.datasets.tables import Numbering
from movies.formats.facts import MAX_TAGS


def add_tags(file: DataFile, films: FilmList, progress: Callable[[float], None]) -> None:
    """Give each film its commonest tags, ahead of any that it has."""
    keys = Numbering(clean_id, limits.MAX_FILMS, "films")
    tags = Numbering(clean_tag, limits.MAX_RATERS, "tags")
    # A pair is a film's number in the upper 32 bits, and a tag's number in the lower.
    pairs = [np.empty(0, np.int64)]
    with tables.naming(file):
        table = tables.open_table(file, columns.KNOWN)
        positions = {"film": 1, "tags": 2}
        if table.header.present or len(table.header.names) < 3:
            positions = columns.find(table.header, positions)
        if len(positions) < 2:
            raise InvalidInput(f"It needs a film and a tag column. {columns.listed(table.header)}")
        for block in table.blocks(positions, progress):
            key, tag = keys.of(block["film"]), tags.of(block["tags"])
            pairs.append((key.astype(np.int64) << 32 | tag)[(key >= 0) & (tag >= 0)])
    distinct, counts = np.unique(np.concatenate(pairs), return_counts=True)
    distinct = distinct[np.lexsort((-counts, distinct >> 32))]
    starts = (distinct >> 32).searchsorted(np.arange(len(keys) + 1)).tolist()
    names = list(tags.numbers)
    for film_key, at in keys.numbers.items():
        if film := films.find(film_key):
            numbers = distinct[starts[at] : starts[at + 1]][:MAX_TAGS] & 0xFFFFFFFF
            commonest = [names[number] for number in numbers.tolist()]
            film.tags = tuple(dict.fromkeys([*commonest, *film.tags]))[:MAX_TAGS]
