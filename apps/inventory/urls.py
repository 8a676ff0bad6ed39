from django.urls import URLPattern, path

from apps.inventory import api

urlpatterns: list[URLPattern] = []

api_urlpatterns = [
    path("clusters/", api.ClusterList.as_view(), name="clusters"),
    path("nodes/", api.NodeList.as_view(), name="nodes"),
    path("nodes/<cluster>/<name>/", api.NodeDetail.as_view(), name="node"),
    path("devices/", api.DeviceList.as_view(), name="devices"),
    path("devices/<uuid>/", api.DeviceDetail.as_view(), name="device"),
    path("pods/", api.PodList.as_view(), name="pods"),
    path("placement/", api.Placement.as_view(), name="placement"),
]
