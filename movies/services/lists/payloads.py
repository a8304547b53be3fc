"""Lists as plain data: the one JSON shape that the API and the commands share."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from movies.services.catalogue.arrays import Film
from movies.services.lists.listings import Entry, Listing, Term

if TYPE_CHECKING:
    from movies.services.lists.changes import Changes, Move
    from movies.services.lists.profiles import Difference, Profile

Data = dict[str, Any]


def film(film: Film) -> Data:
    return {"id": film.id, "title": film.title, "year": film.year, "genres": list(film.genres)}


def term(term: Term) -> Data:
    return {
        "value": term.value,
        "label": term.label,
        "movie": film(term.film) if term.film else None,
        "rating": term.rating,
        "weight": term.weight,
        "factor": term.factor,
    }


def entry(entry: Entry, *, parts: bool = False) -> Data:
    data: Data = {
        "movie": film(entry.film),
        "score": entry.score,
        "stars": entry.stars,
        "because": [term(each) for each in entry.because],
    }
    if parts:
        data["parts"] = [term(each) for each in entry.parts]
    return data


def listing(listing: Listing, *, parts: bool = False) -> Data:
    return {
        "model_version": listing.model_version,
        "method": listing.method,
        "basis": listing.basis,
        "results": [entry(each, parts=parts) for each in listing.entries],
    }


def changes(changes: "Changes") -> Data:
    def moves(found: "list[Move]") -> list[Data]:
        return [{"movie": film(it.film), "before": it.before, "after": it.after} for it in found]

    return {name: moves(getattr(changes, name)) for name in ("came_in", "rose", "left")}


def profile(profile: "Profile") -> Data:
    def differences(found: "list[Difference]") -> list[Data]:
        return [
            {"movie": film(it.film), "stars": it.stars, "crowd_average": it.crowd_average}
            for it in found
        ]

    return {
        "overall": asdict(profile.overall) if profile.overall else None,
        "by_stars": [{"stars": stars, "count": count} for stars, count in profile.by_stars.items()],
        "by_genre": [asdict(group) for group in profile.by_genre],
        "by_decade": [asdict(group) for group in profile.by_decade],
        "liked_more": differences(profile.liked_more),
        "liked_less": differences(profile.liked_less),
    }
