"""Why a film is in a list, in a few words that pages, the API and the commands share."""

from typing import NamedTuple

import recommender
from movies.services.lists.listings import Entry, Term

# A second film is named if it counts for at least this share of the first.
WORTH_NAMING = 0.3
LONGEST_TITLES = 48  # letters in the two together
ENJOYED = 3.5  # stars from which a reason says "liked" and not "rated"
TREND_SHARE = 0.5  # of the score, from which a reason says that the film is trending
LINK_WORDS = {
    "director": "Directed by {}",
    "writer": "Written by {}",
    "cast": "With {}",
    "series": "Part of {}",
    "tag": "Tagged “{}”",
}


class Reason(NamedTuple):
    """Words, such as "Because you liked", and the titles that follow them."""

    words: str
    titles: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.words} {' and '.join(self.titles)}".rstrip()


def of(entry: Entry, who: str = "you") -> Reason | None:
    """Return the main reason for a pick, or None if neither a film nor a trend speaks for it."""
    if not entry.because:
        return Reason("Trending now") if entry.trend > 0 else None
    words, titles = _from_films(entry.because, who)
    if entry.trend > TREND_SHARE * abs(entry.score or 0):
        words = f"Trending · {words}"
    return Reason(words, titles)


def link_words(link: recommender.Link) -> str:
    """Return a shared fact in words, such as "Directed by Bong Joon Ho"."""
    return LINK_WORDS[link.kind].format(link.name)


def _from_films(terms: list[Term], who: str) -> Reason:
    """Name the one or two films that did most, and the fact that links them if there is one."""
    weighty = [term for term in terms if term.value >= WORTH_NAMING * terms[0].value]
    # A shared fact says more than a slightly higher figure does.
    lead = next((term for term in weighty if term.link), terms[0])
    # Two films can share the words only if they count in the same way.
    named = [term for term in weighty if (term.label, term.link) == (lead.label, lead.link)][:2]
    titles = tuple(term.film.title for term in named if term.film)
    if len("".join(titles)) > LONGEST_TITLES:
        named, titles = named[:1], titles[:1]
    if lead.label == "unlike":
        return Reason("Unlike", titles)
    if lead.link:
        return Reason(f"{link_words(lead.link)}, like", titles)
    if lead.label == recommender.WATCHED:
        return Reason(f"Because {who} watched", titles)
    if lead.label == recommender.RATED:
        enjoyed = all((term.rating or 0) >= ENJOYED for term in named)
        return Reason(f"Because {who} {'liked' if enjoyed else 'rated'}", titles)
    return Reason("Like", titles)
