"""Lists for a service: only of its available items, and only in its ids.

Every list takes the same steps. A running experiment may change its scenario or method, `pages`
makes it under the scenario's rules, and it is logged under a new `list_id`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from movies.errors import InvalidInput
from movies.services.base import sql
from movies.services.builds import rankers
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists import payloads, recommending
from movies.services.lists.queries import Condition, Filters, Query
from movies.services.ratings import tastes
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.ratings.tastes import WATCHED_THROUGH, Taste
from movies.services.service_api import answers, ids, offers, pages, rotation, scenarios
from movies.services.service_api.answers import ItemPicks, UserPicks
from movies.services.service_api.pages import ItemPage
from movies.services.service_api.queries import ServiceQuery
from movies.services.service_api.rankings import Ranked, Ranking, Recommended, Similar
from movies.services.service_api.scenarios import NO_RULES, Rules
from movies.services.usage import arms, shown
from movies.services.usage.arms import Arm

MAX_USERS = 1000
MAX_RESULTS_A_CALL = 100_000
# Users whose ratings are read in one query, and so are in memory together.
READ_TOGETHER = 100


class UserTaste(NamedTuple):
    user: str | None  # None for a visitor
    taste: Taste


class HomePageRow(NamedTuple):
    """One list of a home page."""

    ranking: Ranking
    n: int
    scenario: str
    condition: Condition


class ServiceLists:
    """Makes the lists of one call, all from one instant's catalogue, windows and model."""

    def __init__(self, snapshot: Snapshot, query: ServiceQuery, *, reasons: bool = True) -> None:
        self.snapshot = snapshot = _at_services_present(snapshot)
        self.items = ids.items(snapshot)
        self._reasons = reasons
        # The mask is made once, and each scenario is read once, however many users they serve.
        mask = query.filters.allowed(snapshot) & self.items.mask & offers.available(snapshot)
        words = ", ".join(condition.words for condition in query.filters.conditions)
        self.query = replace(query, filters=Filters([Condition(words, lambda snapshot: mask)]))
        self._split = cache(arms.split)
        self._rules = cache(_rules_named)
        self._parts = payloads.PartBudget()

    def for_each(self, users: Sequence[str]) -> Iterator[UserPicks]:
        """Yield a list for each user. One who is unknown gets what is current or well liked."""
        if len(users) * self.query.end > MAX_RESULTS_A_CALL:
            raise InvalidInput(
                f"Ask for at most {MAX_RESULTS_A_CALL:,} results a call, users x (offset + n)."
            )
        if self.query.method == "binary" and self.query.neighbors_used and len(users) > 1:
            raise InvalidInput("binary is slow with neighbors_used, so ask for one user at a time.")
        for viewer in _viewers(users):
            page, arm = self._page(Recommended(), viewer, self.query)
            yield {"user": viewer.user, **self._served(page, viewer, arm)}

    def one(self, ranking: Ranking, user: str | None) -> UserPicks:
        viewer = self._viewer(user)
        page, arm = self._page(ranking, viewer, self.query)
        return {"user": user, **self._served(page, viewer, arm)}

    def rows(self, rows: Sequence[HomePageRow], user: str | None) -> list[ItemPicks]:
        """Return each row's list, without the items of the rows above it."""
        viewer, made = self._viewer(user), []
        filters = self.query.filters
        for row in rows:
            narrowed = replace(filters, conditions=[*filters.conditions, row.condition])
            query = replace(self.query, n=row.n, scenario=row.scenario, filters=narrowed)
            page, arm = self._page(row.ranking, viewer, query)
            made.append((page, arm))
            filters = filters.without(page.film_ids)
        # Nothing is logged until every row is made, since a later row may be refused.
        return [self._served(page, viewer, arm) for page, arm in made]

    def preview(self, ranking: Ranking, user: str | None, rules: Rules) -> ItemPage:
        """Return the list that these rules give, apart from any experiment, and log nothing."""
        taste = self._viewer(user).taste
        ignored = rotation.times_ignored(user, taste) if user and rules.rotation else {}
        return pages.make(self.snapshot, ranking, taste, self.query, rules, ignored)

    def ranked(self, candidates: Sequence[str]) -> Ranked:
        """Return the ranking of those candidates that are items."""
        return Ranked(self.items.films(candidates))

    def similar(self, like: Sequence[str], unlike: Sequence[str] = ()) -> Similar:
        recommending.check_basket(len(like), len(unlike))
        if unknown := self.unknown([*like, *unlike]):
            raise ids.unknown_item(unknown[0])
        return Similar(self.items.films(like), self.items.films(unlike))

    def unknown(self, items: Sequence[str]) -> list[str]:
        return [item for item in dict.fromkeys(items) if item not in self.items.film_of]

    def _viewer(self, user: str | None) -> UserTaste:
        """Return the user, or a visitor, with the session's items as their latest watches."""
        taste = next(_viewers([user])).taste if user else Taste()
        session = dict.fromkeys(self.items.films(self.query.session), WATCHED_THROUGH)
        earlier = {film: each for film, each in taste.watched.items() if film not in session}
        return UserTaste(user, replace(taste, watched=earlier | session))

    def _page(
        self, ranking: Ranking, viewer: UserTaste, query: ServiceQuery
    ) -> tuple[ItemPage, Arm]:
        user, taste = viewer
        arm = self._split(query.scenario).arm_of(user)
        rules, ignored = self._rules(arm.scenario), {}
        if user and rules.rotation:
            list_key = (ranking, arm, [each.words for each in query.filters.conditions])
            ignored = rotation.as_on_first_page(user, taste, repr(list_key), query.offset)
        page = pages.make(self.snapshot, ranking, taste, _in_arm(query, arm), rules, ignored)
        if query.parts:
            self._parts.spend(result.entry for result in page.results)
        return page, arm

    def _served(self, page: ItemPage, viewer: UserTaste, arm: Arm) -> ItemPicks:
        """Log a page as shown, and return it as the API gives it."""
        results = [
            answers.pick(result, self.items.item_of, reasons=self._reasons, parts=self.query.parts)
            for result in page.results
        ]
        picks = ItemPicks(
            list_id=shown.record(viewer.user, page.film_ids, arm),
            basis=page.basis,
            has_more=page.has_more,
            results=results,
        )
        if arm.scenario:
            picks["scenario"] = arm.scenario
        return picks


def _rules_named(name: str) -> Rules:
    return scenarios.rules_of(scenarios.get(name)) if name else NO_RULES


def _in_arm(query: Query, arm: Arm) -> Query:
    """Return the query with the arm's method, if it has one. The default has no neighbourhood."""
    if not arm.method:
        return query
    size = None if arm.method == DEFAULT_METHOD else query.neighbors_used
    return replace(query, method=arm.method, neighbors_used=size)


def _viewers(users: Sequence[str]) -> Iterator[UserTaste]:
    """Yield each user with their taste, which is empty for one who is unknown."""
    for batch in sql.batches(users, READ_TOGETHER):
        rater_of = ids.raters_of(batch)
        taste_of = dict(zip(rater_of, tastes.of_each(list(rater_of.values())), strict=True))
        yield from (UserTaste(user, taste_of.get(user, Taste())) for user in batch)


def _at_services_present(snapshot: Snapshot) -> Snapshot:
    """Return the snapshot, set to the time of the latest play on a site that runs on plays.

    On a live service that is now. With an old log, as in a trial or after an outage, lists go on
    from where the log ends, and do not find that everything has stopped trending.
    """
    ranker = rankers.find(snapshot) if snapshot.is_mostly_watches else None
    if ranker is None:
        return snapshot
    # This is the latest at the build. The model itself moves on to any that it has counted since.
    latest = int(ranker.model.info.get("trend_time", snapshot.at))
    return replace(snapshot, at=min(snapshot.at, latest))
