"""A member's API keys."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from movies.errors import InvalidInput
from movies.services.accounts import keys, permissions
from movies.views import links, sent_forms
from movies.views.responses import form_page
from movies.views.viewers import user_of


@never_cache
@login_required
@form_page
def index(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    name, new_key, problem = request.POST.get("name", ""), "", ""
    if request.method == "POST":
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
        "api": links.to_pass_on(request, "/api/v1/"),
    }
    if new_key:
        return sent_forms.show_result(request, "accounts/keys.html", context)
    return render(request, "accounts/keys.html", context, status=400 if problem else 200)


@login_required
@require_POST
def revoke(request: HttpRequest, key_id: int) -> HttpResponse:
    keys.revoke(user_of(request), key_id)
    messages.success(request, "The key is revoked.")
    return redirect("keys")
