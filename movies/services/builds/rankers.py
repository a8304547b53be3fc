"""The active models, opened and lined up with a snapshot's catalogue."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

import recommender
from movies.errors import Conflict
from movies.models import Artifact
from movies.services.base.memo import PerProcess
from movies.services.builds import artifacts, live_trend
from movies.services.catalogue import films
from movies.services.catalogue.snapshots import Snapshot
from movies.services.ratings.raters import DEFAULT_METHOD, check_method

# Every process describes the films that came after the build to its own copy of the model, and does
# so again whenever the catalogue changes. This limit bounds the memory and the time of that.
MAX_FILMS_SINCE_BUILD = 5000
# Past the limit, this many of the latest are taken however obscure, so that a film which someone
# has just added is still ranked.
LATEST_FILMS = 500


@dataclass(frozen=True, eq=False)
class Ranker:
    """A model, with the catalogue position of each of its films."""

    model: recommender.Model
    version: int
    positions: np.ndarray  # -1 for a film that has been deleted since the build

    @cached_property
    def _present(self) -> np.ndarray:
        return self.positions >= 0

    def candidates(self, allowed: np.ndarray) -> np.ndarray:
        """Turn a mask over the catalogue into a mask over the model's films."""
        if allowed.all():  # as it usually is
            return self._present
        return allowed.take(self.positions) & self._present

    def by_position(self, values: np.ndarray, films: int) -> np.ndarray:
        """Spread values for the model's films over the catalogue. NaN fills the rest."""
        spread = np.full(films + 1, np.nan)
        spread[self.positions] = values  # deleted films land in the spare last place
        return spread[:-1]


_artifacts = {method: PerProcess[Artifact]() for method in recommender.METHODS}
_rankers = {method: PerProcess[Ranker]() for method in recommender.METHODS}
_with_live_trend = PerProcess[Ranker]()


def find(snapshot: Snapshot, method: str = DEFAULT_METHOD) -> Ranker | None:
    """Return the snapshot's model of this method, or None if there is none that can be read."""
    check_method(method)
    version = snapshot.model_version
    if version is None:
        return None
    try:
        # After a restore, a version's number may name another model. The crowd revision cannot.
        artifact = _artifacts[method].get(
            (version, snapshot.crowd_revision),
            lambda: Artifact.objects.get(version=version, method=method),
        )
        file = artifacts.local_file(artifact)
    except (OSError, Artifact.DoesNotExist, artifacts.Damaged):
        return None
    built = snapshot.derive(
        _rankers[method], lambda: _line_up(snapshot, file, version), file, version
    )
    if method != DEFAULT_METHOD or not snapshot.trend_revision:
        return built
    return snapshot.derive(
        _with_live_trend,
        lambda: replace(built, model=live_trend.added_to(built.model, version)),
        built,
        snapshot.trend_revision,
    )


def require(snapshot: Snapshot, method: str) -> Ranker:
    """Return what `find` does, for a caller that has no answer without a model."""
    ranker = find(snapshot, method)
    if ranker is None:
        raise Conflict("No model has been built yet. Import or add ratings, then run a rebuild.")
    return ranker


def _line_up(snapshot: Snapshot, file: artifacts.LocalFile, version: int) -> Ranker:
    catalogue = snapshot.catalogue
    model = recommender.load(file.path, verify=False)  # `artifacts` has checked it
    if model.method == DEFAULT_METHOD and (added := _added_since(snapshot, model)):
        model = model.with_films(films.descriptions(catalogue, added))
    return Ranker(model, version, catalogue.positions(model.items))


def _added_since(snapshot: Snapshot, model: recommender.Model) -> list[int]:
    """Return the ids of the films that a model lacks or, of too many, the latest and best known."""
    ids = snapshot.catalogue.ids
    added = np.flatnonzero(model.positions(ids) < 0)
    if len(added) > MAX_FILMS_SINCE_BUILD:
        earlier, latest = np.split(added, [-LATEST_FILMS])
        by_fame = snapshot.crowd.by_fame
        best_known = by_fame[np.isin(by_fame, earlier)][: MAX_FILMS_SINCE_BUILD - LATEST_FILMS]
        added = np.union1d(best_known, latest)
    return ids[added].tolist()
