"""Stand-ins for Wikidata's query service, on a real SPARQL engine, and for Wikipedia's API."""

import json
import re
import threading
from itertools import count
from urllib.parse import parse_qsl, quote

from pyoxigraph import QueryResultsFormat, RdfFormat, Store

PREFIXES = """
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> .
@prefix psv: <http://www.wikidata.org/prop/statement/value/> .
@prefix wikibase: <http://wikiba.se/ontology#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix schema: <http://schema.org/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
FILM, MINUTE, SECOND, HOUR = "Q11424", "Q7727", "Q11574", "Q25235"
UNKNOWN_VALUE = "<http://www.wikidata.org/.well-known/genid/0a1b>"


def text(value, language=""):
    return json.dumps(value) + (f"@{language}" if language else "")


class Wikimedia:
    """Both services on one local server.

    `trouble` may be set to a function of the request and its query, which answers in Wikidata's
    place and returns True, or leaves the answer to the engine.
    """

    def __init__(self, server):
        self.server, self.store, self.articles, self.redirects = server, Store(), {}, {}
        self.queries, self.titles_asked, self.trouble = [], [], None
        self.extracts_an_answer, self.overlapped = 20, False
        self._numbers, self._one_query = count(900_000_001), threading.Lock()
        server.answers |= {"/sparql": self._sparql, "/w/api.php": self._extracts}
        self.addresses = {
            "WIKIDATA_URL": f"{server.url}/sparql",
            "WIKIPEDIA_URL": f"{server.url}/w/api.php",
            "GROUPLENS_URL": server.url,
        }

    def state(self, turtle):
        self.store.load(PREFIXES + turtle, RdfFormat.TURTLE)

    def item(self, label, sitelinks=5, *, id=None, label_in="en", **properties):
        """Add an item and return its id. A value is an item's id or Turtle, or a list of those."""
        id = id or f"Q{next(self._numbers)}"
        triples = [f"wd:{id} wikibase:sitelinks {sitelinks} ."]
        if label:
            triples.append(f"wd:{id} rdfs:label {text(label, label_in)}, {text('x', 'xx')} .")
        for name, values in properties.items():
            for value in values if isinstance(values, list) else [values]:
                triples.append(f"wd:{id} wdt:{name} {re.sub(r'^Q', 'wd:Q', value)} .")
        self.state("\n".join(triples))
        return id

    def film(self, title, released, sitelinks=10, *, imdb=None, length=(), plot=None, **more):
        """Add a film. `released` holds one or more dates, as in "2024 2024-03 2024-03-01"."""
        ids = {"P345": text(imdb)} if imdb else {}
        id = self.item(title, sitelinks, **{"P31": FILM, **ids, **more})
        for day in released.split():
            value = f'"{(day + "-01-01")[:10]}T00:00:00Z"^^xsd:dateTime'
            details = f"wikibase:timeValue {value} ; wikibase:timePrecision {9 + day.count('-')}"
            self.state(f"wd:{id} wdt:P577 {value} ; p:P577 [ psv:P577 [ {details} ] ] .")
        for amount, unit in length:
            value = f'"+{amount}"^^xsd:decimal'
            details = f"wikibase:quantityAmount {value} ; wikibase:quantityUnit wd:{unit}"
            self.state(f"wd:{id} wdt:P2047 {value} ; p:P2047 [ psv:P2047 [ {details} ] ] .")
        if plot is not None:
            self.article(id, f"{title} (film)", plot)
        return id

    def article(self, id, title, opening):
        self.articles[title] = opening
        for site in ("https://en.wikipedia.org/", "https://de.wikipedia.org/"):
            address = f"{site}wiki/{quote(title.replace(' ', '_'), safe='()')}"
            self.state(f"<{address}> schema:about wd:{id} ; schema:isPartOf <{site}> .")

    def _sparql(self, request):
        query = dict(parse_qsl(request.body.decode()))["query"]
        self.queries.append(query)
        if "DoubleFeature" not in request.headers["User-Agent"]:
            request.reply(b"Please set a user-agent.", 403)
        elif not (self.trouble and self.trouble(request, query)):
            self.overlapped |= self._one_query.locked()
            with self._one_query:
                answer = self.answer(query)
            request.reply(answer)

    def answer(self, query):
        return self.store.query(query).serialize(format=QueryResultsFormat.JSON)

    def _extracts(self, request):
        titles = request.query["titles"].split("|")
        self.titles_asked.append(titles)
        redirects = [
            {"from": old, **self.redirects[old]} for old in titles if old in self.redirects
        ]
        start = int(request.query.get("excontinue", 0))
        end = start + self.extracts_an_answer
        pages = []
        for number, old in enumerate(titles):
            title = self.redirects.get(old, {"to": old})["to"]
            if title not in self.articles:
                pages.append({"ns": 0, "title": title, "missing": True})
                continue
            extract = {"extract": self.articles[title]} if start <= number < end else {}
            pages.append({"pageid": number + 1, "ns": 0, "title": title, **extract})
        more = {"continue": {"excontinue": end, "continue": "||"}}
        answer = more if end < len(titles) else {"batchcomplete": True}
        answer["query"] = {"pages": pages, **({"redirects": redirects} if redirects else {})}
        request.reply(json.dumps(answer).encode())
