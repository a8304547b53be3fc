"""A member's API keys."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from movies.errors import InvalidInput
from movies.services.accounts import keys, permissions


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def index(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert isinstance(user, User)
    name, new_key, problem = request.POST.get("name", ""), "", ""
    if request.method == "POST":
        # No redirect follows: carrying the key to another request would mean storing it.
        try:
            new_key = keys.create(user, name, request.POST.get("scope", keys.Scope.MEMBER))
        except InvalidInput as error:
            problem = str(error)
    context = {
        "keys": user.api_keys.all(),
        "scopes": permissions.key_scopes(user),
        "new_key": new_key,
        "problem": problem,
        "name": name if problem else "",
        "api": request.build_absolute_uri("/api/v1/"),
    }
    return render(request, "api/keys.html", context, status=400 if problem else 200)


@login_required
@require_POST
def revoke(request: HttpRequest, key_id: int) -> HttpResponse:
    assert isinstance(request.user, User)
    keys.revoke(request.user, key_id)
    messages.success(request, "The key is revoked.")
    return redirect("keys")


urlpatterns = [
    path("keys/", index, name="keys"),
    path("keys/<int:key_id>/revoke/", revoke, name="key_revoke"),
]
