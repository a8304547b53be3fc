"""Filling a collection from a file or from pasted titles."""

from dataclasses import asdict

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from movies.errors import InvalidInput
from movies.formats.archive import check_size
from movies.models import Collection
from movies.services.catalogue import snapshots
from movies.services.sharing import collections, film_files
from movies.text import counted
from movies.views.collections import editable

UNMATCHED_SHOWN = 200
# The last report is kept in the session, so that it has an address that Back can return to.
_REPORT = "collection_report"


@never_cache
@login_required
def upload(request: HttpRequest, collection_id: int) -> HttpResponse:
    """Add the posted films, or show which rows of the last upload were left out."""
    collection = editable(request, collection_id)
    if request.method == "POST":
        return _add(request, collection)
    report = request.session.get(_REPORT)
    if not report or report["collection"] != collection.pk:
        return redirect("collection", collection.pk)
    catalogue = snapshots.current().catalogue
    rows = [
        (row, catalogue.films([id for id in row["candidates"] if id in catalogue]))
        for row in report["rows"]
    ]
    held = set(collections.film_ids(collection))
    context = {**report, "collection": collection, "rows": rows, "held": held}
    return render(request, "collections/report.html", context)


def _add(request: HttpRequest, collection: Collection) -> HttpResponse:
    file, pasted = request.FILES.get("file"), request.POST.get("titles", "").strip()
    if bool(file) == bool(pasted):
        raise InvalidInput("Either choose a file of titles or ids, or paste some.")
    check_size(file.size or 0 if file else 0)
    named = (
        film_files.read(file.read(), file.name or "") if file else film_files.read(pasted.encode())
    )
    replacing = "replace" in request.POST
    if replacing and not named.movie_ids:
        raise InvalidInput("None of those films was found, so the collection is as it was.")
    (collections.replace_films if replacing else collections.add_films)(collection, named.movie_ids)
    count = len(named.movie_ids)
    if not named.unmatched:
        request.session.pop(_REPORT, None)
        messages.success(request, f"Found {counted(count, 'film')}.")
        return redirect("collection", collection.pk)
    request.session[_REPORT] = {
        "collection": collection.pk,
        "count": count,
        "missed": len(named.unmatched),
        "rows": [asdict(row) for row in named.unmatched[:UNMATCHED_SHOWN]],
    }
    return redirect("collection_upload", collection.pk)
