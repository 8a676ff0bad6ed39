from django.urls import path

from apps.collection import api, views

urlpatterns = [
    path("sources/", views.sources, name="sources"),
    path("sources/<cluster>/exporters/", views.exporters, name="exporters"),
]

api_urlpatterns = [
    path("ingest/logs/", api.IngestLogs.as_view(), name="ingest_logs"),
    path("sources/", api.SourceList.as_view(), name="sources"),
    path("exporters/", api.ExporterList.as_view(), name="exporters"),
]
