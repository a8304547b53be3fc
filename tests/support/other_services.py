"""Stand-ins for Radarr and Seerr, written from their API files, and for Letterboxd's feeds."""

from xml.sax.saxutils import escape

import orjson

from tests.support.media_servers import Refusal, StandIn, one


class RequestService(StandIn):
    """`films` are those that TMDB knows, and `progress` says how far each request has got."""

    API_KEY = "fedcba9876543210fedcba9876543210"

    def __init__(self, http):
        super().__init__(http)
        self.progress = {}  # by TMDB id: "requested", "arrived" or "declined"
        self.taken = []  # the body of each request for a film, repeats included
        self.after_taking = lambda request: None

    def check_key(self, request):
        if request.headers.get("X-Api-Key") != self.API_KEY:
            raise Refusal(self.NO_KEY)

    def known(self, tmdb_id):
        return one(film for film in self.films if film.tmdb == str(tmdb_id))

    def take(self, request, id_field):
        self.check_key(request)
        self.taken.append(body := orjson.loads(request.body))
        self.progress[self.known(body[id_field]).tmdb] = "requested"
        self.after_taking(request)
        return body


class Radarr(RequestService):
    kind, NO_KEY = "radarr", 401
    ROUTES = (
        ("GET /api/v3/(system/status|qualityprofile|rootfolder)", "setting"),
        ("GET /api/v3/movie/lookup/(imdb|tmdb)", "look_up"),
        ("GET /api/v3/movie", "movies"),
        ("POST /api/v3/movie", "add_movie"),
    )

    def setting(self, request, name):
        self.check_key(request)
        return {
            "system/status": {"appName": "Radarr", "version": "5.28.0"},
            "qualityprofile": [{"id": 1, "name": "Any"}, {"id": 4, "name": "HD-1080p"}],
            "rootfolder": [{"id": 1, "path": "/films", "accessible": True}],
        }[name]

    def resource(self, film):
        return {
            "title": film.title,
            "year": film.year,
            "imdbId": film.imdb,
            "tmdbId": int(film.tmdb),
        }

    def look_up(self, request, source):
        self.check_key(request)
        wanted = request.query[f"{source}Id"]
        return self.resource(one(film for film in self.films if getattr(film, source) == wanted))

    def movies(self, request):
        self.check_key(request)
        return [
            self.resource(self.known(id))
            | {"hasFile": progress == "arrived", "monitored": progress != "declined"}
            for id, progress in self.progress.items()
            if id == request.query.get("tmdbId", id)
        ]

    def add_movie(self, request):
        return self.take(request, "tmdbId") | {"id": next(self.numbers)}


class Seerr(RequestService):
    kind, NO_KEY = "seerr", 403
    ROUTES = (
        ("GET /api/v1/status", "status"),
        ("GET /api/v1/auth/me", "me"),
        ("GET /api/v1/search", "search"),
        (r"GET /api/v1/movie/(\d+)", "movie"),
        ("POST /api/v1/request", "add_request"),
    )

    def send(self, request, answer):
        status = 201 if request.command == "POST" else 200
        request.reply(orjson.dumps(answer), status, {"Content-Type": "application/json"})

    def status(self, request):
        return {"version": "3.0.0"}

    def me(self, request):
        self.check_key(request)
        made = "2026-01-01T00:00:00.000Z"
        return {"id": 1, "email": "admin@example.org", "createdAt": made, "updatedAt": made}

    def search(self, request):
        self.check_key(request)
        results = [
            {"id": int(film.tmdb), "mediaType": "movie", "title": film.title}
            for film in self.films
            if request.query["query"] == f"imdb:{film.imdb}"
        ]
        return {"page": 1, "totalPages": 1, "totalResults": len(results), "results": results}

    def movie(self, request, tmdb_id):
        self.check_key(request)
        film = self.known(tmdb_id)
        details = {"id": int(tmdb_id), "title": film.title, "imdbId": film.imdb}
        if progress := self.progress.get(tmdb_id):
            media, own = {"requested": (3, 2), "arrived": (5, 2), "declined": (1, 3)}[progress]
            details["mediaInfo"] = {"status": media, "requests": [{"id": 1, "status": own}]}
        return details

    def add_request(self, request):
        self.take(request, "mediaId")
        return {"id": next(self.numbers), "status": 2}


def feed(*items):
    """Return a Letterboxd feed. Each item maps its elements' names to their text."""
    elements = (
        "".join(f"<{name}>{escape(str(text))}</{name}>" for name, text in item.items())
        for item in items
    )
    return (
        '<?xml version="1.0" encoding="utf-8"?><rss version="2.0"'
        ' xmlns:letterboxd="https://letterboxd.com" xmlns:tmdb="https://themoviedb.org">'
        f"<channel><title>Letterboxd</title>{''.join(f'<item>{each}</item>' for each in elements)}"
        "</channel></rss>"
    ).encode()


def diary_entry(title, year, day, stars=None, **tmdb):
    values = {"filmTitle": title, "filmYear": year, "watchedDate": day, "memberRating": stars}
    return {
        "title": f"{title}, {year}",
        **{f"letterboxd:{name}": value for name, value in values.items() if value},
        **{f"tmdb:{name}": value for name, value in tmdb.items()},
    }
