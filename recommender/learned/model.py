"""The model's arrays, and how a member's history or a basket draws on them."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from recommender.ids import Id, id_array
from recommender.learned import facts, formula, grades
from recommender.learned.content import Content
from recommender.learned.formula import Member, Signals
from recommender.learned.links import Kinds, LowRank, Table, Words
from recommender.learned.scoring import Channel, Scoring
from recommender.learned.settings import SETTINGS, Blend, HalfLives, Learning, Mix
from recommender.learned.stars import AUDIENCE_SCALE, AUDIENCE_TRAITS, Opinion, Traits
from recommender.learned.trend import Trend
from recommender.model import Film, Model, check_stars, check_time
from recommender.neighbors import Neighbors
from recommender.picks import Query, Terms

QueryKey = tuple[bytes, bytes, bytes, float | None, float]


class Learned(Model):
    """Films are in order of their ratings and watches, most first; those with none come last."""

    method = "learned"
    uses_marks = True

    @property
    def has_stars(self) -> bool:
        return self.info["has_stars"]

    def with_films(self, films: Sequence[Film]) -> Self:
        listed = list({film.item: film for film in films}.values())
        known = self.positions([film.item for film in listed]) >= 0
        new = [film for film, is_known in zip(listed, known, strict=True) if not is_known]
        if not new:
            return self
        arrays, content = self.arrays, self._content.extended(new)
        positions, zeros = np.arange(len(new)) + len(self.items), np.zeros(len(new), np.int64)
        means, norms = zeros + arrays["unknown_mean"], zeros + SETTINGS.audience_damping**0.5
        guesser = facts.Guesser.from_arrays(arrays, facts.Yardsticks(**self.info["yardsticks"]))
        unrated = facts.Known(positions, zeros, zeros, means, norms)
        added = facts.filled_in(unrated, arrays["traits"], content, guesser) | {
            "items": id_array([film.item for film in new]),
            "counts": zeros,
            "first_rated": zeros + np.inf,
        }
        longer = {name: np.concatenate([arrays[name], rows]) for name, rows in added.items()}
        longer["trend"] = np.pad(arrays["trend"], ((0, 0), (0, len(new))))
        return type(self)({**arrays, **content.to_arrays(), **longer}, self.info)

    def with_activity(
        self, items: Iterable[Id], times: Iterable[float], stars: Iterable[float] | None = None
    ) -> Self:
        films = self.positions(items)
        seconds = np.array(list(times), np.float64)
        ratings = np.full(len(films), np.nan) if stars is None else np.array(list(stars), float)
        if not len(films) == len(seconds) == len(ratings):
            raise ValueError("Give one time, and one rating if any, for each film.")
        check_stars(ratings[~np.isnan(ratings)])
        known = films >= 0
        interest = grades.interest(ratings[known], self.learning)
        trend = self._trend.counting(films[known], seconds[known], interest)
        # A shallow copy keeps all that this model has worked out from its other arrays.
        model = copy(self)
        model.arrays, model.info = {**self.arrays, "trend": trend.sums}, self.info.copy()
        model.info["trend_time"] = trend.time
        model._trend, model._last_scorings = trend, {}
        return model

    def trending(self, at: float) -> np.ndarray:
        check_time(at)
        return self._trend.at(at).people.copy()

    @cached_property
    def learning(self) -> Learning:
        return Learning(**self.info["learning"])

    def scoring(self, query: Query) -> Scoring:
        """Return the arithmetic of this query.

        The last one is kept, since a page asks about one member for lists, stars and parts.
        """
        contents = query.films.tobytes(), query.values.tobytes(), query.marks.tobytes()
        key = (*contents, query.at, query.current)
        last = self._last_scorings.get(query.is_basket)
        if last is None or last[0] != key:
            make = self._basket_scoring if query.is_basket else self._member_scoring
            last = self._last_scorings[query.is_basket] = key, make(query)
        return last[1]

    def _scores(self, query: Query) -> np.ndarray:
        if query.is_basket and not len(query.films):
            return np.full(len(self.items), np.nan)
        return self.scoring(query).scores()

    def _contenders(self, query: Query, barred: np.ndarray, n: int) -> np.ndarray:
        if query.is_basket:
            return super()._contenders(query, barred, n)
        return self.scoring(query).scores(barred, n)

    def _terms(self, query: Query, targets: np.ndarray) -> list[Terms]:
        return self.scoring(query).terms(targets)

    def _predict(self, query: Query, targets: np.ndarray) -> np.ndarray:
        return self._opinion(query).predict(targets)

    def _prediction_terms(self, query: Query, targets: np.ndarray) -> list[Terms]:
        return self._opinion(query).terms(targets)

    def _opinion(self, query: Query) -> Opinion:
        """Return the regression on the query's stars, which is all that a prediction rests on."""
        key = query.films[query.rated].tobytes(), query.values[query.rated].tobytes()
        if (opinion := self._last_opinion.get(key)) is None:
            opinion = Opinion(self._traits, query)
            self._last_opinion.clear()
            self._last_opinion[key] = opinion
        return opinion

    def _member_scoring(self, query: Query) -> Scoring:
        films, pulls = query.films, grades.pulls(query, self.learning)
        signals, trending, timeliness = self._signals, None, 0.0
        if query.at is not None and query.current:
            moment = self._trend.at(query.at)
            timeliness = query.current * moment.freshness
            timeliness *= self._trend.appetite(films, pulls, query.at)
            if timeliness:
                signals, trending = Signals(*signals[:2], *moment[:4]), moment.people
        breadth = grades.breadth(self._content.genre_vectors(films[pulls > 0]))
        member = Member(grades.experience(pulls), breadth * grades.settled(pulls), timeliness)
        if len(films):
            mix = formula.mix_for(member, *self._blends)
        else:
            # For someone unknown, the slow trend takes the place of what is well liked.
            liked = SETTINGS.stranger.liked
            trend = timeliness * liked * self._best_liking
            mix = SETTINGS.stranger._replace(liked=(1 - timeliness) * liked, slow_trend=trend)
        channels = self._member_channels(query, pulls) if len(films) else {}
        opinion = self._opinion(query) if self.has_stars else None
        words, counts = self._words, self.counts
        return Scoring(
            films, pulls, channels, member, mix, signals, opinion, words, counts, trending
        )

    def _member_channels(self, query: Query, pulls: np.ndarray) -> dict[str, Channel]:
        counts, ones = self.counts[query.films], np.ones(len(pulls))
        # Broad links give a mean over the member's films, so that a long history does not drown
        # the sharper ones.
        evidence = grades.evidence(pulls)
        diluted = SETTINGS.short_history / evidence
        # Cosines stand in for the ridge weights around and past the last film that has those.
        edge = self.counts[self.info["solved"] :][:1].max(initial=SETTINGS.few_ratings)
        return {
            "ridge": Channel(self._table("ridge"), ones),
            "audience": Channel(
                self._audience, (pulls > 0) * grades.settled(pulls) ** 2 / evidence
            ),
            "next": Channel(self._table("next"), grades.recency(query)),
            "alike": Channel(self._table("alike"), 0.4 * diluted + edge / (edge + counts)),
            "kind": Channel(self._kinds, (1 + _unratedness(counts)) * diluted),
            "words": Channel(self._words, ones),
            "facts": Channel(self._facts, ones),
        }

    def _basket_scoring(self, query: Query) -> Scoring:
        films, words = query.films, Words(self._content, self._promise)
        unrated = _unratedness(self.counts[films])
        channels = {
            "ridge": Channel(self._table("ridge"), (1 - unrated) / self._ridge_peaks(films)),
            "alike": Channel(self._table("alike"), 1 - unrated),
            "kind": Channel(self._kinds, 1 + 3 * unrated),
            "words": Channel(words, np.ones(len(films))),
        }
        member, mix, signals = Member(0.0, 1.0, 0.0), SETTINGS.basket, self._signals
        return Scoring(
            films, query.values, channels, member, mix, signals, None, words, self.counts, None
        )

    def _ridge_peaks(self, films: np.ndarray) -> np.ndarray:
        """Return each film's highest ridge weight, but not so low as to magnify noise."""
        peaks, table = np.zeros(len(films)), self._table("ridge").neighbors
        solved = films < len(table)
        peaks[solved] = table.weights[films[solved]].max(axis=1, initial=0)
        return np.maximum(peaks, 0.02)

    def _table(self, name: str) -> Table:
        return Table(Neighbors.from_arrays(self.arrays, name))

    def _outgoing(self, films: np.ndarray) -> np.ndarray:
        """Return the vectors that lead from these films to what else their audiences saw."""
        scales = AUDIENCE_SCALE * self.arrays["norms"][films, None]
        return self._traits.vectors(films)[:, AUDIENCE_TRAITS] / scales

    @property
    def _audience(self) -> LowRank:
        """The share of a film's audience that saw each much-rated film."""
        incoming = self.arrays["audience"]
        return LowRank(self._outgoing, np.arange(len(incoming)), incoming)

    @property
    def _facts(self) -> LowRank:
        """What the ridge weights toward a film would be, judging by its facts."""
        films, incoming = self.arrays["guessed.films"], self.arrays["guessed.incoming"]
        return LowRank(self._outgoing, films, incoming)

    @cached_property
    def _last_scorings(self) -> dict[bool, tuple[QueryKey, Scoring]]:
        """The last member's scoring, and the last basket's."""
        return {}

    @cached_property
    def _last_opinion(self) -> dict[tuple[bytes, bytes], Opinion]:
        return {}

    @cached_property
    def _blends(self) -> list[Blend]:
        mixes = self.info["blends"]
        return [
            Blend(Mix(**mixes[f"{name} short"]), Mix(**mixes[f"{name} long"]))
            for name in ("timeless", "timely")
        ]

    @cached_property
    def _signals(self) -> Signals:
        popularity = self.arrays["popularity"]
        famous = max(popularity.max(initial=0) / SETTINGS.famous, SETTINGS.few_ratings)
        fame = np.log((popularity / famous).clip(1))
        return Signals(self.arrays["liking"].astype(np.float32), fame.astype(np.float32))

    @cached_property
    def _best_liking(self) -> float:
        return float(self.arrays["liking"].max(initial=0)) or 1.0

    @cached_property
    def _trend(self) -> Trend:
        half_lives, time = HalfLives(**self.info["half_lives"]), self.info["trend_time"]
        sums, first_rated = self.arrays["trend"], self.arrays["first_rated"]
        return Trend(half_lives, sums, time, first_rated, self._content.years, self.counts)

    @cached_property
    def _traits(self) -> Traits:
        arrays = self.arrays
        means = np.append(arrays["means"], arrays["unknown_mean"])
        guessed = arrays["guessed.films"], arrays["guessed.traits"]
        return Traits(means, arrays["traits"], *guessed, self._content, self.info["average"])

    @cached_property
    def _content(self) -> Content:
        return Content.from_arrays(self.arrays, self.info["genre_weights"])

    @cached_property
    def _promise(self) -> np.ndarray:
        """Of two films that share as much with a member's, the better liked is the better guess.

        One with neither ratings nor public votes gets the benefit of the doubt.
        """
        promise = 0.3 + 0.7 * (self.arrays["liking"] / self._best_liking) ** 0.25
        return np.where((self.counts > 0) | (self._content.votes > 0), promise, 0.6)

    @cached_property
    def _kinds(self) -> Kinds:
        return Kinds(self._content, self._promise)

    @cached_property
    def _words(self) -> Words:
        """For a member, shared words also stand in for the ridge weights that a new film lacks."""
        promise, sizes = self._promise.copy(), self.arrays["guessed.sizes"]
        promise[self.arrays["guessed.films"]] += SETTINGS.guessed_words * sizes
        return Words(self._content, promise)


def _unratedness(counts: np.ndarray) -> np.ndarray:
    """Return 1 for a film with no ratings, falling toward 0 as it gets them."""
    return SETTINGS.few_ratings / (SETTINGS.few_ratings + counts)
