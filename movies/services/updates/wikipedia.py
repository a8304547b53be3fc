"""Asking English Wikipedia for the opening lines of articles."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import quote

from django.conf import settings
from pydantic import BaseModel, Field, TypeAdapter

from movies.formats.facts import MAX_LENGTHS, Facts
from movies.services.base import web
from movies.services.updates.pacing import Heartbeat, PacedClient

ARTICLES_A_CALL = 20  # the most that it allows
# A plot is whole paragraphs until it has the first length, and is cut at a sentence at the second.
ENOUGH_CHARACTERS, MOST_CHARACTERS = 300, 1200
ARTICLE_ADDRESS = "https://en.wikipedia.org/wiki/"
QUERY: dict[str, str | int] = {
    "action": "query",
    "prop": "extracts",
    "exintro": 1,
    "explaintext": 1,
    "exlimit": ARTICLES_A_CALL,
    "redirects": 1,
    "format": "json",
    "formatversion": 2,
}


class _Page(BaseModel):
    title: str = ""
    extract: str | None = None


class _Renaming(BaseModel):
    old: str = Field(alias="from")
    to: str
    tofragment: str = ""


class _Query(BaseModel):
    pages: list[_Page] = []
    normalized: list[_Renaming] = []
    redirects: list[_Renaming] = []


class _Answer(BaseModel):
    query: _Query
    continuation: dict[str, str | int] = Field({}, alias="continue")


_ANSWER = TypeAdapter(_Answer)


@contextmanager
def connect(heartbeat: Heartbeat) -> Iterator["Wikipedia"]:
    with web.Client(settings.WIKIPEDIA_URL) as client:
        yield Wikipedia(PacedClient("Wikipedia", client, heartbeat))


class Wikipedia:
    def __init__(self, client: PacedClient) -> None:
        self._client = client

    def plots(self, articles: Sequence[str]) -> dict[str, Facts]:
        """Return the plot of each of up to 20 articles that has one, with its page's address."""
        extracts: dict[str, str] = {}
        present_title = {article: article for article in articles}
        for query in self._query(articles):
            extracts |= {page.title: page.extract for page in query.pages if page.extract}
            for renaming in (*query.normalized, *query.redirects):
                # A redirect to a section leads to an article that opens with another subject.
                new = "" if renaming.tofragment else renaming.to
                present_title |= {
                    article: new for article, old in present_title.items() if old == renaming.old
                }
        plots = {}
        for article, title in present_title.items():
            address = ARTICLE_ADDRESS + quote(title.replace(" ", "_"), safe="/:(),!")
            plot = _opening(extracts.get(title, ""))
            if plot and len(address) <= MAX_LENGTHS["plot_url"]:
                plots[article] = Facts(plot=plot, plot_url=address)
        return plots

    def _query(self, articles: Sequence[str]) -> Iterator[_Query]:
        """Yield the parts of the answer. Each holds at least one article's opening."""
        params = {**QUERY, "titles": "|".join(articles)}
        for _ in articles:
            try:
                answer = self._client.request("GET", params=params).read_as(_ANSWER)
            except web.Failure as failure:
                raise self._client.down(failure) from failure
            yield answer.query
            if not answer.continuation:
                return
            params |= answer.continuation


def _opening(extract: str) -> str:
    text = ""
    for paragraph in extract.splitlines():
        if len(text) < ENOUGH_CHARACTERS:
            text = f"{text} {paragraph}".strip()
    if len(text) <= MOST_CHARACTERS:
        return text
    sentences, stop, _ = text[:MOST_CHARACTERS].rpartition(". ")
    return f"{sentences}." if stop else f"{text[:MOST_CHARACTERS]}…"
