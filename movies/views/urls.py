from django.urls import include, path

urlpatterns = [
    path("", include("movies.views.accounts.urls")),
    path("", include("movies.views.site_urls")),
    path("", include("movies.views.imports")),
    path("", include("movies.views.connections")),
]
