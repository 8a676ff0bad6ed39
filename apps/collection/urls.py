from django.urls import URLPattern, path

from apps.collection import api

urlpatterns: list[URLPattern] = []

api_urlpatterns = [
    path("ingest/logs/", api.IngestLogs.as_view(), name="ingest_logs"),
    path("sources/", api.SourceList.as_view(), name="sources"),
    path("exporters/", api.ExporterList.as_view(), name="exporters"),
]
