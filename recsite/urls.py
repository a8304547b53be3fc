from django.contrib import admin
from django.urls import include, path

from movies.api.metrics import Metrics
from movies.views import health

admin.autodiscover()

handler500 = "recsite.middleware.server_error"
urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
    path("metrics", Metrics.as_view(), name="metrics"),
    path("admin/", admin.site.urls),
    path("api/", include("movies.api.urls")),
    path("", include("movies.views.urls")),
]
