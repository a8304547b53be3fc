"""Letterboxd's public diary feeds. Each holds only a member's latest entries."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from movies.formats.entries import HistoryEntry, clean_title, read_moment
from movies.formats.values import parse_number, parse_whole, parse_year
from movies.services.base import web
from movies.services.connections import descriptions
from movies.services.connections.interface import Identity, Service

MAX_FEED_BYTES = 4 * 2**20
MAX_ITEMS = 500


class Letterboxd(Service):
    def credentials(self) -> dict[str, str]:
        return {}

    def identify(self) -> Identity:
        """Ask nothing, since it has only its members' feeds to answer with."""
        return Identity("", "", "")

    def diary(self, name: str) -> list[HistoryEntry]:
        """Return the viewings and ratings of films in a member's feed."""
        answer = self.http.request("GET", f"/{name}/rss/", allow=[404], max_bytes=MAX_FEED_BYTES)
        if answer.status == 404:
            raise web.Failure(f"Letterboxd has no public diary under the name {name}.")
        try:
            channel = ElementTree.fromstring(answer.content).find("channel")
        except (ParseError, DefusedXmlException):
            channel = None
        if channel is None:
            raise web.Unreadable(f"{answer.address} did not answer with a feed.")
        return [entry for item in channel.findall("item")[:MAX_ITEMS] for entry in _entries(item)]


def _entries(item: Element) -> Iterator[HistoryEntry]:
    def text(name: str) -> str:
        return clean_title(item.findtext(f"{{*}}{name}") or "")

    if not text("filmTitle") or text("tvId"):  # a list, or television
        return
    tmdb_id = parse_whole(text("movieId"))
    watched = HistoryEntry(
        "watched",
        "Letterboxd diary",
        text("filmTitle"),
        parse_year(text("filmYear")),
        ids={"tmdb": str(tmdb_id)} if tmdb_id else {},
        at=read_moment(text("watchedDate"))[0],
    )
    yield watched
    if half_stars := descriptions.half_stars(2 * (parse_number(text("memberRating")) or 0)):
        yield replace(watched, kind="rating", stars=half_stars / 2)
