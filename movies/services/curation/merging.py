"""Making one film of two. Everything that points to the twin moves to the film that stays.

The tables are found from Django's own list of relations, and the rows that would clash from each
table's unique constraints. So a table that is added later is merged too. It needs a line in
`PREFERRED` only if, of two rows that clash, the staying film's should not always win.
"""

from collections import Counter
from collections.abc import Mapping

from django.db import models, transaction
from django.db.models import Case, F, ForeignKey, ManyToOneRel, OrderBy, Q, When

from movies.errors import Conflict, NotFound
from movies.formats.facts import NAMES, ROLES, Value
from movies.models import (
    Artwork,
    Dataset,
    DistinctPair,
    ExternalId,
    ImportChange,
    ImportRow,
    Lookup,
    Mark,
    MemberFilm,
    MergedFilm,
    Movie,
    Rater,
    Rating,
    Tally,
    Viewing,
)
from movies.services.base import sql
from movies.services.builds import rebuilds
from movies.services.catalogue import facts, films
from movies.services.catalogue.facts import Source
from movies.services.curation import editing

# Of two rows that cannot both belong to one film, the first in this order stays.
PREFERRED: dict[type[models.Model], OrderBy] = {
    Mark: F("marked_at").desc(),
    Viewing: F("percent").desc(nulls_last=True),
    Lookup: F("sitelinks").desc(),
    Artwork: Case(When(poster_path="", then=1), default=0).asc(),
}


def merge(twin_id: int, into_id: int) -> Movie:
    """Merge a twin into the film that stays, and return that film.

    The twin's id goes on meaning it. The active model knows the two apart until the rebuild that
    this asks for has run, but it never offers the twin, which is no longer in the catalogue.
    """
    with transaction.atomic():
        films.lock([twin_id, into_id])
        twin, film = _film(twin_id), _film(into_id)
        if twin == film:
            raise Conflict(f"Both are {film}, so there is nothing to merge.")
        _combine(film, twin)
        # The film that stays was not a member's, though the twin still counts towards their limit.
        MemberFilm.objects.filter(movie=twin).update(movie=None)
        _move_outside_ids(twin, film)
        _move_ratings(twin, film)
        for relation in relations():
            if relation.model not in (Rating, Tally):
                _move(relation, twin, film)
        DistinctPair.objects.filter(first=film, second=film).delete()
        _rename_in_import_rows(twin, film)
        MergedFilm.objects.create(id=twin.pk, movie=film, title=twin.title, year=twin.year)
        twin.delete()
        facts.delete_people_without_films()
        films.changed()
        rebuilds.request(after_import=True)
    return film


def current_id(movie_id: int) -> int:
    """Return the id that this one means now. It asks the database, so loads no catalogue."""
    merged = MergedFilm.objects.filter(pk=movie_id).first()
    return merged.movie_id if merged else movie_id


def relations() -> list[ForeignKey]:
    """Return every column that points to a film, those of many-to-many tables included."""
    fields = Movie._meta.get_fields(include_hidden=True)
    return [field.field for field in fields if isinstance(field, ManyToOneRel)]


def _film(movie_id: int) -> Movie:
    film = Movie.objects.filter(pk=movie_id).first()
    if film is None:
        raise NotFound(f"There is no film with the id {movie_id}. It may just have been merged.")
    return film


def _combine(film: Movie, twin: Movie) -> None:
    """Give the film those of its twin's facts that are better, and the twin's titles and tags.

    Each fact is one film's or the other's, so two casts are never mixed.
    """
    own, theirs = editing.values_of(film), editing.values_of(twin)
    taken = {name for name in NAMES if _standing(twin, theirs, name) < _standing(film, own, name)}
    # A credit goes with its plot, and a score with its votes.
    for fact, companion in (("plot", "plot_url"), ("public_score", "public_votes")):
        if fact in taken:
            taken.add(companion)
        elif own[fact]:
            taken.discard(companion)
    for name in taken.difference(ROLES):
        setattr(film, name, theirs[name])
    for role in ROLES:
        (film if role in taken else twin).credits.filter(role=role).delete()
    by_staff = {name for name, label in film.fact_sources.items() if label == Source.STAFF}
    if "genres" in by_staff:
        twin.genres.clear()
    if "year" not in by_staff:
        film.year = film.year or twin.year
    film.fact_sources = {
        **{name: label for name, label in film.fact_sources.items() if name not in taken},
        **{name: label for name, label in twin.fact_sources.items() if name in taken},
    }
    film.tags = list(dict.fromkeys([*film.tags, *twin.tags]))
    titles = dict.fromkeys([*film.aliases, *twin.aliases, twin.title])
    film.aliases = [title for title in titles if title.casefold() != film.title.casefold()]
    film.save()


def _standing(film: Movie, values: Mapping[str, Value], name: str) -> int:
    """Return how good a film's word on a fact is, from 0 for staff's. Having none is worst."""
    sources = list(Source)
    label = film.fact_sources.get(name, Source.DATASET)
    # Only staff's emptiness is a decision.
    has_word = label == Source.STAFF or values[name] not in (None, "", [])
    return sources.index(Source.of(label)) if has_word else len(sources)


def _move_outside_ids(twin: Movie, film: Movie) -> None:
    """Store the twin's ids anew. Of two from one source, the older row is the one that is shown."""
    ids = list(twin.external_ids.order_by("pk").values_list("source", "key"))
    twin.external_ids.all().delete()
    ExternalId.objects.bulk_create(
        ExternalId(movie=film, source=source, key=key) for source, key in ids
    )


def _move_ratings(twin: Movie, film: Movie) -> None:
    """Move the twin's ratings and count the film's again. Of someone's two, the later stays.

    Ratings have no index by film. Naming every rater lets the database use the one by rater and
    film, so the work grows with the raters and not with all of their ratings.
    """
    both = Rating.objects.filter(rater__in=Rater.objects.all(), movie__in=[twin.pk, film.pk])
    rows = both.order_by(F("rated_at").desc(nulls_last=True), "-pk").values_list(
        "pk", "rater", "movie", "half_stars", "rater__dataset", named=True
    )
    latest_of: dict[int, int] = {}
    moving, earlier = [], {}
    counts: Counter[tuple[int, int]] = Counter()
    for row in rows:
        if latest_of.setdefault(row.rater, row.pk) != row.pk:
            earlier[row.pk] = latest_of[row.rater]
            continue
        counts[row.rater__dataset, row.half_stars] += 1
        if row.movie == twin.pk:
            moving.append(row.pk)
    for batch in sql.batches(list(earlier)):
        for rating in Rating.objects.filter(pk__in=batch).exclude(rater__user=None):
            _keep_for_undo(rating, Rating.objects.get(pk=earlier[rating.pk]))
        Rating.objects.filter(pk__in=batch).delete()
    for batch in sql.batches(moving):
        Rating.objects.filter(pk__in=batch).update(movie=film)
    # A data set that is still loading writes its own tallies when it has stored its ratings.
    active = set(Dataset.objects.filter(state=Dataset.State.ACTIVE).values_list("pk", flat=True))
    film.tallies.filter(dataset__in=active).delete()
    Tally.objects.bulk_create(
        Tally(movie=film, dataset_id=dataset, half_stars=half_stars, count=count)
        for (dataset, half_stars), count in counts.items()
        if dataset in active
    )


def _keep_for_undo(earlier: Rating, later: Rating) -> None:
    """Let the undo of the import that wrote the later rating bring back the earlier one."""
    changes = ImportChange.objects.filter(batch__rater=later.rater_id, kind=ImportRow.Kind.RATING)
    wrote_earlier = changes.filter(movie=earlier.movie_id).values("batch")
    changes.filter(movie=later.movie_id, half_stars_before=None).exclude(
        batch__in=wrote_earlier
    ).update(half_stars_before=earlier.half_stars, at_before=earlier.rated_at)


def _move(relation: ForeignKey, twin: Movie, film: Movie) -> None:
    """Point one table's rows at the film. Of two that would then clash, one is deleted."""
    model, column = relation.model, relation.attname
    order = [PREFERRED[model]] if model in PREFERRED else []
    order.append(Case(When(Q((column, film.pk)), then=0), default=1).asc())
    rows = model._base_manager.filter(Q((f"{column}__in", [twin.pk, film.pk])))
    for other_columns, condition in _unique_beside(relation):
        first_with: dict[tuple[object, ...], int] = {}
        clashing = [
            pk
            for pk, *key in rows.filter(condition)
            .order_by(*order)
            .values_list("pk", *other_columns)
            # A constraint takes no two empty values for equal.
            if None not in key and first_with.setdefault(tuple(key), pk) != pk
        ]
        for batch in sql.batches(clashing):
            rows.filter(pk__in=batch).delete()
    rows.filter(Q((column, twin.pk))).update(**{column: film.pk})


def _unique_beside(relation: ForeignKey) -> list[tuple[list[str], Q]]:
    """Return each uniqueness rule on this column: its other columns, and the rows it covers."""
    meta = relation.model._meta
    rules = [(list(names), Q()) for names in meta.unique_together]
    rules += [
        (list(constraint.fields), constraint.condition or Q())
        for constraint in meta.constraints
        if isinstance(constraint, models.UniqueConstraint)
    ]
    if relation.unique:
        rules.append(([relation.name], Q()))
    return [
        ([name for name in names if name != relation.name], condition)
        for names, condition in rules
        if relation.name in names
    ]


def _rename_in_import_rows(twin: Movie, film: Movie) -> None:
    """Put the film for its twin in the lists of film ids that imported rows hold."""
    digits = str(twin.pk)
    mention = Q(candidates__icontains=digits) | Q(rejected__icontains=digits)
    for row in ImportRow.objects.filter(mention).only("movie", "candidates", "rejected"):
        for name in ("candidates", "rejected"):
            if twin.pk in (ids := getattr(row, name)):
                renamed = dict.fromkeys(film.pk if id == twin.pk else id for id in ids)
                setattr(row, name, [id for id in renamed if id != row.movie_id])
                row.save(update_fields=[name])
