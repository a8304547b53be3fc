"""Asking Wikidata's query service, in standard SPARQL.

A query has 60 seconds. So each one starts from a list of values or a short span of dates, follows
no open-ended path, and joins its statements with UNION, which gives one row for each statement and
not one for each combination. A query that still times out is split.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from functools import partial
from typing import TypeVar

from django.conf import settings
from pydantic import BaseModel, Field, TypeAdapter

from movies.formats import wikidata as reading
from movies.formats.wikidata import Value, WikidataFilm, WikidataItem
from movies.services.base import web
from movies.services.updates.pacing import Heartbeat, PacedClient
from movies.text import printable

T = TypeVar("T")

ANSWER_SECONDS = 70  # a little over the service's own limit
MOST_VALUES = 1000  # in one query
# A query that runs out of time is answered with one of these, or its answer breaks off.
TIMED_OUT = (500, 504)
ENTITY = "http://www.wikidata.org/entity/"
PREFIXES = f"""\
PREFIX wd: <{ENTITY}>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX p: <http://www.wikidata.org/prop/>
PREFIX psv: <http://www.wikidata.org/prop/statement/value/>
PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX schema: <http://schema.org/>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
"""
ID_PROPERTIES = {"imdb": "P345", "tmdb": "P4947"}

# Each pattern gives the ?value, and perhaps a ?detail, of one kind of statement about an ?item.
ANY_ITEM = {
    "label": '?item rdfs:label ?value . FILTER(LANG(?value) IN ("en", "mul"))',
    "sitelinks": "?item wikibase:sitelinks ?value",
    "class": "?item wdt:P31 ?value",
}
LINKED_ITEM = ANY_ITEM | {"code": "?item wdt:P218 ?value"}
FILM = ANY_ITEM | {
    **{source: f"?item wdt:{number} ?value" for source, number in ID_PROPERTIES.items()},
    "title": "?item wdt:P1476 ?value",
    "director": "?item wdt:P57 ?value",
    "writer": "?item wdt:P58 ?value",
    "cast": "?item wdt:P161 ?value",
    "voice": "?item wdt:P725 ?value",
    "series": "?item wdt:P179 ?value",
    "genre": "?item wdt:P136 ?value",
    "language": "?item wdt:P364 ?value",
    "mpa": "?item wdt:P1657 ?value",
    "bbfc": "?item wdt:P2629 ?value",
    "trailer": "?item wdt:P1651 ?value",
    # `wdt:` gives the values that count, and only the full statements say how to read them.
    "released": "?item wdt:P577 ?value",
    "precision": "?item p:P577/psv:P577"
    " [ wikibase:timeValue ?value ; wikibase:timePrecision ?detail ]",
    "length": "?item wdt:P2047 ?value",
    "unit": "?item p:P2047/psv:P2047"
    " [ wikibase:quantityAmount ?value ; wikibase:quantityUnit ?detail ]",
    "article": "?value schema:about ?item ; schema:isPartOf <https://en.wikipedia.org/>",
}


class Binding(BaseModel):
    value: str = ""
    language: str = Field("", alias="xml:lang")

    @property
    def text(self) -> str:
        return self.value.removeprefix(ENTITY)


Row = dict[str, Binding]


class _Results(BaseModel):
    bindings: list[Row]


class _Answer(BaseModel):
    results: _Results


_ANSWER = TypeAdapter(_Answer)


@contextmanager
def connect(heartbeat: Heartbeat) -> Iterator["Wikidata"]:
    headers = {"Accept": "application/sparql-results+json"}
    with web.Client(settings.WIKIDATA_URL, headers=headers, seconds=ANSWER_SECONDS) as client:
        yield Wikidata(PacedClient("Wikidata", client, heartbeat))


class Wikidata:
    def __init__(self, client: PacedClient) -> None:
        self._client = client
        # For each kind of query, how many values the service has lately coped with.
        self._sizes: dict[str, int] = defaultdict(lambda: MOST_VALUES)

    def released_between(self, start: date, end: date, least_sitelinks: int) -> list[str]:
        """Return the films with a release from `start` until before `end`, the best known first."""
        days = [start + timedelta(days=number) for number in range((end - start).days)]
        rows = self._select("dates", partial(_dates_query, least_sitelinks), days)
        fame = {row["item"].text: float(row["sitelinks"].text) for row in rows}
        return sorted(filter(reading.is_item_id, fame), key=lambda item: (-fame[item], item))

    def with_ids(self, source: str, keys: Sequence[str]) -> dict[str, list[str]]:
        """Return the items that have each of these IMDb or TMDB ids."""
        items_of = defaultdict(list)
        for row in self._select("ids", partial(_ids_query, ID_PROPERTIES[source]), keys):
            items_of[row["key"].text].append(row["item"].text)
        return items_of

    def with_titles(self, titles: Sequence[str]) -> dict[str, dict[str, int]]:
        """Return the films that have each of these titles, with the year of their first release."""
        films_of: dict[str, dict[str, WikidataItem]] = defaultdict(
            lambda: defaultdict(WikidataItem)
        )
        for row in self._select("titles", _titles_query, titles):
            films_of[row["title"].value][row["item"].text]["released"].append(
                Value(row["date"].text)
            )
        return {
            title: {
                item: releases[0].earliest.year
                for item, film in films.items()
                if (releases := reading.release_dates(film))
            }
            for title, films in films_of.items()
        }

    def films(self, item_ids: Iterable[str]) -> dict[str, WikidataFilm]:
        """Return what is known of these films. An item that no longer exists is left out."""
        films = self.statements("films", FILM, item_ids)
        linked = (id for film in films.values() for id in film.linked(*reading.LINKS))
        others = self.statements("names", LINKED_ITEM, linked)
        return {id: reading.read_film(id, film, others) for id, film in films.items()}

    def statements(
        self, purpose: str, patterns: Mapping[str, str], item_ids: Iterable[str]
    ) -> dict[str, WikidataItem]:
        items: dict[str, WikidataItem] = defaultdict(WikidataItem)
        wanted = sorted(set(filter(reading.is_item_id, item_ids)))
        for row in self._select(purpose, partial(_statements_query, patterns), wanted):
            value = row["value"]
            detail = row["detail"].text if "detail" in row else value.language
            items[row["item"].text][row["kind"].text].append(Value(value.text, detail))
        return dict(items)

    def _select(
        self, purpose: str, write_query: Callable[[Sequence[T]], str], values: Sequence[T]
    ) -> Iterator[Row]:
        """Yield the rows for all values, asking about half as many whenever a query times out."""
        while values:
            size = self._sizes[purpose]
            part = values[:size]
            try:
                # As a POST, because a long list of values would not fit into an address.
                answer = self._client.request("POST", form={"query": PREFIXES + write_query(part)})
                rows = answer.read_as(_ANSWER).results.bindings
            except web.Failure as failure:
                if len(part) == 1 or not _has_timed_out(failure):
                    raise self._client.down(failure) from failure
                self._sizes[purpose] = len(part) // 2
                continue
            self._sizes[purpose] = min(size + size // 10 + 1, MOST_VALUES)
            values = values[size:]
            yield from rows


def _has_timed_out(failure: web.Failure) -> bool:
    if isinstance(failure, web.Refused):
        return failure.http_status in TIMED_OUT
    return isinstance(failure, web.Incomplete | web.Unreadable)


def _dates_query(least_sitelinks: int, days: Sequence[date]) -> str:
    return f"""
        SELECT DISTINCT ?item ?sitelinks WHERE {{
          VALUES ?class {{ {" ".join(_entities(reading.FILM_CLASSES))} }}
          ?item wdt:P31 ?class ; wdt:P577 ?date ; wikibase:sitelinks ?sitelinks .
          FILTER(?date >= "{days[0]}T00:00:00Z"^^xsd:dateTime
              && ?date < "{days[-1] + timedelta(days=1)}T00:00:00Z"^^xsd:dateTime)
          FILTER(?sitelinks >= {least_sitelinks})
        }}"""


def _ids_query(property_id: str, keys: Sequence[str]) -> str:
    return f"""
        SELECT ?key ?item WHERE {{
          VALUES ?key {{ {" ".join(map(_quoted, keys))} }}
          ?item wdt:{property_id} ?key .
        }}"""


def _titles_query(titles: Sequence[str]) -> str:
    labels = (f"{_quoted(title)}@{language}" for title in titles for language in ("en", "mul"))
    # The subquery makes the engine start from the titles, and not from every dated thing.
    return f"""
        SELECT DISTINCT ?title ?item ?date WHERE {{
          {{
            SELECT ?title ?item WHERE {{
              VALUES ?title {{ {" ".join(labels)} }}
              {{ ?item rdfs:label ?title }} UNION {{ ?item skos:altLabel ?title }}
            }}
          }}
          ?item wdt:P31 ?class ; wdt:P577 ?date .
          FILTER(?class IN ({", ".join(_entities(reading.FILM_CLASSES | reading.SHORT_CLASSES))}))
        }}"""


def _statements_query(patterns: Mapping[str, str], item_ids: Sequence[str]) -> str:
    branches = (f'{{ {pattern} . BIND("{kind}" AS ?kind) }}' for kind, pattern in patterns.items())
    return f"""
        SELECT ?item ?kind ?value ?detail WHERE {{
          VALUES ?item {{ {" ".join(_entities(item_ids))} }}
          {" UNION ".join(branches)}
        }}"""


def _entities(item_ids: Iterable[str]) -> list[str]:
    return [f"wd:{id}" for id in item_ids]


def _quoted(text: str) -> str:
    """Return text as a SPARQL string, which is escaped as in JSON.

    Some engines expand \\u before they parse, which could end the string, so backslashes and
    control characters become spaces.
    """
    return json.dumps(printable(text).replace("\\", " "), ensure_ascii=False)
