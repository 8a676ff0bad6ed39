from django.urls import URLPattern, path

from apps.dashboard import panels, views

urlpatterns = [
    path("", views.overview, name="overview"),
    path("panels/staleness/", panels.staleness, name="staleness"),
    path("panels/nodes/<int:pk>/pods/", panels.node_pods, name="node_pods"),
    path("panels/nodes/<int:pk>/charts/", panels.node_charts, name="node_charts"),
    path("panels/devices/<int:pk>/charts/", panels.device_charts, name="device_charts"),
]
api_urlpatterns: list[URLPattern] = []
