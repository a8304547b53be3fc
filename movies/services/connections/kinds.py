"""The services that can be connected."""

from dataclasses import dataclass

from django.utils.module_loading import import_string

from movies.models import Link, Server
from movies.services.connections import tokens
from movies.services.connections.interface import MediaServer, Service

# Someone is waiting for these calls, so they give up sooner than those of a sync.
WAITING_SECONDS = 5
SYNC_SECONDS = 30
LETTERBOXD = "letterboxd"
_PACKAGE = "movies.services.connections"


@dataclass(frozen=True)
class ServiceKind:
    """Its code is named rather than imported, so that only the services in use are loaded."""

    label: str
    service: str  # the class that speaks to it
    sync: str  # a function of a `Server` and of a callback that takes the share that is done
    takes_requests: bool = False
    least_minutes: int = 0  # between two syncs that nobody asked for
    # The rest is for media servers.
    play_path: str = ""
    where_to_enter_code: str = ""
    can_log_in: bool = False


KINDS = {
    "jellyfin": ServiceKind(
        "Jellyfin",
        f"{_PACKAGE}.jellyfin.Jellyfin",
        f"{_PACKAGE}.media_sync.sync",
        play_path="/web/#/details?id={key}&serverId={server}",
        where_to_enter_code="In Jellyfin, open your profile, choose Quick Connect and enter this.",
        can_log_in=True,
    ),
    "plex": ServiceKind(
        "Plex",
        f"{_PACKAGE}.plex.Plex",
        f"{_PACKAGE}.media_sync.sync",
        play_path="/web/index.html#!/server/{server}/details?key=%2Flibrary%2Fmetadata%2F{key}",
        where_to_enter_code="Open https://plex.tv/link while logged in to Plex, and enter this.",
    ),
    "seerr": ServiceKind(
        "Seerr", f"{_PACKAGE}.seerr.Seerr", f"{_PACKAGE}.requesting.sync", takes_requests=True
    ),
    "radarr": ServiceKind(
        "Radarr", f"{_PACKAGE}.radarr.Radarr", f"{_PACKAGE}.requesting.sync", takes_requests=True
    ),
    LETTERBOXD: ServiceKind(
        "Letterboxd",
        f"{_PACKAGE}.letterboxd.Letterboxd",
        f"{_PACKAGE}.diaries.sync",
        least_minutes=60,
    ),
}
MEDIA_SERVERS = [name for name, kind in KINDS.items() if kind.play_path]
REQUEST_SERVICES = [name for name, kind in KINDS.items() if kind.takes_requests]


def open_service(server: Server, token: str = "", seconds: float = WAITING_SECONDS) -> Service:
    """Return a connection to a server, for a `with` block."""
    return import_string(KINDS[server.kind].service)(server.url, token, seconds)


def open_media_server(
    server: Server, token: str = "", seconds: float = WAITING_SECONDS
) -> MediaServer:
    service = open_service(server, token, seconds)
    assert isinstance(service, MediaServer)
    return service


def open_link(link: Link, seconds: float) -> MediaServer:
    """Return a connection to a media server, as the linked account."""
    return open_media_server(link.server, tokens.unseal(link.sealed_token), seconds)
