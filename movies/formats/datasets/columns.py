"""Which column of a data set's table holds what. Where two could, the operator is asked."""

from collections.abc import Collection, Iterable, Mapping

from movies.errors import InvalidInput
from movies.formats.datasets import fact_columns, scales
from movies.formats.datasets.options import LIKES, NO_COLUMN, PLAYS, NeedsAnswer, ReadingOptions
from movies.formats.datasets.tables import LongTable
from movies.formats.entries import clean_title
from movies.formats.headings import HEADINGS, keys_of
from movies.formats.layout import Header, column_key
from movies.formats.scales import RATING_KEY
from movies.formats.values import mostly

# The columns that an operator can name.
ASKABLE = ("user", "film", "rating", "time")
FILM_FACTS = ("title", "year", "genres", "imdb", "tmdb", "tags")
KNOWN = frozenset(keys_of(*ASKABLE, *FILM_FACTS, "event", "progress", "id", "name"))
KNOWN |= fact_columns.KNOWN
# Under these headings each row says what the user did. A bare "type" may say "movie" instead.
EVENT_HEADINGS = frozenset(keys_of("event")) - {"type"}
SAMPLE_ROWS = 200


def has(header: Header, fact: str) -> bool:
    return not set(header.keys).isdisjoint(keys_of(fact))


def find(header: Header, facts: Iterable[str], chosen: Mapping[str, str] = {}) -> dict[str, int]:
    """Return the position of each fact that the header has.

    `chosen` holds the operator's own answers, each a heading or a column's number.
    """
    positions = {fact: _position(header, name, fact) for fact, name in chosen.items()}
    if len(set(positions.values())) < len(positions):
        raise InvalidInput("One column is named for two things.")
    for fact in facts:
        for tier in () if fact in positions else HEADINGS[fact]:
            fits = [at for at, key in enumerate(header.keys) if key in tier]
            fits = [at for at in fits if at not in positions.values()]
            if len(fits) > 1 and fact in (*ASKABLE, "title"):
                names = " or ".join(f"“{header.names[at]}”" for at in fits)
                doubt = f"The {fact} column could be {names}."
                if fact in ASKABLE:
                    raise NeedsAnswer(f"{doubt} Say which.", f"{fact}_column")
                raise InvalidInput(f"{doubt} Keep only one.")
            if fits:
                positions[fact] = fits[0]
                break
    return positions


def _position(header: Header, name: str, fact: str) -> int:
    if (key := column_key(name)) in header.keys:
        return header.keys.index(key)
    if name in [str(number + 1) for number in range(len(header.names))]:
        return int(name) - 1
    raise NeedsAnswer(f"There is no column “{name[:80]}”. {listed(header)}", f"{fact}_column")


def listed(header: Header) -> str:
    """Return a sentence that names the columns, for an error message."""
    return f"The columns are: {', '.join(name[:40] for name in header.names[:20])}."


def unused_note(file: object, header: Header, used: Collection[int]) -> list[str]:
    """Return a note that names the columns that were not read, if there are any."""
    unused = [name for at, name in enumerate(header.names) if name and at not in used]
    if not unused:
        return []
    names = ", ".join(f"“{clean_title(name)[:40]}”" for name in unused)
    return [f"{file}: Did not use the column{'s' * (len(unused) > 1)} {names}."]


def of_ratings(table: LongTable, options: ReadingOptions) -> dict[str, int]:
    """Return the position of each fact in a table of ratings.

    In place of "rating" there may be an "event" column. With neither, every row is a like, or a
    play if there is a "progress" column.
    """
    header = table.header
    chosen = {fact: name for fact, name in options.columns.items() if name != NO_COLUMN}
    wanted = [fact for fact in ASKABLE if options.columns.get(fact) != NO_COLUMN]
    if options.scale in (LIKES, PLAYS):
        wanted = [fact for fact in wanted if fact != "rating"]
    positions = find(header, [*wanted, "progress", *FILM_FACTS], chosen)
    positions |= fact_columns.sure_positions(header, list(positions.values()))
    if not header.present:
        free = [at for at in range(len(header.names)) if at not in positions.values()]
        positions.update(
            zip([fact for fact in wanted if fact not in positions], free, strict=False)
        )
    for fact in ("imdb", "tmdb", "title"):
        if fact in positions:
            positions.setdefault("film", positions[fact])
    for fact in ("user", "film"):
        if fact not in positions:
            raise NeedsAnswer(
                f"There is no {fact} column. {listed(header)} If it is one of them, say which.",
                f"{fact}_column",
            )
    if "rating" in wanted:
        positions |= _opinion_column(table, positions, is_chosen="rating" in chosen)
    if "event" in positions:
        positions.pop("rating", None)
    if "rating" in positions or options.scale == LIKES:
        positions.pop("progress", None)
    return positions


def _opinion_column(table: LongTable, positions: dict[str, int], is_chosen: bool) -> dict[str, int]:
    """Return a column of events, or of ratings under an unusual heading, if the table has one.

    Passing over either would make five stars of every dislike and every mere view.
    """
    header, rating = table.header, positions.get("rating")
    if is_chosen:
        is_event = header.keys[positions["rating"]] in EVENT_HEADINGS
        return {"event": positions["rating"]} if is_event else {}
    if rating is not None and RATING_KEY.fullmatch(header.keys[rating]):
        return {}
    samples = _samples_of_other_columns(table, positions)
    events = [
        at
        for at, cells in samples.items()
        if header.keys[at] in EVENT_HEADINGS or scales.are_events(cells)
    ]
    if rating is not None:
        if events:
            names = f"“{header.names[rating][:40]}” or “{header.names[events[0]][:40]}”"
            raise NeedsAnswer(f"The rating column could be {names}. Say which.", "rating_column")
        return {}
    fits = [at for at, cells in samples.items() if mostly(scales.is_rating, cells)]
    plain = [at for at in fits if RATING_KEY.fullmatch(header.keys[at])]
    if len(plain) == 1:
        return {"rating": plain[0]}
    if len(events) == 1 and not plain:
        return {"event": events[0]}
    if doubtful := events or fits:
        raise NeedsAnswer(
            f"Does “{header.names[doubtful[0]][:40]}” hold ratings? If so, name it as the rating"
            f" column. If every row is a like, give the scale as “{LIKES}”.",
            "rating_column",
            "scale",
        )
    return {}


def _samples_of_other_columns(table: LongTable, positions: dict[str, int]) -> dict[int, list[str]]:
    """Return the first filled cells of each column that is not in use, by position."""
    others = {
        str(at): at
        for at, key in enumerate(table.header.keys)
        if at not in positions.values() and key and not key.endswith("id")
    }
    block = next(table.blocks(others), None) if others else None
    if block is None:
        return {}
    return {
        at: list(filter(None, block[name].head(SAMPLE_ROWS).tolist()))
        for name, at in others.items()
    }
