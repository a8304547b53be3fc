"""Similar to these: a basket of films, held in the address so that it can be shared."""

from dataclasses import dataclass, replace

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe

from movies.services.catalogue import films
from movies.services.catalogue.arrays import Catalogue
from movies.services.lists import recommending, starters
from movies.views import cards, catalogue
from movies.views.lists import ListRequest, values_of
from movies.views.viewers import viewer_of

IDEAS = 6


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
        params = others.copy()
        params.update(self.params)
        return params.urlencode(safe=",")

    def links(self, movie_id: int, others: QueryDict) -> dict[str, str]:
        """The query strings with this film liked, unliked and removed."""
        rest = self.without(movie_id)
        return {
            "like": replace(rest, like=[*rest.like, movie_id]).query_string(others),
            "unlike": replace(rest, unlike=[*rest.unlike, movie_id]).query_string(others),
            "remove": rest.query_string(others),
        }


@require_safe
def similar(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    asked = ListRequest(request.GET, viewer)
    basket = Basket.read(request.GET, viewer.snapshot.catalogue)
    others = asked.params_without("like", "unlike", "q", "page")

    def linked(found: list[cards.Card]) -> list[tuple[cards.Card, dict[str, str]]]:
        return [(card, basket.links(card.film.id, others)) for card in found]

    text, matches = catalogue.matches(request)
    context: dict[str, object] = {"q": text, "matches": linked(matches)}
    if request.headers.get("HX-Target") == "matches":
        return render(request, "baskets/_matches.html", context)
    listing = recommending.similar(
        basket.like, asked.query, unlike=basket.unlike, taste=viewer.taste
    )
    held = cards.plain(viewer.snapshot.catalogue.films([*basket.like, *basket.unlike]))
    why = basket.query_string(QueryDict(f"method={listing.method}"))
    context |= {
        "viewer": viewer,
        "list": asked,
        "basket": basket,
        "held": linked(held),
        "kept": [(name, value) for name, values in others.lists() for value in values],
        "share": request.build_absolute_uri(f"{request.path}?{basket.query_string(others)}"),
        "ideas": [] if basket else linked(cards.plain(starters.offer(viewer.taste, IDEAS))),
        "cards": cards.of_entries(viewer, listing.entries, why),
        "has_more": listing.has_more,
    }
    return render(request, "baskets/page.html", context)
