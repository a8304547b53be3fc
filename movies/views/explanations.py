"""The Why page: the arithmetic behind a score and behind predicted stars, term by term."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from movies.services.base.inputs import as_id
from movies.services.lists import listings, reasons, recommending
from movies.services.lists.listings import Entry, Term
from movies.services.lists.queries import Filters, Query
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.views import cards, charts, responses
from movies.views.baskets import Basket
from movies.views.lists import current_share, page_number
from movies.views.viewers import as_rater, viewer_of
from recommender import Part
from recommender.learned import scoring

RAISING, LOWERING = 7, 4  # terms of each sign that a short sum names
TERMS_PER_PAGE = 100
MAX_DECIMALS = 8
PRIOR_NOTES = {
    scoring.WELL_LIKED: "by people here",
    scoring.PUBLIC_VOTES: "or its fame on Wikipedia, since it has no ratings here",
    scoring.TRENDING: "many people here have rated or watched it lately",
    scoring.LATEST_LIKES: "too few or too old to make a trend",
}


@dataclass(frozen=True)
class SumLine:
    value: float
    term: Term | None  # None stands for `count` terms together
    count: int = 1
    working: str = ""  # such as "0.412 x 1.250"

    @property
    def note(self) -> str:
        """The fact that links the two films, or what a prior stands for."""
        if self.term is None:
            return ""
        if self.term.link:
            return reasons.link_words(self.term.link)
        return PRIOR_NOTES.get(self.term.label, "")


@dataclass(frozen=True)
class Sum:
    total: float
    lines: list[tuple[SumLine, charts.Bar]]
    digits: int
    abridged: bool
    has_more: bool


@require_safe
def why(request: HttpRequest, movie_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    if rater := request.GET.get("rater"):
        if (rater_id := as_id(rater)) is None:
            raise Http404
        viewer = as_rater(request, rater_id)
    page = page_number(request.GET) if request.GET.get("page") else None
    taste, film = viewer.taste, viewer.snapshot.catalogue.film(movie_id)
    method = request.GET.get("method") or viewer.method
    is_centered = method == "centered"
    basket = Basket.read(request.GET, viewer.snapshot.catalogue)
    query = Query(
        1, method=method, filters=Filters(only=[movie_id]), current=current_share(request.GET)
    )
    if basket:
        entries = recommending.similar(basket.like, query, unlike=basket.unlike).entries
        score = sum_of(entries[0], page) if entries else None
    else:
        entry = recommending.explain(taste, movie_id, query)
        score = sum_of(entry, page, is_average=is_centered)
    predicted = stars = None
    if not viewer.likes_only:
        [predicted] = listings.predicted_stars(viewer.snapshot, taste, [movie_id], method)
    # `centered` ranks a member's films by their stars, so there one sum explains both.
    score_is_stars = is_centered and not basket
    if predicted is not None and not score_is_stars:
        prediction = recommending.predict(
            taste, [movie_id], method if is_centered else DEFAULT_METHOD
        )
        stars = sum_of(prediction.entries[0], page, is_average=is_centered)
    context = {
        "viewer": viewer,
        "card": cards.plain([film])[0],
        "method": method,
        "basket": basket,
        "score": score,
        "score_is_stars": score_is_stars,
        "stars": stars,
        "stars_first": "stars" in request.GET,
        "predicted": predicted,
        "page": page,
        "has_more": any(each and each.has_more for each in (score, stars)),
    }
    name = "_dialog" if responses.is_htmx(request) else "page"
    return render(request, f"explanations/{name}.html", context)


def sum_of(entry: Entry, page: int | None, *, is_average: bool = False) -> Sum | None:
    """Return the strongest terms each way, or one page of them all. The rest are lumped together.

    In a weighted average the weights are shown as shares that add up to 1. Its raw weights can be
    so small, and its factors so large, that their products could not be checked by eye.
    """
    if entry.pick is None:
        return None
    parts = entry.pick.parts
    raising = [part for part in parts if part.item is not None and part.value >= 0]
    lowering = [part for part in parts if part.item is not None and part.value < 0]
    if page:
        shown = (raising + lowering[::-1])[(page - 1) * TERMS_PER_PAGE : page * TERMS_PER_PAGE]
    else:
        shown = raising[:RAISING] + lowering[:LOWERING][::-1]
    listed = {part.item for part in shown}
    groups = [[part] for part in shown]
    groups += [[part for part in side if part.item not in listed] for side in (raising, lowering)]
    groups += [[part] for part in parts if part.item is None]
    weight_unit = sum(part.weight or 0 for part in parts) if is_average else 1
    lines = [_line(entry, group, weight_unit or 1) for group in groups if group]
    # A mean of four stars would dwarf the terms that move it, so it gets no bar.
    is_mean = [bool(line.term and not line.term.film and line.value > 1) for line in lines]
    bars = charts.bars(
        [0 if mean else line.value for line, mean in zip(lines, is_mean, strict=True)]
    )
    return Sum(
        total=entry.pick.score,
        lines=list(zip(lines, bars, strict=True)),
        digits=_decimals(max((abs(part.value) for part in shown), default=0)),
        abridged=any(line.term is None for line in lines),
        has_more=bool(page and len(raising) + len(lowering) > page * TERMS_PER_PAGE),
    )


def _line(entry: Entry, parts: Sequence[Part], weight_unit: float) -> SumLine:
    if len(parts) > 1:
        return SumLine(sum(part.value for part in parts), None, len(parts))
    [term] = entry.terms_of(parts)
    if term.weight is None or term.factor is None:
        return SumLine(term.value, term)
    figures = (term.weight / weight_unit, term.factor * weight_unit)
    working = " \N{MULTIPLICATION SIGN} ".join(f"{each:.{_decimals(each)}f}" for each in figures)
    return SumLine(term.value, term, working=working)


def _decimals(value: float) -> int:
    """Return how many decimals show three significant digits of a value, and at least three."""
    return min(MAX_DECIMALS, max(3, 2 - math.floor(math.log10(abs(value) or 1))))
