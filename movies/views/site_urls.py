from django.urls import path

from movies.views import (
    baskets,
    catalogue,
    collection_files,
    collections,
    explanations,
    feeds,
    for_you,
    library,
    methods,
    nights,
    rating,
    stale_pages,
    start,
    theme,
)

urlpatterns = [
    path("", for_you.home, name="home"),
    path("raters/<int:rater_id>/", for_you.rater, name="rater"),
    path("start/", start.start, name="start"),
    path("start/<int:movie_id>/", start.pick, name="pick"),
    path("search/", catalogue.suggest, name="suggest"),
    path("films/", catalogue.browse, name="browse"),
    path("films/<int:movie_id>/", catalogue.film, name="film"),
    path("films/<int:movie_id>/rate/", rating.rate, name="rate"),
    path("films/<int:movie_id>/mark/", rating.mark, name="mark"),
    path("films/<int:movie_id>/undo/", rating.undo, name="undo"),
    path("films/<int:movie_id>/why/", explanations.why, name="why"),
    path("similar/", baskets.similar, name="similar"),
    path("methods/", methods.methods, name="methods"),
    path("watchlist/", library.watchlist, name="watchlist"),
    path("ratings/", library.ratings, name="my_ratings"),
    path("taste/", library.taste, name="taste"),
    path("seen/", library.marked, {"kind": "seen"}, name="seen"),
    path("not-interested/", library.marked, {"kind": "hidden"}, name="hidden"),
    path("collections/", collections.index, name="collections"),
    path("collections/new/", collections.create, name="collection_create"),
    path("collections/<int:collection_id>/", collections.detail, name="collection"),
    path(
        "collections/<int:collection_id>/films/", collections.change_films, name="collection_films"
    ),
    path(
        "collections/<int:collection_id>/file/", collection_files.upload, name="collection_upload"
    ),
    path("collections/<int:collection_id>/edit/", collections.update, name="collection_update"),
    path("feeds/", feeds.index, name="feeds"),
    path("feeds/<int:feed_id>/revoke/", feeds.revoke, name="feed_revoke"),
    path("feeds/<slug:token>.json", feeds.read, name="feed"),
    path("nights/", nights.index, name="nights"),
    path("nights/new/", nights.start, name="night_start"),
    path("nights/<slug:token>/", nights.detail, name="night"),
    path("nights/<slug:token>/poll/", nights.poll, name="night_poll"),
    path("nights/<slug:token>/attendance/", nights.act, name="night_act"),
    path("resume/", stale_pages.resume, name="resume"),
    path("theme/", theme.choose, name="theme"),
]
