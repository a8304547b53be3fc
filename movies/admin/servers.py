"""The page on which staff add servers, and see how each is doing.

It is not a stock change form, which would hold the database's lock while a server is asked.
"""

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from movies.admin.base import SinglePageAdmin, render_page
from movies.errors import InvalidInput, UserError
from movies.models import Server
from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.base.inputs import as_id
from movies.services.connections import servers, syncing
from movies.services.connections.kinds import KINDS
from movies.views.viewers import member


class Panel:
    """What the page shows of one server."""

    def __init__(self, server: Server) -> None:
        self.server, self.kind = server, KINDS[server.kind]
        self.films = servers.film_count(server)
        self.is_syncing = syncing.is_under_way(server)
        self.links = server.links.select_related("rater__user")
        self.requesters = set(server.requesters.values_list("user", flat=True))
        self.options = [
            (name, name.replace("_", " ").capitalize(), labels.items(), server.options[name])
            for name, labels in server.choices.items()
        ]


@admin.register(Server)
class ServersPage(SinglePageAdmin):
    def get_urls(self) -> list[URLPattern]:
        page = self.admin_site.admin_view(self.changelist_view)
        return [*super().get_urls(), path("add/", page, name="movies_server_add")]

    def changelist_view(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        permissions.require(request.user, Action.MANAGE_SERVERS)
        status, url = 200, request.POST.get("url", "")
        if request.method == "POST":
            try:
                messages.success(request, _act(request))
                return self.back_to_page()
            except UserError as error:
                messages.error(request, str(error))
                status = error.status
        context = {
            "title": "Servers",
            "kinds": KINDS,
            "panels": [Panel(each) for each in Server.objects.all()],
            "members": User.objects.filter(is_active=True).order_by("username"),
            "typed_kind": request.POST.get("kind"),
            # An address that was refused for the token in it is not shown again.
            "typed_url": "" if "server" in request.POST or {"?", "@"} & set(url) else url,
        }
        return render_page(request, "admin/servers.html", context, status=status)


def _act(request: HttpRequest) -> str:
    """Do what the posted form asks, and return what to say of it."""
    form = request.POST
    if form.get("action") == "add":
        kind, url, token = (form.get(name, "") for name in ("kind", "url", "token"))
        server = servers.add(kind, url, token, member(request))
        return servers.greeting(server)
    server = servers.get(as_id(form.get("server", "")) or 0)
    match form.get("action"):
        case "save":
            change = servers.ServerSettings(
                name=form.get("name", ""),
                url=form.get("url", ""),
                browser_url=form.get("browser_url"),
                allows_log_in="allows_log_in" in form,
                token=form.get("token", ""),
                everyone_may_request="everyone_may_request" in form,
                requesters=form.getlist("requesters"),
                options={name: form.get(name, "") for name in server.choices if name in form},
            )
            if servers.is_move(server, change.url):
                permissions.require(request.user, Action.MOVE_SERVERS)
            servers.change(server, change)
            return f"{server} is saved."
        case "sync":
            syncing.request(server)
            return f"A sync of {server} is queued."
        case "remove":
            servers.remove(server)
            return f"{server} is removed. Its films stay, and members keep what it brought them."
    raise InvalidInput("The action must be add, save, sync or remove.")
