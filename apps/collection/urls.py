from django.urls import path

from apps.collection.api import connections, logs
from apps.collection.api import sources as reading
from apps.collection.views import clusters, sources

_CONNECTION = "connections/<str:cluster>"

urlpatterns = [
    path("sources/", sources.sources, name="sources"),
    path("sources/<cluster>/exporters/", sources.exporters, name="exporters"),
    path("connections/", clusters.cluster_list, name="clusters"),
    path("connect/", clusters.add, name="add_cluster"),
    path("connections/<cluster>/", clusters.cluster_page, name="cluster"),
    path("connections/<cluster>/credentials/", clusters.credentials, name="credentials"),
    path("connections/<cluster>/settings/<part>/", clusters.edit, name="edit_cluster"),
    path("connections/<cluster>/check/", clusters.check, name="check_cluster"),
    path("connections/<cluster>/remove/", clusters.remove, name="remove_cluster"),
    path("connections/<cluster>/tokens/", clusters.add_token, name="add_token"),
]

api_urlpatterns = [
    path("ingest/logs/", logs.IngestLogs.as_view(), name="ingest_logs"),
    path("sources/", reading.SourceList.as_view(), name="sources"),
    path("exporters/", reading.ExporterList.as_view(), name="exporters"),
    path("connections/", connections.ConnectionList.as_view(), name="connections"),
    path(f"{_CONNECTION}/", connections.ConnectionDetail.as_view(), name="connection"),
    path(f"{_CONNECTION}/credentials/", connections.Credentials.as_view(), name="connection_credentials"),
    path(f"{_CONNECTION}/settings/", connections.Settings.as_view(), name="connection_settings"),
    path(f"{_CONNECTION}/check/", connections.Check.as_view(), name="connection_check"),
    path(f"{_CONNECTION}/tokens/", connections.IngestTokens.as_view(), name="connection_tokens"),
]
