"""A service's lists as plain data, in its own ids. The API's schema is made from these classes."""

from collections.abc import Mapping
from typing import NotRequired

from typing_extensions import TypedDict

from movies.services.lists import payloads
from movies.services.lists.listings import Basis, Term
from movies.services.service_api.arranging import Placed
from movies.services.service_api.pages import Result


class ItemReason(TypedDict):
    item: str
    value: float
    """What it added to the score."""
    link: NotRequired[payloads.SharedFact]


class ItemPart(TypedDict):
    """One term of a score."""

    label: str
    value: float
    item: str | None
    """The item of the user's history or of the basket that it comes from, if any."""


class ItemPick(TypedDict):
    item: str
    score: float | None
    stars: float | None
    """Predicted. Null where the data is only likes."""
    placed: NotRequired[Placed]
    """Only where the scenario, and not the score, gave the item its place."""
    because: NotRequired[list[ItemReason]]
    parts: NotRequired[list[ItemPart]]
    """If asked for. They add up to the score."""


class ItemPicks(TypedDict):
    list_id: str
    """Send it with the events that the list leads to."""
    scenario: NotRequired[str]
    """The one that was applied, which an experiment may have chosen."""
    basis: Basis
    has_more: bool
    results: list[ItemPick]


class UserPicks(ItemPicks):
    user: str | None


def pick(result: Result, item_of: Mapping[int, str], *, reasons: bool, parts: bool) -> ItemPick:
    entry = result.entry
    answer = ItemPick(item=item_of[entry.film.id], score=result.score, stars=entry.stars)
    if result.placed:
        answer["placed"] = result.placed
    if reasons:
        answer["because"] = [
            _reason(item_of[term.film.id], term)
            for term in entry.because
            if term.film and term.film.id in item_of
        ]
    if parts:
        answer["parts"] = [_part(term, item_of) for term in result.parts]
    return answer


def _reason(item: str, term: Term) -> ItemReason:
    reason = ItemReason(item=item, value=term.value)
    if link := payloads.link(term):
        reason["link"] = link
    return reason


def _part(term: Term, item_of: Mapping[int, str]) -> ItemPart:
    item = item_of.get(term.film.id) if term.film else None
    return {"label": term.label, "value": term.value, "item": item}
