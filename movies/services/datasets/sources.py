"""Fetches or finds the files that a request names."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from movies.errors import InvalidInput
from movies.formats.datasets import files, imdb, layouts
from movies.formats.datasets.files import DataFile
from movies.services.catalogue import releases
from movies.services.catalogue.releases import IMDB
from movies.services.datasets import downloads, uploads
from movies.services.datasets.inventory import SERVICE
from movies.services.datasets.requests import (
    DEMO,
    RESERVED_NAMES,
    WORKED_EXAMPLE,
    ImportRequest,
    name_from,
)
from recommender.datasets import WORKED_EXAMPLE_FILE

DEMO_FOLDER = Path(__file__).parents[2] / "demo"
_TAKEN_NAMES = {*RESERVED_NAMES, DEMO, SERVICE}


@dataclass(frozen=True)
class DatasetFiles:
    name: str
    origin: str  # where the files came from, in words
    files: list[DataFile]
    is_imdb: bool


def gather(
    request: ImportRequest, scratch: Path, stack: ExitStack, progress: Callable[[float], None]
) -> DatasetFiles:
    """Return a request's files, which can be read until `stack` closes.

    Uploads and IMDb's files are written into `scratch`.
    """
    if request.source == DEMO:
        given, origin = files.at(DEMO_FOLDER), "shipped with Double Feature"
    elif request.source == WORKED_EXAMPLE:
        given, origin = files.at(WORKED_EXAMPLE_FILE), "shipped with Double Feature"
    elif request.source == IMDB:
        given, origin = downloads.imdb(scratch, progress), "IMDb"
    elif request.source:
        release = releases.RELEASES[request.source]
        given, origin = stack.enter_context(downloads.movielens(release, progress)), "GroupLens"
    elif request.upload:
        given = uploads.fetch(request.upload, scratch, progress)
        origin = f"upload of {', '.join(map(str, given))}"
    else:
        given = [
            file for path in request.paths for file in _at(Path(path), len(request.paths) == 1)
        ]
        origin = ", ".join(request.paths)
    unpacked = [each for file in given for each in _unzipped(file, given, stack)]
    if not unpacked:
        raise InvalidInput(f"There are no files in {origin}.")
    is_imdb = imdb.is_among(unpacked)
    name = request.name or request.source or (IMDB if is_imdb else _name(request, given, unpacked))
    return DatasetFiles(name, origin, unpacked, is_imdb)


def _at(path: Path, alone: bool) -> list[DataFile]:
    """Return the files at a path. A lone ratings.csv brings along its films, links and tags."""
    given = files.at(path)
    if alone and path.is_file() and layouts.usual_part(given[0]) == "ratings":
        beside = files.at(path.parent)
        given += [file for file in beside if layouts.usual_part(file) not in (None, "ratings")]
    return given


def _unzipped(file: DataFile, given: list[DataFile], stack: ExitStack) -> list[DataFile]:
    # A ZIP beside unpacked ratings is where they came from, or has nothing to do with them.
    if file.name.endswith(".zip") and "ratings" in map(layouts.usual_part, given):
        return []
    return files.unzipped(file, stack)


def _name(request: ImportRequest, given: list[DataFile], unpacked: list[DataFile]) -> str:
    """Return the folder's name, or the file's where that says more than "ratings"."""
    first = given[0]
    if len(request.paths) == 1 and Path(request.paths[0]).is_dir() and given == unpacked:
        text = first.path.parent.name
    elif len(given) == 1 and given != unpacked:
        text = unpacked[0].path.parent.name or first.stem
    else:
        text = (layouts.usual_part(first) and first.path.parent.name) or first.stem
    name = name_from(text).replace("ml-10m100k", "ml-10m") or "ratings"
    return f"{name}-data" if name in _TAKEN_NAMES else name
