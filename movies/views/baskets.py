"""Similar to these: a basket of films, held in the address so that it can be shared."""

from dataclasses import dataclass, replace

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe

from movies.services.catalogue import films
from movies.services.catalogue.arrays import Catalogue
from movies.services.lists import recommending, starters
from movies.views import cards, links
from movies.views.films import type_ahead
from movies.views.lists import ListRequest, values_of
from movies.views.viewers import viewer_of

IDEAS = 6  # films that an empty basket offers to start from


@dataclass(frozen=True)
class Basket:
    like: list[int]
    unlike: list[int]

    @classmethod
    def read(cls, params: QueryDict, known: Catalogue) -> "Basket":
        like, unlike = values_of(params, "like"), values_of(params, "unlike")
        recommending.check_basket(len(like), len(unlike))
        return cls(films.resolve(like, known), films.resolve(unlike, known))

    def __bool__(self) -> bool:
        return bool(self.like or self.unlike)

    @property
    def params(self) -> dict[str, str]:
        sides = {"like": self.like, "unlike": self.unlike}
        return {side: ",".join(map(str, ids)) for side, ids in sides.items() if ids}

    def without(self, movie_id: int) -> "Basket":
        return Basket(*([id for id in ids if id != movie_id] for ids in (self.like, self.unlike)))

    def query_string(self, others: QueryDict) -> str:
        params = QueryDict(mutable=True)
        params.update(self.params)
        for name, values in others.lists():
            params.setlist(name, params.getlist(name) + values)
        return params.urlencode(safe=",")

    def links(self, movie_id: int, others: QueryDict) -> dict[str, str]:
        """Return the query strings with this film liked, unliked and removed."""
        rest = self.without(movie_id)
        return {
            "like": replace(rest, like=[*rest.like, movie_id]).query_string(others),
            "unlike": replace(rest, unlike=[*rest.unlike, movie_id]).query_string(others),
            "remove": rest.query_string(others),
        }


@require_safe
def similar(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    list_request = ListRequest(request.GET, viewer)
    basket = Basket.read(request.GET, viewer.snapshot.catalogue)
    other_params = list_request.params_without("like", "unlike", "q", "page")

    def with_links(some_cards: list[cards.Card]) -> list[tuple[cards.Card, dict[str, str]]]:
        return [(card, basket.links(card.film.id, other_params)) for card in some_cards]

    text, matches = type_ahead(request)
    context: dict[str, object] = {"q": text, "matches": with_links(matches)}
    if request.headers.get("HX-Target") == "matches":
        return render(request, "baskets/_matches.html", context)
    listing = recommending.similar(
        basket.like, list_request.query, unlike=basket.unlike, taste=viewer.taste
    )
    in_basket = viewer.snapshot.catalogue.films([*basket.like, *basket.unlike])
    # Whoever opens the address may have chosen another method, so it names this one.
    shared_params = other_params.copy()
    shared_params["method"] = listing.method
    context |= {
        "viewer": viewer,
        "list": list_request,
        "basket": basket,
        "held": with_links(cards.plain(in_basket)),
        "other_params": other_params.lists(),
        "share": links.to_pass_on(request, f"{request.path}?{basket.query_string(shared_params)}"),
        "address_lacks_method": not request.GET.get("method"),
        "ideas": [] if basket else with_links(cards.plain(starters.offer(viewer.taste, IDEAS))),
        "cards": cards.of_entries(
            viewer, listing.entries, listing.method, reasons=True, basket=basket.params
        ),
        "has_more": listing.has_more,
    }
    return render(request, "baskets/page.html", context)
