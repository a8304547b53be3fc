"""Which films of two lists are the same, where no id says so and nobody will check the result.

Two films are a candidate pair if their titles and years are close and nothing else that is known
of them objects. The further apart the titles or years, the more their genres or directors have to
bear the pair out. A candidate is taken only if it is clearly better than each of its rivals. The
rules are the same for both lists, so it makes no difference which one was loaded first.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from movies.titles import near
from movies.titles.spelling import essential_words, fold, is_distinctive

MAX_YEARS_APART = 3
MIN_UNUSUAL_LETTERS = 6
LONG_LIST = 1000
MAX_NAMES = 6  # of a film's titles, this many are compared
# A title or a word that more films of one year share picks none of them out.
MAX_SHARING = 20
# What a pair's cost is made of, besides its `Closeness`. A pair must lead its rivals by `LEAD`.
COST_OF_A_YEAR, COST_OF_OTHER_GENRES, COST_OF_AN_OBJECTION, LEAD = 2.0, 2.5, 2.0, 1.0

_SAME_GENRE = {"family": "children", "music": "musical"}
# Lists disagree about drama and comedy, but seldom about these.
_KINDS = frozenset(["animation", "documentary"])
# What spellings add or drop: the "u" of "colour", a doubled letter, and the "rd" of "3rd".
_SPELLING = re.compile(r"(?<=\w{3}o)u(?=r)|(?<=([a-z]))\1|(?<=\d)(?:st|nd|rd|th)$")
_LINKING_WORDS = frozenset(["of", "de"])
_SEQUEL_ENDINGS = frozenset(["again", "back", "continues", "reloaded", "returns", "revisited"])


class Listed(NamedTuple):
    """One film of a list."""

    title: str
    year: int | None
    aliases: Sequence[str] = ()
    genres: Sequence[str] = ()
    directors: Sequence[str] = ()
    runtime: int | None = None
    # Ids were compared before, so two films that both have one from some source are different.
    id_sources: Sequence[str] = ()


class Closeness(IntEnum):
    """How two titles compare. The value is what that adds to the cost of a pair."""

    SAME = 0
    SAME_WORDS = 1  # but for an article or a numeral, or as one of a film's other titles
    RESPELLED = 2  # "Three Colours: Red", or the same words in another order
    SHORTENED = 3  # "Glass Onion" for "Glass Onion: A Knives Out Mystery"


class Pair(NamedTuple):
    cost: float
    first: int  # the places of the two films in their lists
    second: int
    exact: bool  # they have the same title and year
    is_borne_out: bool  # their genres or directors agree

    def leads(self, rival: "Pair") -> bool:
        """Say whether this pair is clearly likelier than one that shares a film with it.

        Lists gain obscure films after their better-known namesakes, so of two films that fit about
        equally well, the earlier is nearly always the one that another list means. That is too
        little to prefer a film that fits worse, unless its title and year are the very same.
        """
        is_earlier = self.first <= rival.first and self.second <= rival.second
        if abs(rival.cost - self.cost) >= LEAD:
            return self.cost < rival.cost
        return is_earlier and self.is_borne_out and (self.exact or self.cost <= rival.cost)


@dataclass(frozen=True)
class Pairing:
    pairs: list[Pair]
    # The places of the first list's films that fit, but no better than a rival does.
    doubtful: set[int]


def pair(first: Sequence[Listed], second: Sequence[Listed], *, repeats: bool = False) -> Pairing:
    """Return the films that are in both lists. No film is in two pairs.

    With `repeats`, the first list may name a film several times, in several spellings.
    """
    candidates = sorted(_candidates(_List(first), _List(second)))
    of_first, of_second = defaultdict(list), defaultdict(list)
    for candidate in candidates:
        of_first[candidate.first].append(candidate)
        of_second[candidate.second].append(candidate)
    pairs: list[Pair] = []
    firsts_taken: set[int] = set()
    seconds_taken: set[int] = set()
    doubtful: set[int] = set()
    for best in candidates:
        is_repeat = repeats and best.exact
        if best.first in firsts_taken or (best.second in seconds_taken and not is_repeat):
            continue
        rivals = [other for other in of_first[best.first] if other.second not in seconds_taken]
        if not is_repeat:
            rivals += [other for other in of_second[best.second] if other.first not in firsts_taken]
        if not all(best.leads(other) for other in rivals if other != best):
            doubtful.add(best.first)
        else:
            pairs.append(best)
            firsts_taken.add(best.first)
            seconds_taken.add(best.second)
    return Pairing(pairs, doubtful - firsts_taken)


class _Name(NamedTuple):
    """One title of the film at some place of a list."""

    place: int
    text: str
    words: tuple[str, ...]


class _List:
    def __init__(self, films: Sequence[Listed]) -> None:
        self.films = films
        self.names = [
            _Name(place, text, tuple(essential_words(fold(text))))
            for place, film in enumerate(films)
            for text in (film.title, *film.aliases)[:MAX_NAMES]
        ]
        self.by_title: dict[str, list[_Name]] = defaultdict(list)
        for name in self.names:
            self.by_title["".join(name.words)].append(name)

    @cached_property
    def genres(self) -> frozenset[str]:
        return _genre_keys(tuple({genre for film in self.films for genre in film.genres}))

    def names_outside(self, places: set[int]) -> list[_Name]:
        """Return the names of the other films that have a year, with only their telling words."""
        return [
            name._replace(words=telling_words(name.words))
            for name in self.names
            if name.place not in places and self.films[name.place].year
        ]


def _candidates(first: _List, second: _List) -> list[Pair]:
    """Return each pair that could be one film, once."""
    # A genre that a long list never uses, such as "TV Movie", is no evidence.
    genres = first.genres | second.genres
    for each in (first, second):
        if len(each.films) >= LONG_LIST:
            genres &= each.genres
    best: dict[tuple[int, int], Pair] = {}

    def consider(ours: _Name, theirs: _Name, closeness: Closeness, is_rare: bool) -> None:
        films = first.films[ours.place], second.films[theirs.place]
        if not set(films[0].id_sources).isdisjoint(films[1].id_sources):
            return
        evidence = _Evidence.of(*films, genres)
        shorter = min(ours, theirs, key=lambda name: len(name.words))
        if evidence.allows(closeness, shorter, is_rare):
            exact = closeness <= Closeness.SAME_WORDS and evidence.years_apart == 0
            cost = closeness + evidence.cost
            new = Pair(cost, ours.place, theirs.place, exact, evidence.is_borne_out)
            best[new.first, new.second] = min(new, best.get((new.first, new.second), new))

    for key in first.by_title.keys() & second.by_title.keys():
        namesakes = first.by_title[key], second.by_title[key]
        is_rare = all(len({name.place for name in names}) == 1 for names in namesakes)
        for ours, theirs in _of_nearby_years(namesakes[0], first, namesakes[1], second):
            titles = first.films[ours.place].title, second.films[theirs.place].title
            is_same = fold(titles[0]) == fold(titles[1])
            consider(ours, theirs, Closeness.SAME if is_same else Closeness.SAME_WORDS, is_rare)
    exact = [candidate for candidate in best.values() if candidate.exact]
    our_rest = first.names_outside({candidate.first for candidate in exact})
    their_rest = second.names_outside({candidate.second for candidate in exact})
    for ours, theirs in _sharing_a_rare_word(our_rest, first, their_rest, second):
        if (closeness := _compare(ours, theirs)) is not None:
            consider(ours, theirs, closeness, is_rare=False)
    return list(best.values())


def _of_nearby_years(
    ours: list[_Name], first: _List, theirs: list[_Name], second: _List
) -> Iterator[tuple[_Name, _Name]]:
    """Yield the pairs of these names whose films' years are close, or not both known."""
    by_year = defaultdict(list)
    for name in theirs:
        by_year[second.films[name.place].year].append(name)
    for name in ours:
        own = first.films[name.place].year
        for year, others in by_year.items():
            is_near = not (own and year) or abs(own - year) <= MAX_YEARS_APART
            if is_near and len(others) <= MAX_SHARING:
                yield from ((name, other) for other in others)


def _sharing_a_rare_word(
    ours: list[_Name], first: _List, theirs: list[_Name], second: _List
) -> set[tuple[_Name, _Name]]:
    """Return the pairs, at most a year apart, where one has either of the other's rarest words."""
    uses = Counter(word for name in (*ours, *theirs) for word in name.words)
    shared = {word for name in ours for word in name.words}
    shared &= {word for name in theirs for word in name.words}

    def meetings(
        sought: list[_Name], sought_in: _List, seekers: list[_Name], seekers_in: _List
    ) -> Iterator[tuple[_Name, _Name]]:
        index: dict[str, dict[int, list[_Name]]] = defaultdict(lambda: defaultdict(list))
        for name in sought:
            for word in shared.intersection(sorted(name.words, key=uses.__getitem__)[:2]):
                index[word][sought_in.films[name.place].year or 0].append(name)
        for name in seekers:
            own = seekers_in.films[name.place].year or 0
            for by_year in filter(None, map(index.get, name.words)):
                for year in (own - 1, own, own + 1):
                    if len(others := by_year.get(year, ())) <= MAX_SHARING:
                        yield from ((other, name) for other in others if _overlap(name, other))

    turned = ((name, other) for other, name in meetings(theirs, second, ours, first))
    return {*meetings(ours, first, theirs, second), *turned}


def _overlap(first: _Name, second: _Name) -> bool:
    """Say whether at most one word of the shorter title is missing from the longer."""
    shared = len(set(first.words).intersection(second.words))
    return shared + 1 >= min(len(first.words), len(second.words))


def telling_words(words: Sequence[str]) -> tuple[str, ...]:
    """Return a title's words without fillers, and with their spelling evened out."""
    return tuple(map(_evened, near.without_fillers(" ".join(words))))


@lru_cache(maxsize=50_000)
def _evened(word: str) -> str:
    return _SPELLING.sub("", word)


def _compare(ours: _Name, theirs: _Name) -> Closeness | None:
    """Return how close two different titles are, or None if they name different films."""
    short, long = sorted((ours, theirs), key=lambda name: len(name.words))
    if _in_any_order(short) == _in_any_order(long) or _is_slip(short, long):
        return Closeness.RESPELLED
    if not set(short.words) <= set(long.words) or _names_another_work(short, long):
        return None
    parts = {"".join(telling_words(essential_words(fold(part)))) for part in near.parts(long.text)}
    begins_it = long.words[: len(short.words)] == short.words
    says_enough = len(short.words) >= (2 if begins_it else 3)
    return Closeness.SHORTENED if says_enough or "".join(short.words) in parts else None


def _in_any_order(name: _Name) -> list[str]:
    """Return a value that is equal for "A Tale of Autumn" and "An Autumn Tale"."""
    return sorted(word for word in name.words if word not in _LINKING_WORDS) or list(name.words)


def _is_slip(first: _Name, second: _Name) -> bool:
    keys = "".join(first.words), "".join(second.words)
    numbers = [[word for word in name.words if _is_number(word)] for name in (first, second)]
    allowed = min(len(keys[0]) // near.LETTERS_PER_SLIP, 2)
    return numbers[0] == numbers[1] and OSA.distance(*keys, score_cutoff=allowed) <= allowed


def _is_number(word: str) -> bool:
    return word.isdigit() or word == "i"


def _names_another_work(short: _Name, long: _Name) -> bool:
    """Say whether the added words make a sequel or a making-of.

    A number before a subtitle does not: "Ice Age 2: The Meltdown" is "Ice Age: The Meltdown".
    """
    added = set(long.words) - set(short.words)
    last = long.words[-1]
    is_sequel_ending = last in _SEQUEL_ENDINGS and len(added) <= 2  # more words are a subtitle
    if last in added and (is_sequel_ending or (_is_number(last) and last != "1")):
        return True
    return any(near.OTHER_WORK.fullmatch(word) for word in added if not _is_number(word))


@lru_cache(maxsize=10_000)
def _genre_keys(genres: tuple[str, ...]) -> frozenset[str]:
    return frozenset(_SAME_GENRE.get(name, name) for name in map(str.casefold, genres))


class _Evidence(NamedTuple):
    """What speaks for and against two films being one, apart from their titles."""

    years_apart: int | None
    likeness: float  # from 0 to 1, and a half if nothing is known
    is_borne_out: bool
    objections: int
    is_other_kind: bool  # only one of them is animated, or a documentary

    @classmethod
    def of(cls, first: Listed, second: Listed, known_genres: frozenset[str]) -> "_Evidence":
        years_apart = abs(first.year - second.year) if first.year and second.year else None
        ours, theirs = (_genre_keys(tuple(film.genres)) & known_genres for film in (first, second))
        likeness, is_borne_out, objections = 0.5, False, 0
        if ours and theirs:
            shared = len(ours & theirs)
            likeness = 2 * shared / (len(ours) + len(theirs))
            is_borne_out = 2 * shared >= min(len(ours), len(theirs))
            objections += not is_borne_out
        is_other_kind = bool(ours and theirs and (ours ^ theirs) & _KINDS)
        if first.directors and second.directors:
            names = [{frozenset(fold(n).split()) for n in f.directors} for f in (first, second)]
            if names[0] & names[1]:
                likeness, is_borne_out, objections, is_other_kind = 1, True, 0, False
            elif frozenset().union(*names[0]).isdisjoint(frozenset().union(*names[1])):
                likeness, objections = 0, objections + 1
        if first.runtime and second.runtime:
            shorter, longer = sorted((first.runtime, second.runtime))
            objections += shorter < 0.75 * longer
        return cls(years_apart, likeness, is_borne_out, objections, is_other_kind)

    @property
    def cost(self) -> float:
        years = 1 if self.years_apart is None else self.years_apart
        unlikeness = COST_OF_OTHER_GENRES * (1 - self.likeness)
        return COST_OF_A_YEAR * years + unlikeness + COST_OF_AN_OBJECTION * self.objections

    def allows(self, closeness: Closeness, shorter: _Name, is_rare: bool) -> bool:
        """Say whether titles this close make a candidate. A rare title is in each list once."""
        is_long = is_distinctive(fold(shorter.text))
        if closeness > Closeness.SAME_WORDS:
            if self.objections or self.is_other_kind:
                return False
            if self.years_apart == 0:
                return self.is_borne_out or is_long
            return self.is_borne_out and is_long and closeness == Closeness.RESPELLED
        is_unusual = is_rare and len("".join(shorter.words)) >= MIN_UNUSUAL_LETTERS
        is_plain_match = self.is_borne_out and not self.objections
        match self.years_apart:
            case 0:
                return self.objections <= 1
            case 1:
                # A short title must be the very same to outweigh an objection.
                is_doubtful = self.is_other_kind or (self.objections and closeness > Closeness.SAME)
                is_telling = is_long or (is_unusual and not is_doubtful)
                return is_plain_match or (is_telling and self.objections <= 1)
            case None:
                return is_plain_match or ((is_long or is_unusual) and not self.objections)
            case 2:
                return is_plain_match and (is_long or is_unusual)
        return is_plain_match and is_unusual
