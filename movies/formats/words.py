"""What the words in a table's cells, and in a file's name, say about its rows."""

import re
from functools import lru_cache
from typing import Literal

from movies.formats.dates import parse_date
from movies.formats.layout import column_key, keys
from movies.formats.values import is_blank, parse_number
from movies.titles.spelling import fold

Status = Literal["watched", "watchlist", "hidden", "unfinished", "unseen"]

_STATUS_WORDS: dict[Status, str] = {
    "watched": """completed complete watched seen finished done played viewed checked rewatched
        rewatching repeating watchedit seenit gesehen vu visto vista prosmotreno favorite favourite
        favorites favourites""",
    "watchlist": """plantowatch planning planned plan watchlist wishlist towatch tosee want wanted
        wanttowatch wanttosee watchlater later backlog queue queued todo ptw merkliste geplant
        avoir pendiente budusmotret""",
    "hidden": "notinterested notinteresting hidden ignored",
    "unfinished": """watching currentlywatching current inprogress started hold onhold onahold
        paused dropped abandoned unfinished didnotfinish dnf""",
    "unseen": "unwatched unseen unplayed notwatched notseen notyet",
}
_STATUSES = {word: status for status, words in _STATUS_WORDS.items() for word in keys(words)}
_YES = frozenset(keys("yes y true t x v ja oui si sim da"))
_NO = frozenset(keys("no n false f nein non net"))

# Sites write a title's type in the member's language. The first that fits counts.
_TYPES = {
    "": re.compile(r"^(?:(?:tv|anime|feature|short) ?)?(?:movie|film)s?$"),
    "a TV episode": re.compile(r"epi[sz]o|folge|aflevering|avsnitt|afsnit|odcinek|jakso|bolum"),
    "a TV series": re.compile(
        r"seri[ea](?!l kill)|^tv$|^television$|shows?$|season|staffel|sarja|dizi|sorozat"
    ),
    "listed as anime": re.compile(r"^(?:anime|ova|ona)$"),
    "a game": re.compile(r"game|videospiel|\bjeu|juego|gioco|jogo"),
    "a book": re.compile(
        r"^(?:(?:audio|e) ?)?books?$|^(?:manga|manhwa|comics?|buch|livre|libro)$|novel$"
    ),
    "a recording": re.compile(
        r"^(?:music|audio|albums?|track|song|music ?(?:album|video))$|podcast"
    ),
    "a stage show": re.compile(r"^(?:play|theat(?:re|er)|concert|opera)$"),
    "a trailer": re.compile(r"trailer|teaser|^clip$"),
}
_SORTS_OF_FILM = re.compile(
    r"film|movie|pelicul|feature|do[ck]u|short|court|corto|video|special|animat|cartoon|stand ?up"
)
_MEDIA_LISTS = frozenset(
    keys("show shows tvshow tvshows series tvseries tv episode episodes seasons book books")
    + keys("game games videogames manga comics music albums podcasts")
)
# In a name such as "my_tv_ratings", these words do not say what sort of thing is listed.
_LIST_WORDS = re.compile(
    r"\b(?:my|ratings?|rated|reviews?|watched|watchlist|history|list|export|\d+)\b"
)
_EPISODE_TITLE = re.compile(
    r": (?:(?:Season|Series|Staffel|Saison|Temporada|Stagione|Seizoen) \d+"
    r"|Limited Series|Miniseries?)(?::|$)|\(Episode \d+\)$|\bS\d\d ?E\d\d\b"
)

# The watchlist comes first, because "to be watched" holds "watched".
_NAMES: dict[Literal["watchlist", "watched"], re.Pattern[str]] = {
    "watchlist": re.compile(
        r"watch ?(?:list|later)|wish|my ?list|\bto ?(?:be )?(?:watch|see)|want|\bplan(?:ned|to|\b)"
        r"|(?:un|not |never )(?:watched|seen)|queue|backlog|merkliste"
    ),
    "watched": re.compile(
        r"watched|history|diary|\bseen\b|check ?ins?\b|\bcheck(?:ed|s)\b|viewing|viewed|\bplays\b"
        r"|favou?rite|\blike[sd]\b|completed|gesehen"
    ),
}
# A list that the member named, a record of unfinished plays, or of what a site hides.
_UNTELLING_NAMES = re.compile(r"\blists list\b|playback|hidden")


@lru_cache(maxsize=1024)
def status_of(text: str) -> Status | None:
    """Return what a status such as "Plan to watch" means, or that of the first in "Owned|Seen"."""
    return next(filter(None, (_STATUSES.get(column_key(word)) for word in text.split("|"))), None)


@lru_cache(maxsize=1024)
def is_yes(text: str) -> bool | None:
    """Read a tick box: a word, a sign, a count or a date. None means that it is none of these."""
    if (number := parse_number(text)) is not None:
        return number >= 1
    if is_blank(text) or column_key(text) in _NO or text[0] in "✗✘❌☐":
        return False
    if column_key(text) in _YES or text[0] in "✓✔✅☑" or parse_date(text, "dmy"):
        return True
    return None


@lru_cache(maxsize=1024)
def what_else(title_type: str) -> str:
    """Return what a title of this type is, such as "a book", or "" if it may be a film."""
    folded = fold(title_type)
    return next((what for what, words in _TYPES.items() if words.search(folded)), "")


def is_film_type(text: str) -> bool:
    return bool(_TYPES[""].search(fold(text)))


@lru_cache(maxsize=1024)
def may_be_a_film(title_type: str) -> bool:
    return bool(_SORTS_OF_FILM.search(fold(title_type)))


def what_else_is_listed(list_name: str) -> str:
    """Return what a sheet or list with a name such as "Shows" holds, or "" if it may be films."""
    key = column_key(_LIST_WORDS.sub("", fold(list_name[-200:])))
    return what_else(key) if key in _MEDIA_LISTS else ""


def names_an_episode(title: str) -> bool:
    return bool(_EPISODE_TITLE.search(title))


def names_a_sum(title: str) -> bool:
    return title.lower().rstrip(":") in ("total", "sum", "average", "mean")


def kind_in_name(name: str) -> Literal["watchlist", "watched"] | None:
    """Return what a file, sheet or list of this name holds, where the name says."""
    folded = fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[-200:]))
    if _UNTELLING_NAMES.search(folded):
        return None
    return next((kind for kind, words in _NAMES.items() if words.search(folded)), None)
