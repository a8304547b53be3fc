"""A person's page, and the names that the filter form offers."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from movies.services.catalogue import people
from movies.services.lists import by_people
from movies.views import cards
from movies.views.lists import ListRequest
from movies.views.viewers import viewer_of

NAMES_OFFERED = 8


@require_safe
def person(request: HttpRequest, person_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    list_request, role = ListRequest(request.GET, viewer), request.GET.get("role", "")
    filmography = by_people.filmography(viewer.taste, person_id, list_request.query, role)
    listing = filmography.listing
    jobs = {each: people.JOBS[each] for each in filmography.films_by_role}
    context = {
        "viewer": viewer,
        "list": list_request,
        "person": filmography.person,
        "jobs": [(jobs[each], count) for each, count in filmography.films_by_role.items()],
        "role": role,
        "roles": {"": "Any role", **jobs} if len(jobs) > 1 else {},
        "is_personal": listing.basis == "personal",
        "cards": cards.of_entries(viewer, listing.entries, listing.method, reasons=True),
        "count": filmography.count,
        "has_more": listing.has_more,
    }
    return render(request, "people/person.html", context)


@require_safe
def names(request: HttpRequest) -> HttpResponse:
    """Answer with the options for what has been typed into the form's person field."""
    offered = people.find(request.GET.get("person", ""), NAMES_OFFERED)
    return render(request, "people/_options.html", {"people": offered})
