from django.urls import include, path

from movies.views import setup

urlpatterns = [
    path("setup/", setup.page, name="setup"),
    path("", include("movies.views.accounts.urls")),
    path("", include("movies.views.site_urls")),
    path("", include("movies.views.imports")),
    path("", include("movies.views.connections")),
]
