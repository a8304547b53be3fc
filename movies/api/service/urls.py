from django.urls import path

from movies.api.service import collections, data, events, lists, scenarios, usage

urlpatterns = [
    path("items/", data.ServiceItems.as_view()),
    path("items/delete/", data.DeleteItems.as_view()),
    path("ratings/", data.ServiceRatings.as_view()),
    path("ratings/delete/", data.DeleteRatings.as_view()),
    path("users/delete/", data.DeleteUsers.as_view()),
    path("users/merge/", events.MergeUsers.as_view()),
    path("events/", events.Events.as_view()),
    path("usage/", usage.ListUsage.as_view()),
    path("experiments/", usage.Experiments.as_view()),
    path("experiments/<slug:name>/", usage.OneExperiment.as_view()),
    path("experiments/<slug:name>/stop/", usage.StopExperiment.as_view()),
    path("recommendations/", lists.ServiceRecommendations.as_view()),
    path("rank/", lists.Rank.as_view()),
    path("similar/", lists.SimilarItems.as_view()),
    path("trending/", lists.TrendingItems.as_view()),
    path("rows/", lists.HomePageRows.as_view()),
    path("fields/", scenarios.FieldList.as_view()),
    path("scenarios/", scenarios.Scenarios.as_view()),
    path("scenarios/<str:name>/", scenarios.OneScenario.as_view()),
    path("collections/", collections.ServiceCollections.as_view()),
    path("collections/<str:name>/", collections.OneServiceCollection.as_view()),
    path("collections/<str:name>/add/", collections.AddToCollection.as_view()),
    path("collections/<str:name>/remove/", collections.RemoveFromCollection.as_view()),
]
