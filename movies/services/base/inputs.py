"""Checks of the names, choices and ids that people type."""

import re
from collections.abc import Collection

from movies.errors import InvalidInput
from movies.formats.limits import MAX_NAME_LENGTH
from movies.text import one_line

# Eighteen digits always fit the database's largest integer.
_ID = re.compile(r"[0-9]{1,18}")


def clean_name(text: str) -> str:
    """Return a name for someone's own thing, such as a collection, with its spaces tidied."""
    name = one_line(text)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InvalidInput(f"A name needs 1 to {MAX_NAME_LENGTH} characters.")
    return name


def check_choice(what: str, choice: str, choices: Collection[str]) -> str:
    """Return the choice if it is one of `choices`. Otherwise the error lists them."""
    if choice not in choices:
        raise InvalidInput(f"Unknown {what} {choice[:40]!r}. Choose from {', '.join(choices)}.")
    return choice


def as_id(text: str) -> int | None:
    """Return the id that this text spells, or None if it is anything else."""
    return int(text) if _ID.fullmatch(text) else None


def as_ids(text: str) -> list[int]:
    """Return the ids in a text such as "6,47", and pass over anything else between its commas."""
    return [id for id in map(as_id, text.split(",")) if id is not None]
