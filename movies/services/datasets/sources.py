"""Fetches or finds the files that an order names."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from movies.errors import InvalidInput
from movies.services.catalogue import releases
from movies.services.datasets import downloads, files, imdb, layouts, uploads
from movies.services.datasets.files import DataFile
from movies.services.datasets.inventory import SERVICE
from movies.services.datasets.orders import (
    DEMO,
    IMDB,
    RESERVED_NAMES,
    WORKED_EXAMPLE,
    Order,
    name_from,
)
from recommender.datasets import WORKED_EXAMPLE_FILE

_TAKEN_NAMES = {*RESERVED_NAMES, DEMO, SERVICE}


@dataclass(frozen=True)
class Source:
    name: str
    origin: str
    files: list[DataFile]
    is_imdb: bool


def gather(
    order: Order, scratch: Path, stack: ExitStack, progress: Callable[[float], None]
) -> Source:
    """Downloads go into `scratch`. The files can be read until `stack` closes."""
    if order.source == DEMO:
        found, origin = files.at(files.DEMO_FOLDER), "shipped with Double Feature"
    elif order.source == WORKED_EXAMPLE:
        found, origin = files.at(WORKED_EXAMPLE_FILE), "shipped with Double Feature"
    elif order.source == IMDB:
        found, origin = downloads.imdb(scratch, progress), "IMDb"
    elif order.source:
        release = releases.RELEASES[order.source]
        found, origin = downloads.movielens(release, scratch, progress), "GroupLens"
    elif order.upload:
        found = uploads.fetch(order.upload, scratch, progress)
        origin = f"upload of {', '.join(map(str, found))}"
    else:
        found = [file for path in order.paths for file in _at(Path(path), len(order.paths) == 1)]
        origin = ", ".join(order.paths)
    unpacked = [each for file in found for each in _unzipped(file, found, stack)]
    if not unpacked:
        raise InvalidInput(f"There are no files in {origin}.")
    is_imdb = any(file.name in (imdb.BASICS, imdb.RATINGS) for file in unpacked)
    name = order.name or order.source or (IMDB if is_imdb else _name(order, found, unpacked))
    return Source(name, origin, unpacked, is_imdb)


def _at(path: Path, alone: bool) -> list[DataFile]:
    """ratings.csv brings along the movies.csv that lies beside it, and its links and tags."""
    found = files.at(path)
    if alone and path.is_file() and layouts.usual_part(found[0]) == "ratings":
        beside = files.at(path.parent)
        found += [file for file in beside if layouts.usual_part(file) not in (None, "ratings")]
    return found


def _unzipped(file: DataFile, found: list[DataFile], stack: ExitStack) -> list[DataFile]:
    # A ZIP beside unpacked ratings is where they came from, or has nothing to do with them.
    if file.name.endswith(".zip") and "ratings" in map(layouts.usual_part, found):
        return []
    return files.unzipped(file, stack)


def _name(order: Order, found: list[DataFile], unpacked: list[DataFile]) -> str:
    """The folder's name, or the file's where that says more than "ratings"."""
    first = found[0]
    if len(order.paths) == 1 and Path(order.paths[0]).is_dir() and found == unpacked:
        text = first.path.parent.name
    elif len(found) == 1 and found != unpacked:
        text = unpacked[0].path.parent.name or first.stem
    else:
        text = (layouts.usual_part(first) and first.path.parent.name) or first.stem
    name = name_from(text).replace("ml-10m100k", "ml-10m") or "ratings"
    return f"{name}-data" if name in _TAKEN_NAMES else name
