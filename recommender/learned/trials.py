"""Small models that have not seen some ratings, and the lists that they could make for those."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from recommender import holdout
from recommender.learned import formula, grades
from recommender.learned.assembly import Choices, assemble
from recommender.learned.content import Content
from recommender.learned.formula import Member, Signals
from recommender.learned.histories import Histories
from recommender.learned.links import Table
from recommender.learned.ridge import Pairs
from recommender.learned.settings import Blend, Learning
from recommender.neighbors import Neighbors, ranges
from recommender.picks import Query
from recommender.progress import Progress, silent, stage
from recommender.ratings import Ratings, prepare


@dataclass(frozen=True)
class Sample:
    """All the ratings of some users, in compressed rows. Films are numbered as in the build."""

    starts: np.ndarray
    films: np.ndarray
    stars: np.ndarray
    times: np.ndarray  # 0 where there is none

    @classmethod
    def of(cls, ratings: Ratings, users: np.ndarray, max_ratings: int) -> "Sample":
        """Take evenly spaced ones of `users`, as many as have about `max_ratings` in all."""
        step = int(np.diff(ratings.starts)[users].sum()) // max_ratings + 1
        entries, sizes = ranges(ratings.starts, users[step // 2 :: step])
        times = np.zeros(len(entries)) if ratings.times is None else ratings.times[entries]
        starts = np.append(0, sizes.cumsum())
        return cls(starts, ratings.films[entries], ratings.stars[entries], times)

    @cached_property
    def users(self) -> np.ndarray:
        """Each entry's user."""
        return np.arange(len(self.starts) - 1, dtype=np.int32).repeat(np.diff(self.starts))

    @cached_property
    def is_hit(self) -> np.ndarray:
        """Whether a list should have found each entry: a like, or a watch with no stars."""
        return ~(self.stars < holdout.LIKED)

    def history(self, user: int, rng: np.random.Generator) -> np.ndarray:
        """Return the user's entries oldest first, with ties shuffled."""
        entries = rng.permutation(np.arange(*self.starts[user : user + 2]))
        return entries[self.times[entries].argsort(kind="stable")]


class Case(NamedTuple):
    """One list to be judged."""

    task: str  # cases of one task together count as much as those of any other
    films: np.ndarray  # shown, oldest first
    stars: np.ndarray
    hits: np.ndarray  # hidden
    at: float | None = None


class Shortlists(NamedTuple):
    """All that any blend needs to score each case's likeliest films.

    Arrays are float32 and cases x films, or cases x 1.
    """

    tasks: np.ndarray
    hit_counts: np.ndarray
    films: np.ndarray  # positions in the case's trial model
    is_real: np.ndarray  # False for padding
    hits: np.ndarray
    links: dict[str, np.ndarray]  # each link's sum over the member's films
    member: Member
    signals: Signals
    stars: np.ndarray
    usual: np.ndarray

    def scores(self, timeless: Blend, timely: Blend) -> np.ndarray:
        """Return the scores that a model with these blends gives."""
        mix = formula.mix_for(self.member, timeless, timely)
        linked = np.sum([getattr(mix, name) * sums for name, sums in self.links.items()], axis=0)
        sums = formula.before_stars(mix, self.signals, linked)
        return sums * formula.stars_share(mix, sums, self.stars, self.usual)

    @classmethod
    def joined(cls, parts: Sequence["Shortlists"]) -> "Shortlists":
        def stacked(arrays: Sequence[np.ndarray]) -> np.ndarray:
            rows = np.concatenate(arrays)
            return rows.astype(np.float32) if rows.dtype == np.float64 else rows

        tasks, counts, films, real, hits, links, members, signals, stars, usual = zip(
            *parts, strict=True
        )
        return cls(
            *(stacked(tasks), stacked(counts), stacked(films), stacked(real), stacked(hits)),
            {name: stacked([each[name] for each in links]) for name in links[0]},
            Member(*map(stacked, zip(*members, strict=True))),
            Signals(*map(stacked, zip(*signals, strict=True))),
            *(stacked(stars), stacked(usual)),
        )


class Trial:
    """A model that is built as the real one is, but from part of a sample."""

    def __init__(
        self,
        sample: Sample,
        is_training: np.ndarray,
        content: Content,
        choices: Choices,
        solved: int,
        neighbors: int,
        progress: Progress,
    ) -> None:
        columns = sample.users, sample.films, sample.stars, sample.times
        names = "user", "item", "rating", "timestamp"
        frame = pd.DataFrame({name: a[is_training] for name, a in zip(names, columns, strict=True)})
        self._ratings = ratings = prepare(frame, keep_watches=True)
        self.model = assemble(
            ratings,
            ratings.items,
            content.only(ratings.items),
            choices,
            solved=solved,
            neighbors=neighbors,
            progress=stage(progress, 0.1, 1),
        )
        self._neighbors = neighbors
        self._pairs: dict[tuple[float, float], Pairs] = {}
        self._ridges = {choices.learning: Neighbors.from_arrays(self.model.arrays, "ridge")}

    def query(self, case: Case) -> Query:
        films = self.model.positions(case.films)
        films, stars = films[films >= 0], case.stars[films >= 0].astype(np.float64)
        is_watch = np.isnan(stars)
        order, marks = is_watch.argsort(kind="stable"), np.ones(is_watch.sum())
        return Query(films[order], stars[order], films[order], marks=marks, at=case.at)

    def usable(self, cases: Sequence[Case]) -> list[Case]:
        """Return the cases that have a hit, and show a film that the model knows."""
        positions = self.model.positions
        return [case for case in cases if len(case.hits) and (positions(case.films) >= 0).any()]

    def shortlists(self, cases: Sequence[Case], length: int) -> Iterator[Shortlists]:
        """Yield for each case the `length` films that the model ranks first, stars aside."""
        size = len(self.model.items)
        for case in cases:
            scoring = self.model.scoring(self.query(case))
            links = {name: np.zeros(size) for name in scoring.channels}
            for name, (link, strengths) in scoring.channels.items():
                link.add(links[name], scoring.films, strengths * scoring.pulls)
            coefficients = np.array([getattr(scoring.mix, name) for name in links])
            linked = coefficients @ np.array(list(links.values()))
            sums = formula.before_stars(scoring.mix, scoring.signals, linked)
            sums[scoring.films] = -np.inf
            best = np.resize(np.argpartition(-sums, min(length, size) - 1)[:length], length)
            is_hit = np.zeros(size + 1, bool)
            is_hit[self.model.positions(case.hits)] = True
            is_real = np.isfinite(sums[best]) & (np.arange(length) < size)
            opinion, zeros = scoring.opinion, np.zeros((1, length))
            yield Shortlists(
                tasks=np.array([case.task]),
                hit_counts=np.array([len(case.hits)]),
                films=best[None],
                is_real=is_real[None],
                hits=(is_hit[best] & is_real)[None],
                links={name: row[None, best] for name, row in links.items()},
                member=Member(*np.array(scoring.member).reshape(-1, 1, 1)),
                signals=Signals(*(zeros + signal for signal in scoring.signals.of(best))),
                # Five stars for everything leave each score whole.
                stars=zeros + (opinion.predict(best) if opinion else 5),
                usual=np.array([[opinion.usual if opinion else 0.0]]),
            )

    def ridge_sums(
        self, learning: Learning, queries: Sequence[Query], films: np.ndarray
    ) -> np.ndarray:
        """Return what the ridge link would give each query's `films`, if learned in this way."""
        table, sums = self._ridge(learning), np.zeros(films.shape, np.float32)
        for row, query in enumerate(queries):
            linked = np.zeros(len(self.model.items))
            table.add(linked, query.films, grades.pulls(query, learning))
            sums[row] = linked[films[row]]
        return sums

    def _ridge(self, learning: Learning) -> Table:
        if not self._ratings.has_watches:  # then their weight matters to queries alone
            learning = learning._replace(watch=self.model.learning.watch)
        if learning not in self._ridges:
            grading = learning.flatness, learning.watch
            if grading not in self._pairs:
                self._pairs[grading] = Pairs.of(replace(self._head, learning=learning), silent)
            self._ridges[learning] = self._pairs[grading].weights(learning, self._neighbors, silent)
        return Table(self._ridges[learning])

    @cached_property
    def _head(self) -> Histories:
        histories = Histories.of(self._ratings, self.model.learning, silent)
        return histories.head(self.model.info["solved"])
