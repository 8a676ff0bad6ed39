from django.urls import path

from apps.inventory import api, views

urlpatterns = [
    path("nodes/", views.node_list, name="nodes"),
    path("nodes/<cluster>/<name>/", views.node_page, name="node"),
    path("devices/<int:pk>/take-out/", views.take_out, name="take_out"),
    path("devices/<path:uuid>/", views.device_page, name="device"),
]

api_urlpatterns = [
    path("clusters/", api.ClusterList.as_view(), name="clusters"),
    path("nodes/", api.NodeList.as_view(), name="nodes"),
    path("nodes/<str:cluster>/<str:name>/", api.NodeDetail.as_view(), name="node"),
    path("devices/", api.DeviceList.as_view(), name="devices"),
    path("devices/<uuid>/", api.DeviceDetail.as_view(), name="device"),
    path("devices/<str:uuid>/take-out/", api.TakeOut.as_view(), name="device_take_out"),
    path("pods/", api.PodList.as_view(), name="pods"),
    path("placement/", api.Placement.as_view(), name="placement"),
]
