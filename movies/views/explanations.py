"""The arithmetic behind a score, as a chart and rows that add up to it."""

import math
from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from movies.services.base.inputs import as_id
from movies.services.lists import recommending
from movies.services.lists.listings import Entry, Term
from movies.services.lists.queries import Filters, Query
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.views import cards, charts, responses
from movies.views.baskets import Basket
from movies.views.for_you import as_rater
from movies.views.lists import page_number
from movies.views.viewers import viewer_of

RAISING, LOWERING = 7, 4
TERMS_PER_PAGE = 100


@dataclass(frozen=True)
class Line:
    value: float
    term: Term | None  # None stands for `count` terms together
    count: int = 1


@dataclass(frozen=True)
class Sum:
    total: float
    lines: list[tuple[Line, charts.Bar]]
    digits: int
    abridged: bool
    has_more: bool


def sum_of(entry: Entry, page: int | None) -> Sum | None:
    """The strongest terms each way, or one page of them all. The rest are lumped together."""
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
    lines = [
        Line(
            sum(part.value for part in group),
            entry.terms_of(group)[0] if len(group) == 1 else None,
            len(group),
        )
        for group in groups
        if group
    ]
    largest = max((abs(part.value) for part in shown), default=0) or 1
    # A mean of four stars would dwarf the terms that move it, so it gets no bar.
    drawn = [not (line.term and not line.term.film and line.value > 1) for line in lines]
    bars = charts.bars([line.value * has_bar for line, has_bar in zip(lines, drawn, strict=True)])
    return Sum(
        total=entry.pick.score,
        lines=list(zip(lines, bars, strict=True)),
        digits=min(5, max(3, 2 - math.floor(math.log10(largest)))),
        abridged=any(line.term is None for line in lines),
        has_more=bool(page and len(raising) + len(lowering) > page * TERMS_PER_PAGE),
    )


@require_safe
def why(request: HttpRequest, movie_id: int) -> HttpResponse:
    viewer, page = viewer_of(request), page_number(request.GET) if request.GET.get("page") else None
    if rater := request.GET.get("rater"):
        if (rater_id := as_id(rater)) is None:
            raise Http404
        viewer = as_rater(request, rater_id)
    film = viewer.snapshot.catalogue.film(movie_id)
    method = request.GET.get("method") or viewer.method
    score = stars = predicted = None
    if basket := Basket.read(request.GET, viewer.snapshot.catalogue):
        query = Query(1, method=method, filters=Filters(only=[movie_id]))
        for entry in recommending.similar(basket.like, query, unlike=basket.unlike).entries:
            score = sum_of(entry, page)
    else:
        entry = recommending.explain(viewer.taste, movie_id, method)
        score, predicted = sum_of(entry, page), entry.stars
        # `centered` ranks by its stars, so it has only the one sum.
        if entry.stars is not None and method == DEFAULT_METHOD and not viewer.likes_only:
            stars = sum_of(recommending.predict(viewer.taste, [movie_id]).entries[0], page)
    context = {
        "viewer": viewer,
        "card": cards.plain([film])[0],
        "method": method,
        "basket": basket,
        "score": score,
        "stars": stars,
        "predicted": predicted,
        "page": page,
        "has_more": any(each and each.has_more for each in (score, stars)),
    }
    template = (
        "explanations/_dialog.html" if responses.is_htmx(request) else "explanations/page.html"
    )
    return render(request, template, context)
