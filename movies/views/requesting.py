"""The Request button of a film that the member does not own."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from movies.services.connections import requesting
from movies.views import cards, responses
from movies.views.responses import form_page
from movies.views.viewers import member, viewer_of


@form_page
@login_required
def film_request(request: HttpRequest, movie_id: int) -> HttpResponse:
    """Request a film. The page's script then asks here until the service has taken it."""
    viewer = viewer_of(request)
    [card] = cards.plain([viewer.snapshot.catalogue.film(movie_id)])
    if request.method == "POST":
        made = requesting.make(member(request), movie_id)
        if not responses.is_htmx(request):
            messages.success(request, f"{card.film}: {made.get_state_display()}.")
    if not responses.is_htmx(request):
        page = responses.came_from(request)
        return redirect(f"{page}#film-{movie_id}" if page else card.url)
    action = cards.request_actions(viewer, [movie_id]).get(movie_id)
    context = {"card": card, "action": action, "follows": True}
    return render(request, action.template, context) if action else HttpResponse()
