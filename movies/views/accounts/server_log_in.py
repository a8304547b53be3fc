"""Logging in with an account on the household's Jellyfin."""

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from movies.services.accounts import attempts, server_log_in
from movies.views import connections
from movies.views.accounts.entry import next_page
from movies.views.responses import form_page


@require_POST
def start(request: HttpRequest, server_id: int) -> HttpResponse:
    connections.remember_code(request, server_log_in.start(server_id, attempts.address_of(request)))
    return redirect(reverse("login_code", query={"next": next_page(request)}))


@form_page
def code(request: HttpRequest) -> HttpResponse:
    def finish(ticket: str) -> str:
        if user := server_log_in.finish(ticket):
            login(request, user)
        return next_page(request) if user else ""

    if request.user.is_authenticated:
        return connections.go_to(request, next_page(request))
    return connections.code_page(request, finish, reverse("login"))
